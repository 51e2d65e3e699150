"""The emails about a booking, each in its reader's language and time zone."""

from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from deskbell.bookings.cancellation_policy import can_customer_change
from deskbell.bookings.links import signed_link
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking, booking_address
from deskbell.conversations.wording import Wording
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.mail.schemas import CalendarInvite, Email, InviteStatus
from deskbell.tenants.business import Business, dashboard_url
from deskbell.tenants.labels import Labels, parse_language

_EMAIL_KINDS = {
    "confirmed": "confirmation",
    "requested": "request",
    "moved": "change",
    "reassigned": "change",
    "amended": "change",
    "cancelled": "cancellation",
    "called_off": "cancellation",
}
_INVITE_STATUSES: dict[str, InviteStatus] = {"cancelled": "CANCELLED", "awaiting_approval": "TENTATIVE"}
_OWNER_TEXTS = {
    "confirmed": ("New booking", "is confirmed"),
    "requested": ("Booking to approve", "is waiting for your answer, and keeps its time until then"),
    "moved": ("Booking moved", "has moved"),
    "reassigned": ("Booking changed", "is with someone else now"),
    "amended": ("Booking corrected", "has new details"),
    "noted": ("Note added", "has a new note"),
}
_PAST_CAP_TEXT = (
    "This is past the limits on bookings by chat: an unusual number have come in, perhaps from one network. "
    "Approve it if it looks genuine."
)


def customer_wording(business: Business, language: str | None) -> Wording:
    """The wording for a customer. A booking keeps its language even if that is no longer offered."""
    return Wording(business.profile.name, {}, parse_language(language) or business.language_for(language))


def customer_labels(business: Business, language: str | None) -> Labels:
    return business.labels_in(customer_wording(business, language).language)


def customer_zone(business: Business, booking: Booking) -> tzinfo:
    return ZoneInfo(booking.timezone) if booking.timezone else business.zone


def format_start(business: Business, booking: Booking) -> str:
    labels = customer_labels(business, booking.language)
    return labels.short_moment(booking.customer_start.astimezone(customer_zone(business, booking)))


def format_location(business: Business, booking: Booking, words: Wording) -> str | None:
    if booking.remote:
        service = business.services.get(booking.service)
        url = service.meeting_url if service and booking.status == "confirmed" else None
        return url or words("where_remote")
    return booking_address(booking) or business.profile.address


def format_refund_notice(business: Business, words: Wording, refund_hours: float) -> str:
    return business.labels_in(words.language).duration(round(refund_hours * 60))


def format_refund_policy(business: Business, words: Wording, refund_hours: float) -> str:
    hours = format_refund_notice(business, words, refund_hours)
    return words("deposit_policy" if hours else "deposit_policy_any_time", hours=hours)


def format_deposit(business: Business, booking: Booking, words: Wording, zone: tzinfo) -> str | None:
    if not (deposit := booking.deposit):
        return None
    labels = business.labels_in(words.language)
    moved_late = deposit.moved_late and deposit.status in ("paid", "kept")
    return words(
        "deposit_moved_late" if moved_late else f"deposit_{deposit.status}",
        amount=labels.price(deposit.amount, booking.currency),
        time=labels.time(deposit.pay_by.astimezone(zone)),
        policy=format_refund_policy(business, words, deposit.refund_hours),
        hours=format_refund_notice(business, words, deposit.refund_hours),
    )


def format_closing(business: Business, words: Wording) -> str:
    phone = business.profile.phone
    return words("mail_reply_or_call", phone=phone) if phone else words("mail_reply")


def summary_rows(
    business: Business, booking: Booking, words: Wording, zone: tzinfo, moved_from: datetime | None = None
) -> list[tuple[str, str]]:
    labels = business.labels_in(words.language)
    start = booking.customer_start.astimezone(zone)
    first, last = labels.time(start), labels.time(booking.customer_end.astimezone(zone))
    if booking.arrives_by:
        label = words("mail_row_arrival")
        times = words("mail_between", first=first, last=last)
    else:
        label = words("row_time")
        times = f"{first} – {last}"
    rows = [
        (words("row_service"), booking.service_name),
        (words("row_staff"), booking.staff_name),
        (words("mail_row_seats"), str(booking.seats) if booking.seats > 1 else None),
        (words("row_date"), labels.full_date(start)),
        (label, f"{times}, {labels.zone(start)}"),
        (words("row_where"), format_location(business, booking, words)),
        (words("row_price"), labels.price(booking.price, booking.currency)),
        (words("row_deposit"), format_deposit(business, booking, words, zone)),
        (words("mail_row_moved_from"), labels.moment(moved_from.astimezone(zone)) if moved_from else None),
    ]
    return [(label, value) for label, value in rows if value]


def build_customer_email(
    business: Business,
    booking: Booking,
    event: str,
    button: tuple[str, str] | None,
    *,
    moved_from: datetime | None = None,
    **values: str,
) -> Email:
    """`event` names the lines in mail.yaml. `button` is the key of its label, and a signed link."""
    assert booking.email
    profile = business.profile
    words = customer_wording(business, booking.language)
    values |= {"name": booking.name, "service": booking.service_name, "when": format_start(business, booking)}
    values["staff"] = booking.staff_name or profile.name
    matters_until = booking.customer_start if event == "reminder" else booking.customer_end
    return Email(
        kind=_EMAIL_KINDS.get(event, event),
        booking_id=booking.id,
        expires_at=matters_until if matters_until > clock.now() else None,
        language=words.language,
        sender_name=profile.name,
        to=booking.email,
        reply_to=profile.owner_email,
        subject=words(f"mail_{event}_subject", **values),
        heading=words(f"mail_{event}_heading"),
        opening=words(f"mail_{event}_opening", **values),
        rows=tuple(summary_rows(business, booking, words, customer_zone(business, booking), moved_from)),
        button=button and (words(button[0]), button[1]),
        signed_links=button[1:] if button else (),
        closing=format_closing(business, words),
    )


def booking_button(
    settings: Settings, business: Business, booking: Booking, now: datetime
) -> tuple[str, str] | None:
    label = "mail_button_change" if can_customer_change(business, booking, now) else "mail_button_view"
    link = signed_link(settings, business, "booking", booking.id, booking.email)
    return (label, link) if booking.status in ACTIVE_STATUSES else None


def build_owner_email(
    settings: Settings, business: Business, booking: Booking, event: str, moved_from: datetime | None = None
) -> Email:
    heading, state = _OWNER_TEXTS.get(event, ("Booking cancelled", "is cancelled"))
    rows = [
        *summary_rows(business, booking, Wording(business.profile.name, {}), business.zone, moved_from),
        *((each.label, each.value) for each in booking.answers if each.kind not in ("address", "photo")),
        *{each.label: "See the dashboard" for each in booking.answers if each.kind == "photo"}.items(),
        ("Email", booking.email),
        ("Phone", booking.phone),
    ]
    return Email(
        kind="booking_notice",
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        reply_to=booking.email,
        subject=f"{heading}: {booking.name}, {business.labels.short_moment(booking.customer_start)}",
        heading=heading,
        opening=f"{booking.name}'s booking {state}.",
        rows=tuple((label, value) for label, value in rows if value),
        button=("Open the booking", dashboard_url(settings, business, f"bookings/{booking.id}")),
        closing=_PAST_CAP_TEXT if booking.past_cap and event == "requested" else None,
    )


def build_change_email(
    settings: Settings,
    business: Business,
    booking: Booking,
    event: str,
    now: datetime,
    moved_from: datetime | None = None,
) -> Email:
    button = booking_button(settings, business, booking, now)
    email = build_customer_email(business, booking, event, button, moved_from=moved_from)
    # Only what was once confirmed belongs in a calendar, or needs taking out of one.
    if not booking.was_confirmed:
        return email
    invite = CalendarInvite(
        uid=f"{booking.id}@deskbell",
        sequence=booking.sequence,
        stamp=now,
        start=booking.customer_start,
        end=booking.customer_end,
        summary=f"{booking.visit}, {business.profile.name}",
        place=format_location(business, booking, customer_wording(business, booking.language)),
        status=_INVITE_STATUSES.get(booking.status, "CONFIRMED"),
        organizer=(settings.mail_from, business.profile.name),
        attendee=(email.to, booking.name),
    )
    return replace(email, invite=invite)


def build_links_email(settings: Settings, business: Business, bookings: list[Booking], address: str) -> Email:
    words = customer_wording(business, bookings[0].language)
    links = []
    for each in bookings:
        label = f"{each.name}: {each.service_name}, {format_start(business, each)}"
        links.append((label, signed_link(settings, business, "booking", each.id, each.email)))
    return Email(
        kind="links",
        language=words.language,
        sender_name=business.profile.name,
        to=bookings[0].email or address,
        reply_to=business.profile.owner_email,
        subject=words("mail_links_subject"),
        heading=words("mail_links_heading"),
        opening=words("mail_links_opening"),
        links=tuple(links),
        signed_links=tuple(url for _, url in links),
        closing=words("mail_links_closing"),
    )
