"""What the emails about a booking say. Each reader sees the time in their own zone."""

from datetime import datetime, tzinfo

from msgspec.structs import replace

from deskbell.conversations.wording import Wording
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.mail.invite import Invite, InviteStatus
from deskbell.mail.letter import Letter
from deskbell.scheduling.booking import STANDING, Booking
from deskbell.scheduling.changing import customer_may_change
from deskbell.scheduling.describing import place_of, rows_of, when_of, words_for, zone_for
from deskbell.scheduling.links import link_to
from deskbell.tenants.business import Business

_KINDS = {
    "confirmed": "confirmation",
    "requested": "request",
    "moved": "change",
    "reassigned": "change",
    "amended": "change",
    "cancelled": "cancellation",
    "called_off": "cancellation",
}
_INVITE_STATUSES: dict[str, InviteStatus] = {"cancelled": "CANCELLED", "awaiting_approval": "TENTATIVE"}
_FOR_THE_OWNER = {
    "confirmed": ("New booking", "is confirmed"),
    "requested": ("Booking to approve", "is waiting for your answer, and keeps its time until then"),
    "moved": ("Booking moved", "has moved"),
    "reassigned": ("Booking changed", "is with someone else now"),
    "amended": ("Booking corrected", "has new details"),
    "noted": ("Note added", "has a new note"),
}
_PAST_CAP = (
    "This is past the limits on bookings by chat: an unusual number have come in, perhaps from one network. "
    "Approve it if it looks genuine."
)


def _rows(
    business: Business, booking: Booking, words: Wording, zone: tzinfo, moved_from: datetime | None
) -> list[tuple[str, str]]:
    rows = rows_of(business, booking, words, zone)
    if moved_from:
        was = business.labels_in(words.language).moment(moved_from.astimezone(zone))
        rows.append((words("mail_row_moved_from"), was))
    return rows


def to_customer(
    business: Business,
    booking: Booking,
    news: str,
    button: tuple[str, str] | None,
    *,
    moved_from: datetime | None = None,
    **values: str,
) -> Letter:
    """`news` names the lines in mail.yaml. `button` is the key of its label, and a signed link."""
    assert booking.email
    profile, words = business.profile, words_for(business, booking.language)
    values |= {"name": booking.name, "service": booking.service_name, "when": when_of(business, booking)}
    values["staff"] = booking.staff_name or profile.name
    matters_until = booking.told_start if news == "reminder" else booking.told_end
    return Letter(
        kind=_KINDS.get(news, news),
        booking_id=booking.id,
        expires_at=matters_until if matters_until > clock.now() else None,
        language=words.language,
        sender_name=profile.name,
        to=booking.email,
        reply_to=profile.owner_email,
        subject=words(f"mail_{news}_subject", **values),
        heading=words(f"mail_{news}_heading"),
        opening=words(f"mail_{news}_opening", **values),
        rows=tuple(_rows(business, booking, words, zone_for(business, booking), moved_from)),
        button=button and (words(button[0]), button[1]),
        signed_links=button[1:] if button else (),
        closing=words("mail_reply_or_call", phone=profile.phone) if profile.phone else words("mail_reply"),
    )


def booking_button(
    settings: Settings, business: Business, booking: Booking, now: datetime
) -> tuple[str, str] | None:
    label = "mail_button_change" if customer_may_change(business, booking, now) else "mail_button_view"
    link = link_to(settings, business, "booking", booking.id, booking.email)
    return (label, link) if booking.status in STANDING else None


def with_invite(
    settings: Settings, business: Business, booking: Booking, letter: Letter, now: datetime
) -> Letter:
    """Only what was once confirmed belongs in a calendar, or needs taking out of one."""
    if not booking.was_confirmed:
        return letter
    invite = Invite(
        uid=f"{booking.id}@deskbell",
        sequence=booking.sequence,
        stamp=now,
        start=booking.told_start,
        end=booking.told_end,
        summary=f"{booking.visit}, {business.profile.name}",
        place=place_of(business, booking, words_for(business, booking.language)),
        status=_INVITE_STATUSES.get(booking.status, "CONFIRMED"),
        organizer=(settings.mail_from, business.profile.name),
        attendee=(letter.to, booking.name),
    )
    return replace(letter, invite=invite)


def to_owner(
    settings: Settings, business: Business, booking: Booking, news: str, moved_from: datetime | None = None
) -> Letter:
    heading, state = _FOR_THE_OWNER.get(news, ("Booking cancelled", "is cancelled"))
    rows = [
        *_rows(business, booking, Wording(business.profile.name, {}), business.zone, moved_from),
        *((each.label, each.value) for each in booking.answers if each.kind not in ("address", "photo")),
        *{each.label: "See the dashboard" for each in booking.answers if each.kind == "photo"}.items(),
        ("Email", booking.email),
        ("Phone", booking.phone),
    ]
    return Letter(
        kind="booking_notice",
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        reply_to=booking.email,
        subject=f"{heading}: {booking.name}, {business.labels.short_moment(booking.told_start)}",
        heading=heading,
        opening=f"{booking.name}'s booking {state}.",
        rows=tuple((label, value) for label, value in rows if value),
        button=("Open the booking", f"{settings.public_url}/dashboard/{business.slug}/bookings/{booking.id}"),
        closing=_PAST_CAP if booking.past_cap and news == "requested" else None,
    )
