"""Shows an owner how a new chat would answer a question, without storing anything."""

from typing import Literal

from msgspec import Struct

from deskbell.chat.context import PlanningContext, understand_message
from deskbell.chat.decide import decide
from deskbell.chat.preparation import prepare
from deskbell.chat.state import load_chat
from deskbell.conversations.schemas import AnswerSource, Conversation
from deskbell.conversations.service import clean_text
from deskbell.infra import clock
from deskbell.infra.ids import new_id
from deskbell.knowledge.search import KnowledgeHit, search_knowledge
from deskbell.llm.client import get_llm
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business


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
