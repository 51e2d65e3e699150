"""A real SMTP server, and the real Resend SDK against a fake on loopback."""

import base64
import html

import pytest
from icalendar import Calendar

from deskbell.mail.schemas import OUTAGE
from tests.support.mail import serving_smtp

NINE = "2027-03-09T09:00:00+01:00"


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00+01:00")


@pytest.fixture
def provider(request, smtp, resend_fake, configure):
    """Gives the To and Reply-To of what either provider has taken."""
    if request.param == "smtp":
        configure(resend_api_key=None)
        return lambda: [(to, message["Reply-To"]) for (to,), message in smtp.messages]
    return lambda: [(each["to"][0], each["reply_to"]) for each in resend_fake.accepted.values()]


def part(message, kind):
    return next(each for each in message.walk() if each.get_content_type() == kind)


async def statuses(shop):
    return [(each["status"], each["error"]) for each in await shop.items("emails")]


async def test_with_no_provider_mail_is_kept(shop):
    await shop.book(NINE, email="kim@example.com")
    assert await statuses(shop) == [("kept", None)]


async def test_a_chat_booking_mails_the_customer_and_the_owner(shop, visitor, smtp, run_jobs):
    await visitor.reach_confirm()
    assert "on its way to mia@example.com" in (await visitor.tap("confirm")).text
    await run_jobs()
    assert sorted(to for (to,), _ in smtp.messages) == ["mia@example.com", shop.owner_email]
    assert await statuses(shop) == [("sent", None)] * 2


async def test_invites_replace_one_another(shop, smtp, run_jobs):
    path = f"bookings/{(await shop.book(NINE, email='kim@example.com')).json()['id']}"
    await shop.admin("POST", f"{path}/move", {"start": "2027-03-09T10:00:00+01:00"})
    await shop.admin("POST", f"{path}/move", {"start": "2027-03-09T11:00:00+01:00"})
    await shop.admin("POST", f"{path}/cancel")
    await run_jobs()

    parts = [part(message, "text/calendar") for _, message in smtp.messages]
    invites = [Calendar.from_ical(each.get_content()) for each in parts]
    events = [invite.events[0] for invite in invites]
    assert [each.get_param("method") for each in parts] == ["REQUEST"] * 3 + ["CANCEL"]
    assert [invite["METHOD"] for invite in invites] == ["REQUEST"] * 3 + ["CANCEL"]
    assert [(event["SEQUENCE"], event.start.hour) for event in events] == [(0, 8), (1, 9), (2, 10), (3, 10)]
    assert (len({event["UID"] for event in events}), events[-1]["STATUS"]) == (1, "CANCELLED")


@pytest.mark.parametrize(
    "name",
    [
        *("Siobhán O'Neil & Sons", "X", "山田 太郎", "<b>Kim</b>; a, b: c", 'Kim "K" Lee'),
        "Dewey, Cheatham, Howe and Partners, Chartered Accountants and Tax Advisers of Leeds, York and Hull",
        "Müller, Schröder, Weiß und Partner, Steuerberater, Rechtsanwälte und Wirtschaftsprüfer in Köln",
    ],
)
async def test_a_name_is_the_same_everywhere(open_shop, smtp, run_jobs, name):
    shop = await open_shop(name=name)
    await shop.book(NINE, name=name, email="o'neil+hair@example.com")
    await run_jobs()
    ((to, message),) = smtp.messages
    event = Calendar.from_ical(part(message, "text/calendar").get_content()).events[0]
    assert to == ["o'neil+hair@example.com"]
    assert message["From"].addresses[0].display_name == name
    assert name in message["Subject"]
    assert f"Hello {name}," in part(message, "text/plain").get_content()
    assert f"Hello {name}," in html.unescape(page := part(message, "text/html").get_content())
    assert "<b>" not in page
    assert event["ATTENDEE"].params["CN"] == name


async def test_a_name_cannot_add_a_header(open_shop, smtp, run_jobs):
    shop = await open_shop(name="Shop\nBcc: a@example.com =?utf-8?q?=0ACc:_b@example.com?=")
    await shop.book(NINE, email="kim@example.com")
    await run_jobs()
    ((to, message),) = smtp.messages
    assert (to, message["Bcc"], message["Cc"]) == (["kim@example.com"], None, None)


async def test_a_passing_refusal_is_retried_and_a_lasting_one_is_shown(shop, smtp, run_jobs):
    smtp.refusals += ["554 Not wanted", "451 Try later"]
    await shop.book(NINE, email="kim@example.com")
    await run_jobs()
    assert await statuses(shop) == [("queued", OUTAGE)]
    await run_jobs(retries_too=True)
    assert await statuses(shop) == [("failed", "Not wanted")]


async def test_resend_gets_the_same_key_and_payload_at_every_attempt(shop, resend_fake, run_jobs):
    resend_fake.failures += [(500, "application_error"), (429, "rate_limit_exceeded")]
    await shop.book(NINE, email="kim@example.com")
    for _ in range(4):
        await run_jobs(retries_too=True)
    assert resend_fake.requests == [resend_fake.requests[0]] * 3
    (invite,) = resend_fake.requests[0][1]["attachments"]
    assert "method=REQUEST" in invite["content_type"]
    assert b"METHOD:REQUEST" in base64.b64decode(invite["content"])
    assert await statuses(shop) == [("sent", None)]


async def test_an_email_that_resend_rejects_is_not_retried(shop, resend_fake, run_jobs):
    resend_fake.failures.append((422, "validation_error"))
    await shop.book(NINE, email="kim@example.com")
    await run_jobs()
    assert await statuses(shop) == [("failed", "validation_error!")]


@pytest.mark.parametrize("provider", ["smtp", "resend_fake"], indirect=True)
@pytest.mark.parametrize(
    ("given", "sent"),
    [("jo@müller-bau.de", "jo@xn--mller-bau-q9a.de"), ("jo@straße.de", "jo@xn--strae-oqa.de")],
)
async def test_an_international_domain_is_sent_in_ascii(shop, visitor, provider, run_jobs, given, sent):
    await visitor.tap("book", "service:cut")
    await visitor.say(f"Jo Roy, {given}")
    await visitor.tap(visitor.last.times[0]["id"], "confirm")
    await run_jobs()
    assert set(provider()) == {(sent, shop.owner_email), (shop.owner_email, sent)}


async def test_letters_before_the_at_need_a_server_that_takes_them(shop, smtp, configure, run_jobs):
    await shop.book(NINE, email="jörg@example.com")
    await run_jobs()
    assert [status for status, _ in await statuses(shop)] == ["failed"]
    async with serving_smtp(smtp_utf8=True) as modern:
        configure(smtp_url=modern.url)
        await shop.book("2027-03-09T11:00:00+01:00", email="jörg@example.com")
        await run_jobs()
    assert [to for to, _ in modern.messages] == [["jörg@example.com"]]


async def test_a_reply_address_that_cannot_be_carried_does_not_stop_the_email(open_shop, smtp, run_jobs):
    shop = await open_shop(owner_email="jörg@example.com")
    await shop.book(NINE, email="kim@example.com")
    await run_jobs()
    assert [(to, message["Reply-To"]) for to, message in smtp.messages] == [(["kim@example.com"], None)]
