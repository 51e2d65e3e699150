"""The emails that Deskbell itself sends to users."""

from datetime import timedelta

from msgspec.structs import replace

from deskbell.accounts.sessions import SESSION_LIFETIMES
from deskbell.infra import clock
from deskbell.mail.schemas import INVITATION_KIND, Email

_IGNORE = "If you didn’t ask for this, ignore it: nothing changes."


def _account_email(
    to: str, subject: str, opening: str, button: tuple[str, str] | None, closing: str = _IGNORE
) -> Email:
    return Email(
        kind="account",
        sender_name="Deskbell",
        to=to,
        subject=subject,
        heading=subject,
        opening=opening,
        button=button,
        closing=closing,
    )


def verification_email(to: str, link: str, lifetime: timedelta) -> Email:
    opening = "Choose a password, and your front desk is a minute away. The link works for 24 hours."
    email = _account_email(to, "Confirm your email address", opening, ("Choose a password", link))
    return replace(email, expires_at=clock.now() + lifetime)


def already_signed_up_email(to: str, link: str) -> Email:
    opening = "Sign in as usual. If you have forgotten your password, this link works for an hour."
    email = _account_email(to, "You already have an account", opening, ("Choose a new password", link))
    return replace(email, expires_at=clock.now() + SESSION_LIFETIMES["reset"])


def password_reset_email(to: str, link: str) -> Email:
    opening = "This link works once, within an hour."
    email = _account_email(to, "Choose a new password", opening, ("Choose a new password", link))
    return replace(email, expires_at=clock.now() + SESSION_LIFETIMES["reset"])


def no_account_email(to: str, link: str) -> Email:
    opening = "Someone asked for a new password, but no account has this address. Did you use another?"
    return _account_email(to, "We couldn’t find your account", opening, ("Try another address", link))


def security_notice_email(to: str, subject: str, link: str) -> Email:
    opening = "If that was you, there is nothing to do."
    closing = "If that wasn’t you, choose a new password now. That signs out every device."
    return _account_email(to, subject, opening, ("Choose a new password", link), closing)


def invitation_email(to: str, inviter: str, business: str, role: str, link: str) -> Email:
    subject = "You’re invited to a team on Deskbell"
    opening = (
        f"{inviter} has invited you to the front desk of “{business}”, as {role}. The link works for 7 days."
    )
    closing = "If you weren’t expecting this, ignore it."
    email = _account_email(to, subject, opening, ("See the invitation", link), closing)
    return replace(email, kind=INVITATION_KIND, signed_links=(link,))


def account_closed_email(to: str, business: str, day: str, link: str) -> Email:
    opening = f"The chat for {business} is switched off. On {day} we delete everything in the account."
    closing = "Until then you can download your data, or reopen the account."
    return _account_email(to, "Your account is closed", opening, ("Open your data", link), closing)


def account_deleted_email(to: str, business: str, deposits: tuple[tuple[str, str], ...]) -> Email:
    opening = f"We have deleted everything that we held for {business}."
    if deposits:
        opening += " The deposits below were not settled. Please check them in your Stripe account."
    email = _account_email(to, "Your account is deleted", opening, None, "Thank you for using Deskbell.")
    return replace(email, rows=deposits)
