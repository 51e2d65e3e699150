"""A business's tokens for the day. The most that a call could cost is taken first, and corrected after."""

from datetime import date, timedelta

from msgspec import Struct

from deskbell.infra.database import Transaction
from deskbell.infra.limits import Limit, afford
from deskbell.infra.model.breaker import ModelUnavailable

# So that one visitor cannot use up everyone's budget.
CALLS = Limit(what="model calls", window=timedelta(hours=1), per_client=60)
CALLS_IN_A_DAY = Limit(what="model calls today", window=timedelta(days=1), per_client=100)

_ADD = """
    INSERT INTO model_usage AS old (tenant_id, day, purpose, model, calls, input_tokens, output_tokens)
    VALUES ($1, $2, $3, $4, $5, $6, $7)
    ON CONFLICT (tenant_id, day, purpose, model) DO UPDATE SET
        calls = old.calls + $5, input_tokens = old.input_tokens + $6, output_tokens = old.output_tokens + $7
"""
_SPENT = "SELECT sum(input_tokens + output_tokens) FROM model_usage WHERE day = $1"


class Tokens(Struct, frozen=True):
    input: int
    output: int


class Account(Struct, frozen=True):
    day: date
    purpose: str
    model: str

    async def reserve(self, tx: Transaction, most: Tokens, budget: int, client: str | None) -> None:
        if not (await afford(tx, CALLS, client) and await afford(tx, CALLS_IN_A_DAY, client)):
            raise ModelUnavailable("too many calls for one visitor")
        await self._add(tx, 1, most)
        if await tx.sql.fetchval(_SPENT, self.day) > budget:
            raise ModelUnavailable("over today's budget")

    async def settle(self, tx: Transaction, reserved: Tokens, used: Tokens) -> None:
        await self._add(tx, 0, Tokens(used.input - reserved.input, used.output - reserved.output))

    async def _add(self, tx: Transaction, calls: int, tokens: Tokens) -> None:
        key = tx.tenant_id, self.day, self.purpose, self.model
        await tx.sql.execute(_ADD, *key, calls, tokens.input, tokens.output)
