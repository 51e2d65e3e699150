"""Makes a booking with no LLM, by tapping chips and typing only what a step asks for."""

from collections.abc import Iterator

from msgspec.structs import replace

from deskbell.bookings.queries.bookings import list_conversation_bookings
from deskbell.bookings.schemas import ACTIVE_STATUSES
from deskbell.chat.events.greeting import start_conversation
from deskbell.chat.events.visitor import Visitor, VisitorMessage, send_message
from deskbell.conversations.schemas import Turn
from deskbell.flows.template import DONE, ExampleConversation, FlowStep, FlowTemplate
from deskbell.infra import clock
from deskbell.infra.errors import AppError
from deskbell.replay.examples import REPLAY_START, ReplayResult, format_turn
from deskbell.replay.fixtures import create_example_business
from deskbell.runtime import Runtime
from deskbell.tenants.labels import Language

_TYPED_ANSWERS: dict[Language, dict[str, str]] = {
    "en": {"name": "Sam Taylor", "address": "14 Elm Road, Leeds LS6 2AB", "text": "A routine matter"},
    "es": {"name": "José García", "address": "Calle Mayor 5, 28013 Madrid", "text": "Es una revisión"},
    "fr": {"name": "Élodie Lefèvre", "address": "8 rue de la Paix, 75002 Paris", "text": "Un contrôle"},
    "de": {"name": "Jürgen Müller", "address": "Hauptstraße 5, 10115 Berlin", "text": "Nur eine Prüfung"},
}
_CHIP_PREFIXES = ("book", "service:", "anyone", "answer:", "agree:", "skip", "slot:", "confirm")
_MAX_MOVES = 40


def supports_walkthrough(template: FlowTemplate) -> bool:
    needs_photo = any(step.kind == "photo" and not step.optional for step in template.steps)
    return bool(template.starter.services and template.starter.hours) and not needs_photo


async def run_walkthrough(runtime: Runtime, template: FlowTemplate, language: Language) -> ReplayResult:
    typed = _TYPED_ANSWERS[language]
    contact = iter((typed["name"], "visitor@example.com", "+44 113 496 0123"))
    with clock.freeze(REPLAY_START):
        example = ExampleConversation(name="By chips", chat=())
        business = await create_example_business(runtime, template, example)
        opening = await start_conversation(runtime, business, None, None, language)
        visitor = Visitor(business, opening.id, opening.token, None)
        transcript = format_turn(opening)
        turn: Turn = opening
        for number in range(_MAX_MOVES):
            sent = _next_message(turn, template.step(turn.step), typed, contact)
            if turn.step == DONE or not sent:
                break
            transcript.append(f"> {sent.text or f'[{sent.chip}]'}")
            try:
                turn = await send_message(runtime, visitor, replace(sent, client_id=str(number)))
            except AppError as error:
                return ReplayResult(transcript, f"the message was refused: {error}")
            transcript += format_turn(turn)
        async with runtime.database.transaction(business.id) as tx:
            made = await list_conversation_bookings(tx, business, opening.id)
    booked = [(each.name, each.language) for each in made if each.status in ACTIVE_STATUSES]
    if booked != [(typed["name"], language)]:
        failure = f"expected a booking for {typed['name']}, but the step is {turn.step}"
        return ReplayResult(transcript, failure)
    return ReplayResult(transcript)


def _next_message(
    turn: Turn, step: FlowStep | None, typed: dict[str, str], contact: Iterator[str]
) -> VisitorMessage | None:
    if step and step.kind in ("contact", "text", "address"):
        text = next(contact, None) if step.kind == "contact" else typed[step.kind]
        return VisitorMessage(client_id="", text=text) if text else None
    alarms = [f"answer:{step.name}:{each.key}" for each in step.options if each.escalate] if step else []
    chips = (chip.id for message in turn.messages for chip in message.chips if chip.id not in alarms)
    chip = next((each for each in chips if each.startswith(_CHIP_PREFIXES)), None)
    return VisitorMessage(client_id="", chip=chip) if chip else None
