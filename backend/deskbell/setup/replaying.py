"""Replays examples through the real chat, each with a fresh copy of its business."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct
from sqlmodel import select

from deskbell.chat.greeting import start_conversation
from deskbell.chat.visitor_events import Sent, Visitor, take_turn
from deskbell.conversations.messages import Turn
from deskbell.conversations.transcript import turn_since
from deskbell.flows.examples import Example, Move
from deskbell.flows.template import Template
from deskbell.flows.versions import read_template
from deskbell.infra import clock
from deskbell.infra.errors import Refusal
from deskbell.infra.runtime import Runtime
from deskbell.infra.yaml_file import YamlFile
from deskbell.mail.tables import Email
from deskbell.scheduling.booking import STANDING, find_bookings
from deskbell.setup.business_file import Blueprint, BusinessFile, read_blueprint
from deskbell.setup.staging import act_as_owner, open_business, run_due_jobs
from deskbell.tenants.business import Business

NOW = datetime(2027, 3, 8, 7, tzinfo=UTC)
"""Always this Monday morning, so that an example can name its dates."""


class Replay(Struct):
    transcript: list[str] = []
    fault: str | None = None


@dataclass
class Seat:
    visitor: Visitor
    turn: Turn
    """The latest that had anything to show."""


def read_examples(file: YamlFile, folder: Path) -> tuple[Template | Blueprint, tuple[Example, ...]]:
    """From a business file or a template."""
    if isinstance(file.values, dict) and "slug" in file.values:
        return read_blueprint(file, folder), file.read(BusinessFile).examples
    template = read_template(file)
    return template, template.examples


async def replay(runtime: Runtime, source: Template | Blueprint, example: Example) -> Replay:
    """A template's example is played in a business made from its starter."""
    now, transcript, seats = NOW, list[str](), dict[str | None, Seat]()
    with clock.stopped_at(now):
        business = await open_business(runtime, source, example)
        for name in dict.fromkeys([None, *(move.visitor for move in example.chat)]):
            opening = await start_conversation(runtime, business, None, None, None)
            seats[name] = Seat(Visitor(business, opening.id, opening.token, None), opening)
    for number, move in enumerate(example.chat):
        now += timedelta(days=move.wait_days or 0)
        transcript.append(_heading(move))
        try:
            with clock.stopped_at(now):
                turn = await _play(runtime, seats[move.visitor], move, str(number))
        except Refusal as refusal:
            return Replay(transcript, f"the message was refused: {refusal}")
        transcript += shown(turn)
        if fault := _fault_in_reply(move, turn):
            return Replay(transcript, fault)
    return Replay(transcript, await _fault_at_the_end(runtime, business, example, seats[None].turn))


def _heading(move: Move) -> str:
    if move.owner or move.wait_days:
        return f"(the owner: {move.owner.does})" if move.owner else f"({move.wait_days} days later)"
    return f"{move.visitor or ''}> {move.say or f'[{move.tap}]'}"


async def _play(runtime: Runtime, seat: Seat, move: Move, client_id: str) -> Turn:
    visitor = seat.visitor
    if move.owner:
        await act_as_owner(runtime, visitor.business, move.owner, visitor.conversation_id)
    if move.say or move.tap:
        chips = {chip.label: chip.id for message in seat.turn.messages for chip in message.chips}
        sent = Sent(client_id=client_id, text=move.say, chip=move.tap and chips.get(move.tap, move.tap))
        turn = await take_turn(runtime, visitor, sent)
    else:
        async with runtime.database.transaction(visitor.business.id) as tx:
            turn = await turn_since(tx, await visitor.open(tx), int(seat.turn.last_id))
    if turn.step == "done" or not (move.say or move.tap):
        await run_due_jobs(runtime, visitor.business)
    seat.turn = turn if turn.messages else seat.turn
    return turn


def shown(turn: Turn) -> list[str]:
    lines = []
    for message in turn.messages:
        lines += message.text.splitlines()
        lines += [f"  {row.label}: {row.value}" for row in (message.card.rows if message.card else ())]
        lines += ["  " + " ".join(f"[{chip.label}]" for chip in message.chips)] * bool(message.chips)
    return lines


def _fault_in_reply(move: Move, turn: Turn) -> str | None:
    if move.step and move.step != (step := turn.step or "none"):
        return f"expected step {move.step}, but it is {step}"
    if move.hear and move.hear.casefold() not in " ".join(shown(turn)).casefold():
        return f"expected to hear {move.hear!r}"
    return None


async def _fault_at_the_end(runtime: Runtime, business: Business, example: Example, turn: Turn) -> str | None:
    async with runtime.database.transaction(business.id) as tx:
        bookings = await find_bookings(
            tx, business, "b.status = ANY($1) ORDER BY b.starts_at, b.name", STANDING
        )
        mailed = [f"{email.kind} to {email.to}" for email in await tx.all(select(Email))]
    booked = [
        f"{'+'.join(line.service for line in each.lines)} {each.told_start:%Y-%m-%d %H:%M}"
        f" with {each.staff_name or 'anyone'} for {each.name}"
        for each in bookings
    ]
    if len(booked) != len(example.booked) or not all(map(str.startswith, booked, example.booked)):
        return f"expected the bookings {list(example.booked)}, but they are {booked}"
    if not set(example.mailed) <= set(mailed):
        return f"expected the emails {list(example.mailed)}, but they are {mailed}"
    return (
        f"expected status {example.status}, but it is {turn.status}"
        if turn.status != example.status
        else None
    )
