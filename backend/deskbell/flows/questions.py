"""The question that each step asks, including the summary's request for a yes."""

from msgspec.structs import replace

from deskbell.availability.spans import to_minute
from deskbell.contacts.service import example_phone
from deskbell.conversations.schemas import Card, ChatQuestion, Chip, InputKind
from deskbell.flows import wishes
from deskbell.flows.chips import (
    MAX_CHIPS,
    booking_chip,
    confirm_chip,
    drop_chip,
    fixed_chip,
    service_chips,
    slot_chip,
)
from deskbell.flows.context import TurnContext
from deskbell.flows.descriptions import booking_placeholders, describe_staff_terms, displayed_start
from deskbell.flows.offers import TimeOffer, bookable_days
from deskbell.flows.state import addable_services
from deskbell.flows.steps import step_applies
from deskbell.flows.summary import BookingSummary, build_summary, describe_amendment, describe_row_changes
from deskbell.flows.template import FlowStep
from deskbell.infra.text import one_line
from deskbell.understanding.context import When

MENTION = "want it too"
NOTE = "what to note"
_CONTACT_EXAMPLES = {"name": "Sam Taylor", "email": "sam@example.com"}


def ask_step(context: TurnContext, step: FlowStep, *, again: bool = False) -> ChatQuestion:
    if context.flow.state.mentioned in context.business.services:
        return _ask_about_mention(context, context.flow.state.mentioned)
    if context.flow.state.noting:
        return ChatQuestion(NOTE, context.words("ask_note"), (fixed_chip(context.words, "book", "keep"),))
    match step.kind:
        case "booking":
            return _ask_which_booking(context)
        case "service":
            return _ask_service(context, again)
        case "staff":
            return _ask_staff(context, again)
        case "contact" if context.flow.is_amending:
            return replace(
                _ask_missing_contact(context, again), chips=(drop_chip(context.flow, context.words),)
            )
        case "address" if context.flow.is_amending:
            keep = drop_chip(context.flow, context.words)
            return ChatQuestion("address", context.words("ask_new_address"), (keep,), input="address")
        case "contact":
            return _ask_contact(context, again)
        case "slots":
            assert context.offer
            return _ask_time(context, context.offer, again)
        case "confirm":
            return (
                _ask_what_to_change(context)
                if context.flow.state.reconsidering
                else _ask_to_confirm(context, again)
            )
        case _:
            return _ask_custom_step(context, step, again)


def _ask_which_booking(context: TurnContext) -> ChatQuestion:
    flow, words = context.flow, context.words
    assert flow.state.change
    chips = (booking_chip(flow, words, flow.state.change, each) for each in flow.bookings[:MAX_CHIPS])
    return ChatQuestion(
        "booking", words(f"ask_which_to_{flow.state.change}"), (*chips, fixed_chip(words, "cancel"))
    )


def _ask_about_mention(context: TurnContext, key: str) -> ChatQuestion:
    words, name = context.words, context.business.services[key].name
    chips = (
        fixed_chip(words, "book", "keep", primary=True),
        *[Chip(f"add:{key}", words("chip_add_service", service=name))]
        * (key in addable_services(context.flow)),
        Chip(f"service:{key}", words("chip_instead", service=name)),
    )
    return ChatQuestion(
        MENTION, words("ask_mentioned", service=name, chosen=context.flow.service_names), chips
    )


def _ask_service(context: TurnContext, again: bool) -> ChatQuestion:
    among = [key for key in context.flow.state.services_shown if key in context.business.services]
    whole_menu = [fixed_chip(context.words, "services")] * bool(among)
    if context.flow.state.adding:
        more = (
            Chip(f"add:{key}", context.business.services[key].name)
            for key in (among or addable_services(context.flow))[:MAX_CHIPS]
        )
        return ChatQuestion(
            "add", context.words("ask_add"), (*more, fixed_chip(context.words, "book", "keep"), *whole_menu)
        )
    services = [context.business.services[key] for key in among or context.business.services]
    line = "ask_which_service" if among else "ask_service_again" if again else "ask_service"
    text = context.words(line, services=context.words.format_list([service.name for service in services[:8]]))
    return ChatQuestion("service", text, (*service_chips(services), *whole_menu))


def _ask_staff(context: TurnContext, again: bool) -> ChatQuestion:
    flow, words = context.flow, context.words
    people = [Chip(f"staff:{each.key}", str(each.name)) for each in flow.eligible_calendars[:MAX_CHIPS]]
    text = words(
        "ask_staff_again" if again else "ask_staff", staff=", ".join(chip.label for chip in people[:8])
    )
    if not context.business.starter_services and not again:
        text = " ".join(
            [text, *(describe_staff_terms(context.business, words, each) for each in flow.services)]
        ).strip()
    add = [fixed_chip(words, "add")] * bool(addable_services(flow))
    return ChatQuestion("staff", one_line(text), (fixed_chip(words, "anyone", primary=True), *people, *add))


def _ask_custom_step(context: TurnContext, step: FlowStep, again: bool) -> ChatQuestion:
    words, text = context.words, str(step.ask)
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
            options=words.format_list([words("quoted", text=each.label) for each in step.options], "or"),
        )
    hint: InputKind = "address" if step.kind == "address" else "photo" if step.kind == "photo" else "text"
    return ChatQuestion(step.name, text, tuple(chips), input=hint)


def ask_about_email(context: TurnContext) -> ChatQuestion:
    words, meant = context.words, context.flow.state.email_meant
    chips = (
        Chip("email:fix", words("chip_email_fix", email=meant), primary=True),
        fixed_chip(words, "email:keep"),
    )
    return ChatQuestion(f"email:{meant}", words("ask_email_meant", email=meant), chips, input="email")


def _ask_contact(context: TurnContext, again: bool) -> ChatQuestion:
    if context.flow.state.email_meant:
        return ask_about_email(context)
    if not context.flow.missing_contact:
        return ChatQuestion("attendee", context.words("ask_attendee"), (fixed_chip(context.words, "for_me"),))
    return _ask_missing_contact(context, again)


def _ask_missing_contact(context: TurnContext, again: bool) -> ChatQuestion:
    missing, locale = context.flow.missing_contact, str(context.business.profile.locale)
    text = context.words(
        "ask_contact_again" if again else "ask_contact",
        missing=context.words.format_list([context.words(f"contact_{part}") for part in missing]),
        example=", ".join(_CONTACT_EXAMPLES.get(part) or example_phone(locale) for part in missing),
    )
    hints: dict[str, InputKind] = {"name": "name", "email": "email", "phone": "phone"}
    return ChatQuestion("contact", text, input=hints.get(" ".join(missing), "text"))


def _ask_time(context: TurnContext, offer: TimeOffer, again: bool) -> ChatQuestion:
    flow, words, labels = context.flow, context.words, context.flow.labels
    waitlist = [fixed_chip(words, "waitlist")] * bool(offer.taken)
    if not offer.starts:
        others = [fixed_chip(words, "change:service")] * (len(context.business.services) > 1)
        others += [fixed_chip(words, "anyone")] * (len(flow.calendars) < len(flow.eligible_calendars))
        others = [] if flow.state.change else others
        chips = (*waitlist, fixed_chip(words, "human", primary=True), *others, drop_chip(flow, words))
        return ChatQuestion("slots", words("offer_nothing", service=flow.service_names), chips)
    lines = [words("offer_again") if again else _introduce_offer(context, offer)]
    if flow.zones_differ(to_minute(offer.starts[0])):
        lines.append(words("times_zone", zone=labels.zone(offer.starts[0])))
    if flow.arrival_window and not again:
        lines.append(words("times_are_windows"))
    if offer.taken and not again:
        lines.append(words("offer_waitlist"))
    times = [slot_chip(flow, start) for start in offer.starts]
    keep = [drop_chip(flow, words)] * bool(flow.state.change)
    return ChatQuestion(
        "slots", " ".join(lines), (*times, Chip("days", words("chip_days"), opens="days"), *waitlist, *keep)
    )


def _introduce_offer(context: TurnContext, offer: TimeOffer) -> str:
    words, labels, wish = context.words, context.flow.labels, offer.wish
    today, horizon = bookable_days(context.flow, context.now)
    day, minute = wishes.single_day(wish), wishes.single_time(wish)
    on_day = day and labels.relative_day(day, today)
    moving = context.flow.booking
    if moving and (
        wish == When()
        or (not offer.fits and wish == wishes.exact_wish(displayed_start(context.flow, moving)))
    ):
        return words("offer_to_move", **booking_placeholders(context.flow, words, moving))
    if offer.fits:
        if wish.soonest:
            return words("offer_soonest")
        return (
            words("offer_on_day", day=on_day)
            if day
            else words("offer" if wish == When() else "offer_fitting")
        )
    if offer.taken and context.flow.is_class:
        return words(
            "offer_class_full" if context.flow.seats == 1 else "offer_too_few_seats", seats=context.flow.seats
        )
    if wish.dates and max(last for _, last in wish.dates) < today:
        return words("offer_nearest_past")
    if wish.dates and min(first for first, _ in wish.dates) > horizon:
        return words("offer_nearest_far", day=labels.full_date(horizon))
    if day and context.flow.is_closed_on(day):
        return words("offer_nearest_closed", day=on_day)
    if day and minute is not None:
        return words("offer_nearest_to_time", day=on_day, time=labels.minute_of_day(minute))
    return words("offer_nearest_on_day", day=on_day) if day and not wish.times else words("offer_nearest")


def _ask_to_confirm(context: TurnContext, again: bool) -> ChatQuestion:
    flow, words, summary = (
        context.flow,
        context.words,
        build_summary(context.flow, context.words, context.now),
    )
    corrections = describe_amendment(flow, words) if flow.is_amending else None
    if corrections == "":
        return _ask_what_to_correct(context, summary)
    earlier = () if corrections else flow.state.rows_shown
    if earlier and (changes := describe_row_changes(flow, words, earlier, summary.rows)):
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
        (confirm_chip(flow, words), *_enabled_chips(context, others), drop_chip(flow, words)),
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
    return ChatQuestion("amend", text, (*_enabled_chips(context, details), drop_chip(flow, words)))


def _enabled_chips(context: TurnContext, chips: dict[str, bool]) -> list[Chip]:
    return [fixed_chip(context.words, id_) for id_, offered in chips.items() if offered]


def _ask_what_to_change(context: TurnContext) -> ChatQuestion:
    flow, words = context.flow, context.words
    own = [step for step in flow.steps if step.label and step.kind != "consent" and step_applies(flow, step)]
    visit = {
        "change:when": True,
        "change:service": len(context.business.services) > 1,
        "add": bool(addable_services(flow)),
        "change:staff": flow.has_staff_choice,
        "seats:more": flow.is_class,
        "seats:fewer": flow.seats > 1,
        "change:address": any(step.kind == "address" for step in own),
    }
    removable = flow.services if len(flow.services) > 1 else []
    chips = (
        *_enabled_chips(context, visit),
        *(Chip(f"remove:{each.key}", words("chip_remove_service", service=each.name)) for each in removable),
        *(Chip(f"change:answer:{step.name}", str(step.label)) for step in own if step.kind != "address"),
        *(fixed_chip(words, id_) for id_ in ("change:attendee", "change:contact", "change:note", "cancel")),
        fixed_chip(words, "book", "keep"),
    )
    return ChatQuestion("change", words("ask_what_to_change"), chips)
