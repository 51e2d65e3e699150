"""SQL for the LLM's usage. It is raw, as a chat turn waits for it."""

from datetime import date

from deskbell.database.transaction import Transaction
from deskbell.llm.schemas import TokenUsage

_ADD_USAGE = """
    INSERT INTO model_usage AS old (tenant_id, day, purpose, model, calls, input_tokens, output_tokens)
    VALUES ($1, $2, $3, $4, $5, $6, $7)
    ON CONFLICT (tenant_id, day, purpose, model) DO UPDATE SET
        calls = old.calls + $5, input_tokens = old.input_tokens + $6, output_tokens = old.output_tokens + $7
"""


async def add_usage(
    tx: Transaction, day: date, purpose: str, model: str, tokens: TokenUsage, calls: int
) -> None:
    await tx.sql.execute(_ADD_USAGE, tx.tenant_id, day, purpose, model, calls, tokens.input, tokens.output)


async def count_tokens_used(tx: Transaction, day: date) -> int:
    query = "SELECT sum(input_tokens + output_tokens) FROM model_usage WHERE day = $1"
    return int(await tx.sql.fetchval(query, day) or 0)
