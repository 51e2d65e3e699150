"""Books as a visitor with no language model would: by chips, typing only what a step asks for."""

from collections.abc import Iterator

from msgspec.structs import replace

from deskbell.chat.greeting import start_conversation
from deskbell.chat.visitor_events import Sent, Visitor, take_turn
from deskbell.conversations.messages import Turn
from deskbell.flows.examples import Example
from deskbell.flows.template import DONE, Step, Template
from deskbell.infra import clock
from deskbell.infra.errors import Refusal
from deskbell.infra.runtime import Runtime
from deskbell.scheduling.booking import STANDING, bookings_made_in
from deskbell.setup.replaying import NOW, Replay, shown
from deskbell.setup.staging import open_business
from deskbell.tenants.languages import Language

_TYPED: dict[Language, dict[str, str]] = {
    "en": {"name": "Sam Taylor", "address": "14 Elm Road, Leeds LS6 2AB", "text": "A routine matter"},
    "es": {"name": "José García", "address": "Calle Mayor 5, 28013 Madrid", "text": "Es una revisión"},
    "fr": {"name": "Élodie Lefèvre", "address": "8 rue de la Paix, 75002 Paris", "text": "Un contrôle"},
    "de": {"name": "Jürgen Müller", "address": "Hauptstraße 5, 10115 Berlin", "text": "Nur eine Prüfung"},
}
_TAPPED = ("book", "service:", "anyone", "answer:", "agree:", "skip", "slot:", "confirm")
_MOST_MOVES = 40


def can_be_walked(template: Template) -> bool:
    needs_photo = any(step.kind == "photo" and not step.optional for step in template.steps)
    return bool(template.starter.services and template.starter.hours) and not needs_photo


async def walk(runtime: Runtime, template: Template, language: Language) -> Replay:
    typed = _TYPED[language]
    contact = iter((typed["name"], "visitor@example.com", "+44 113 496 0123"))
    with clock.stopped_at(NOW):
        business = await open_business(runtime, template, Example(name="By chips", chat=()))
        opening = await start_conversation(runtime, business, None, None, language)
        visitor, transcript = Visitor(business, opening.id, opening.token, None), shown(opening)
        turn: Turn = opening
        for number in range(_MOST_MOVES):
            if turn.step == DONE or not (sent := _next(turn, template.step(turn.step), typed, contact)):
                break
            transcript.append(f"> {sent.text or f'[{sent.chip}]'}")
            try:
                turn = await take_turn(runtime, visitor, replace(sent, client_id=str(number)))
            except Refusal as refusal:
                return Replay(transcript, f"the message was refused: {refusal}")
            transcript += shown(turn)
        async with runtime.database.transaction(business.id) as tx:
            made = await bookings_made_in(tx, business, opening.id)
    booked = [(each.name, each.language) for each in made if each.status in STANDING]
    if booked != [(typed["name"], language)]:
        return Replay(transcript, f"expected a booking for {typed['name']}, but the step is {turn.step}")
    return Replay(transcript)


def _next(turn: Turn, step: Step | None, typed: dict[str, str], contact: Iterator[str]) -> Sent | None:
    if step and step.kind in ("contact", "text", "address"):
        text = next(contact, None) if step.kind == "contact" else typed[step.kind]
        return Sent(client_id="", text=text) if text else None
    alarms = [f"answer:{step.name}:{each.key}" for each in step.options if each.escalate] if step else []
    chips = (chip.id for message in turn.messages for chip in message.chips if chip.id not in alarms)
    return next((Sent(client_id="", chip=chip) for chip in chips if chip.startswith(_TAPPED)), None)
