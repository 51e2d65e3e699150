"""Replays example conversations, or books by tapping through, each in a fresh copy of its business."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from deskbell.bookings.queries.bookings import list_active_bookings, list_conversation_bookings
from deskbell.bookings.schemas import ACTIVE_STATUSES
from deskbell.business_settings.business_file import Blueprint, BusinessFile, read_blueprint
from deskbell.chat.events.greeting import start_conversation
from deskbell.chat.events.visitor import Visitor, VisitorMessage, send_message
from deskbell.conversations.queries import get_turn_since
from deskbell.conversations.schemas import Turn
from deskbell.flows.template import (
    DONE,
    ExampleConversation,
    ExampleTurn,
    FlowStep,
    FlowTemplate,
    read_template,
)
from deskbell.infra import clock
from deskbell.infra.errors import AppError
from deskbell.infra.yaml_file import YamlFile
from deskbell.replay.fixtures import create_example_business, run_due_jobs, run_owner_action
from deskbell.replay.queries import list_all_emails
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.labels import Language

REPLAY_START = datetime(2027, 3, 8, 7, tzinfo=UTC)
"""Always this Monday morning, so that an example can name its dates."""

_TYPED_ANSWERS: dict[Language, dict[str, str]] = {
    "en": {"name": "Sam Taylor", "address": "14 Elm Road, Leeds LS6 2AB", "text": "A routine matter"},
    "es": {"name": "José García", "address": "Calle Mayor 5, 28013 Madrid", "text": "Es una revisión"},
    "fr": {"name": "Élodie Lefèvre", "address": "8 rue de la Paix, 75002 Paris", "text": "Un contrôle"},
    "de": {"name": "Jürgen Müller", "address": "Hauptstraße 5, 10115 Berlin", "text": "Nur eine Prüfung"},
}
_CHIP_PREFIXES = ("book", "service:", "anyone", "answer:", "agree:", "skip", "slot:", "confirm")
_MAX_MOVES = 40


class ReplayResult(Struct):
    transcript: list[str] = []
    failure: str | None = None


@dataclass
class VisitorSession:
    visitor: Visitor
    turn: Turn
    """The latest turn that had anything to show."""


def read_examples(
    file: YamlFile, folder: Path
) -> tuple[FlowTemplate | Blueprint, tuple[ExampleConversation, ...]]:
    """Reads a business file or a template, and returns it with its examples."""
    if isinstance(file.values, dict) and "slug" in file.values:
        return read_blueprint(file, folder), file.read(BusinessFile).examples
    template = read_template(file)
    return template, template.examples


async def replay_example(
    runtime: Runtime, source: FlowTemplate | Blueprint, example: ExampleConversation
) -> ReplayResult:
    """Plays one example in a new business, made from the business file or the template's starter."""
    now = REPLAY_START
    transcript: list[str] = []
    sessions: dict[str | None, VisitorSession] = {}
    with clock.freeze(now):
        business = await create_example_business(runtime, source, example)
        for name in dict.fromkeys([None, *(move.visitor for move in example.chat)]):
            opening = await start_conversation(runtime, business, None, None, None)
            sessions[name] = VisitorSession(Visitor(business, opening.id, opening.token, None), opening)
    for number, move in enumerate(example.chat):
        now += timedelta(days=move.wait_days or 0)
        transcript.append(_format_move(move))
        try:
            with clock.freeze(now):
                turn = await _play_move(runtime, sessions[move.visitor], move, str(number))
        except AppError as error:
            return ReplayResult(transcript, f"the message was refused: {error}")
        transcript += format_turn(turn)
        if failure := _check_reply(move, turn):
            return ReplayResult(transcript, failure)
    return ReplayResult(transcript, await _check_outcome(runtime, business, example, sessions[None].turn))


def _format_move(move: ExampleTurn) -> str:
    if move.owner or move.wait_days:
        return f"(the owner: {move.owner.does})" if move.owner else f"({move.wait_days} days later)"
    return f"{move.visitor or ''}> {move.say or f'[{move.tap}]'}"


async def _play_move(runtime: Runtime, session: VisitorSession, move: ExampleTurn, client_id: str) -> Turn:
    visitor = session.visitor
    if move.owner:
        await run_owner_action(runtime, visitor.business, move.owner, visitor.conversation_id)
    if move.say or move.tap:
        chips = {chip.label: chip.id for message in session.turn.messages for chip in message.chips}
        chip = move.tap and chips.get(move.tap, move.tap)
        sent = VisitorMessage(client_id=client_id, text=move.say, chip=chip)
        turn = await send_message(runtime, visitor, sent)
    else:
        async with runtime.database.transaction(visitor.business.id) as tx:
            turn = await get_turn_since(tx, await visitor.open(tx), int(session.turn.last_id))
    if turn.step == "done" or not (move.say or move.tap):
        await run_due_jobs(runtime, visitor.business)
    session.turn = turn if turn.messages else session.turn
    return turn


def format_turn(turn: Turn) -> list[str]:
    lines = []
    for message in turn.messages:
        lines += message.text.splitlines()
        lines += [f"  {row.label}: {row.value}" for row in (message.card.rows if message.card else ())]
        lines += ["  " + " ".join(f"[{chip.label}]" for chip in message.chips)] * bool(message.chips)
    return lines


def _check_reply(move: ExampleTurn, turn: Turn) -> str | None:
    if move.step and move.step != (step := turn.step or "none"):
        return f"expected step {move.step}, but it is {step}"
    if move.hear and move.hear.casefold() not in " ".join(format_turn(turn)).casefold():
        return f"expected to hear {move.hear!r}"
    return None


async def _check_outcome(
    runtime: Runtime, business: Business, example: ExampleConversation, turn: Turn
) -> str | None:
    async with runtime.database.transaction(business.id) as tx:
        bookings = await list_active_bookings(tx, business)
        mailed = [f"{email.kind} to {email.to}" for email in await list_all_emails(tx)]
    booked = [
        f"{'+'.join(line.service for line in each.lines)} {each.customer_start:%Y-%m-%d %H:%M}"
        f" with {each.staff_name or 'anyone'} for {each.name}"
        for each in bookings
    ]
    if len(booked) != len(example.booked) or not all(map(str.startswith, booked, example.booked)):
        return f"expected the bookings {list(example.booked)}, but they are {booked}"
    if not set(example.mailed) <= set(mailed):
        return f"expected the emails {list(example.mailed)}, but they are {mailed}"
    if turn.status != example.status:
        return f"expected status {example.status}, but it is {turn.status}"
    return None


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
