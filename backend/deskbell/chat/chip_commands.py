"""Turns a tapped chip or an uploaded photo into a command, and says which commands give consent."""

from contextlib import suppress
from uuid import UUID

from deskbell.chat.state import ChatState
from deskbell.chat.tickets import REOPEN_CHIP_PREFIX
from deskbell.conversations.schemas import TicketDraft
from deskbell.flows import calls
from deskbell.flows.chips import confirm_chip, parse_chip
from deskbell.flows.state import photo_ids
from deskbell.flows.template import DONE
from deskbell.helpdesk.schemas import CaseGoal
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import truncate
from deskbell.tickets.schemas import parse_ticket_number
from deskbell.tools.policy import CallerRights, visitor_rights
from deskbell.tools.registry import ToolCall
from deskbell.understanding.commands import Affirm, Command, Commands, Handoff, Start

GOALS_BY_CHIP: dict[str, CaseGoal] = {"get_help": "help", "create_ticket": "ticket"}
MAX_PHOTOS_PER_STEP = 10


class RunCalls(Command, frozen=True):
    """The calls of a booking's chip."""

    calls: list[ToolCall]


class ChooseCaseOption(Command, frozen=True):
    """One of the chips of a case's question."""

    chip: str
    draft: TicketDraft | None = None


class ShowEntry(Command, frozen=True):
    entry: UUID


class SwitchMode(Command, frozen=True):
    to_agent: bool
    goal: CaseGoal | None = None


def command_for_chip(chat: ChatState, chip: str, edited: TicketDraft | None = None) -> Command:
    """The command of a tapped chip. Its `words` are what the visitor is shown to have said."""
    if chat.conversation.staffed_by:
        raise Conflict("Someone from the team has this chat now. Please type your message.")
    if command := _helpdesk_command(chat, chip, edited):
        return command
    if chip == "human":
        return Handoff("human", words=chat.words("chip_human"))
    if chip == "summarize":
        return Start("summary", words=chat.words("chip_summarize"))
    if chip == "confirm" and chat.flow.state.step == DONE:
        return Affirm(words=confirm_chip(chat.flow).label)
    if chip.startswith(REOPEN_CHIP_PREFIX) and (number := parse_ticket_number(chip.partition(":")[2])):
        reference = f"T-{number}"
        return RunCalls([calls.ReopenTicket(reference)], words=chat.words("chip_reopen", ticket=reference))
    if chip.startswith("entry:"):
        with suppress(ValueError):
            return ShowEntry(UUID(chip.removeprefix("entry:")))
    if found := parse_chip(chat.flow, chip):
        return RunCalls(found[1], words=found[0])
    raise unknown_chip_error(chip)


def unknown_chip_error(chip: str) -> BadInput:
    return BadInput(f"There is no choice {truncate(chip, 60)!r} here. It may no longer be on offer.")


def _helpdesk_command(chat: ChatState, chip: str, edited: TicketDraft | None) -> Command | None:
    words = chat.words
    offered = {each.id: each.label for each in chat.case_chips}
    if chip == "agent":
        return SwitchMode(True, chat.memory.wanted, words=words("chip_agent"))
    if chip == "agent:get_help":
        return SwitchMode(True, "help", words=words("chip_get_help"))
    if chip in GOALS_BY_CHIP:
        return Start(GOALS_BY_CHIP[chip], words=words(f"chip_{chip}"))
    # While a booking asks its own question, Skip and Cancel are the booking's.
    if chip in ("skip", "cancel") and chat.flow.running and not chat.case_is_asking:
        return None
    if chat.case and chip in ("cancel", "cancel_case"):
        return ChooseCaseOption("cancel_case", words=words("chip_cancel_case"))
    if chip in offered:
        label = words("chip_saved_draft") if chip == "edit_draft" and edited else offered[chip]
        return ChooseCaseOption(chip, edited, words=label)
    if chip.startswith("case:") or chip in ("file_ticket", "edit_draft", "add_context", "cancel_case"):
        raise Conflict("That choice is no longer on offer. Please look at the latest message.")
    return None


def command_for_photo(chat: ChatState, photo_id: UUID) -> RunCalls:
    asked, flow = chat.asked_step, chat.flow
    step = asked if asked and asked.kind == "photo" else flow.template.first_step("photo")
    photos = [*photo_ids(flow.state.answers.get(step.name, "") if step else ""), str(photo_id)]
    answers = flow.running and not flow.state.change and len(photos) <= MAX_PHOTOS_PER_STEP
    record: list[ToolCall] = [calls.RecordAnswer(step.name, " ".join(photos))] if step and answers else []
    return RunCalls(record, words=chat.words("photo_sent"))


def rights_from_commands(commands: Commands) -> CallerRights:
    """The visitor's rights in a turn. Only their own tap, or words that were surely read, give consent."""
    tapped = commands.has(RunCalls, ChooseCaseOption)
    agreed = any(each.sure for each in commands.all(Affirm))
    asked_for_waitlist = any(each.sure and "waitlist" in each.flow for each in commands.all(Start))
    files = bool(commands.find(ChooseCaseOption, chip="file_ticket"))
    return visitor_rights(consented=tapped or agreed or asked_for_waitlist, files=files)
