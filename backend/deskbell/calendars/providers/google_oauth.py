"""Gets, refreshes and revokes OAuth access to a Google Calendar."""

import base64
import hashlib
from datetime import datetime, timedelta
from typing import TypeVar
from urllib.parse import urlencode
from uuid import UUID

import jwt
import msgspec
from msgspec import Struct

from deskbell.calendars.providers.base import fetch
from deskbell.calendars.schemas import CalendarCredentials, DiscoveredCalendar
from deskbell.infra.crypto import create_signature, is_valid_signature
from deskbell.infra.errors import BadInput, Conflict, Unavailable
from deskbell.infra.ids import new_token
from deskbell.infra.settings import Settings
from deskbell.web.safe_client import HttpResponse

T = TypeVar("T")

SCOPE = "https://www.googleapis.com/auth/calendar.events.owned"
RETURN_PATH = "/dashboard/_/google"
CONSENT_LIFETIME = timedelta(minutes=30)


class _Tokens(Struct):
    access_token: str = ""
    refresh_token: str = ""
    id_token: str = ""
    scope: str = ""
    error: str = ""


def is_configured(settings: Settings) -> bool:
    return bool(settings.google_client_id and settings.google_client_secret)


def _require_configured(settings: Settings) -> None:
    if not is_configured(settings):
        raise Conflict("Google Calendar is not set up here. Ask whoever runs Deskbell for you.")


def google_url(settings: Settings, host: str, path: str) -> str:
    return (settings.google_url or f"https://{host}").rstrip("/") + path


def decode_response(response: HttpResponse, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(response.body, type=kind)
    except msgspec.DecodeError:
        raise Unavailable("Google’s answer could not be understood.") from None


def _pkce_verifier(settings: Settings, state: str) -> str:
    """Derived from the state, so that nothing is stored while the owner is away at Google."""
    return "".join(create_signature(settings, f"google verifier {half}", state) for half in (1, 2))


def consent_url(settings: Settings, session: str, slug: str, calendar_id: UUID, now: datetime) -> str:
    _require_configured(settings)
    claim = f"{slug}.{calendar_id.hex}.{int((now + CONSENT_LIFETIME).timestamp())}.{new_token()}"
    state = f"{claim}.{create_signature(settings, 'google state', f'{session} {claim}')}"
    challenge = hashlib.sha256(_pkce_verifier(settings, state).encode()).digest()
    query = {
        "client_id": settings.google_client_id,
        "redirect_uri": settings.public_url + RETURN_PATH,
        "response_type": "code",
        "scope": f"openid email {SCOPE}",
        "access_type": "offline",
        "prompt": "select_account consent",  # Without it, only the first consent gives a refresh token.
        "state": state,
        "code_challenge": base64.urlsafe_b64encode(challenge).decode().rstrip("="),
        "code_challenge_method": "S256",
    }
    return google_url(settings, "accounts.google.com", f"/o/oauth2/v2/auth?{urlencode(query)}")


def verify_state(settings: Settings, session: str, state: str, now: datetime) -> tuple[str, UUID]:
    """The business's slug and the person's calendar, if this very session asked for the consent."""
    claim, _, given = state.rpartition(".")
    if is_valid_signature(settings, "google state", f"{session} {claim}", given):
        slug, calendar_id, until, _ = claim.split(".")
        if now.timestamp() < int(until):
            return slug, UUID(calendar_id)
    raise BadInput("This sign-in took too long, or began in another browser. Start again from Calendars.")


async def _post(settings: Settings, path: str, form: dict[str, str | None]) -> HttpResponse:
    url = google_url(settings, "oauth2.googleapis.com", path)
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    return await fetch(settings, url, method="POST", headers=headers, content=urlencode(form).encode())


async def _request_tokens(settings: Settings, if_refused: str, **grant: str) -> _Tokens:
    _require_configured(settings)
    client = {"client_id": settings.google_client_id, "client_secret": settings.google_client_secret}
    tokens = decode_response(await _post(settings, "/token", {**client, **grant}), _Tokens)
    if tokens.error == "invalid_grant":
        raise BadInput(if_refused)
    if not tokens.access_token:
        raise Conflict("Google does not accept this installation. Tell whoever runs Deskbell for you.")
    return tokens


async def exchange_code(settings: Settings, code: str, state: str) -> DiscoveredCalendar:
    tokens = await _request_tokens(
        settings,
        "Google’s sign-in has been used or has expired. Start again from Calendars.",
        grant_type="authorization_code",
        code=code,
        redirect_uri=settings.public_url + RETURN_PATH,
        code_verifier=_pkce_verifier(settings, state),
    )
    if SCOPE not in tokens.scope.split() or not tokens.refresh_token:
        raise BadInput("Google gave no access to the calendar. Start again, and tick the calendar’s box.")
    try:  # It came straight from Google, over TLS, so its signature adds nothing.
        account = jwt.decode(tokens.id_token, options={"verify_signature": False})
        return DiscoveredCalendar(
            account.get("email", "Google Calendar"),
            CalendarCredentials(account["sub"], secret=tokens.refresh_token),
        )
    except (jwt.InvalidTokenError, KeyError):
        raise Unavailable("Google did not say whose calendar this is.") from None


async def fetch_access_token(settings: Settings, refresh_token: str) -> str:
    withdrawn = "Google no longer lets us into this calendar. Connect it again."
    tokens = await _request_tokens(
        settings, withdrawn, grant_type="refresh_token", refresh_token=refresh_token
    )
    return tokens.access_token


async def revoke_token(settings: Settings, refresh_token: str) -> None:
    await _post(settings, "/revoke", {"token": refresh_token})
