"""The frame of a new booking: turns commands into calls, which the flow's engine then checks."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from deskbell.chat.decision import Decision
from deskbell.chat.state import ChatState
from deskbell.flows import calls, wishes
from deskbell.flows.chips import AGREED
from deskbell.flows.service_area import is_complete_address
from deskbell.flows.state import SKIPPED, Flow, addable_services
from deskbell.flows.template import CUSTOM_STEP_KINDS, FlowStep, StepOption
from deskbell.tenants.services_and_staff import Service
from deskbell.tools.registry import ToolCall
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands
from deskbell.understanding.context import Party

T = TypeVar("T")

_NON_ANSWER_KINDS = {"wait", "why_details", "bot", "hello", "hurry"}


def decide(chat: ChatState, commands: Commands) -> Decision | None:
    flow, asked = chat.flow, chat.asked_step
    wants_case = commands.find(c.Start, flow="help") or commands.find(c.Start, flow="ticket")
    if wants_case and not commands.has(c.SetService):
        return None
    about_another = commands.find(c.Start, flow="cancel") or commands.find(c.Start, flow="move")
    leaves = about_another and about_another.sure and flow.state.start is None
    if leaves and (flow.bookings or not commands.has(c.Cancel, c.SetWhen)):
        return None
    if commands.find(c.Cancel, for_now=True) and not commands.find(c.Cancel, for_now=False):
        return Decision(remark="come_back_to_book")
    if given_up := commands.find(c.Cancel, for_now=False) or commands.find(c.Start, flow="cancel"):
        return Decision(calls=[calls.DropBooking()]) if given_up.sure else Decision(recommends="cancel")
    yes = commands.find(c.Affirm)
    if yes and asked and asked.kind == "confirm" and not flow.state.reconsidering:
        return decide_consent(flow, yes, commands)
    changes = detail_calls(flow, asked, commands)
    if commands.find(c.Start, flow="waitlist") and asked and asked.kind == "slots":
        changes = [*(each for each in changes if isinstance(each, calls.NoteWish)), calls.JoinWaitlist()]
    if changes:
        return add_service_remark(flow, commands, Decision(calls=changes))
    return _decide_without_details(chat, asked, commands)


def decide_consent(flow: Flow, yes: c.Affirm, commands: Commands) -> Decision:
    if not yes.sure or not flow.state.summary_shown:
        return Decision(gist="yes", asks_again=True)
    call = calls.consent_call(flow)
    note = "; ".join(each.words for each in commands.all(c.Note))
    if isinstance(call, calls.CreateBooking):
        return Decision(calls=[replace(call, note=note)], gist="yes")
    is_still_on = flow.state.change != "cancel"
    return Decision(calls=[call, *([calls.AddNote(note)] if note and is_still_on else [])], gist="yes")


def add_service_remark(flow: Flow, commands: Commands, decision: Decision) -> Decision:
    chosen = commands.find(c.SetService)
    unclear = commands.find(c.Clarify, keys=(), use="wanted")
    if unclear and len(flow.business.services) > 1:
        return replace(decision, remark="which_fits", recommends="human")
    return replace(decision, guessed=bool(chosen and chosen.described))


def _decide_without_details(chat: ChatState, asked: FlowStep | None, commands: Commands) -> Decision:
    state = chat.flow.state
    kind = asked.kind if asked else None
    if state.adding and commands.has(c.Deny, c.Keep, c.Skip):
        return Decision(calls=[calls.StartBooking()])
    if kind == "confirm" and state.reconsidering and commands.has(c.Affirm, c.Deny, c.Keep):
        return Decision(calls=[calls.StartBooking()])
    if kind == "confirm" and commands.has(c.Deny):
        return Decision(calls=[calls.ReviseDetail()])
    if kind == "confirm" and (commands.has(c.Keep, c.Skip, c.Start) or commands.find(c.Chat, kind="maybe")):
        return Decision(asks_again=True)
    if kind == "photo" and commands.has(c.Affirm):
        return Decision(remark="how_to_photo")
    if (kind == "service" and commands.has(c.Skip)) or (kind == "choice" and commands.has(c.Skip, c.Affirm)):
        return Decision(remark="pick_the_closest", not_understood=True)
    if commands.find(c.Clarify, keys=(), use="wanted") and kind == "service":
        return add_service_remark(chat.flow, commands, Decision(not_understood=chat.memory.misses > 0))
    if commands.find(c.Chat, kind="hello") or commands.find(c.Chat, kind="thanks"):
        return Decision(gist="greeting" if commands.find(c.Chat, kind="hello") else "thanks")
    if commands.find(c.Start, flow="booking"):
        return Decision(gist="book")
    repeats_itself = commands.has(c.SetService, c.SetStaff, c.SetContact, c.SetParty, c.SetWhen, c.Keep)
    nods = commands.has(c.Affirm) or commands.find(c.Chat, kind="nod")
    return Decision(gist="yes" if nods else "other", not_understood=asked is not None and not repeats_itself)


def detail_calls(flow: Flow, asked: FlowStep | None, commands: Commands) -> list[ToolCall]:
    """The calls for every detail that a message gives. `asked` is the step whose question it follows."""
    return [
        *(_revision_calls(flow, asked, commands) if flow.running else ()),
        *_service_calls(flow, asked, commands),
        *_party_calls(flow, commands),
        *_staff_calls(flow, asked, commands),
        *_answer_calls(flow, asked, commands),
        *_note_calls(flow, commands),
        *contact_calls(flow, asked, commands),
        *time_calls(flow, asked, commands),
    ]


def picked_item(items: Sequence[T], commands: Commands) -> T | None:
    places = (each.which for each in commands.all(c.Pick) if isinstance(each.which, int))
    return next((items[place] for place in places if -len(items) <= place < len(items)), None)


def chat_kinds(commands: Commands) -> set[c.ChatKind]:
    return {each.kind for each in commands.all(c.Chat)}


def _revision_calls(flow: Flow, asked: FlowStep | None, commands: Commands) -> Iterator[ToolCall]:
    contact = commands.find(c.SetContact) or c.SetContact()
    given = {
        "when": commands.has(c.SetWhen),
        "service": commands.has(c.SetService, c.Exclude),
        "staff": commands.has(c.SetStaff, c.Exclude),
        "address": commands.has(c.SetAddress),
        **{part: getattr(contact, part) for part in ("name", "email", "phone")},
    }
    is_at_summary = asked and asked.kind == "confirm"
    for each in commands.all(c.Revise):
        if each.step:
            yield calls.ReviseAnswer(each.step)
        elif (each.detail and not given[each.detail]) or (not each.detail and is_at_summary):
            yield calls.ReviseDetail(each.detail)
    if flow.state.start and commands.find(c.Start, flow="move") and not commands.has(c.SetWhen, c.Revise):
        yield calls.ReviseDetail("when")


def _service_calls(flow: Flow, asked: FlowStep | None, commands: Commands) -> Iterator[ToolCall]:
    state = flow.state
    choosing = bool(asked and asked.kind == "service")
    wanted = commands.find(c.SetService)
    unclear = commands.find(c.Clarify)
    if flow.running and flow.services and not choosing:
        yield from _service_change_calls(flow, commands)
        return
    shown = state.services_shown if choosing else ()
    on_screen = shown or (addable_services(flow) if state.adding else [*flow.business.services])
    if commands.find(c.Pick, which="cheapest") and not wanted and not commands.has(c.SetStaff):
        keys = _cheapest_services(flow, (unclear and unclear.keys) or on_screen)
    elif shown and commands.find(c.Pick, which="both"):
        keys = shown
        wanted = c.SetService(shown)
    elif choosing and not wanted and (key := picked_item(on_screen, commands)):
        keys = (key,)
    elif choosing and not wanted and unclear and {*unclear.keys} == {*on_screen} and not commands.has(c.Note):
        keys = ()  # It narrows nothing down, so it is a miss, and misses lead to a person.
    else:
        keys = wanted.keys if wanted else unclear.keys if unclear else ()
    if keys and flow.running and state.adding and (wanted or len(keys) == 1):
        yield calls.ChangeServices(add=keys)
    elif keys:
        yield calls.SelectService(keys, together=bool(wanted), wording=unclear.words if unclear else "")
    elif shown and (commands.has(c.Deny) or commands.find(c.Pick, which="others")):
        yield calls.ShowAllServices()


def _cheapest_services(flow: Flow, keys: Sequence[str]) -> tuple[str, ...]:
    services = (each for key, each in flow.business.services.items() if key in keys)
    prices = {str(each.key): each.price for each in services if each.price is not None}
    least = min(prices.values(), default=None)
    return tuple(key for key, price in prices.items() if price == least)


def _service_change_calls(flow: Flow, commands: Commands) -> Iterator[ToolCall]:
    chosen = flow.state.services
    wanted = commands.find(c.SetService)
    unclear = commands.find(c.Clarify)
    removed = tuple(key for each in commands.all(c.Exclude) for key in each.services if key in chosen)
    new = tuple(key for key in wanted.keys if key not in chosen) if wanted else ()
    if wanted and wanted.use == "mentioned":
        if new and not wanted.described:
            yield calls.MentionService(new[0])
    elif (removed and len(removed) < len(chosen)) or (wanted and wanted.use == "added" and new):
        yield calls.ChangeServices(add=new, remove=removed)
    elif (
        wanted and wanted.use == "wanted" and wanted.keys != chosen and (new or not commands.has(c.SetStaff))
    ):
        yield calls.SelectService(wanted.keys, together=True)
    elif unclear and unclear.use == "added":
        yield calls.ChangeServices()
        others = tuple(key for key in unclear.keys if key not in chosen)
        if len(others) > 1:
            yield calls.SelectService(others)
    elif unclear and unclear.use == "wanted" and unclear.keys and unclear.keys[0] not in chosen:
        yield calls.SelectService(unclear.keys, wording=unclear.words)
    elif removed:
        yield calls.ReviseDetail("service")


def _party_calls(flow: Flow, commands: Commands) -> Iterator[ToolCall]:
    if not (command := commands.find(c.SetParty)):
        return
    party, state = command.party, flow.state
    if party.one_more or party.one_fewer:
        party = Party(size=max((state.people if flow.running else 1) + party.one_more - party.one_fewer, 1))
    same = party.size in (None, state.people) and party.for_others in (None, state.for_others)
    if not (flow.running and same and party.names in ((), state.attendees)):
        yield calls.RecordParty(party)


def _staff_calls(flow: Flow, asked: FlowStep | None, commands: Commands) -> Iterator[ToolCall]:
    staff = commands.find(c.SetStaff)
    when = commands.find(c.SetWhen)
    choosing = bool(asked and asked.kind == "staff")
    refused = tuple(key for each in commands.all(c.Exclude) for key in each.staff)
    names_the_hour = when and wishes.has_exact_time(when.when)
    has_a_time = flow.running and flow.state.start is not None
    has_a_service = commands.has(c.SetService) or (flow.running and flow.services)
    if commands.find(c.Pick, which="cheapest") and (staff or has_a_service):
        yield from _cheapest_staff_calls(flow, commands, refused)
    elif staff and staff.key:
        is_held = has_a_time and {each.key for each in flow.held_calendars} == {staff.key}
        if staff.by_service or not is_held:
            by_service = staff.by_service or _staff_by_service(flow, staff.key, commands)
            yield calls.SelectStaff(staff.key, staff_for=by_service)
    elif refused or (staff and not has_a_time):
        yield calls.SelectStaff(None, refused)
    elif choosing and (person := picked_item(flow.eligible_calendars, commands)):
        yield calls.SelectStaff(person.key)
    elif choosing and commands.has(c.SetWhen, c.SetContact, c.Skip, c.Deny) and not commands.has(c.Unknown):
        yield calls.SelectStaff()
    elif names_the_hour and not _has_staff_preference(flow) and not commands.has(c.Unknown):
        # Whoever names the hour cares more about that than about whom they see, and the summary will say who.
        yield calls.SelectStaff()


def _cheapest_staff_calls(flow: Flow, commands: Commands, refused: tuple[str, ...]) -> Iterator[ToolCall]:
    wanted = commands.find(c.SetService)
    visit = flow.with_state(services=wanted.keys if wanted else flow.state.services if flow.running else ())
    best = {str(each.key): _cheapest_staff_keys(flow, each, refused) for each in visit.services}
    if len(best) > 1 and all(best.values()):
        pairs = tuple((service, people[0]) for service, people in best.items())
        yield calls.SelectStaff(pairs[0][1], staff_for=pairs)
    elif best:
        cheap = {key for people in best.values() for key in people}
        dearer = tuple(each.key for each in visit.eligible_calendars if each.key and each.key not in cheap)
        yield calls.SelectStaff(not_staff=dearer)


def _cheapest_staff_keys(flow: Flow, service: Service, refused: tuple[str, ...]) -> list[str]:
    able = (each.key for each in flow.business.calendars_for(service))
    prices = {key: service.for_staff(key).price for key in able if key and key not in refused}
    least = min((price for price in prices.values() if price is not None), default=None)
    return [key for key, price in prices.items() if price == least]


def _staff_by_service(flow: Flow, staff: str, commands: Commands) -> tuple[tuple[str, str], ...]:
    """Gives the services that are named to this person, and leaves the rest with whoever has them."""
    chosen = flow.state.services if flow.running and flow.held_calendars else ()
    named = commands.find(c.SetService)
    if not named or not set(named.keys) < set(chosen):
        return ()
    held = zip(chosen, flow.held_calendars, strict=True)
    return tuple((key, staff if key in named.keys else str(each.key)) for key, each in held)


def _has_staff_preference(flow: Flow) -> bool:
    state = flow.state
    decided = state.staff or state.not_staff or state.any_staff or state.start
    return not flow.template.first_step("staff") or (flow.running and bool(decided))


def urgent_answers(flow: Flow, commands: Commands) -> Iterator[tuple[FlowStep, StepOption]]:
    """The template's options that raise an alarm, if the message names one or tells of an emergency."""
    for step in flow.template.steps:
        named = next((each.option for each in commands.all(c.SetAnswer) if step.option(each.option)), None)
        for option in (each for each in step.options if each.escalate and each.priority == "urgent"):
            is_new = not flow.running or flow.state.answers.get(step.name) != option.key
            if is_new and (named == option.key or (not named and commands.has(c.Emergency))):
                yield step, option


def _answer_calls(flow: Flow, asked: FlowStep | None, commands: Commands) -> Iterator[ToolCall]:
    answers = {step.name: str(option.key) for step, option in urgent_answers(flow, commands)}
    earlier = flow.state.answers if flow.running else {}
    for each in commands.all(c.SetAnswer):
        if each.step and (each.option or each.step not in earlier):
            answers[each.step] = each.option or each.words
    if (address := commands.find(c.SetAddress)) and (step := flow.template.first_step("address")):
        adds = earlier.get(step.name) and not is_complete_address(address.words)
        answers[step.name] = f"{address.words}, {earlier[step.name]}" if adds else address.words
    if asked and asked.kind in CUSTOM_STEP_KINDS and (answer := _step_answer(asked, commands)) is not None:
        answers[asked.name] = answer
    yield from (
        calls.RecordAnswer(name, given) for name, given in answers.items() if given != earlier.get(name)
    )


def _step_answer(step: FlowStep, commands: Commands) -> str | None:
    given = commands.find(c.SetAnswer, step=None)
    yes = commands.find(c.Affirm)
    option = step.option(given.option if given else None) or picked_item(step.options, commands)
    if step.kind == "choice" and option:
        return str(option.key)
    if step.kind == "consent" and yes and yes.sure:
        return AGREED
    # To an open question, "no", "none" and "I don't know" are answers like any other.
    skips = commands.find(c.Skip, does_not_know=False) if step.kind == "text" else commands.find(c.Skip)
    if step.kind == "text" and given and not (skips and skips.sure and step.optional):
        return None if chat_kinds(commands) & _NON_ANSWER_KINDS else given.words
    if step.kind == "address" and commands.has(c.SetAddress):
        return None
    declines = commands.has(c.Deny) and step.kind != "choice" and not commands.has(c.Exclude)
    moves_on = step.optional and commands.has(c.SetContact, c.SetWhen)
    return SKIPPED if (skips and (step.optional or step.kind != "choice")) or declines or moves_on else None


def _note_calls(flow: Flow, commands: Commands) -> Iterator[ToolCall]:
    notes = commands.all(c.Note)
    answered = flow.state.answers if flow.running else {}
    need = "; ".join(each.words for each in notes if each.is_the_need)
    stories = [step for step in flow.template.steps if step.takes_the_story and step.name not in answered]
    if need and not commands.find(c.SetAnswer, step=None):
        quietly = not flow.running or not flow.services
        yield calls.RecordAnswer(stories[0].name, need) if stories else calls.AddNote(need, quietly=quietly)
    yield from (calls.AddNote(each.words) for each in notes if not each.is_the_need)
    if (address := commands.find(c.SetAddress)) and not flow.template.first_step("address"):
        yield calls.AddNote(address.words)


def contact_calls(flow: Flow, asked: FlowStep | None, commands: Commands) -> Iterator[ToolCall]:
    if not (given := commands.find(c.SetContact)):
        return
    state = flow.state
    name = given.name if given.name != state.contact.name else None
    asked_who = asked and asked.kind == "contact" and state.for_others and not flow.missing_contact
    if given.name and asked_who and not state.email_meant:
        yield calls.RecordParty(Party(for_others=bool(name), names=(name,) if name else ()))
        name = None
    email = given.email if given.email != state.contact.email or state.email_meant else None
    if name or email or given.phone:
        yield calls.UpdateLeadStatus(name, email, given.phone)


def time_calls(flow: Flow, asked: FlowStep | None, commands: Commands) -> Iterator[ToolCall]:
    offered = flow.state.offered if asked and asked.kind == "slots" else ()
    wish = commands.find(c.SetWhen)
    if asked and asked.kind == "choice" and flow.state.wish.dates and commands.find(c.SetAnswer, step=None):
        return  # "In a day or two" says how urgent it is, and replaces no day that was asked for.
    if start := picked_item(offered, commands) or (wish and _matching_offered_time(flow, wish, offered)):
        yield calls.SelectSlot(start)
    elif wish:
        yield calls.NoteWish(wish.when)
    elif commands.find(c.Start, straight_after=True) and flow.bookings and not flow.state.change:
        yield calls.NoteWish(wishes.exact_wish(flow.bookings[-1].end.astimezone(flow.zone)))
    elif commands.has(c.Affirm) and len(offered) == 1:
        yield calls.SelectSlot(offered[0])
    elif commands.has(c.Deny) and offered and not commands.without(c.Deny, c.Chat).has(*c.DETAIL_COMMANDS):
        yield calls.ReviseDetail("when")


def _matching_offered_time(flow: Flow, wish: c.SetWhen, offered: Sequence[int]) -> int | None:
    """The only time on screen that fits. A class or an arrival window need not be pointed at."""
    when = wish.when
    if when.doubtful or when.shift or not (when.dates or when.times):
        return None
    is_a_window = flow.arrival_window and any((b - a) == flow.arrival_window for a, b in when.times)
    if not (wish.points or is_a_window or (flow.is_class and wishes.single_day(when))):
        return None
    fitting = [each for each in offered if wishes.fits(when, flow.local_time(each))]
    return fitting[0] if len(fitting) == 1 else None
