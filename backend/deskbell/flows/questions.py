"""The question that the open step asks. Asked `again`, after a miss, it is more helpful."""

from msgspec.structs import replace

from deskbell.contacts.checking import example_phone
from deskbell.conversations.messages import Chip, Input, Question
from deskbell.flows import wishes
from deskbell.flows.chips import MOST_CHIPS, booking_chip, drop_chip, fixed_chip, service_chips, slot_chip
from deskbell.flows.confirming import ask_to_confirm, ask_what_to_change
from deskbell.flows.describing import booked_in_words, start_of, terms_by_person
from deskbell.flows.desk import Desk
from deskbell.flows.offers import Offer
from deskbell.flows.search import bookable_days
from deskbell.flows.state import addable
from deskbell.flows.template import Step
from deskbell.infra.text import one_line
from deskbell.scheduling.spans import minute_of
from deskbell.understanding.context import When

MENTION = "want it too"
NOTE = "what to note"
_EXAMPLES = {"name": "Sam Taylor", "email": "sam@example.com"}


def ask(desk: Desk, step: Step, *, again: bool = False) -> Question:
    if desk.flow.state.mentioned in desk.business.services:
        return _ask_about_mention(desk, desk.flow.state.mentioned)
    if desk.flow.state.noting:
        return Question(NOTE, desk.words("ask_note"), (fixed_chip(desk.words, "book", "keep"),))
    match step.kind:
        case "booking":
            return _ask_which_booking(desk)
        case "service":
            return _ask_service(desk, again)
        case "staff":
            return _ask_staff(desk, again)
        case "contact" if desk.flow.is_amending:
            return replace(_ask_missing_contact(desk, again), chips=(drop_chip(desk.flow, desk.words),))
        case "address" if desk.flow.is_amending:
            keep = drop_chip(desk.flow, desk.words)
            return Question("address", desk.words("ask_new_address"), (keep,), input="address")
        case "contact":
            return _ask_contact(desk, again)
        case "slots":
            assert desk.offer
            return _ask_time(desk, desk.offer, again)
        case "confirm":
            return ask_what_to_change(desk) if desk.flow.state.reconsidering else ask_to_confirm(desk, again)
        case _:
            return _ask_own(desk, step, again)


def _ask_which_booking(desk: Desk) -> Question:
    flow, words = desk.flow, desk.words
    assert flow.state.change
    chips = (booking_chip(flow, words, flow.state.change, each) for each in flow.bookings[:MOST_CHIPS])
    return Question(
        "booking", words(f"ask_which_to_{flow.state.change}"), (*chips, fixed_chip(words, "cancel"))
    )


def _ask_about_mention(desk: Desk, key: str) -> Question:
    words, name = desk.words, desk.business.services[key].name
    chips = (
        fixed_chip(words, "book", "keep", primary=True),
        *[Chip(f"add:{key}", words("chip_add_service", service=name))] * (key in addable(desk.flow)),
        Chip(f"service:{key}", words("chip_instead", service=name)),
    )
    return Question(MENTION, words("ask_mentioned", service=name, chosen=desk.flow.service_names), chips)


def _ask_service(desk: Desk, again: bool) -> Question:
    among = [key for key in desk.flow.state.services_shown if key in desk.business.services]
    whole_menu = [fixed_chip(desk.words, "services")] * bool(among)
    if desk.flow.state.adding:
        more = (
            Chip(f"add:{key}", desk.business.services[key].name)
            for key in (among or addable(desk.flow))[:MOST_CHIPS]
        )
        return Question(
            "add", desk.words("ask_add"), (*more, fixed_chip(desk.words, "book", "keep"), *whole_menu)
        )
    services = [desk.business.services[key] for key in among or desk.business.services]
    line = "ask_which_service" if among else "ask_service_again" if again else "ask_service"
    text = desk.words(line, services=desk.words.listed([service.name for service in services[:8]]))
    return Question("service", text, (*service_chips(services), *whole_menu))


def _ask_staff(desk: Desk, again: bool) -> Question:
    flow, words = desk.flow, desk.words
    people = [Chip(f"staff:{each.key}", str(each.name)) for each in flow.able[:MOST_CHIPS]]
    text = words(
        "ask_staff_again" if again else "ask_staff", staff=", ".join(chip.label for chip in people[:8])
    )
    if not desk.business.starter_services and not again:
        text = " ".join(
            [text, *(terms_by_person(desk.business, words, each) for each in flow.services)]
        ).strip()
    add = [fixed_chip(words, "add")] * bool(addable(flow))
    return Question("staff", one_line(text), (fixed_chip(words, "anyone", primary=True), *people, *add))


def _ask_own(desk: Desk, step: Step, again: bool) -> Question:
    words, text = desk.words, str(step.ask)
    chips = [Chip(f"answer:{step.name}:{option.key}", option.label) for option in step.options]
    if step.kind == "photo":
        chips.append(Chip("photo", words("chip_photo"), opens="photo", primary=True))
    if step.kind == "consent":
        chips.append(Chip(f"agree:{step.name}", words("chip_agree"), primary=True))
    if step.optional:
        chips.append(fixed_chip(words, "skip"))
    if again and step.options:
        text += " " + words(
            "ask_choice_again",
            options=words.listed([words("quoted", text=each.label) for each in step.options], "or"),
        )
    hint: Input = "address" if step.kind == "address" else "photo" if step.kind == "photo" else "text"
    return Question(step.name, text, tuple(chips), input=hint)


def ask_about_email(desk: Desk) -> Question:
    words, meant = desk.words, desk.flow.state.email_meant
    chips = (
        Chip("email:fix", words("chip_email_fix", email=meant), primary=True),
        fixed_chip(words, "email:keep"),
    )
    return Question(f"email:{meant}", words("ask_email_meant", email=meant), chips, input="email")


def _ask_contact(desk: Desk, again: bool) -> Question:
    if desk.flow.state.email_meant:
        return ask_about_email(desk)
    if not desk.flow.missing_contact:
        return Question("attendee", desk.words("ask_attendee"), (fixed_chip(desk.words, "for_me"),))
    return _ask_missing_contact(desk, again)


def _ask_missing_contact(desk: Desk, again: bool) -> Question:
    missing, locale = desk.flow.missing_contact, str(desk.business.profile.locale)
    text = desk.words(
        "ask_contact_again" if again else "ask_contact",
        missing=desk.words.listed([desk.words(f"contact_{part}") for part in missing]),
        example=", ".join(_EXAMPLES.get(part) or example_phone(locale) for part in missing),
    )
    hints: dict[str, Input] = {"name": "name", "email": "email", "phone": "phone"}
    return Question("contact", text, input=hints.get(" ".join(missing), "text"))


def _ask_time(desk: Desk, offer: Offer, again: bool) -> Question:
    flow, words, labels = desk.flow, desk.words, desk.flow.labels
    waitlist = [fixed_chip(words, "waitlist")] * bool(offer.taken)
    if not offer.starts:
        others = [fixed_chip(words, "change:service")] * (len(desk.business.services) > 1)
        others += [fixed_chip(words, "anyone")] * (len(flow.calendars) < len(flow.able))
        others = [] if flow.state.change else others
        chips = (*waitlist, fixed_chip(words, "human", primary=True), *others, drop_chip(flow, words))
        return Question("slots", words("offer_nothing", service=flow.service_names), chips)
    lines = [words("offer_again") if again else _introduce(desk, offer)]
    if flow.zones_differ(minute_of(offer.starts[0])):
        lines.append(words("times_zone", zone=labels.zone(offer.starts[0])))
    if flow.arrival_window and not again:
        lines.append(words("times_are_windows"))
    if offer.taken and not again:
        lines.append(words("offer_waitlist"))
    times = [slot_chip(flow, start) for start in offer.starts]
    keep = [drop_chip(flow, words)] * bool(flow.state.change)
    return Question(
        "slots", " ".join(lines), (*times, Chip("days", words("chip_days"), opens="days"), *waitlist, *keep)
    )


def _introduce(desk: Desk, offer: Offer) -> str:
    words, labels, wish = desk.words, desk.flow.labels, offer.wish
    today, horizon = bookable_days(desk.flow, desk.now)
    day, minute = wishes.one_day(wish), wishes.one_time(wish)
    on_day = day and labels.relative_day(day, today)
    moving = desk.flow.booking
    if moving and (
        wish == When() or (not offer.fits and wish == wishes.exactly(start_of(desk.flow, moving)))
    ):
        return words("offer_to_move", **booked_in_words(desk.flow, words, moving))
    if offer.fits:
        if wish.soonest:
            return words("offer_soonest")
        return (
            words("offer_on_day", day=on_day)
            if day
            else words("offer" if wish == When() else "offer_fitting")
        )
    if offer.taken and desk.flow.is_class:
        return words(
            "offer_class_full" if desk.flow.seats == 1 else "offer_too_few_seats", seats=desk.flow.seats
        )
    if wish.dates and max(last for _, last in wish.dates) < today:
        return words("offer_nearest_past")
    if wish.dates and min(first for first, _ in wish.dates) > horizon:
        return words("offer_nearest_far", day=labels.full_date(horizon))
    if day and desk.flow.is_closed_on(day):
        return words("offer_nearest_closed", day=on_day)
    if day and minute is not None:
        return words("offer_nearest_to_time", day=on_day, time=labels.minute_of_day(minute))
    return words("offer_nearest_on_day", day=on_day) if day and not wish.times else words("offer_nearest")
