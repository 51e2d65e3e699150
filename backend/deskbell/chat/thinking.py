"""What there is to think with, between reading a conversation and writing to it. No transaction is open."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from datetime import date, datetime

from deskbell.chat.memory import Chat
from deskbell.conversations.transcript import recent_messages
from deskbell.helpdesk.products import scope_of
from deskbell.infra.database import Transaction
from deskbell.infra.model import Model
from deskbell.infra.runtime import Runtime
from deskbell.knowledge.entry import ANY_SCOPE, Scope
from deskbell.tenants.business import Business
from deskbell.understanding.model_reader import History


@dataclass(frozen=True, kw_only=True)
class Thinking:
    runtime: Runtime
    chat: Chat
    now: datetime
    model: Model | None = None
    client: str | None = None
    web: bool = False
    """The visitor has switched from the business's knowledge to the web."""
    page: Scope = ANY_SCOPE
    """What the page that the visitor is on is about."""
    show_draft: Callable[[str], None] | None = None

    @property
    def business(self) -> Business:
        return self.chat.flow.business

    @property
    def today(self) -> date:
        return self.business.today(self.now)

    def scope_for(self, question: str) -> Scope:
        case = self.chat.case
        return scope_of(self.chat.helpdesk, self.page, case.product if case else None, question)

    async def history(self) -> History:
        """The last few turns, for a language model."""
        async with self.transaction() as tx:
            messages = await recent_messages(tx, self.chat.conversation, self.runtime.settings.history_turns)
        return [("user" if each.role == "visitor" else "assistant", each.text) for each in messages]

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        return self.runtime.database.transaction(self.business.id)
