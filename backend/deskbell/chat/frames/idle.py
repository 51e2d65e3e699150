"""The frame at the bottom of the stack: nothing is under way, or what is has no use for the message."""

from msgspec.structs import replace

from deskbell.chat.decision import ANY_OUTCOME, FOUND, FOUND_OR_NEAR, Decision, Lookup
from deskbell.chat.frames import case
from deskbell.chat.frames.booking import contact_calls, detail_calls, with_service_remark
from deskbell.chat.frames.change import booking_meant, change_asked_for, corrections, is_at, start_change
from deskbell.chat.memory import Chat, Kept
from deskbell.flows import calls
from deskbell.flows.describing import start_of
from deskbell.tools.registry import Call
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands
from deskbell.understanding.context import When


def decide(chat: Chat, said: Commands) -> Decision:
    flow = chat.flow
    if helping := case.begin(chat, said):
        return helping
    if change := change_asked_for(said):
        return start_change(chat, change, said)
    if flow.running:
        return Decision()
    if _starts_a_booking(chat, said):
        return start_booking(chat, said)
    if flow.bookings and (about_it := _about_the_booking(chat, said)):
        return about_it
    contact = said.find(c.SetContact)
    if said.find(c.Status, of="booking") and not flow.bookings:
        return Decision(
            calls=[calls.SendLinks(contact.email)] if contact and contact.email else [], wants_link=True
        )
    if said.find(c.Chat, kind="more") and chat.memory.questions and not chat.case:
        return Decision(lookup=Lookup("more"))
    return replace(_small_talk(chat, said), calls=[*contact_calls(flow, None, said)], kept=_kept(chat, said))


def _starts_a_booking(chat: Chat, said: Commands) -> bool:
    flow, asks = chat.flow, said.find(c.Start, flow="booking")
    service = said.find(c.SetService) or said.find(c.Clarify)
    is_named = isinstance(service, c.SetService) and not service.described
    if (
        chat.conversation.status == "escalated"
        and said.has(c.Note)
        and not is_named
        and not said.has(c.SetWhen)
    ):
        return False  # They are telling the team more.
    if asks and not asks.sure and flow.bookings and said.has(c.Affirm) and not said.has(*c.DETAILS):
        return False  # A second "yes, book it" is about the booking just made.
    if asks or (said.find(c.Start, flow="waitlist") and service):
        return True
    if said.has(c.Handoff, c.Fault, c.Deny, c.Cancel, c.Status, c.Ask) or chat.case:
        return False
    if flow.bookings:
        return bool(is_named and said.has(c.SetParty))
    return bool(service and service.keys) or (said.has(c.SetWhen) and not said.has(c.Chat, c.Note))


def start_booking(chat: Chat, said: Commands, *, same_again: bool = False) -> Decision:
    flow, asks = chat.flow, said.find(c.Start, flow="booking")
    same_again = same_again or bool(asks and asks.same_again and flow.state.finished and said.has(c.SetParty))
    unplaced = not said.has(c.SetService) and not any(each.keys for each in said.all(c.Clarify))
    if unplaced and (spoken_of := chat.last_services):
        earlier = (
            c.SetService(spoken_of)
            if chat.memory.last_together or len(spoken_of) == 1
            else c.Clarify(spoken_of)
        )
        said, unplaced = Commands([*said.without(c.Clarify), earlier], said.text), False
    begin = with_what_was_kept(chat, [calls.StartBooking(same_again=same_again)])
    decision = with_service_remark(
        flow, said, Decision(calls=[*begin, *detail_calls(flow, None, said)], gist="book")
    )
    # "Can I schedule a delivery?" names nothing that can be booked, and the knowledge may have it.
    if (
        unplaced
        and (said.has(c.Clarify) or not (asks and asks.sure))
        and not said.has(c.SetWhen, c.Ask, c.Emergency)
    ):
        return replace(decision, lookup=Lookup(said.as_question, shown=(), wins=("answer",)))
    return decision


def with_what_was_kept(chat: Chat, proposed: list[Call]) -> list[Call]:
    """A booking that starts takes up the day, the person and the notes that were given before it."""
    kept = chat.memory.kept
    if chat.flow.running or not kept or not proposed or not isinstance(proposed[0], calls.StartBooking):
        return proposed
    is_there = any(each.key == kept.staff for each in chat.flow.business.calendars)
    earlier = [
        *([calls.SelectStaff(kept.staff)] if kept.staff and is_there else []),
        *([calls.NoteWish(kept.when)] if kept.when else []),
        *([calls.AddNote(kept.note)] if kept.note else []),
    ]
    return [proposed[0], *earlier, *proposed[1:]]


def _kept(chat: Chat, said: Commands) -> Kept | None:
    old, wish, staff, question = (
        chat.memory.kept or Kept(),
        said.find(c.SetWhen),
        said.find(c.SetStaff),
        said.find(c.Ask),
    )
    asked_about = (
        question
        and question.dates
        and question.dates[0] == question.dates[1]
        and When(dates=(question.dates,))
    )
    new = Kept(
        when=(wish and wish.when) or asked_about or old.when,
        staff=(staff and staff.key) or (question and question.staff) or old.staff,
        note="; ".join(each.words for each in said.all(c.Note) if not each.is_the_need) or old.note,
    )
    return new if new != Kept() and not chat.flow.bookings else None


def _about_the_booking(chat: Chat, said: Commands) -> Decision | None:
    flow, wish = chat.flow, said.find(c.SetWhen)
    booking = booking_meant(flow, said) or flow.bookings[-1]
    if changes := [*corrections(flow, booking, said)]:
        # Whoever is waiting for a person is answered there, whether or not the booking is corrected too.
        reach = contact_calls(flow, None, said) if chat.conversation.status == "escalated" else ()
        return Decision(calls=[*reach, calls.StartChange("amend", booking.id), *changes])
    restates = wish and any(is_at(start_of(flow, each), wish.when) for each in flow.bookings)
    if (wish and not restates and not said.has(c.Chat, c.Handoff, c.Ask)) or said.find(
        c.Revise, detail="when"
    ):
        return start_change(chat, "move", said)
    notes = [each.words for each in (*said.all(c.Note), *said.all(c.SetAddress))]
    if notes and not said.has(c.Handoff):
        return Decision(calls=[calls.AddNote("; ".join(notes))])
    if restates or said.has(c.Keep):
        return Decision(gist="yes")
    changes_the_visit = said.has(c.SetService, c.SetStaff, c.Exclude, c.SetParty, c.Revise) and not said.has(
        c.Ask, c.Chat
    )
    return Decision(needs_person_to_change=True) if changes_the_visit else None


def _small_talk(chat: Chat, said: Commands) -> Decision:
    kinds = {each.kind for each in said.all(c.Chat)}
    if said.has(c.Ask):
        return Decision(problem=said.text)
    if said.find(c.Cancel, for_now=True):
        return Decision(remark="come_back")
    if not said.has(c.Fault, c.Report, c.Note):
        if "hello" in kinds or "thanks" in kinds:
            return Decision(gist="thanks" if "thanks" in kinds else "greeting")
        if said.has(c.Affirm) or "nod" in kinds:
            return Decision(gist="yes")
        if said.has(c.Deny, c.Cancel, c.Keep):
            return Decision(gist="no")
        if kinds & {"hurry", "wait"} or said.has(c.SetContact, c.SetStaff):
            return Decision()
    # A few stray words earn no "I don't know", and neither does what is being told to the team.
    is_escalated = chat.conversation.status == "escalated"
    shown = FOUND if is_escalated else ANY_OUTCOME if said.is_a_sentence else FOUND_OR_NEAR
    return Decision(missed=True, lookup=Lookup(said.as_question, shown), problem=said.text)
