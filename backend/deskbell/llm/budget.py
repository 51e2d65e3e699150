"""A business's daily token budget. The most that a call could cost is reserved first, and corrected after."""

from datetime import date, timedelta

from msgspec import Struct

from deskbell.database.transaction import Transaction
from deskbell.infra.errors import LLMUnavailable
from deskbell.rate_limits import RateLimit, try_hit

# So that one visitor cannot use up everyone's budget.
HOURLY_CALL_LIMIT = RateLimit(what="model calls", window=timedelta(hours=1), per_client=60)
DAILY_CALL_LIMIT = RateLimit(what="model calls today", window=timedelta(days=1), per_client=100)

_ADD_USAGE = """
    INSERT INTO model_usage AS old (tenant_id, day, purpose, model, calls, input_tokens, output_tokens)
    VALUES ($1, $2, $3, $4, $5, $6, $7)
    ON CONFLICT (tenant_id, day, purpose, model) DO UPDATE SET
        calls = old.calls + $5, input_tokens = old.input_tokens + $6, output_tokens = old.output_tokens + $7
"""
_TOKENS_USED = "SELECT sum(input_tokens + output_tokens) FROM model_usage WHERE day = $1"


class TokenUsage(Struct, frozen=True):
    input: int
    output: int


class UsageMeter(Struct, frozen=True):
    day: date
    purpose: str
    model: str

    async def reserve(self, tx: Transaction, most: TokenUsage, budget: int, client: str | None) -> None:
        if not (await try_hit(tx, HOURLY_CALL_LIMIT, client) and await try_hit(tx, DAILY_CALL_LIMIT, client)):
            raise LLMUnavailable("too many calls for one visitor")
        await self._add(tx, 1, most)
        if await tx.sql.fetchval(_TOKENS_USED, self.day) > budget:
            raise LLMUnavailable("over today's budget")

    async def settle(self, tx: Transaction, reserved: TokenUsage, used: TokenUsage) -> None:
        await self._add(tx, 0, TokenUsage(used.input - reserved.input, used.output - reserved.output))

    async def _add(self, tx: Transaction, calls: int, tokens: TokenUsage) -> None:
        key = tx.tenant_id, self.day, self.purpose, self.model
        await tx.sql.execute(_ADD_USAGE, *key, calls, tokens.input, tokens.output)
