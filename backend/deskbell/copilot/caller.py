"""The user for whom the copilot's tools run, with their rights, transaction and LLM."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NewType

from deskbell.accounts.roles import ROLES, Role, has_role
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import Unavailable
from deskbell.llm.client import LLM, get_llm
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tools.policy import CallerRights, ToolCallRecord

DryRunTransaction = NewType("DryRunTransaction", Transaction)
"""A transaction that is always undone."""


class LLMRequired(Unavailable):
    def __init__(self) -> None:
        super().__init__("That needs a language model. Whoever runs this Deskbell can add one.")


class _RollBack(Exception):
    pass


@dataclass(frozen=True)
class CopilotCaller:
    runtime: Runtime
    business: Business
    person: str
    """Their email address, or the name of an API key: whom the audit log names."""
    role: Role
    consented: bool = False
    """They accepted this write's draft, approved its plan or spelled the command out."""
    write_tx: Transaction | None = None
    replay_earlier_writes: Callable[[DryRunTransaction], Awaitable[object]] | None = None
    """While a plan is previewed: does its earlier writes, so that a later step can read what they made."""
    uses: list[ToolCallRecord] = field(default_factory=list)

    @property
    def rights(self) -> CallerRights:
        held = frozenset(each for each in ROLES if has_role(self.role, each))
        return CallerRights(held, consented=self.consented)

    @property
    def now(self) -> datetime:
        return clock.now()

    @property
    def today(self) -> date:
        return self.business.today(self.now)

    @property
    def tx(self) -> Transaction:
        """The transaction of a write tool."""
        assert self.write_tx, "only a writing tool has a transaction of its own"
        return self.write_tx

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        """Opens a transaction for a read tool. Leave it before calling the LLM."""
        assert not self.write_tx, "a writing tool uses `tx`"
        if self.replay_earlier_writes:
            return self.dry_run()
        return self.runtime.database.transaction(self.business.id)

    @asynccontextmanager
    async def dry_run(self) -> AsyncIterator[DryRunTransaction]:
        """Opens a transaction that is always rolled back. Every effect is a row or a job, so none is left."""
        with suppress(_RollBack):
            async with self.runtime.database.transaction(self.business.id) as tx:
                if self.replay_earlier_writes:
                    await self.replay_earlier_writes(DryRunTransaction(tx))
                yield DryRunTransaction(tx)
                raise _RollBack

    @property
    def has_llm(self) -> bool:
        return get_llm(self.runtime, self.business.id, None) is not None

    def require_llm(self) -> LLM:
        """Returns the LLM, whose use counts against the business's budget."""
        assert not self.write_tx, "a write does what was approved, and asks no LLM"
        if llm := get_llm(self.runtime, self.business.id, None):
            return llm
        raise LLMRequired

    async def audit(self, use: ToolCallRecord) -> None:
        """Holds the record until the tool has ended, because an error rolls back what was saved before it."""
        self.uses.append(use)
