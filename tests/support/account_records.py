from datetime import timedelta

from deskbell.accounts.api_keys import create_api_key
from deskbell.accounts.queries import get_or_create_user, list_api_keys
from deskbell.accounts.tables import Invitation
from deskbell.accounts.team import add_member
from deskbell.infra import clock
from deskbell.webhooks.service import create_endpoint
from deskbell.webhooks.tables import WebhookDelivery


async def fill_accounts(shop, text):
    """A colleague, an invitation, a key and a paused webhook. Returns their ids."""
    async with shop.transaction() as tx:
        colleague = await get_or_create_user(tx, f"colleague@{shop.slug}.example.com")
        await add_member(tx, colleague, "staff")
        await create_api_key(tx, text[:60])
        webhook = await create_endpoint(
            tx, shop.runtime.settings, "https://hooks.invalid/in", ["booking.moved"]
        )
        webhook.active = False
        about = {"endpoint_id": webhook.id, "subject": webhook.id, "type": "webhook.test"}
        delivery = WebhookDelivery(tenant_id=shop.id, body=text, status="failed", outcome=text, **about)
        invitation = Invitation(
            tenant_id=shop.id,
            email="invited@example.com",
            role="admin",
            invited_by=shop.owner_email,
            fingerprint=b"",
            expires_at=clock.now() + timedelta(days=7),
        )
        await tx.save(webhook, delivery, invitation)
        key, *_ = await list_api_keys(tx)
    made = {
        "member": colleague,
        "invitation": invitation,
        "key": key,
        "webhook": webhook,
        "delivery": delivery,
    }
    return {f"{name}_id": each.id for name, each in made.items()}
