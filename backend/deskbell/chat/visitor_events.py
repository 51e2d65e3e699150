"""What a visitor does to a chat: sending text, a chip or a photo, and switching its mode."""

from collections.abc import Callable
from datetime import datetime, timedelta
from uuid import UUID

from msgspec import Struct, field
from msgspec.structs import replace

from deskbell.chat.chips import Choose, Run, Switch, command_for_chip, command_for_photo
from deskbell.chat.decide import decide
from deskbell.chat.decision import Decision
from deskbell.chat.memory import Chat
from deskbell.chat.news import apply_quietly
from deskbell.chat.preparing import prepare
from deskbell.chat.reader_context import understand_in
from deskbell.chat.rehearsing import undone_in_a_preview
from deskbell.chat.responding import respond
from deskbell.chat.thinking import Thinking
from deskbell.chat.turn import Event, Outcome, run_turn
from deskbell.conversations.conversation import AlreadyReceived, Conversation, NewMessage, open_conversation
from deskbell.conversations.messages import Attachments, Card, Draft, Trace, Turn
from deskbell.conversations.photos import store_photo
from deskbell.conversations.transcript import earlier_turn
from deskbell.flows.calls import CONSENTS
from deskbell.flows.desk import Desk
from deskbell.flows.translating import translations
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, NotFound, TooLarge
from deskbell.infra.limits import Limit, spend_alone
from deskbell.infra.model import model_for
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import shortened
from deskbell.knowledge.entry import ANY_SCOPE, Scope
from deskbell.tenants.business import Business
from deskbell.tenants.identity import Identity
from deskbell.tools.policy import Rights, visitors_rights
from deskbell.understanding.commands import Affirm, Commands, Start
from deskbell.understanding.reader import Understood

MESSAGES = Limit(what="messages", window=timedelta(minutes=10), per_client=300)
MOST_MESSAGES = 2000
NO_QUESTION = "none"


class MovedOn(Conflict):
    def __init__(self) -> None:
        super().__init__("This chat has moved on since that was asked. Please look at the latest message.")


class CheckTheBusiness(Exception):
    """It may have changed since it was last seen. Nothing has been done or counted yet."""


class Visitor(Struct, frozen=True):
    business: Business
    conversation_id: UUID
    token: str
    client: str | None
    identity: Identity | None = None
    unchecked: bool = False
    """The business is as it was last seen, and opening the conversation must show that it still is."""

    async def open(self, tx: Transaction, client_id: str | None = None) -> Conversation:
        versions = self.business.versions if self.unchecked else None
        try:
            return await open_conversation(
                tx, self.conversation_id, self.token, self.identity, client_id, versions
            )
        except NotFound:
            if self.unchecked:
                raise CheckTheBusiness from None
            raise


class NewPhoto(Struct, frozen=True):
    id: UUID
    jpeg: bytes


class Sent(Struct, frozen=True, kw_only=True):
    """Exactly one of `text`, `chip` and `photo`."""

    client_id: str
    at: datetime = field(default_factory=clock.now)
    question_id: str | None = None
    text: str | None = None
    chip: str | None = None
    photo: NewPhoto | None = None
    web: bool = False
    scope: Scope = ANY_SCOPE
    draft: Draft | None = None


def rights_given_by(said: Commands) -> Rights:
    """Only the visitor's own tap, or words that were surely read, give consent."""
    agrees = any(
        isinstance(each, Run | Choose)
        or (each.sure and (isinstance(each, Affirm) or (isinstance(each, Start) and "waitlist" in each.flow)))
        for each in said
    )
    return visitors_rights(consented=agrees, files=bool(said.find(Choose, chip="file_ticket")))


class MessageEvent(Event):
    is_a_message = True

    def __init__(
        self, runtime: Runtime, visitor: Visitor, sent: Sent, show_draft: Callable[[str], None] | None
    ) -> None:
        super().__init__(runtime, visitor.business, visitor.client)
        self.visitor, self.sent, self.show_draft, self.now = visitor, sent, show_draft, sent.at
        self._first: Chat | None = None
        self._decision: Decision | None = None
        self._said = Commands()
        self._shown = ""
        """The message, as the transcript will show it."""

    async def open(self, tx: Transaction) -> Conversation:
        visitor = replace(self.visitor, unchecked=False) if self._first else self.visitor
        conversation = await visitor.open(tx, self.sent.client_id)
        if conversation.last_number >= MOST_MESSAGES:
            raise TooLarge(
                f"This chat has reached its limit of {MOST_MESSAGES:,} messages. Please start a new one."
            )
        if not self._first:
            await spend_alone(tx, MESSAGES, self.client)
        return conversation

    async def decide(self, chat: Chat) -> Decision:
        sent, conversation, decision = self.sent, chat.conversation, self._decision
        first = self._first = self._first or chat
        is_stale = (
            sent.question_id not in (None, conversation.question_id or NO_QUESTION)
            and not conversation.staffed_by
        )
        if is_stale and sent.text is None and sent.chip != "human":
            raise MovedOn
        if not decision or decision.work or chat.situation != first.situation:
            thinking = Thinking(
                runtime=self.runtime,
                chat=chat,
                now=self.now,
                # A message that must be thought about again does not get a second call to the model.
                model=None
                if decision or is_stale
                else model_for(self.runtime, self.business.id, self.client),
                client=self.client,
                web=sent.web and conversation.mode == "ask" and not is_stale,
                page=sent.scope,
                show_draft=self.show_draft,
            )
            self._shown, self._said = await self._commands(thinking)
            decision = self._decision = await prepare(thinking, decide(chat, self._said))
        if is_stale:
            decision = _only_if_for_a_person(decision)
        elif conversation.question_id != first.conversation.question_id:
            decision = _without_consent(decision)
        self.rights = rights_given_by(self._said)
        return decision

    async def _commands(self, thinking: Thinking) -> tuple[str, Commands]:
        chat, sent = thinking.chat, self.sent
        samples = {f"ask:{index}": text for index, text in enumerate(chat.flow.template.sample_questions)}
        if sent.text is not None:
            return sent.text, await understand_in(thinking, sent.text)
        if (sample := samples.get(sent.chip or "")) and not chat.conversation.staffed_by:
            return translations(chat.flow.language).text(sample), await understand_in(thinking, sample)
        tap = (
            command_for_photo(chat, sent.photo.id)
            if sent.photo
            else command_for_chip(chat, sent.chip or "", sent.draft)
        )
        return tap.words, Commands([tap])

    async def apply(self, desk: Desk, chat: Chat, decision: Decision) -> Outcome:
        conversation, sent = desk.conversation, self.sent
        desk.text = self._shown or (decision.answer.sources[0].title if decision.answer else "")
        if conversation.status == "resolved":
            conversation.status = "open"
        if conversation.preview is None:
            desk.tx.count("chats")
        if not conversation.preview or len((sent.text or "").split(maxsplit=2)) > 2:  # Not "yes".
            conversation.preview = shortened(desk.text, 140)
        if sent.photo:
            await store_photo(desk.tx, conversation.id, sent.photo.id, sent.photo.jpeg)
            desk.remark("photo_noted" if decision.calls else "photo_kept")
        async with undone_in_a_preview(desk):
            return await respond(desk, chat, decision, typed=sent.text is not None)

    def received(self, desk: Desk, chat: Chat, decision: Decision) -> NewMessage:
        said, photo = self._said, self.sent.photo
        diagnosis = decision.work and decision.work.reached and decision.work.case.diagnosis
        trace = Trace(
            step=chat.memory.flow.step,
            calls=tuple(desk.calls),
            read_by=said.read_by if isinstance(said, Understood) else "chip",
            confidence=decision.answer.confidence
            if decision.answer
            else diagnosis.confidence
            if diagnosis
            else None,
            routed=_routed(decision) if chat.conversation.mode != "ask" and said.text else None,
        )
        return NewMessage(
            role="visitor",
            text=desk.text,
            attachments=Attachments(card=Card("photo", photo=str(photo.id))) if photo else Attachments(),
            client_id=self.sent.client_id,
            outcome=desk.conversation.standing,
            trace=trace,
        )


def _routed(decision: Decision) -> str | None:
    if not (move := decision.case_move):
        return "question" if decision.answer else None
    return {"pursue": "get help" if move.goal == "help" else "create ticket", "cancel": "cancel"}.get(
        move.kind, "reply"
    )


def _only_if_for_a_person(decision: Decision) -> Decision:
    """A call for help counts, whatever was being asked."""
    if decision.handoff != "asked" and not decision.advice and not decision.alarm:
        if not (decision.may_be_danger or decision.caution):
            raise MovedOn
        return Decision(may_be_danger=decision.may_be_danger, caution=decision.caution)
    return replace(decision, calls=[])


def _without_consent(decision: Decision) -> Decision:
    """Another message got in first, so this one cannot have been an answer to what is being asked now."""
    if (work := decision.work) and (work.files or work.run or work.case.evidence):
        raise MovedOn
    return replace(decision, calls=[call for call in decision.calls if not isinstance(call, CONSENTS)])


async def take_turn(
    runtime: Runtime, visitor: Visitor, sent: Sent, show_draft: Callable[[str], None] | None = None
) -> Turn:
    try:
        return await run_turn(MessageEvent(runtime, visitor, sent, show_draft))
    except AlreadyReceived:
        async with runtime.database.transaction(visitor.business.id, lazy=True) as tx:
            tx.announce(visitor.conversation_id, tx.tenant_id)  # The first may have died before it could.
            return await earlier_turn(tx, visitor.conversation_id, sent.client_id)


class ModeEvent(Event):
    def __init__(self, runtime: Runtime, visitor: Visitor, *, to_agent: bool, confirmed: bool) -> None:
        super().__init__(runtime, visitor.business, visitor.client)
        self.visitor, self.to_agent, self.confirmed = visitor, to_agent, confirmed
        self._is_counted = False

    async def open(self, tx: Transaction) -> Conversation:
        conversation = await self.visitor.open(tx)
        if not self._is_counted:
            await spend_alone(tx, MESSAGES, self.client)
            self._is_counted = True
        return conversation

    async def decide(self, chat: Chat) -> Decision | None:
        if chat.case and not self.to_agent and not self.confirmed:
            raise Conflict(
                "Switching to Ask would abandon the case under way. Send `confirm: true` to do so."
            )
        if self.to_agent and chat.conversation.mode == "ticket_review":
            raise Conflict("That cannot be done in ticket_review mode. File or cancel the ticket first.")
        switch = Switch(self.to_agent, None if chat.conversation.staffed_by else chat.memory.wanted)
        decision = decide(chat, Commands([switch]))
        if not decision.mode_changes and not decision.case_move:
            return None
        return await prepare(
            Thinking(runtime=self.runtime, chat=chat, now=self.now, client=self.client), decision
        )

    async def apply(self, desk: Desk, chat: Chat, decision: Decision) -> Outcome | None:
        return await apply_quietly(desk, chat, decision)


async def switch_mode(runtime: Runtime, visitor: Visitor, *, to_agent: bool, confirmed: bool) -> Turn:
    return await run_turn(ModeEvent(runtime, visitor, to_agent=to_agent, confirmed=confirmed))
