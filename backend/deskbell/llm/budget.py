"""A business's daily token budget. The most that a call could cost is reserved first, and corrected after."""

from datetime import date, timedelta

from msgspec import Struct

from deskbell.database.transaction import Transaction
from deskbell.infra.errors import LLMUnavailable
from deskbell.llm.queries import add_usage, count_tokens_used
from deskbell.llm.schemas import TokenUsage
from deskbell.rate_limits import RateLimit, try_hit

# So that one visitor cannot use up everyone's budget.
HOURLY_CALL_LIMIT = RateLimit(what="model calls", window=timedelta(hours=1), per_client=60)
DAILY_CALL_LIMIT = RateLimit(what="model calls today", window=timedelta(days=1), per_client=100)


class UsageMeter(Struct, frozen=True):
    day: date
    purpose: str
    model: str

    async def reserve(self, tx: Transaction, tokens: TokenUsage, budget: int, client: str | None) -> None:
        if not (await try_hit(tx, HOURLY_CALL_LIMIT, client) and await try_hit(tx, DAILY_CALL_LIMIT, client)):
            raise LLMUnavailable("too many calls for one visitor")
        await add_usage(tx, self.day, self.purpose, self.model, tokens, calls=1)
        if await count_tokens_used(tx, self.day) > budget:
            raise LLMUnavailable("over today's budget")

    async def settle(self, tx: Transaction, reserved: TokenUsage, used: TokenUsage) -> None:
        difference = TokenUsage(used.input - reserved.input, used.output - reserved.output)
        await add_usage(tx, self.day, self.purpose, self.model, difference, calls=0)
