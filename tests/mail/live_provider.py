"""Run by name only. It sends real email to LIVE_MAIL_TO: see docs/operators/services.md."""

import os
from datetime import date, timedelta

import pytest

from deskbell.mail.schemas import MISCONFIGURED
from tests.support.bookings import act, mail
from tests.support.shop import checked

SENDER, TO, RESEND_KEY, SMTP_URL = (
    os.environ.get(f"LIVE_MAIL_{name}") for name in ("FROM", "TO", "RESEND_KEY", "SMTP_URL")
)
NAME = "Müller, Schröder and Partners, Hairdressers, Barbers and Wig Makers of Kiel, Lübeck and Hamburg"

pytestmark = pytest.mark.skipif(not (SENDER and TO), reason="LIVE_MAIL_FROM and LIVE_MAIL_TO are not set")


async def book(open_shop):
    shop = await open_shop(name=NAME, owner_email="jo@müller-bau.example.com")
    start = (await shop.slots(str(date.today() + timedelta(days=3))))[0]
    return shop, checked(await shop.book(start, email=TO))


@pytest.mark.parametrize(
    "provider", [{"resend_api_key": RESEND_KEY}, {"smtp_url": SMTP_URL}], ids=["resend", "smtp"]
)
async def test_a_confirmation_and_its_cancellation_are_taken(open_shop, configure, run_jobs, provider):
    if not any(provider.values()):
        pytest.skip("This provider's key is not set.")
    configure(mail_from=SENDER, mail_per_second=1, **provider)
    shop, booking = await book(open_shop)
    checked(await act(shop, booking, "cancel"))
    await run_jobs()
    assert [(each["status"], each["error"]) for each in await mail(shop)] == [("sent", None)] * 2


@pytest.mark.skipif(not RESEND_KEY, reason="LIVE_MAIL_RESEND_KEY is not set")
async def test_mail_waits_while_the_resend_key_is_mistyped(open_shop, configure, run_jobs):
    configure(mail_from=SENDER, resend_api_key=f"{RESEND_KEY}x")
    shop, _ = await book(open_shop)
    await run_jobs()
    assert [(each["status"], each["error"]) for each in await mail(shop)] == [("queued", MISCONFIGURED)]
