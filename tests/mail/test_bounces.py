import json
from datetime import timedelta

from standardwebhooks import Webhook

from deskbell.infra import clock
from deskbell.web.signatures import new_webhook_secret
from tests.support.dashboard import SOON, texts

SECRET = new_webhook_secret()


async def test_only_signed_events_mark_an_email_and_its_contact(
    shop, owner, http, resend_fake, configure, run_jobs
):
    await shop.book((await shop.slots(str(SOON)))[0], email="Kim@example.com")
    await run_jobs()
    tags = {each["name"]: each["value"] for each in resend_fake.requests[0][1]["tags"]}

    async def report(kind, secret=SECRET, age=0, **data):
        body, at = (
            json.dumps({"type": f"email.{kind}", "data": {"tags": tags} | data}),
            clock.now() - timedelta(minutes=age),
        )
        headers = {
            "svix-id": "1",
            "svix-timestamp": str(int(at.timestamp())),
            "svix-signature": Webhook(secret).sign("1", at, body),
        }
        answer = await http.post("/hooks/resend", content=body, headers=headers)
        return answer.status_code, (await shop.items("emails"))[0]["status"]

    assert await report("bounced") == (404, "sent")
    configure(resend_webhook_secret=SECRET)
    assert await report("bounced", new_webhook_secret()) == await report("bounced", age=6) == (401, "sent")
    odd = {"svix-id": "1", "svix-timestamp": str(int(clock.now().timestamp())), "svix-signature": b"v1,\xe9"}
    assert (await http.post("/hooks/resend", content="{}", headers=odd)).status_code == 401
    assert await report("bounced", tags={}) == await report("delivered") == (204, "sent")
    assert await report("bounced", bounce={"message": "No such mailbox."}) == (204, "bounced")
    assert [(each["title"], each["name"]) for each in await shop.items("tasks")] == [
        ("An email didn’t arrive", "Kim")
    ]
    contact = f"contacts/{(await shop.items('contacts'))[0]['id']}"
    assert "No such mailbox." in texts(await owner.read(contact), ".callout")[0]
    assert await report("complained") == await report("bounced") == (204, "complained")
    assert "as spam" in texts(await owner.read(contact), ".callout")[0]
    assert "Reported as spam" in texts(await owner.read("mail"), ".badge")
