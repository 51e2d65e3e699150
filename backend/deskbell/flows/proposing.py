"""Turns what a message says into tool calls. They are only proposals: the engine checks each one."""

from collections.abc import Iterator

from deskbell.flows import calls
from deskbell.flows.proposing_answers import answer_calls, free_text_in
from deskbell.flows.proposing_changes import change_asked_for, start_change, while_changing
from deskbell.flows.proposing_services import only_asks, removes_a_part, service_calls
from deskbell.flows.proposing_staff import staff_calls
from deskbell.flows.proposing_times import time_calls
from deskbell.flows.state import Flow
from deskbell.flows.template import Step
from deskbell.tools.registry import Call
from deskbell.understanding.reading import Party, Reading


def propose_calls(flow: Flow, asked: Step | None, reading: Reading, text: str) -> list[Call]:
    """`asked` is the step whose question this message follows. A yes means nothing to any other."""
    if flow.running and flow.state.change:
        if (found := while_changing(flow, asked, reading, text)) is not None:
            return found
        new_time = [
            *(call for call in _revisions(flow, reading) if call == calls.Revise("when")),
            *time_calls(flow, asked, reading),
        ]
        return new_time or _verdict(flow, asked, reading)
    if change := change_asked_for(flow, reading):
        return start_change(flow, change, reading, text)
    if flow.running and reading.intent == "cancel" and not removes_a_part(flow, reading):
        return [calls.DropBooking()]
    if not flow.running and not _starts_a_booking(flow, reading):
        return list(_contact(flow, asked, reading))
    if asked and asked.kind == "text" and (told := free_text_in(reading, text)):
        return [calls.RecordAnswer(asked.name, told)]
    changes = [
        *_revisions(flow, reading),
        *service_calls(flow, asked, reading),
        *_party(flow, reading),
        *staff_calls(flow, asked, reading),
        *answer_calls(flow, asked, reading, text),
        *([calls.AddNote(reading.note)] if reading.note else []),
        *_contact(flow, asked, reading),
        *time_calls(flow, asked, reading),
    ]
    if reading.follows_on:  # "Right after the oil change" names the booking before.
        changes = [call for call in changes if not isinstance(call, calls.MentionService)]
    if any(isinstance(call, calls.MentionService) for call in changes):
        # In "the drain was cleaned last week" the day is no wish either.
        changes = [call for call in changes if not isinstance(call, calls.NoteWish)]
    if not flow.running:
        return [calls.StartBooking(same_again=_is_for_the_next(flow, reading)), *changes]
    if reading.waitlist and asked and asked.kind == "slots":
        return [*(call for call in changes if isinstance(call, calls.NoteWish)), calls.JoinWaitlist()]
    return changes or _verdict(flow, asked, reading)


def _is_for_the_next(flow: Flow, reading: Reading) -> bool:
    """ "And the same for my daughter Emma"."""
    party = reading.party
    return bool(
        flow.state.finished and party and party.for_others and reading.same_again and not reading.question
    )


def _starts_a_booking(flow: Flow, reading: Reading) -> bool:
    if reading.intent == "book" or _is_for_the_next(flow, reading) or (reading.waitlist and reading.services):
        return True
    names_a_service = bool(reading.services) and reading.intent == "other" and not reading.question
    return names_a_service and reading.sure and (not flow.bookings or reading.party is not None)


def _verdict(flow: Flow, asked: Step | None, reading: Reading) -> list[Call]:
    state = flow.state
    if (state.mentioned or state.adding) and (reading.intent == "no" or reading.keeps or reading.skip):
        return [calls.StartBooking()]
    if not asked or asked.kind != "confirm":
        return []
    if state.reconsidering:
        return [calls.StartBooking()] if reading.intent in ("yes", "no") else []
    if reading.intent == "yes" and reading.sure and state.summary_shown:
        return [calls.consent_to(flow)]
    return [calls.Revise("when" if state.change else None)] if reading.intent == "no" else []


def _revisions(flow: Flow, reading: Reading) -> Iterator[Call]:
    if flow.running:
        part = removes_a_part(flow, reading) or (
            reading.not_services and not set(reading.not_services) & set(flow.state.services)
        )
        yield from (calls.Revise(each) for each in reading.wrong if not (each == "service" and part))
        if reading.intent == "reschedule" and not reading.when and not reading.wrong and flow.state.start:
            yield calls.Revise("when")


def _party(flow: Flow, reading: Reading) -> Iterator[Call]:
    if (party := reading.party) and (party.names or party.one_more or not only_asks(reading)):
        state = flow.state
        if party.one_more:
            party = Party(size=(state.people if flow.running else 1) + 1)
        if party.one_fewer:
            party = Party(size=max(state.people - 1, 1) if flow.running else 1)
        same = party.size in (None, state.people) and party.for_others in (None, state.for_others)
        if not (flow.running and same and party.names in ((), state.attendees)):
            yield calls.RecordParty(party)


def _contact(flow: Flow, asked: Step | None, reading: Reading) -> Iterator[Call]:
    state = flow.state
    name = reading.name if reading.name != state.contact.name else None
    if (
        reading.name
        and asked
        and asked.kind == "contact"
        and state.for_others
        and not flow.missing_contact
        and not state.email_meant
    ):
        yield calls.RecordParty(Party(for_others=bool(name), names=(name,) if name else ()))
        name = None
    email = reading.email if reading.email != state.contact.email or state.email_meant else None
    if name or email or reading.phone:
        yield calls.UpdateLeadStatus(name, email, reading.phone)
