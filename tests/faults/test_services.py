"""Outside services that hang, refuse or lose their answer. Stripe's and GitHub's fakes do so themselves."""

import pytest
import resend

from tests.faults.proxy import FAULTS, proxy_for
from tests.support.calendars import at
from tests.support.knowledge import PARKING
from tests.support.shop import checked

END_OF_MESSAGE = b"\r\n.\r\n"


def patience(fault):
    return 0.5 if fault == "hang" else 30


@pytest.fixture
def mail_through(shop, configure, run_jobs):
    async def book_and_mend(proxy, fault, marker):
        """Returns the email's status under the fault."""
        proxy.spoil(fault, marker)
        configure(mail_seconds=patience(fault))
        checked(await shop.book(at("10:00").isoformat(), email="kim@example.com"))
        await run_jobs()
        (before,) = await shop.items("emails")
        proxy.mend()
        configure(mail_seconds=30)
        await run_jobs(retries_too=True)
        assert [each["status"] for each in await shop.items("emails")] == ["sent"]
        return before["status"]

    return book_and_mend


@pytest.mark.parametrize(
    ("fault", "marker", "meanwhile", "copies"),
    [
        ("hang", b"MAIL FROM", "queued", 1),
        ("drop", b"RCPT TO", "queued", 1),
        ("drop", END_OF_MESSAGE, "queued", 2),
        ("drop", b"QUIT", "sent", 1),
    ],
)
async def test_smtp_repeats_only_a_message_whose_answer_was_lost(
    smtp, configure, mail_through, fault, marker, meanwhile, copies
):
    async with proxy_for(smtp.url) as proxy:
        configure(smtp_url=proxy.url)
        assert await mail_through(proxy, fault, marker) == meanwhile
    ids = [message["Message-ID"] for _, message in smtp.messages]
    assert ids == [ids[0]] * copies


@pytest.mark.parametrize("fault", FAULTS)
async def test_resend_is_asked_again_under_the_same_key(resend_fake, monkeypatch, mail_through, fault):
    async with proxy_for(resend.api_url) as proxy:
        monkeypatch.setattr(resend, "api_url", proxy.url)
        assert await mail_through(proxy, fault, b"POST ") == "queued"
    assert resend_fake.requests == [resend_fake.requests[0]] * (2 if fault == "drop" else 1)


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_webhook_arrives_under_one_id(shop, hook, run_jobs, monkeypatch, fault):
    async with proxy_for(hook.url) as proxy:
        checked(await shop.admin("PATCH", hook.path, {"url": proxy.url}))
        proxy.spoil(fault)
        checked(await shop.book(at("10:00").isoformat()))
        with monkeypatch.context() as patch:
            patch.setattr("deskbell.webhooks.deliveries.TIMEOUT_SECONDS", patience(fault))
            await run_jobs()
        assert set(await hook.log()) == {("pending", 1)}
        proxy.mend()
        await run_jobs(retries_too=True)
    assert set(await hook.log()) == {("delivered", 2)}
    assert len(set(hook.ids)) == len(await hook.log())


@pytest.mark.usefixtures("knowledge")
@pytest.mark.parametrize("fault", FAULTS)
async def test_without_its_model_a_chat_answers_and_books(shop, visitor, model, configure, fault):
    model.reply = "[1] Park where the model says."
    async with proxy_for(shop.runtime.settings.model_url) as proxy:
        configure(
            model_url=proxy.url, model_read_seconds=patience(fault), model_write_seconds=patience(fault)
        )
        proxy.spoil(fault)
        assert PARKING["body"] in (await visitor.say("Where can I park?")).text
        await visitor.reach_confirm()
        assert (await visitor.say("tengo que pensarlo un poco")).step == "confirm"
        assert proxy.spoilt >= 2 or fault == "hang"
        await visitor.tap("confirm")
    assert len(await shop.items("bookings")) == 1
