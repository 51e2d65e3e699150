"""Lets an owner try the chat: previews on the draft template, and single questions. Neither has any
effect.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from deskbell.chat.context import PlanningContext, understand_message
from deskbell.chat.decide import decide
from deskbell.chat.preparation import prepare
from deskbell.chat.queries import rolled_back
from deskbell.chat.state import load_chat
from deskbell.conversations.queries import delete_previews
from deskbell.conversations.schemas import AnswerSource, Conversation
from deskbell.conversations.service import clean_text
from deskbell.database.transaction import Transaction
from deskbell.flows.context import TurnContext
from deskbell.flows.versions import load_draft
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.ids import new_id
from deskbell.knowledge.search import KnowledgeHit, search_knowledge
from deskbell.llm.client import get_llm
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business

PREVIEW_LIFETIME = timedelta(days=1)


async def begin_preview(tx: Transaction, now: datetime) -> str:
    """Returns the draft for a new preview chat to keep, and forgets old preview chats."""
    await delete_previews(tx, before=now - PREVIEW_LIFETIME)
    return to_json((await load_draft(tx)).template)


@asynccontextmanager
async def rollback_if_preview(context: TurnContext) -> AsyncIterator[None]:
    """Undoes a preview's effects. All are rows of the turn's transaction, so no tool need know of it."""
    conversation = context.conversation
    if not conversation.rehearses:
        yield
        return
    async with rolled_back(context.tx):
        yield
    # The inbox lists only chats with a `preview` of their latest message, and counts those escalated.
    conversation.preview = None
    conversation.status = "open"
    conversation.contact_id = None
    if "create_booking" in context.calls and not context.flow.running:
        # What was offered next, such as paying or moving, is for a booking that no longer exists.
        context.replies[:] = [
            replace(each, attachments=replace(each.attachments, chips=())) for each in context.replies
        ]
        context.reply(context.words("preview_not_booked"))


class QuestionTrial(Struct, frozen=True, kw_only=True):
    outcome: Literal["fact", "answer", "suggest", "unknown"]
    text: str
    """What the visitor would be told."""
    sources: tuple[AnswerSource, ...] = ()
    confidence: float
    hits: list[KnowledgeHit]
    """The best entries, whatever the outcome."""
    taken_as: str | None = None
    """Set when the chat would not treat it as a question: "a booking", "a request for a person"."""


async def try_question(
    runtime: Runtime, business: Business, text: str, *, written: bool = True
) -> QuestionTrial:
    """Answers a question as a new chat would. With `written` off, the LLM does not word the answer."""
    text = clean_text(runtime.settings, text, "question")
    async with runtime.database.transaction(business.id) as tx:
        chat = await load_chat(tx, business, Conversation(id=new_id(), flow_version=business.flow_version))
    llm = get_llm(runtime, business.id, None) if written else None
    context = PlanningContext(runtime=runtime, chat=chat, now=clock.now(), llm=llm)
    decision = await prepare(context, decide(chat, await understand_message(context, text)))
    found = decision.answer.found if decision.answer else None
    found = found or await search_knowledge(runtime, business, text, context.today)
    if (answer := decision.answer) and answer.outcome != "web" and answer.outcome != "summary":
        confidence = 1.0 if answer.outcome == "fact" else found.confidence
        return QuestionTrial(
            outcome=answer.outcome,
            text=answer.text,
            sources=answer.sources,
            confidence=confidence,
            hits=found.hits,
        )
    return QuestionTrial(
        outcome="unknown", text="", confidence=found.confidence, hits=found.hits, taken_as=decision.taken_as
    )
