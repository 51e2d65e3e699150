"""What the language model was used for, and what that cost at the operator's prices."""

from decimal import Decimal

from msgspec import Struct

from deskbell.infra.database import Transaction
from deskbell.infra.settings import Settings
from deskbell.overview.periods import Period

_USED = """
    SELECT purpose, model, sum(calls), sum(input_tokens)::bigint, sum(output_tokens)::bigint
    FROM model_usage WHERE day BETWEEN $1 AND $2 GROUP BY purpose, model
    ORDER BY sum(input_tokens + output_tokens) DESC, purpose, model
"""


class ModelUse(Struct, frozen=True):
    purpose: str
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    dollars: Decimal | None
    """None when the model has no price."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


async def model_use(tx: Transaction, settings: Settings, period: Period) -> list[ModelUse]:
    prices = dict(each.rsplit("=", 1) for each in settings.model_prices.split(",") if each)
    return [
        ModelUse(purpose, model, calls, sent, received, _cost(prices.get(model), sent, received))
        for purpose, model, calls, sent, received in await tx.sql.fetch(_USED, period.first, period.last)
    ]


def _cost(price: str | None, sent: int, received: int) -> Decimal | None:
    if not price:
        return None
    to_send, to_receive = map(Decimal, price.split("/"))
    return (sent * to_send + received * to_receive) / 1_000_000
