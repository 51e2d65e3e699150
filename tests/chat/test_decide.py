"""What `decide` makes of hand-made commands. Nothing here reads words or needs a database."""

import json
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import get_args
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from deskbell.bookings.schemas import Booking, BookingLine
from deskbell.business_settings.business_file import read_blueprint
from deskbell.chat import state
from deskbell.chat.chip_commands import command_for_chip
from deskbell.chat.decide import decide
from deskbell.chat.state import ChatMemory, ChatState, EarlyDetails
from deskbell.contacts.schemas import ContactDetails
from deskbell.conversations.schemas import Conversation
from deskbell.flows import calls
from deskbell.flows.questions import MENTION, NOTE
from deskbell.flows.state import Flow, FlowState, HeldService
from deskbell.helpdesk.schemas import Case, CaseStage
from deskbell.helpdesk.settings import Helpdesk
from deskbell.infra.errors import AppError
from deskbell.infra.yaml_file import YamlFile
from deskbell.tenants.business import Business, Calendar
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands
from deskbell.understanding.context import Detail, Party, When
from deskbell.understanding.reading import DANGER_KINDS, SURE
from tests.support.shop import USUAL
from tests.support.tiers import examples

START = datetime(2027, 3, 9, 9, tzinfo=UTC)
MINUTE = int(START.timestamp()) // 60
FRIDAY = When(dates=((date(2027, 3, 12),) * 2,))
URGENCY = [
    {"key": "now", "label": "Now", "escalate": True, "priority": "urgent"},
    {"key": "later", "label": "Later"},
]
STEPS = [
    {"kind": "service"},
    {"kind": "staff"},
    {"kind": "choice", "key": "urgency", "label": "Urgency", "ask": "How urgent?", "options": URGENCY},
    {"kind": "text", "key": "allergies", "label": "Allergies", "ask": "Any allergies?"},
    {"kind": "contact"},
    {"kind": "slots"},
    {"kind": "confirm"},
]
BEN_IS_CHEAPER = [{"staff": "ben", "price": "30"}]
SETTINGS = USUAL | {
    "slug": "corner-cuts",
    "owner_email": "owner@example.com",
    "template": {"name": "Mine", "steps": STEPS},
    "staff": [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}],
    "services": [
        {"key": "cut", "name": "Haircut", "minutes": 30, "price": "35", "by_staff": BEN_IS_CHEAPER},
        {"key": "colour", "name": "Colour", "minutes": 90, "price": "80"},
    ],
}
BLUEPRINT = read_blueprint(YamlFile("shop.yaml", json.dumps(SETTINGS).encode()), Path())
BUSINESS = Business(
    id=uuid4(),
    slug=BLUEPRINT.slug,
    profile=BLUEPRINT.profile,
    calendars=tuple(Calendar(uuid4(), person) for person in BLUEPRINT.staff),
    resource_units={},
    services={each.key: each for each in BLUEPRINT.services},
    service_ids={each.key: uuid4() for each in BLUEPRINT.services},
)
ANA = BUSINESS.calendars[0]


def made(kind, **fields):
    """With None for all that deciding does not look at."""
    return kind(**dict.fromkeys(kind.__struct_fields__) | fields)


BOOKING = made(
    Booking,
    id=uuid4(),
    status="confirmed",
    service="cut",
    service_name="Haircut",
    start=START,
    end=START + timedelta(minutes=30),
    lines=(made(BookingLine, service="cut", service_name="Haircut", staff="ana"),),
    seats=1,
    name="Mia Roy",
    email="mia@example.com",
    answers=(),
)
HELD = {"start": MINUTE, "held": (HeldService(ANA.id, 30),), "summary_shown": "shown"}
COLLECTED_BEFORE = {
    "service": {},
    "staff": {"services": ("cut",)},
    "urgency": {"any_staff": True},
    "allergies": {"answers": {"urgency": "later"}},
    "contact": {"answers": {"urgency": "later", "allergies": "None"}},
    "slots": {"contact": ContactDetails("Mia Roy", "mia@example.com"), "offered": (MINUTE, MINUTE + 30)},
    "confirm": HELD,
}


def chat_in(state, bookings=()):
    conversation = Conversation(id=uuid4(), flow_version=1)
    flow = Flow(BLUEPRINT.template, BUSINESS, state, bookings=bookings)
    return ChatState(conversation, ChatMemory(flow=state, asked=state.step), flow, Helpdesk(enabled=True))


def at(step, **more):
    collected = {}
    for name, fields in COLLECTED_BEFORE.items():
        collected |= fields
        if name == step:
            break
    return chat_in(FlowState(step=step, **collected | more))


def changing(change):
    state = FlowState(step="confirm", change=change, booking_id=BOOKING.id, services=("cut",), **HELD)
    return chat_in(state, (BOOKING,))


def remembering(chat, **fields):
    return replace(chat, memory=replace(chat.memory, **fields))


def with_a_case(chat, stage):
    case = Case(id=uuid4(), goal="help", stage=stage)
    conversation = replace(chat.conversation, mode="agent", case_id=case.id)
    return remembering(replace(chat, conversation=conversation, case=case), asked=case.question_key)


def says(chat, *commands):
    return decide(chat, Commands(commands, "what the visitor typed"))


IDLE = chat_in(FlowState())
BOOKED = remembering(chat_in(FlowState(step="done", finished=True, has_booked=True), (BOOKING,)), asked=None)
SUMMARY = at("confirm")
SUMMARIES = [SUMMARY, *map(changing, ("move", "cancel", "amend"))]
FLOWS = [IDLE, BOOKED, *map(at, COLLECTED_BEFORE), *SUMMARIES]
PROMPTS = [
    state.CALLBACK, state.OFFER_PERSON, state.OFFER_BOOKING, state.OFFER_AGENT, state.OFFER_NEXT,
    state.LINK_EMAIL, state.LINK_OR_PERSON, MENTION, NOTE,
]  # fmt: skip


def one_of(literal):
    return st.sampled_from(get_args(literal))


@st.composite
def chats(draw):
    chat = draw(st.sampled_from(FLOWS) | st.sampled_from(SUMMARIES))
    match draw(st.sampled_from(["as it is", "as it is", "prompt", "case", "escalated", "staffed"])):
        case "prompt":
            return remembering(chat, asked=draw(st.sampled_from(PROMPTS)))
        case "case":
            return with_a_case(chat, draw(one_of(CaseStage)))
        case "escalated":
            return replace(chat, conversation=replace(chat.conversation, status="escalated"))
        case "staffed":
            return replace(chat, conversation=replace(chat.conversation, staffed_by="Ana"))
    return chat


PLAIN_COMMANDS = [
    c.Deny(), c.Skip(), c.Skip(does_not_know=True), c.Keep(), c.Cancel(), c.Cancel(for_now=True), c.Fault(),
    c.Emergency(), c.Emergency(flood=True), c.SetService(("colour",)), c.SetService(("cut",)),
    c.SetService(("colour",), "added"), c.SetService(("colour",), "mentioned"), c.Clarify(()),
    c.Clarify(("cut", "colour")), c.SetStaff("ben"), c.SetStaff(None), c.Exclude(services=("cut",)),
    c.Exclude(staff=("ana",)), c.Unknown("day"), c.SetWhen(FRIDAY), c.WhichBooking(services=("cut",)),
    c.SetContact("Mia Roy"), c.SetContact(email="roy@example.com"), c.SetParty(Party(size=2)), c.SetAddress(),
    c.SetAnswer(), c.SetAnswer("now", "urgency"), c.Pick(0), c.Pick("cheapest"), c.Pick("both"), c.Revise(),
    c.Note(), c.Note(is_the_need=True), c.Ask(), c.Status("booking"), c.Status("waitlist"), c.Retitle(),
]  # fmt: skip
COMMANDS = st.builds(
    replace,
    st.sampled_from(PLAIN_COMMANDS)
    | st.builds(c.Start, one_of(c.Flow))
    | st.builds(c.Handoff, one_of(c.HandoffReason))
    | st.builds(c.Chat, one_of(c.ChatKind))
    | st.builds(c.Report, one_of(c.Outcome))
    | st.builds(c.Revise, one_of(Detail)),
    confidence=st.sampled_from([0.5, 0.89, 1.0]),
    words=st.just("some words"),
)
DOUBTFUL_YESES = st.builds(c.Affirm, confidence=st.floats(0, SURE, exclude_max=True))


def consents_in(decision):
    return [each for each in decision.calls if isinstance(each, calls.CONSENT_CALLS)]


@settings(max_examples=examples(1000))
@given(chats(), st.lists(COMMANDS | DOUBTFUL_YESES, max_size=4))
def test_no_commands_without_a_sure_yes_give_consent(chat, commands):
    assert not consents_in(says(chat, *commands))


@pytest.mark.parametrize("chat", SUMMARIES)
def test_no_single_command_at_a_summary_but_a_sure_yes_gives_consent(chat):
    starts = map(c.Start, get_args(c.Flow))
    for command in (*PLAIN_COMMANDS, *starts, c.Affirm(confidence=0.89)):
        assert not consents_in(says(chat, command)), command


@pytest.mark.parametrize("chat", SUMMARIES)
def test_no_tap_but_confirm_gives_consent(chat):
    for chip in (
        "book", "book:next", "cancel", "change", "skip", "anyone", "human", "waitlist", "service:cut",
        "staff:ana", "seats:more", "move:booking", "cancel:booking", "amend:booking", "summarize",
    ):  # fmt: skip
        try:
            command = command_for_chip(chat, chip)
        except AppError:
            continue
        assert not consents_in(decide(chat, Commands([command]))), chip


@pytest.mark.parametrize(("chat", "call"), list(zip(SUMMARIES, calls.CONSENT_CALLS, strict=True)))
def test_a_sure_yes_or_the_confirm_tap_consents_to_the_summary_shown(chat, call):
    assert says(chat, c.Affirm()).calls == [call("shown")]
    assert decide(chat, Commands([command_for_chip(chat, "confirm")])).calls == [call("shown")]


@pytest.mark.parametrize("asked", [state.CALLBACK, state.OFFER_PERSON, state.OFFER_BOOKING, MENTION, NOTE])
def test_a_yes_to_another_question_is_no_yes_to_the_summary(asked):
    assert not consents_in(says(remembering(SUMMARY, asked=asked), c.Affirm()))


@pytest.mark.parametrize("other", [c.Handoff("human"), c.Cancel(), c.Cancel(for_now=True), c.Danger("gas")])
def test_a_yes_is_outranked(other):
    assert not consents_in(says(SUMMARY, c.Affirm(), other))


@given(
    chats(), st.sampled_from(DANGER_KINDS), st.lists(COMMANDS | st.just(c.Affirm()), max_size=4), st.data()
)
def test_a_sure_danger_gets_advice_and_books_nothing_in_every_state(chat, kind, others, data):
    decision = says(chat, *data.draw(st.permutations([c.Danger(kind), *others])))
    assert decision.advice == chat.words(f"advice_{kind}")
    assert not consents_in(decision)


def test_a_templates_own_advice_comes_before_the_general():
    assert says(IDLE, c.Danger("gas", "Ring our gas line.")).advice == "Ring our gas line."


def test_a_doubtful_danger_adds_a_line_and_carries_on():
    decision = says(at("service"), c.Danger("fire", confidence=0.2), c.SetService(("cut",)))
    assert (decision.advice, decision.may_be_danger) == (None, True)
    assert decision.calls == [calls.SelectService(("cut",), together=True)]


def test_an_emergency_raises_the_alarm_and_says_no_i_dont_know():
    decision = says(IDLE, c.Emergency(flood=True))
    assert (decision.urgent_option.key, decision.caution) == ("now", "advice_flood")
    assert "unknown" not in decision.lookup.shown


def test_a_note_beside_a_yes_goes_with_the_booking():
    assert says(SUMMARY, c.Affirm(), c.Note(words="big dog")).calls == [
        calls.CreateBooking("shown", "big dog")
    ]


@pytest.mark.parametrize("step", COLLECTED_BEFORE)
def test_a_note_is_kept_at_every_step(step):
    assert calls.AddNote("big dog") in says(at(step), c.Note(words="big dog")).calls


def test_no_is_an_answer_to_an_open_question_and_impatience_is_none():
    chat = at("allergies")
    assert says(chat, c.Deny(), c.SetAnswer(words="No")).calls == [calls.RecordAnswer("allergies", "No")]
    assert says(chat, c.Chat("hurry"), c.SetAnswer(words="I just said")).calls == []


def test_refusing_the_service_does_not_skip_the_question():
    assert says(at("allergies"), c.Deny(), c.Exclude(services=("cut",))).calls == [
        calls.ReviseDetail("service")
    ]


def test_what_is_said_before_a_booking_is_used_when_it_starts():
    kept = says(IDLE, c.Ask(staff="ben", dates=FRIDAY.dates[0]), c.Note(words="big dog")).early_details
    assert kept == EarlyDetails(when=FRIDAY, staff="ben", note="big dog")
    assert says(remembering(IDLE, kept=kept), c.Start("booking")).calls == [
        calls.StartBooking(),
        calls.SelectStaff("ben"),
        calls.NoteWish(FRIDAY),
        calls.AddNote("big dog"),
    ]


def test_the_cheapest_person_can_be_asked_for_in_the_opening_message():
    decision = says(IDLE, c.Start("booking"), c.SetService(("cut",)), c.Pick("cheapest"))
    assert calls.SelectStaff(None, ("ana",)) in decision.calls


def test_a_shortlist_that_narrows_nothing_down_is_a_miss():
    decision = says(at("service"), c.Clarify(("colour", "cut")))
    assert (decision.calls, decision.not_understood) == ([], True)


def test_a_service_named_in_passing_is_asked_about():
    assert says(SUMMARY, c.SetService(("colour",), "mentioned")).calls == [calls.MentionService("colour")]
    asking = remembering(at("confirm", mentioned="colour"), asked=MENTION)
    assert says(asking, c.Affirm()).calls == []
    assert says(asking, c.Pick("both")).calls == [calls.ChangeServices(add=("colour",))]


def test_a_second_yes_starts_no_booking_unless_one_is_surely_asked_for():
    assert says(BOOKED, c.Affirm(), c.Start("booking", confidence=0.6)).calls == []
    assert says(BOOKED, c.Affirm(), c.Start("booking")).calls == [calls.StartBooking()]


def test_several_visits_are_said_to_be_booked_one_at_a_time():
    decision = says(IDLE, c.Start("booking"), c.SetService(("cut",)), c.Chat("several"))
    assert (decision.calls[0], decision.remark) == (calls.StartBooking(), "one_visit_at_a_time")


def test_a_side_question_is_looked_up_and_is_no_miss():
    decision = says(at("contact"), question := c.Ask(words="is there parking?"))
    assert (decision.lookup.question, decision.not_understood, decision.calls) == (question, False, [])


def test_a_doubtful_giving_up_is_only_offered():
    assert says(at("slots"), c.Cancel()).calls == [calls.DropBooking()]
    decision = says(at("slots"), c.Cancel(confidence=0.6))
    assert (decision.calls, decision.recommends) == ([], "cancel")
