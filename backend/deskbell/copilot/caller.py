"""The signed-in person, as a tool sees them."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NewType

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Unavailable
from deskbell.infra.model import Model, model_for
from deskbell.infra.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.roles import ROLES, Role, reaches
from deskbell.tools.policy import Rights
from deskbell.tools.registry import Use

Rehearsal = NewType("Rehearsal", Transaction)
"""A transaction that is always undone."""


class NeedsModel(Unavailable):
    def __init__(self) -> None:
        super().__init__("That needs a language model. Whoever runs this Deskbell can add one.")


class _Rehearsed(Exception):
    pass


@dataclass(frozen=True)
class Caller:
    runtime: Runtime
    business: Business
    person: str
    """Their address, or the name of an API key: whom the audit log names."""
    role: Role
    consented: bool = False
    """To the write at hand: they accepted its draft, approved its plan or spelled the command out."""
    writing_in: Transaction | None = None
    earlier_writes: Callable[[Rehearsal], Awaitable[object]] | None = None
    """While a plan is previewed: does its earlier writes, so that a later step can read what they made."""
    uses: list[Use] = field(default_factory=list)

    @property
    def rights(self) -> Rights:
        held = frozenset(each for each in ROLES if reaches(self.role, each))
        return Rights(held, consented=self.consented)

    @property
    def now(self) -> datetime:
        return clock.now()

    @property
    def today(self) -> date:
        return self.business.today(self.now)

    @property
    def tx(self) -> Transaction:
        """For a tool that writes."""
        assert self.writing_in, "only a writing tool has a transaction of its own"
        return self.writing_in

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        """For a tool that reads. Leave it before calling the model."""
        assert not self.writing_in, "a writing tool uses `tx`"
        return (
            self.rehearsal() if self.earlier_writes else self.runtime.database.transaction(self.business.id)
        )

    @asynccontextmanager
    async def rehearsal(self) -> AsyncIterator[Rehearsal]:
        """Always undone. Every effect is a row or a job, so nothing is left of it."""
        with suppress(_Rehearsed):
            async with self.runtime.database.transaction(self.business.id) as tx:
                if self.earlier_writes:
                    await self.earlier_writes(Rehearsal(tx))
                yield Rehearsal(tx)
                raise _Rehearsed

    @property
    def has_model(self) -> bool:
        return model_for(self.runtime, self.business.id, None) is not None

    def model(self) -> Model:
        """Counted against the business's budget."""
        assert not self.writing_in, "a write does what was approved, and asks no model"
        if model := model_for(self.runtime, self.business.id, None):
            return model
        raise NeedsModel

    async def audit(self, use: Use) -> None:
        """Kept until the tool has ended, because a refusal undoes whatever was saved before it."""
        self.uses.append(use)
