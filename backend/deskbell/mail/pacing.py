"""How much mail a business may send in a day. Anyone can sign up, and every business sends as us."""

from datetime import timedelta

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.ids import fingerprint
from deskbell.infra.limits import Limit, afford, spend
from deskbell.infra.settings import Settings

_DAY = timedelta(days=1)

NEW_FOR = timedelta(days=7)
FIRST_TODAY = Limit(what="addressed", window=_DAY, per_client=1)
TO_ONE_ADDRESS = Limit(what="emails to one person", window=_DAY, per_client=50)
EMAILS_FOR_EACH_ADDRESS = 10
"""On average. All businesses share one queue, so even mail to its own team has an end."""

_IN_TEAM = "SELECT true FROM memberships JOIN users ON id = user_id WHERE tenant_id = $1 AND email = $2"


async def count_email(tx: Transaction, settings: Settings, address: str) -> None:
    """Raises TooOften, after which the transaction must be undone."""
    if settings.rate_limits == "off":
        return
    opened = await tx.sql.fetchval("SELECT created_at FROM tenants WHERE id = $1", tx.tenant_id)
    is_new = settings.sign_up == "on" and clock.now() - opened < NEW_FOR
    people = settings.mail_addresses_per_day // (10 if is_new else 1)
    in_all = Limit(what="emails today", window=_DAY, per_client=people * EMAILS_FOR_EACH_ADDRESS)
    await spend(tx, in_all, "business")
    if await tx.sql.fetchval(_IN_TEAM, tx.tenant_id, address.lower()):
        return
    reader = fingerprint(address.lower()).hex()
    await spend(tx, TO_ONE_ADDRESS, reader)
    if await afford(tx, FIRST_TODAY, reader):
        await spend(tx, Limit(what="people emailed today", window=_DAY, per_client=people), "business")
