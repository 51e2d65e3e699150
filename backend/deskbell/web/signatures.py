"""Signs outgoing requests as Standard Webhooks describes."""

import base64
import secrets

from standardwebhooks import Webhook

from deskbell.infra import clock


def new_webhook_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(33)).decode()}"


def webhook_headers(secret: str, request_id: str, body: str) -> dict[str, str]:
    now = clock.now()
    return {
        "Content-Type": "application/json",
        "webhook-id": request_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(request_id, now, body),
    }
