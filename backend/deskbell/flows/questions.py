"""The question that each step asks, with the week of free times for the day picker."""

from datetime import date, datetime, timedelta

from msgspec.structs import replace

from deskbell.availability.spans import to_minute
from deskbell.contacts.service import example_phone
from deskbell.conversations.schemas import Card, ChatQuestion, Chip, Conversation, InputKind
from deskbell.conversations.wording import Wording
from deskbell.database.transaction import Transaction
from deskbell.flows import wishes
from deskbell.flows.calls import can_choose_time
from deskbell.flows.chips import MAX_CHIPS, booking_chip, confirm_chip, drop_chip, slot_chip
from deskbell.flows.context import TurnContext
from deskbell.flows.descriptions import booking_placeholders, describe_staff_terms, displayed_start
from deskbell.flows.offers import TimeOffer, bookable_days, list_free_times
from deskbell.flows.schemas import PickerDay, PickerWeek
from deskbell.flows.state import Flow, addable_services
from deskbell.flows.steps import step_applies
from deskbell.flows.summary import BookingSummary, build_summary, describe_amendment, describe_row_changes
from deskbell.flows.template import FlowStep
from deskbell.infra.errors import Conflict
from deskbell.infra.text import one_line
from deskbell.understanding.context import When

MENTION = "want it too"
NOTE = "what to note"
MAX_NAMED_CHOICES = 8
_CONTACT_EXAMPLES = {"name": "Sam Taylor", "email": "sam@example.com"}

WEEK = timedelta(days=7)


def ask_step(context: TurnContext, step: FlowStep, *, again: bool = False) -> ChatQuestion:
    flow, words = context.flow, context.words
    if flow.state.mentioned in context.business.services:
        return _ask_about_mention(flow, flow.state.mentioned)
    if flow.state.noting:
        return ChatQuestion(NOTE, words("ask_note"), (words.chip("book", "keep"),))
    match step.kind:
        case "booking":
            return _ask_which_booking(flow)
        case "service":
            return _ask_service(flow, again)
        case "staff":
            return _ask_staff(flow, again)
        case "contact" if flow.is_amending:
            return replace(_ask_missing_contact(context, again), chips=(drop_chip(flow),))
        case "address" if flow.is_amending:
            return ChatQuestion("address", words("ask_new_address"), (drop_chip(flow),), input="address")
        case "contact":
            return _ask_contact(context, again)
        case "slots":
            assert context.offer
            return _ask_time(context, context.offer, again)
        case "confirm" if flow.state.reconsidering:
            return _ask_what_to_change(flow)
        case "confirm":
            return _ask_to_confirm(context, again)
        case _:
            return _ask_custom_step(words, step, again)


def _ask_which_booking(flow: Flow) -> ChatQuestion:
    change, words = flow.state.change, flow.words
    assert change
    chips = (booking_chip(flow, change, each) for each in flow.bookings[:MAX_CHIPS])
    return ChatQuestion("booking", words(f"ask_which_to_{change}"), (*chips, words.chip("cancel")))


def _ask_about_mention(flow: Flow, key: str) -> ChatQuestion:
    words = flow.words
    name = flow.business.services[key].name
    chips = [words.chip("book", "keep", primary=True)]
    if key in addable_services(flow):
        chips.append(Chip(f"add:{key}", words("chip_add_service", service=name)))
    chips.append(Chip(f"service:{key}", words("chip_instead", service=name)))
    text = words("ask_mentioned", service=name, chosen=flow.service_names)
    return ChatQuestion(MENTION, text, tuple(chips))


def _ask_service(flow: Flow, again: bool) -> ChatQuestion:
    services, words = flow.business.services, flow.words
    shortlist = [key for key in flow.state.services_shown if key in services]
    whole_menu = [words.chip("services")] if shortlist else []
    if flow.state.adding:
        keys = (shortlist or addable_services(flow))[:MAX_CHIPS]
        chips = [Chip(f"add:{key}", services[key].name) for key in keys]
        return ChatQuestion("add", words("ask_add"), (*chips, words.chip("book", "keep"), *whole_menu))
    chips = [Chip(f"service:{key}", services[key].name) for key in (shortlist or list(services))[:MAX_CHIPS]]
    line = "ask_which_service" if shortlist else "ask_service_again" if again else "ask_service"
    text = words(line, services=words.format_list([chip.label for chip in chips[:MAX_NAMED_CHOICES]]))
    return ChatQuestion("service", text, (*chips, *whole_menu))


def _ask_staff(flow: Flow, again: bool) -> ChatQuestion:
    words = flow.words
    people = [Chip(f"staff:{each.key}", str(each.name)) for each in flow.eligible_calendars[:MAX_CHIPS]]
    names = ", ".join(chip.label for chip in people[:MAX_NAMED_CHOICES])
    lines = [words("ask_staff_again" if again else "ask_staff", staff=names)]
    if not flow.business.starter_services and not again:
        lines += [describe_staff_terms(flow.business, words, each) for each in flow.services]
    add = [words.chip("add")] if addable_services(flow) else []
    return ChatQuestion(
        "staff", one_line(" ".join(lines)), (words.chip("anyone", primary=True), *people, *add)
    )


def _ask_custom_step(words: Wording, step: FlowStep, again: bool) -> ChatQuestion:
    text = str(step.ask)
    chips = [Chip(f"answer:{step.name}:{option.key}", option.label) for option in step.options]
    if step.kind == "photo":
        chips.append(Chip("photo", words("chip_photo"), opens="photo", primary=True))
    if step.kind == "consent":
        chips.append(Chip(f"agree:{step.name}", words("chip_agree"), primary=True))
    if step.optional:
        chips.append(words.chip("skip"))
    if again and step.options:
        options = words.format_list([words("quoted", text=each.label) for each in step.options], "or")
        text += " " + words("ask_choice_again", options=options)
    hint: InputKind = "address" if step.kind == "address" else "photo" if step.kind == "photo" else "text"
    return ChatQuestion(step.name, text, tuple(chips), input=hint)


def ask_about_email(context: TurnContext) -> ChatQuestion:
    words, meant = context.words, context.state.email_meant
    chips = Chip("email:fix", words("chip_email_fix", email=meant), primary=True), words.chip("email:keep")
    return ChatQuestion(f"email:{meant}", words("ask_email_meant", email=meant), chips, input="email")


def _ask_contact(context: TurnContext, again: bool) -> ChatQuestion:
    if context.state.email_meant:
        return ask_about_email(context)
    if not context.flow.missing_contact:
        return ChatQuestion("attendee", context.words("ask_attendee"), (context.words.chip("for_me"),))
    return _ask_missing_contact(context, again)


def _ask_missing_contact(context: TurnContext, again: bool) -> ChatQuestion:
    missing = context.flow.missing_contact
    locale = str(context.business.profile.locale)
    text = context.words(
        "ask_contact_again" if again else "ask_contact",
        missing=context.words.format_list([context.words(f"contact_{part}") for part in missing]),
        example=", ".join(_CONTACT_EXAMPLES.get(part) or example_phone(locale) for part in missing),
    )
    hints: dict[str, InputKind] = {"name": "name", "email": "email", "phone": "phone"}
    return ChatQuestion("contact", text, input=hints.get(" ".join(missing), "text"))


def _ask_time(context: TurnContext, offer: TimeOffer, again: bool) -> ChatQuestion:
    flow, words, labels = context.flow, context.words, context.flow.labels
    waitlist = [words.chip("waitlist")] if offer.taken else []
    if not offer.starts:
        widenings = {
            "change:service": len(context.business.services) > 1,
            "anyone": len(flow.calendars) < len(flow.eligible_calendars),
        }
        others = [] if flow.state.change else _enabled_chips(words, widenings)
        chips = (*waitlist, words.chip("human", primary=True), *others, drop_chip(flow))
        return ChatQuestion("slots", words("offer_nothing", service=flow.service_names), chips)
    lines = [words("offer_again") if again else _introduce_offer(context, offer)]
    if flow.zones_differ(to_minute(offer.starts[0])):
        lines.append(words("times_zone", zone=labels.zone(offer.starts[0])))
    if flow.arrival_window and not again:
        lines.append(words("times_are_windows"))
    if offer.taken and not again:
        lines.append(words("offer_waitlist"))
    times = [slot_chip(flow, start) for start in offer.starts]
    picker = Chip("days", words("chip_days"), opens="days")
    keep = [drop_chip(flow)] if flow.state.change else []
    return ChatQuestion("slots", " ".join(lines), (*times, picker, *waitlist, *keep))


def _introduce_offer(context: TurnContext, offer: TimeOffer) -> str:
    flow, words, labels, wish = context.flow, context.words, context.flow.labels, offer.wish
    today, horizon = bookable_days(flow, context.now)
    day, minute = wishes.single_day(wish), wishes.single_time(wish)
    on_day = day and labels.relative_day(day, today)
    if moving := flow.booking:
        wants_same_time = not offer.fits and wish == wishes.exact_wish(displayed_start(flow, moving))
        if wish == When() or wants_same_time:
            return words("offer_to_move", **booking_placeholders(flow, moving))
    if offer.fits and wish.soonest:
        return words("offer_soonest")
    if offer.fits and day:
        return words("offer_on_day", day=on_day)
    if offer.fits:
        return words("offer" if wish == When() else "offer_fitting")
    if offer.taken and flow.is_class:
        return words("offer_class_full" if flow.seats == 1 else "offer_too_few_seats", seats=flow.seats)
    if wish.dates and max(last for _, last in wish.dates) < today:
        return words("offer_nearest_past")
    if wish.dates and min(first for first, _ in wish.dates) > horizon:
        return words("offer_nearest_far", day=labels.full_date(horizon))
    if day and flow.is_closed_on(day):
        return words("offer_nearest_closed", day=on_day)
    if day and minute is not None:
        return words("offer_nearest_to_time", day=on_day, time=labels.minute_of_day(minute))
    return words("offer_nearest_on_day", day=on_day) if day and not wish.times else words("offer_nearest")


def _ask_to_confirm(context: TurnContext, again: bool) -> ChatQuestion:
    flow, words = context.flow, context.words
    summary = build_summary(flow, context.now)
    corrections = describe_amendment(flow) if flow.is_amending else None
    if corrections == "":
        return _ask_what_to_correct(context, summary)
    earlier = () if corrections else flow.state.rows_shown
    if earlier and (changes := describe_row_changes(flow, earlier, summary.rows)):
        context.remark("summary_differs", changes=changes)
    context.update_state(summary_shown=summary.fingerprint, rows_shown=summary.rows)
    change = flow.state.change
    others = {
        "seats:more": change in (None, "amend") and flow.is_class,
        "seats:fewer": change == "amend" and flow.seats > 1,
        "change": not change,
        "change:when": change == "move",
    }
    line = f"ask_{change or 'confirm'}_again" if again else summary.asks
    return ChatQuestion(
        summary.fingerprint,
        words(line, visit=summary.visit, when=summary.when, changes=corrections),
        (confirm_chip(flow), *_enabled_chips(words, others), drop_chip(flow)),
        Card("summary", words(f"summary_title_{change}" if change else "summary_title"), summary.rows),
    )


def _ask_what_to_correct(context: TurnContext, summary: BookingSummary) -> ChatQuestion:
    flow, words = context.flow, context.words
    context.update_state(summary_shown=None)
    details = {
        "seats:more": flow.is_class,
        "seats:fewer": flow.seats > 1,
        "change:name": True,
        "change:email": True,
        "change:phone": True,
        "change:address": flow.address_step is not None,
    }
    text = words("ask_what_to_amend", visit=summary.visit, when=summary.when)
    return ChatQuestion("amend", text, (*_enabled_chips(words, details), drop_chip(flow)))


def _enabled_chips(words: Wording, chips: dict[str, bool]) -> list[Chip]:
    return [words.chip(id_) for id_, offered in chips.items() if offered]


def _ask_what_to_change(flow: Flow) -> ChatQuestion:
    words = flow.words
    own = [step for step in flow.steps if step.label and step.kind != "consent" and step_applies(flow, step)]
    visit = {
        "change:when": True,
        "change:service": len(flow.business.services) > 1,
        "add": bool(addable_services(flow)),
        "change:staff": flow.has_staff_choice,
        "seats:more": flow.is_class,
        "seats:fewer": flow.seats > 1,
        "change:address": any(step.kind == "address" for step in own),
    }
    removable = flow.services if len(flow.services) > 1 else []
    chips = (
        *_enabled_chips(words, visit),
        *(Chip(f"remove:{each.key}", words("chip_remove_service", service=each.name)) for each in removable),
        *(Chip(f"change:answer:{step.name}", str(step.label)) for step in own if step.kind != "address"),
        *(words.chip(id_) for id_ in ("change:attendee", "change:contact", "change:note", "cancel")),
        words.chip("book", "keep"),
    )
    return ChatQuestion("change", words("ask_what_to_change"), chips)


async def get_picker_week(
    tx: Transaction, flow: Flow, conversation: Conversation, first: date | None, now: datetime
) -> PickerWeek:
    """The seven days from `first`, or else the week in which the times on screen lie."""
    if not can_choose_time(flow):
        raise Conflict("There is no time to choose at this point.")
    labels = flow.labels
    today, horizon = bookable_days(flow, now)
    if first is None:
        shown = flow.state.start or next(iter(flow.state.offered), to_minute(now))
        first = today + WEEK * ((flow.local_time(shown).date() - today) // WEEK)
    first = min(max(first, today), horizon)
    dates = [first + timedelta(days=offset) for offset in range(7)]
    days = {
        day: PickerDay(day, labels.short_day(day)[:3], str(day.day), labels.day(day), []) for day in dates
    }
    free = await list_free_times(tx, flow, conversation, dates[0], dates[-1], now)
    for start in free:
        days[start.date()].times.append(slot_chip(flow, start, with_day=False))
    return PickerWeek(
        title=f"{labels.day_and_month(dates[0])} – {labels.day_and_month(dates[-1])}",
        zone=labels.zone(free[0]) if free and flow.zones_differ(to_minute(free[0])) else None,
        previous=max(first - WEEK, today) if first > today else None,
        next=first + WEEK if first + WEEK <= horizon else None,
        days=list(days.values()),
    )
