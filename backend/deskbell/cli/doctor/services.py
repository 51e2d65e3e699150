"""Mail, the language model and web search. A provider that is given by its key alone is not contacted."""

import asyncio
import os

from deskbell.cli.doctor.findings import WAIT_SECONDS, Finding, cause, fault, fine, note
from deskbell.infra.settings import Settings


async def check_services(settings: Settings) -> list[Finding]:
    found = await asyncio.gather(_mail(settings), _model(settings), _web_search(settings))
    return [each for each in (*found, _payments(settings)) if each]


async def _mail(settings: Settings) -> Finding:
    if not (settings.resend_api_key or settings.smtp_url):
        return note(
            "No mail is sent, and sign-up is closed.", "Set DESKBELL_SMTP_URL or DESKBELL_RESEND_API_KEY."
        )
    if settings.mail_from == Settings().mail_from:
        return fault(
            "Mail has no real sender.", "Set DESKBELL_MAIL_FROM to an address that you may send from."
        )
    if settings.resend_api_key or not settings.smtp_url:
        return note("Mail goes through Resend. Its key was not tried.")
    from aiosmtplib import SMTPException

    from deskbell.mail.providers import smtp_client

    try:
        async with asyncio.timeout(WAIT_SECONDS), smtp_client(settings.smtp_url) as client:
            await client.noop()
    except (SMTPException, OSError, ValueError) as error:
        return fault(f"The mail server cannot be used: {cause(error)}.", "Check DESKBELL_SMTP_URL.")
    return fine("The mail server lets Deskbell in. No mail was sent.")


async def _status(url: str, **headers: str) -> int | str:
    """Or why there is none."""
    import httpx

    try:
        async with asyncio.timeout(WAIT_SECONDS), httpx.AsyncClient(headers=headers) as client:
            return (await client.get(url)).status_code
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError, ValueError) as error:
        return cause(error)


async def _model(settings: Settings) -> Finding | None:
    if not (settings.main_model or settings.small_model):
        if settings.model_url or settings.model_api_key:
            return fault(
                "A language model is set up but not named, so none is used.", "Set DESKBELL_MAIN_MODEL."
            )
        return None
    if not settings.model_url:
        if settings.model_api_key or os.environ.get("OPENAI_API_KEY"):
            return note("The language model is OpenAI's. Its key was not tried.")
        return fault("The language model has no key.", "Set DESKBELL_MODEL_API_KEY or DESKBELL_MODEL_URL.")
    key = f"Bearer {settings.model_api_key or 'unused'}"
    status = await _status(f"{settings.model_url.rstrip('/')}/models", Authorization=key)
    if status in (401, 403):
        return fault("The language model's server refuses the key.", "Check DESKBELL_MODEL_API_KEY.")
    if isinstance(status, str) or status >= 500:
        return fault(
            f"The language model's server fails: {status}.", "Start it, or check DESKBELL_MODEL_URL."
        )
    if status != 200:
        return note(
            f"The language model's server answers {status} for its models.", "Check DESKBELL_MODEL_URL."
        )
    return fine("The language model's server answers.")


async def _web_search(settings: Settings) -> Finding | None:
    if not settings.searxng_url:
        return None
    # With no words nothing is searched: SearXNG answers 400, or 403 if the format is not allowed.
    status = await _status(f"{settings.searxng_url.rstrip('/')}/search?format=json")
    if status == 403:
        return fault("SearXNG refuses JSON.", "Add json to search.formats in its settings.yml.")
    if status not in (200, 400):
        return fault(f"SearXNG fails: {status}.", "Start it, or check DESKBELL_SEARXNG_URL.")
    return fine("SearXNG answers.")


def _payments(settings: Settings) -> Finding | None:
    if not settings.stripe_key:
        return None
    return note(f"Stripe is in {settings.stripe_key.split('_')[1]} mode. Its key was not tried.")
