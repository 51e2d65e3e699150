"""What Deskbell itself writes to the people who sign in."""

from datetime import timedelta

from msgspec.structs import replace

from deskbell.infra import clock
from deskbell.mail.letter import Letter
from deskbell.mail.tables import INVITATION
from deskbell.tenants.sessions import LIFE

_IGNORE = "If you didn’t ask for this, ignore it: nothing changes."


def _letter(to: str, subject: str, opening: str, button: tuple[str, str] | None, closing: str) -> Letter:
    return Letter(
        kind="account",
        sender_name="Deskbell",
        to=to,
        subject=subject,
        heading=subject,
        opening=opening,
        button=button,
        closing=closing,
    )


def _with_link(to: str, subject: str, opening: str, button: tuple[str, str], life: timedelta) -> Letter:
    return replace(_letter(to, subject, opening, button, _IGNORE), expires_at=clock.now() + life)


def verification(to: str, link: str, life: timedelta) -> Letter:
    opening = "Choose a password, and your front desk is a minute away. The link works for 24 hours."
    return _with_link(to, "Confirm your email address", opening, ("Choose a password", link), life)


def already_signed_up(to: str, link: str) -> Letter:
    opening = "Sign in as usual. If you have forgotten your password, this link works for an hour."
    return _with_link(
        to, "You already have an account", opening, ("Choose a new password", link), LIFE["reset"]
    )


def reset(to: str, link: str) -> Letter:
    opening = "This link works once, within an hour."
    return _with_link(to, "Choose a new password", opening, ("Choose a new password", link), LIFE["reset"])


def no_account(to: str, link: str) -> Letter:
    opening = "Someone asked for a new password, but no account has this address. Did you use another?"
    return _letter(to, "We couldn’t find your account", opening, ("Try another address", link), _IGNORE)


def security_notice(to: str, what: str, link: str) -> Letter:
    closing = "If that wasn’t you, choose a new password now. That signs out every device."
    return _letter(
        to, what, "If that was you, there is nothing to do.", ("Choose a new password", link), closing
    )


def invitation(to: str, inviter: str, business: str, role: str, link: str) -> Letter:
    opening = (
        f"{inviter} has invited you to the front desk of “{business}”, as {role}. The link works for 7 days."
    )
    closing = "If you weren’t expecting this, ignore it."
    letter = _letter(
        to, "You’re invited to a team on Deskbell", opening, ("See the invitation", link), closing
    )
    return replace(letter, kind=INVITATION, signed_links=(link,))


def account_closed(to: str, business: str, day: str, link: str) -> Letter:
    opening = f"The chat for {business} is switched off. On {day} we delete everything in the account."
    closing = "Until then you can download your data, or reopen the account."
    return _letter(to, "Your account is closed", opening, ("Open your data", link), closing)


def account_deleted(to: str, business: str, deposits: tuple[tuple[str, str], ...]) -> Letter:
    opening = f"We have deleted everything that we held for {business}."
    if deposits:
        opening += " The deposits below were not settled. Please check them in your Stripe account."
    letter = _letter(to, "Your account is deleted", opening, None, "Thank you for using Deskbell.")
    return replace(letter, rows=deposits)
