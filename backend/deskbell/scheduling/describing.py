"""A booking in its customer's words and zone, for emails and for the pages that their links open."""

from datetime import tzinfo
from zoneinfo import ZoneInfo

from deskbell.conversations.wording import Wording
from deskbell.scheduling.booking import Booking
from deskbell.tenants.business import Business
from deskbell.tenants.labels import Labels
from deskbell.tenants.languages import language_of


def words_for(business: Business, language: str | None) -> Wording:
    """Every sentence for a customer comes through here. A booking keeps its language, offered or not."""
    return Wording(business.profile.name, {}, language_of(language) or business.language_for(language))


def labels_of(business: Business, language: str | None) -> Labels:
    return business.labels_in(words_for(business, language).language)


def zone_for(business: Business, booking: Booking) -> tzinfo:
    return ZoneInfo(booking.timezone) if booking.timezone else business.zone


def when_of(business: Business, booking: Booking) -> str:
    labels = labels_of(business, booking.language)
    return labels.short_moment(booking.told_start.astimezone(zone_for(business, booking)))


def place_of(business: Business, booking: Booking, words: Wording) -> str | None:
    if booking.remote:
        service = business.services.get(booking.service)
        url = service.meeting_url if service and booking.status == "confirmed" else None
        return url or words("where_remote")
    at_the_customers = next((answer.value for answer in booking.answers if answer.kind == "address"), None)
    return at_the_customers or business.profile.address


def refund_notice(business: Business, words: Wording, refund_hours: float) -> str:
    return business.labels_in(words.language).duration(round(refund_hours * 60))


def refund_policy(business: Business, words: Wording, refund_hours: float) -> str:
    hours = refund_notice(business, words, refund_hours)
    return words("deposit_policy" if hours else "deposit_policy_any_time", hours=hours)


def deposit_of(business: Business, booking: Booking, words: Wording, zone: tzinfo) -> str | None:
    if not (deposit := booking.deposit):
        return None
    labels = business.labels_in(words.language)
    return words(
        "deposit_moved_late"
        if deposit.moved_late and deposit.status in ("paid", "kept")
        else f"deposit_{deposit.status}",
        amount=labels.price(deposit.amount, booking.currency),
        time=labels.time(deposit.pay_by.astimezone(zone)),
        policy=refund_policy(business, words, deposit.refund_hours),
        hours=refund_notice(business, words, deposit.refund_hours),
    )


def rows_of(business: Business, booking: Booking, words: Wording, zone: tzinfo) -> list[tuple[str, str]]:
    labels, start = business.labels_in(words.language), booking.told_start.astimezone(zone)
    first, last = labels.time(start), labels.time(booking.told_end.astimezone(zone))
    if booking.arrives_by:
        label, times = words("mail_row_arrival"), words("mail_between", first=first, last=last)
    else:
        label, times = words("row_time"), f"{first} – {last}"
    rows = [
        (words("row_service"), booking.service_name),
        (words("row_staff"), booking.staff_name),
        (words("mail_row_seats"), str(booking.seats) if booking.seats > 1 else None),
        (words("row_date"), labels.full_date(start)),
        (label, f"{times}, {labels.zone(start)}"),
        (words("row_where"), place_of(business, booking, words)),
        (words("row_price"), labels.price(booking.price, booking.currency)),
        (words("row_deposit"), deposit_of(business, booking, words, zone)),
    ]
    return [(label, value) for label, value in rows if value]
