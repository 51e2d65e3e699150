"""How many people a business may mail in a day. Anyone can sign up, and every business sends as us."""

from datetime import timedelta

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.ids import fingerprint
from deskbell.infra.limits import Limit, afford, spend
from deskbell.infra.settings import Settings

NEW_FOR = timedelta(days=7)
FIRST_TODAY = Limit(what="addressed", window=timedelta(days=1), per_client=1)


async def count_addressee(tx: Transaction, settings: Settings, address: str) -> None:
    """Raises TooOften, after which the transaction must be undone. More mail to the same person is free."""
    if settings.rate_limits == "off" or not await afford(tx, FIRST_TODAY, fingerprint(address.lower()).hex()):
        return
    opened = await tx.sql.fetchval("SELECT created_at FROM tenants WHERE id = $1", tx.tenant_id)
    is_new = settings.sign_up == "on" and clock.now() - opened < NEW_FOR
    most = settings.mail_addresses_per_day // (10 if is_new else 1)
    await spend(tx, Limit(what="people emailed today", window=timedelta(days=1), per_client=most), "business")
