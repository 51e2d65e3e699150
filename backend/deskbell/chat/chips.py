"""A chip or a photo is a command that needs no reading."""

from contextlib import suppress
from uuid import UUID

from deskbell.chat.memory import Chat
from deskbell.conversations.messages import Draft
from deskbell.flows import calls
from deskbell.flows.chips import confirm_chip, read_chip
from deskbell.flows.state import photo_ids
from deskbell.flows.template import DONE
from deskbell.helpdesk.case import Goal
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import shortened
from deskbell.tools.registry import Call
from deskbell.understanding.commands import Affirm, Command, Handoff, Start

GOALS: dict[str, Goal] = {"get_help": "help", "create_ticket": "ticket"}
MAX_PHOTOS_PER_STEP = 10


class Run(Command, frozen=True):
    """The calls of a booking's chip."""

    calls: list[Call]


class Choose(Command, frozen=True):
    """One of the chips of a case's question."""

    chip: str
    draft: Draft | None = None


class Show(Command, frozen=True):
    entry: UUID


class Switch(Command, frozen=True):
    to_agent: bool
    goal: Goal | None = None


def command_for_chip(chat: Chat, chip: str, edited: Draft | None = None) -> Command:
    """Its `words` are what the visitor is shown to have said."""
    if chat.conversation.staffed_by:
        raise Conflict("Someone from the team has this chat now. Please type your message.")
    if command := _for_the_helpdesk(chat, chip, edited):
        return command
    if chip == "human":
        return Handoff("human", words=chat.words("chip_human"))
    if chip == "summarize":
        return Start("summary", words=chat.words("chip_summarize"))
    if chip == "confirm" and chat.flow.state.step == DONE:
        return Affirm(words=confirm_chip(chat.flow, chat.words).label)
    if chip.startswith("entry:"):
        with suppress(ValueError):
            return Show(UUID(chip.removeprefix("entry:")))
    if found := read_chip(chat.flow, chat.words, chip):
        return Run(found[1], words=found[0])
    raise no_such_chip(chip)


def no_such_chip(chip: str) -> BadInput:
    return BadInput(f"There is no choice {shortened(chip, 60)!r} here. It may no longer be on offer.")


def _for_the_helpdesk(chat: Chat, chip: str, edited: Draft | None) -> Command | None:
    words, offered = chat.words, {each.id: each.label for each in chat.case_chips}
    if chip == "agent":
        return Switch(True, chat.memory.wanted, words=words("chip_agent"))
    if chip == "agent:get_help":
        return Switch(True, "help", words=words("chip_get_help"))
    if chip in GOALS:
        return Start(GOALS[chip], words=words(f"chip_{chip}"))
    # While a booking asks its own question, Skip and Cancel are the booking's.
    if chip in ("skip", "cancel") and chat.flow.running and not chat.case_is_asking:
        return None
    if chat.case and chip in ("cancel", "cancel_case"):
        return Choose("cancel_case", words=words("chip_cancel_case"))
    if chip in offered:
        return Choose(
            chip,
            edited,
            words=words("chip_saved_draft") if chip == "edit_draft" and edited else offered[chip],
        )
    if chip.startswith("case:") or chip in ("file_ticket", "edit_draft", "add_context", "cancel_case"):
        raise Conflict("That choice is no longer on offer. Please look at the latest message.")
    return None


def command_for_photo(chat: Chat, photo_id: UUID) -> Run:
    asked, flow = chat.asked_step, chat.flow
    step = asked if asked and asked.kind == "photo" else flow.template.first("photo")
    photos = [*photo_ids(flow.state.answers.get(step.name, "") if step else ""), str(photo_id)]
    answers = flow.running and not flow.state.change and len(photos) <= MAX_PHOTOS_PER_STEP
    return Run(
        [calls.RecordAnswer(step.name, " ".join(photos))] if step and answers else [],
        words=chat.words("photo_sent"),
    )
