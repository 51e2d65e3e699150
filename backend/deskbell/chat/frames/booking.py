"""The frame of a new booking. Its calls are only proposals: the flow's engine checks each one."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from deskbell.chat.decision import Decision
from deskbell.chat.memory import Chat
from deskbell.flows import calls, wishes
from deskbell.flows.address import looks_whole
from deskbell.flows.chips import AGREED
from deskbell.flows.state import SKIPPED, Flow, addable
from deskbell.flows.template import OWN_KINDS, Option, Step
from deskbell.tenants.profile import Service
from deskbell.tools.registry import Call
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands
from deskbell.understanding.context import Party

T = TypeVar("T")

_NO_ANSWER: tuple[c.ChatKind, ...] = ("wait", "why_details", "bot", "hello", "hurry")


def decide(chat: Chat, said: Commands) -> Decision | None:
    flow, asked = chat.flow, chat.asked_step
    if (said.find(c.Start, flow="help") or said.find(c.Start, flow="ticket")) and not said.has(c.SetService):
        return None
    about_another = said.find(c.Start, flow="cancel") or said.find(c.Start, flow="move")
    leaves = about_another and about_another.sure and flow.state.start is None
    if leaves and (flow.bookings or not said.has(c.Cancel, c.SetWhen)):
        return None
    if said.find(c.Cancel, for_now=True) and not said.find(c.Cancel, for_now=False):
        return Decision(remark="come_back_to_book")
    if given_up := said.find(c.Cancel, for_now=False) or said.find(c.Start, flow="cancel"):
        return Decision(calls=[calls.DropBooking()]) if given_up.sure else Decision(recommends="cancel")
    if (yes := said.find(c.Affirm)) and asked and asked.kind == "confirm" and not flow.state.reconsidering:
        return consent(flow, yes, said)
    changes = detail_calls(flow, asked, said)
    if said.find(c.Start, flow="waitlist") and asked and asked.kind == "slots":
        changes = [*(each for each in changes if isinstance(each, calls.NoteWish)), calls.JoinWaitlist()]
    return (
        with_service_remark(flow, said, Decision(calls=changes))
        if changes
        else _without_details(chat, asked, said)
    )


def consent(flow: Flow, yes: c.Affirm, said: Commands) -> Decision:
    if not yes.sure or not flow.state.summary_shown:
        return Decision(gist="yes", asks_again=True)
    call, note = calls.consent_to(flow), "; ".join(each.words for each in said.all(c.Note))
    if isinstance(call, calls.CreateBooking):
        return Decision(calls=[replace(call, note=note)], gist="yes")
    is_still_on = flow.state.change != "cancel"
    return Decision(calls=[call, *([calls.AddNote(note)] if note and is_still_on else [])], gist="yes")


def with_service_remark(flow: Flow, said: Commands, decision: Decision) -> Decision:
    chosen, unclear = said.find(c.SetService), said.find(c.Clarify, keys=(), use="wanted")
    if unclear and len(flow.business.services) > 1:
        return replace(decision, remark="which_fits", recommends="human")
    return replace(decision, guessed=bool(chosen and chosen.described))


def _without_details(chat: Chat, asked: Step | None, said: Commands) -> Decision:
    state, kind = chat.flow.state, asked.kind if asked else None
    if state.adding and said.has(c.Deny, c.Keep, c.Skip):
        return Decision(calls=[calls.StartBooking()])
    if kind == "confirm" and state.reconsidering and said.has(c.Affirm, c.Deny, c.Keep):
        return Decision(calls=[calls.StartBooking()])
    if kind == "confirm" and said.has(c.Deny):
        return Decision(calls=[calls.Revise()])
    if kind == "confirm" and (said.has(c.Keep, c.Skip, c.Start) or said.find(c.Chat, kind="maybe")):
        return Decision(asks_again=True)
    if kind == "photo" and said.has(c.Affirm):
        return Decision(remark="how_to_photo")
    if kind in ("service", "choice") and (said.has(c.Skip) or (kind == "choice" and said.has(c.Affirm))):
        return Decision(remark="pick_the_closest", missed=True)
    if said.find(c.Clarify, keys=(), use="wanted") and kind == "service":
        return with_service_remark(chat.flow, said, Decision(missed=chat.memory.misses > 0))
    if said.find(c.Chat, kind="hello") or said.find(c.Chat, kind="thanks"):
        return Decision(gist="greeting" if said.find(c.Chat, kind="hello") else "thanks")
    if said.find(c.Start, flow="booking"):
        return Decision(gist="book")
    repeats_itself = said.has(c.SetService, c.SetStaff, c.SetContact, c.SetParty, c.SetWhen, c.Keep)
    nods = said.has(c.Affirm) or said.find(c.Chat, kind="nod")
    return Decision(gist="yes" if nods else "other", missed=asked is not None and not repeats_itself)


def detail_calls(flow: Flow, asked: Step | None, said: Commands) -> list[Call]:
    """`asked` is the step whose question this message follows."""
    return [
        *_revisions(flow, asked, said),
        *_service_calls(flow, asked, said),
        *party_calls(flow, said),
        *_staff_calls(flow, asked, said),
        *_answer_calls(flow, asked, said),
        *_note_calls(flow, said),
        *contact_calls(flow, asked, said),
        *time_calls(flow, asked, said),
    ]


def picked(items: Sequence[T], said: Commands) -> T | None:
    places = (each.which for each in said.all(c.Pick) if isinstance(each.which, int))
    return next((items[place] for place in places if -len(items) <= place < len(items)), None)


def _revisions(flow: Flow, asked: Step | None, said: Commands) -> Iterator[Call]:
    contact = said.find(c.SetContact) or c.SetContact()
    given = {
        "when": said.has(c.SetWhen),
        "service": said.has(c.SetService, c.Exclude),
        "staff": said.has(c.SetStaff, c.Exclude),
        "address": said.has(c.SetAddress),
        **{part: getattr(contact, part) for part in ("name", "email", "phone")},
    }
    for each in said.all(c.Revise) if flow.running else ():
        if each.step:
            yield calls.ReviseAnswer(each.step)
        elif not given[each.detail] if each.detail else (asked and asked.kind == "confirm"):
            yield calls.Revise(each.detail)
    if (
        flow.running
        and flow.state.start
        and said.find(c.Start, flow="move")
        and not said.has(c.SetWhen, c.Revise)
    ):
        yield calls.Revise("when")


def _service_calls(flow: Flow, asked: Step | None, said: Commands) -> Iterator[Call]:
    state, choosing = flow.state, bool(asked and asked.kind == "service")
    wanted, unclear = said.find(c.SetService), said.find(c.Clarify)
    if flow.running and flow.services and not choosing:
        yield from _changed_services(flow, said)
        return
    shown = state.services_shown if choosing else ()
    on_screen = shown or (addable(flow) if state.adding else [*flow.business.services])
    if said.find(c.Pick, which="cheapest") and not wanted and not said.has(c.SetStaff):
        keys = _costing_least(flow, (unclear and unclear.keys) or on_screen)
    elif shown and said.find(c.Pick, which="both"):
        keys, wanted = shown, c.SetService(shown)
    elif choosing and not wanted and (key := picked(on_screen, said)):
        keys = (key,)
    elif choosing and not wanted and unclear and {*unclear.keys} == {*on_screen} and not said.has(c.Note):
        keys = ()  # It narrows nothing down, so it is a miss, and misses lead to a person.
    else:
        keys = wanted.keys if wanted else unclear.keys if unclear else ()
    if keys and flow.running and state.adding and (wanted or len(keys) == 1):
        yield calls.ChangeServices(add=keys)
    elif keys:
        yield calls.SelectService(keys, together=bool(wanted), wording=unclear.words if unclear else "")
    elif shown and (said.has(c.Deny) or said.find(c.Pick, which="others")):
        yield calls.ShowAllServices()


def _costing_least(flow: Flow, keys: Sequence[str]) -> tuple[str, ...]:
    services = (each for key, each in flow.business.services.items() if key in keys)
    prices = {str(each.key): each.price for each in services if each.price is not None}
    least = min(prices.values(), default=None)
    return tuple(key for key, price in prices.items() if price == least)


def _changed_services(flow: Flow, said: Commands) -> Iterator[Call]:
    chosen, wanted, unclear = flow.state.services, said.find(c.SetService), said.find(c.Clarify)
    removed = tuple(key for each in said.all(c.Exclude) for key in each.services if key in chosen)
    new = tuple(key for key in wanted.keys if key not in chosen) if wanted else ()
    if wanted and wanted.use == "mentioned":
        yield from [calls.MentionService(new[0])] if new and not wanted.described else []
    elif (removed and len(removed) < len(chosen)) or (wanted and wanted.use == "added" and new):
        yield calls.ChangeServices(add=new, remove=removed)
    elif wanted and wanted.use == "wanted" and wanted.keys != chosen and (new or not said.has(c.SetStaff)):
        yield calls.SelectService(wanted.keys, together=True)
    elif unclear and unclear.use == "added":
        yield calls.ChangeServices()
        others = tuple(key for key in unclear.keys if key not in chosen)
        yield from [calls.SelectService(others)] if len(others) > 1 else []
    elif unclear and unclear.use == "wanted" and unclear.keys and unclear.keys[0] not in chosen:
        yield calls.SelectService(unclear.keys, wording=unclear.words)
    elif removed:
        yield calls.Revise("service")


def party_calls(flow: Flow, said: Commands) -> Iterator[Call]:
    if not (command := said.find(c.SetParty)):
        return
    party, state = command.party, flow.state
    if party.one_more or party.one_fewer:
        party = Party(size=max((state.people if flow.running else 1) + party.one_more - party.one_fewer, 1))
    same = party.size in (None, state.people) and party.for_others in (None, state.for_others)
    if not (flow.running and same and party.names in ((), state.attendees)):
        yield calls.RecordParty(party)


def _staff_calls(flow: Flow, asked: Step | None, said: Commands) -> Iterator[Call]:
    staff, when, choosing = said.find(c.SetStaff), said.find(c.SetWhen), bool(asked and asked.kind == "staff")
    refused = tuple(key for each in said.all(c.Exclude) for key in each.staff)
    has_a_time = flow.running and flow.state.start is not None
    has_a_service = said.has(c.SetService) or (flow.running and flow.services)
    if said.find(c.Pick, which="cheapest") and (staff or has_a_service):
        yield from _cheapest_staff(flow, said, refused)
    elif staff and staff.key:
        if staff.by_service or not (
            has_a_time and flow.held_with and all(e.key == staff.key for e in flow.held_with)
        ):
            yield calls.SelectStaff(
                staff.key, staff_for=staff.by_service or _for_one_service(flow, staff.key, said)
            )
    elif refused or (staff and not has_a_time):
        yield calls.SelectStaff(None, refused)
    elif choosing and (person := picked(flow.able, said)):
        yield calls.SelectStaff(person.key)
    elif choosing and said.has(c.SetWhen, c.SetContact, c.Skip, c.Deny) and not said.has(c.Unknown):
        yield calls.SelectStaff()
    elif when and wishes.names_a_time(when.when) and not _has_a_preference(flow) and not said.has(c.Unknown):
        # Whoever names the hour cares more about that than about whom they see, and the summary will say who.
        yield calls.SelectStaff()


def _cheapest_staff(flow: Flow, said: Commands, refused: tuple[str, ...]) -> Iterator[Call]:
    wanted = said.find(c.SetService)
    visit = flow.but(services=wanted.keys if wanted else flow.state.services if flow.running else ())
    best = {str(each.key): _charging_least(flow, each, refused) for each in visit.services}
    if len(best) > 1 and all(best.values()):
        pairs = tuple((service, people[0]) for service, people in best.items())
        yield calls.SelectStaff(pairs[0][1], staff_for=pairs)
    elif best:
        cheap = {key for people in best.values() for key in people}
        yield calls.SelectStaff(
            None, tuple(each.key for each in visit.able if each.key and each.key not in cheap)
        )


def _charging_least(flow: Flow, service: Service, refused: tuple[str, ...]) -> list[str]:
    able = (each.key for each in flow.business.calendars_for(service))
    prices = {key: service.by(key).price for key in able if key and key not in refused}
    least = min((price for price in prices.values() if price is not None), default=None)
    return [key for key, price in prices.items() if price == least]


def _for_one_service(flow: Flow, staff: str, said: Commands) -> tuple[tuple[str, str], ...]:
    """Naming someone for part of a visit leaves the rest with whoever has it."""
    chosen, named = flow.state.services if flow.running and flow.held_with else (), said.find(c.SetService)
    if not named or not set(named.keys) < set(chosen):
        return ()
    held = zip(chosen, flow.held_with, strict=True)
    return tuple((key, staff if key in named.keys else str(each.key)) for key, each in held)


def _has_a_preference(flow: Flow) -> bool:
    state = flow.state
    decided = state.staff or state.not_staff or state.any_staff or state.start
    return not flow.template.first("staff") or (flow.running and bool(decided))


def urgent_answers(flow: Flow, said: Commands) -> Iterator[tuple[Step, Option]]:
    """The template's options that raise an alarm, if the message names one or tells of an emergency."""
    for step in flow.template.steps:
        named = next((each.option for each in said.all(c.SetAnswer) if step.option(each.option)), None)
        for option in (each for each in step.options if each.escalate and each.priority == "urgent"):
            is_new = not flow.running or flow.state.answers.get(step.name) != option.key
            if is_new and (named == option.key or (not named and said.has(c.Emergency))):
                yield step, option


def _answer_calls(flow: Flow, asked: Step | None, said: Commands) -> Iterator[Call]:
    answers = {step.name: str(option.key) for step, option in urgent_answers(flow, said)}
    earlier = flow.state.answers if flow.running else {}
    for each in said.all(c.SetAnswer):
        if each.step and (each.option or each.step not in earlier):
            answers[each.step] = each.option or each.words
    if (address := said.find(c.SetAddress)) and (step := flow.template.first("address")):
        adds = earlier.get(step.name) and not looks_whole(address.words)
        answers[step.name] = f"{address.words}, {earlier[step.name]}" if adds else address.words
    if asked and asked.kind in OWN_KINDS and (answer := _answer_to(asked, said)) is not None:
        answers[asked.name] = answer
    yield from (
        calls.RecordAnswer(name, given) for name, given in answers.items() if given != earlier.get(name)
    )


def _answer_to(step: Step, said: Commands) -> str | None:
    given, yes = said.find(c.SetAnswer, step=None), said.find(c.Affirm)
    if step.kind == "choice" and (
        option := step.option(given.option if given else None) or picked(step.options, said)
    ):
        return str(option.key)
    if step.kind == "consent" and yes and yes.sure:
        return AGREED
    # To an open question, "no", "none" and "I don't know" are answers like any other.
    skips = said.find(c.Skip, does_not_know=False) if step.kind == "text" else said.find(c.Skip)
    is_small_talk = any(each.kind in _NO_ANSWER for each in said.all(c.Chat))
    if step.kind == "text" and given and not (skips and skips.sure and step.optional):
        return None if is_small_talk else given.words
    if step.kind == "address" and said.has(c.SetAddress):
        return None
    declines = said.has(c.Deny) and step.kind != "choice" and not said.has(c.Exclude)
    moves_on = step.optional and said.has(c.SetContact, c.SetWhen)
    return SKIPPED if (skips and (step.optional or step.kind != "choice")) or declines or moves_on else None


def _note_calls(flow: Flow, said: Commands) -> Iterator[Call]:
    notes, answered = said.all(c.Note), flow.state.answers if flow.running else {}
    need = "; ".join(each.words for each in notes if each.is_the_need)
    story = next(
        (step for step in flow.template.steps if step.takes_the_story and step.name not in answered), None
    )
    if need and not said.find(c.SetAnswer, step=None):
        yield (
            calls.RecordAnswer(story.name, need)
            if story
            else calls.AddNote(need, quietly=not flow.running or not flow.services)
        )
    yield from (calls.AddNote(each.words) for each in notes if not each.is_the_need)
    if (address := said.find(c.SetAddress)) and not flow.template.first("address"):
        yield calls.AddNote(address.words)


def contact_calls(flow: Flow, asked: Step | None, said: Commands) -> Iterator[Call]:
    if not (given := said.find(c.SetContact)):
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


def time_calls(flow: Flow, asked: Step | None, said: Commands) -> Iterator[Call]:
    offered, wish = flow.state.offered if asked and asked.kind == "slots" else (), said.find(c.SetWhen)
    if asked and asked.kind == "choice" and flow.state.wish.dates and said.find(c.SetAnswer, step=None):
        return  # "In a day or two" says how urgent it is, and replaces no day that was asked for.
    if start := picked(offered, said) or (wish and _pointed_at(flow, wish, offered)):
        yield calls.SelectSlot(start)
    elif wish:
        yield calls.NoteWish(wish.when)
    elif said.find(c.Start, straight_after=True) and flow.bookings and not flow.state.change:
        yield calls.NoteWish(wishes.exactly(flow.bookings[-1].end.astimezone(flow.zone)))
    elif said.has(c.Affirm) and len(offered) == 1:
        yield calls.SelectSlot(offered[0])
    elif said.has(c.Deny) and offered and not said.without(c.Deny, c.Chat).has(*c.DETAILS):
        yield calls.Revise("when")


def _pointed_at(flow: Flow, wish: c.SetWhen, offered: Sequence[int]) -> int | None:
    """The only time on screen that fits. A class or an arrival window need not be pointed at."""
    when = wish.when
    if when.doubtful or when.shift or not (when.dates or when.times):
        return None
    is_a_window = flow.arrival_window and any((b - a) == flow.arrival_window for a, b in when.times)
    if not (wish.points or is_a_window or (flow.is_class and wishes.one_day(when))):
        return None
    fitting = [each for each in offered if wishes.fits(when, flow.local(each))]
    return fitting[0] if len(fitting) == 1 else None
