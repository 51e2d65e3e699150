"""Whom the helpdesk's tools run for. It holds no transaction, so a tool may be slow."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from msgspec import Struct

from deskbell.conversations.conversation import Conversation
from deskbell.conversations.messages import Source
from deskbell.helpdesk.case import Case
from deskbell.helpdesk.cases import CASE_NEWS
from deskbell.helpdesk.settings import Helpdesk
from deskbell.infra.runtime import Runtime
from deskbell.knowledge.entry import ANY_SCOPE, Scope
from deskbell.tenants.business import Business
from deskbell.tools.audit import record_use
from deskbell.tools.policy import Permission, Rights
from deskbell.tools.registry import Call, Registry, Use
from deskbell.tools.tables import ToolRun


class WebAnswer(Struct, frozen=True):
    text: str
    sources: tuple[Source, ...]


@dataclass(kw_only=True)
class Agent:
    runtime: Runtime
    business: Business
    helpdesk: Helpdesk
    tools: Registry
    conversation: Conversation
    case: Case | None
    page: Scope = ANY_SCOPE
    search_web: Callable[[str], Awaitable[WebAnswer]] | None = None
    run: ToolRun | None = None
    """The waiting call that a job is carrying out."""

    @property
    def rights(self) -> Rights:
        permissions: list[Permission] = (
            ["helpdesk", "account"] if self.conversation.customer_id else ["helpdesk"]
        )
        case = self.case
        return Rights(
            frozenset(permissions if self.conversation.mode != "ask" and self.helpdesk.enabled else ()),
            product=case.diagnosis.product if case and case.diagnosis else None,
            consented=bool(self.run and case and case.consented),
            approved=bool(self.run and self.run.decided_by),
        )

    async def use(self, call: Call) -> Any:
        return await self.tools.run(self, call)

    async def audit(self, use: Use) -> None:
        run_id: UUID | None = self.run.id if self.run else None
        async with self.runtime.database.transaction(self.business.id) as tx:
            await record_use(tx, use, self.conversation.id, run_id)
            if not self.conversation.rehearses:
                tx.count("tool_calls", use.tool)
            if run_id:
                await CASE_NEWS.enqueue(tx, self.conversation.id)
