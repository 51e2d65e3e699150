"""A visitor's events: sending text, a chip or a photo, and switching mode."""

from collections.abc import AsyncIterable, Callable
from datetime import datetime, timedelta
from uuid import UUID

from msgspec import Struct, field
from msgspec.structs import replace

from deskbell.chat.chip_commands import SwitchMode, command_for_chip, command_for_photo, rights_from_commands
from deskbell.chat.context import PlanningContext, understand_message
from deskbell.chat.decide import decide
from deskbell.chat.decision import Decision
from deskbell.chat.events.updates import apply_without_message
from deskbell.chat.preparation import prepare
from deskbell.chat.preview import rollback_if_preview
from deskbell.chat.response import respond
from deskbell.chat.state import ChatState
from deskbell.chat.turn import TurnEvent, TurnOutcome, run_turn
from deskbell.conversations.queries import get_turn_by_client_id, open_conversation, store_photo
from deskbell.conversations.schemas import (
    Attachments,
    Card,
    Conversation,
    DuplicateMessage,
    NewMessage,
    TicketDraft,
    Turn,
    TurnTrace,
)
from deskbell.conversations.service import MAX_PHOTO_SIDE_PIXELS, PHOTO_LIMIT
from deskbell.database.transaction import Transaction
from deskbell.flows.calls import CONSENT_CALLS
from deskbell.flows.context import TurnContext
from deskbell.flows.translation import load_translations
from deskbell.images import read_image
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, Conflict, NotFound, TooLarge
from deskbell.infra.ids import new_id
from deskbell.infra.settings import Settings
from deskbell.infra.text import strip_unprintable, truncate
from deskbell.knowledge.schemas import ANY_SCOPE, KnowledgeScope
from deskbell.llm.client import get_llm
from deskbell.rate_limits import RateLimit, hit_limit, hit_limit_autocommit
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.visitor_identity import VisitorIdentity
from deskbell.understanding.commands import Command, Commands
from deskbell.understanding.reader import UnderstoodMessage
from deskbell.web.search import can_search_web

MESSAGE_LIMIT = RateLimit(what="messages", window=timedelta(minutes=10), per_client=300)
MAX_MESSAGES = 2000
NO_QUESTION = "none"


class StaleQuestion(Conflict):
    def __init__(self) -> None:
        super().__init__("This chat has moved on since that was asked. Please look at the latest message.")


class StaleBusiness(Exception):
    """The cached business may be out of date. Nothing has been done or counted yet."""


class Visitor(Struct, frozen=True):
    business: Business
    conversation_id: UUID
    token: str
    client: str | None
    identity: VisitorIdentity | None = None
    unchecked: bool = False
    """The business came from the cache, so opening the conversation must check its versions."""

    async def open(self, tx: Transaction, client_id: str | None = None) -> Conversation:
        versions = self.business.versions if self.unchecked else None
        try:
            return await open_conversation(
                tx, self.conversation_id, self.token, self.identity, client_id, versions
            )
        except NotFound:
            if self.unchecked:
                raise StaleBusiness from None
            raise


class NewPhoto(Struct, frozen=True):
    id: UUID
    jpeg: bytes


class VisitorMessage(Struct, frozen=True, kw_only=True):
    """A message as it was sent, with exactly one of `text`, `chip` and `photo`."""

    client_id: str
    at: datetime = field(default_factory=clock.now)
    question_id: str | None = None
    text: str | None = None
    chip: str | None = None
    photo: NewPhoto | None = None
    web: bool = False
    scope: KnowledgeScope = ANY_SCOPE
    draft: TicketDraft | None = None


class MessageEvent(TurnEvent):
    is_message = True

    def __init__(
        self,
        runtime: Runtime,
        visitor: Visitor,
        sent: VisitorMessage,
        show_draft: Callable[[str], None] | None,
    ) -> None:
        super().__init__(runtime, visitor.business, client=visitor.client)
        self.visitor = visitor
        self.sent = sent
        self.show_draft = show_draft
        self.now = sent.at
        self._first: ChatState | None = None
        self._decision: Decision | None = None
        self._commands = Commands()
        self._transcript_text = ""

    async def open(self, tx: Transaction) -> Conversation:
        visitor = replace(self.visitor, unchecked=False) if self._first else self.visitor
        conversation = await visitor.open(tx, self.sent.client_id)
        if conversation.last_number >= MAX_MESSAGES:
            raise TooLarge(
                f"This chat has reached its limit of {MAX_MESSAGES:,} messages. Please start a new one."
            )
        if not self._first:
            await hit_limit_autocommit(tx, MESSAGE_LIMIT, self.client)
        return conversation

    async def decide(self, chat: ChatState) -> Decision:
        sent, conversation, decision = self.sent, chat.conversation, self._decision
        first = self._first = self._first or chat
        current_id = conversation.question_id or NO_QUESTION
        is_stale = sent.question_id not in (None, current_id) and not conversation.staffed_by
        if is_stale and sent.text is None and sent.chip != "human":
            raise StaleQuestion
        if not decision or decision.work or chat.decision_inputs != first.decision_inputs:
            context = PlanningContext(
                runtime=self.runtime,
                chat=chat,
                now=self.now,
                # A message that must be decided again does not get a second call to the LLM.
                llm=None if decision or is_stale else get_llm(self.runtime, self.business.id, self.client),
                client=self.client,
                web=sent.web and conversation.mode == "ask" and not is_stale,
                page=sent.scope,
                show_draft=self.show_draft,
            )
            self._transcript_text, self._commands = await self._read_commands(context)
            decision = self._decision = await prepare(context, decide(chat, self._commands))
        if is_stale:
            decision = _keep_only_handoff(decision)
        elif conversation.question_id != first.conversation.question_id:
            decision = _drop_consent(decision)
        self.rights = rights_from_commands(self._commands)
        return decision

    async def _read_commands(self, context: PlanningContext) -> tuple[str, Commands]:
        chat, sent = context.chat, self.sent
        samples = {f"ask:{index}": text for index, text in enumerate(chat.flow.template.sample_questions)}
        if sent.text is not None:
            return sent.text, await understand_message(context, sent.text)
        if (sample := samples.get(sent.chip or "")) and not chat.conversation.staffed_by:
            translated = load_translations(chat.flow.language).text(sample)
            return translated, await understand_message(context, sample)
        if sent.photo:
            tap: Command = command_for_photo(chat, sent.photo.id)
        else:
            tap = command_for_chip(chat, sent.chip or "", sent.draft)
        return tap.words, Commands([tap])

    async def apply(self, context: TurnContext, chat: ChatState, decision: Decision) -> TurnOutcome:
        conversation, sent = context.conversation, self.sent
        context.text = self._transcript_text or (decision.answer.sources[0].title if decision.answer else "")
        if conversation.status == "resolved":
            conversation.status = "open"
        if conversation.preview is None:
            context.tx.count("chats")
        if not conversation.preview or len((sent.text or "").split(maxsplit=2)) > 2:  # Not "yes".
            conversation.preview = truncate(context.text, 140)
        if sent.photo:
            await store_photo(context.tx, conversation.id, sent.photo.id, sent.photo.jpeg)
            context.remark("photo_noted" if decision.calls else "photo_kept")
        async with rollback_if_preview(context):
            return await respond(context, chat, decision, typed=sent.text is not None)

    def received_message(self, context: TurnContext, chat: ChatState, decision: Decision) -> NewMessage:
        commands, photo = self._commands, self.sent.photo
        diagnosis = decision.work.case.diagnosis if decision.work and decision.work.reached else None
        result = decision.answer or diagnosis
        trace = TurnTrace(
            step=chat.memory.flow.step,
            calls=tuple(context.calls),
            read_by=commands.read_by if isinstance(commands, UnderstoodMessage) else "chip",
            confidence=result.confidence if result else None,
            routed=_route_label(decision) if chat.conversation.mode != "ask" and commands.text else None,
        )
        return NewMessage(
            role="visitor",
            text=context.text,
            attachments=Attachments(card=Card("photo", photo=str(photo.id))) if photo else Attachments(),
            client_id=self.sent.client_id,
            outcome=context.conversation.snapshot,
            trace=trace,
        )


def _route_label(decision: Decision) -> str | None:
    if not (move := decision.case_action):
        return "question" if decision.answer else None
    if move.kind == "start":
        return "get help" if move.goal == "help" else "create ticket"
    return "cancel" if move.kind == "cancel" else "reply"


def _keep_only_handoff(decision: Decision) -> Decision:
    """Keeps a call for help from a reply to an old question. Raises StaleQuestion if it has none."""
    if decision.handoff == "asked" or decision.advice or decision.urgent_option:
        return replace(decision, calls=[])
    if decision.may_be_danger or decision.caution:
        return Decision(may_be_danger=decision.may_be_danger, caution=decision.caution)
    raise StaleQuestion


def _drop_consent(decision: Decision) -> Decision:
    """Drops any yes from a message that another overtook, since it cannot answer the present question."""
    if (work := decision.work) and (work.should_file_ticket or work.run or work.case.evidence):
        raise StaleQuestion
    return replace(decision, calls=[call for call in decision.calls if not isinstance(call, CONSENT_CALLS)])


async def send_message(
    runtime: Runtime, visitor: Visitor, sent: VisitorMessage, show_draft: Callable[[str], None] | None = None
) -> Turn:
    try:
        return await run_turn(MessageEvent(runtime, visitor, sent, show_draft))
    except DuplicateMessage:
        async with runtime.database.transaction(visitor.business.id, lazy=True) as tx:
            tx.notify(visitor.conversation_id, tx.tenant_id)  # The first may have died before it could.
            return await get_turn_by_client_id(tx, visitor.conversation_id, sent.client_id)


class ModeEvent(TurnEvent):
    def __init__(self, runtime: Runtime, visitor: Visitor, *, to_agent: bool, confirmed: bool) -> None:
        super().__init__(runtime, visitor.business, client=visitor.client)
        self.visitor = visitor
        self.to_agent = to_agent
        self.confirmed = confirmed
        self._is_counted = False

    async def open(self, tx: Transaction) -> Conversation:
        conversation = await self.visitor.open(tx)
        if not self._is_counted:
            await hit_limit_autocommit(tx, MESSAGE_LIMIT, self.client)
            self._is_counted = True
        return conversation

    async def decide(self, chat: ChatState) -> Decision | None:
        if chat.case and not self.to_agent and not self.confirmed:
            raise Conflict(
                "Switching to Ask would abandon the case under way. Send `confirm: true` to do so."
            )
        if self.to_agent and chat.conversation.mode == "ticket_review":
            raise Conflict("That cannot be done in ticket_review mode. File or cancel the ticket first.")
        switch = SwitchMode(self.to_agent, None if chat.conversation.staffed_by else chat.memory.wanted)
        decision = decide(chat, Commands([switch]))
        if not decision.mode_changes and not decision.case_action:
            return None
        context = PlanningContext(runtime=self.runtime, chat=chat, now=self.now, client=self.client)
        return await prepare(context, decision)

    async def apply(self, context: TurnContext, chat: ChatState, decision: Decision) -> TurnOutcome | None:
        return await apply_without_message(context, chat, decision)


async def switch_mode(runtime: Runtime, visitor: Visitor, *, to_agent: bool, confirmed: bool) -> Turn:
    return await run_turn(ModeEvent(runtime, visitor, to_agent=to_agent, confirmed=confirmed))


def clean_visitor_message(settings: Settings, sent: VisitorMessage) -> VisitorMessage:
    """Validates a text or a chip, and returns it without unprintable characters."""
    if (sent.text is None) == (sent.chip is None):
        raise BadInput("Send either `text` or `chip`.")
    if sent.text and len(sent.text) > settings.max_message_length:
        raise TooLarge(f"A message can be at most {settings.max_message_length:,} characters long.")
    if (text := sent.text and strip_unprintable(sent.text)) == "":
        raise BadInput("The message is empty.")
    if sent.web and not can_search_web(settings):
        raise BadInput("Web search is not set up here.")
    return replace(sent, text=text)


async def send_photo_message(
    runtime: Runtime, visitor: Visitor, upload: AsyncIterable[bytes], client_id: str, question_id: str | None
) -> Turn:
    """Checks the visitor's token and rate limit before it reads the upload."""
    async with runtime.database.transaction(visitor.business.id) as tx:
        await visitor.open(tx)
        await hit_limit(tx, PHOTO_LIMIT, visitor.client)
    photo = NewPhoto(new_id(), await read_image(upload, MAX_PHOTO_SIDE_PIXELS))
    sent = VisitorMessage(client_id=client_id, question_id=question_id, photo=photo)
    return await send_message(runtime, visitor, sent)
