"""Shows an owner what a new chat would make of a question, by the chat's own code. Nothing is stored."""

from typing import Literal

from msgspec import Struct

from deskbell.chat.decide import decide
from deskbell.chat.memory import load_chat
from deskbell.chat.preparing import prepare
from deskbell.chat.reader_context import understand_in
from deskbell.chat.thinking import Thinking
from deskbell.conversations.conversation import Conversation
from deskbell.conversations.messages import Source
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.ids import new_id
from deskbell.infra.model import model_for
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import printable
from deskbell.knowledge.retrieval import Hit, search_knowledge
from deskbell.tenants.business import Business


class Trial(Struct, frozen=True, kw_only=True):
    outcome: Literal["fact", "answer", "suggest", "unknown"]
    text: str
    """What the visitor would be told."""
    sources: tuple[Source, ...] = ()
    confidence: float
    hits: list[Hit]
    """The best entries, whatever the outcome."""
    taken_as: str | None = None
    """Set when the chat would not treat it as a question: "a booking", "a request for a person"."""


async def try_question(runtime: Runtime, business: Business, text: str, *, written: bool = True) -> Trial:
    """With `written` off no model is called, which changes the wording only."""
    if len(text) > runtime.settings.max_message_length:
        raise TooLarge(f"A question can be at most {runtime.settings.max_message_length:,} characters long.")
    if not (text := printable(text)):
        raise BadInput("The question is empty.")
    async with runtime.database.transaction(business.id) as tx:
        chat = await load_chat(tx, business, Conversation(id=new_id(), flow_version=business.flow_version))
    model = model_for(runtime, business.id, None) if written else None
    thinking = Thinking(runtime=runtime, chat=chat, now=clock.now(), model=model)
    decision = await prepare(thinking, decide(chat, await understand_in(thinking, text)))
    found = decision.answer.found if decision.answer else None
    found = found or await search_knowledge(runtime, business, text, thinking.today)
    if (answer := decision.answer) and answer.outcome != "web" and answer.outcome != "summary":
        confidence = 1.0 if answer.outcome == "fact" else found.confidence
        return Trial(
            outcome=answer.outcome,
            text=answer.text,
            sources=answer.sources,
            confidence=confidence,
            hits=found.hits,
        )
    return Trial(
        outcome="unknown", text="", confidence=found.confidence, hits=found.hits, taken_as=decision.taken_as
    )
