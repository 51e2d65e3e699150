"""Works out what a chip or a photo calls for. Neither needs reading."""

from contextlib import suppress
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.answering import answer_with_entry
from deskbell.chat.helping import plan_for_helpdesk_chip
from deskbell.chat.memory import (
    Chat,
)
from deskbell.chat.plan import Plan
from deskbell.chat.planning import plan_for_text
from deskbell.chat.summarizing import summarize
from deskbell.chat.thinking import Thinking
from deskbell.conversations.messages import Draft
from deskbell.flows import calls
from deskbell.flows.chips import confirm_chip, read_chip
from deskbell.flows.template import DONE
from deskbell.flows.translating import translations
from deskbell.infra.errors import BadInput, Conflict, NotFound
from deskbell.infra.text import shortened
from deskbell.tools.registry import Call


async def plan_for_chip(thinking: Thinking, chip: str, edited: Draft | None = None) -> Plan:
    chat = thinking.chat
    if chat.conversation.staffed_by:
        raise Conflict("Someone from the team has this chat now. Please type your message.")
    if plan := await plan_for_helpdesk_chip(thinking, chip, edited):
        return plan
    samples = {f"ask:{index}": text for index, text in enumerate(chat.flow.template.sample_questions)}
    if chip in samples:
        said = translations(chat.flow.language).text(samples[chip])
        return replace(await plan_for_text(thinking, samples[chip]), said=said)
    if chip == "human":
        return Plan(said=chat.words("chip_human"), intent="human")
    if chip == "summarize":
        return Plan(said=chat.words("chip_summarize"), answer=summarize(chat))
    if chip == "confirm" and chat.flow.state.step == DONE:
        return Plan(said=confirm_chip(chat.flow, chat.words).label, intent="yes")
    if chip.startswith("entry:"):
        with suppress(ValueError, NotFound):
            answer = await answer_with_entry(thinking, UUID(chip.removeprefix("entry:")))
            return Plan(said=answer.sources[0].title, answer=answer)
    if found := read_chip(chat.flow, chat.words, chip):
        return Plan(said=found[0], calls=found[1])
    raise BadInput(f"There is no choice {shortened(chip, 60)!r} here. It may no longer be on offer.")


def plan_for_photo(chat: Chat, photo_id: UUID) -> Plan:
    asked = chat.asked_step
    step = asked if asked and asked.kind == "photo" else chat.flow.template.first("photo")
    answer: list[Call] = (
        [calls.RecordAnswer(step.name, str(photo_id))]
        if step and chat.flow.running and not chat.flow.state.change
        else []
    )
    return Plan(said=chat.words("photo_sent"), calls=answer)
