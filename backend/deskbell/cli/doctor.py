"""`deskbell doctor`: checks the settings, machine, database and outside services.

It downloads and migrates nothing, and contacts only what the settings name.
"""

import asyncio
import os
import shutil
import sys
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from difflib import get_close_matches
from ipaddress import ip_network
from itertools import chain
from typing import Literal
from urllib.parse import urlsplit

import asyncpg
from huggingface_hub import try_to_load_from_cache
from msgspec import Struct

from deskbell.backups.queries import sample_oldest_encrypted_values
from deskbell.database import introspection
from deskbell.database.migrations import get_role_and_revision, list_revisions
from deskbell.database.startup import DatabaseUrls, has_database, open_database, programs_prefix
from deskbell.infra.conda import has_programs
from deskbell.infra.crypto import is_wrong_secret, secret_file
from deskbell.infra.errors import AppError, BadInput, Unavailable
from deskbell.infra.paths import BUILT, data_dir
from deskbell.infra.settings import ENV_PREFIX, LOCAL_EMBEDDING_MODEL, Settings, load_settings
from deskbell.jobs.queries import count_failed_jobs_this_week, count_overdue_jobs
from deskbell.understanding.encoder import BASE_MODEL
from deskbell.web.proxies import list_untrusted_proxies

CONNECT_TIMEOUT_SECONDS = 5
QUERY_TIMEOUT_SECONDS = 30
MIN_FREE_BYTES = 500_000_000
OVERDUE_MINUTES = 10
MAX_BUSINESSES_SAMPLED = 50
LOOPBACK = ("127.0.0.1", "localhost", "::1")
DATABASE_ERRORS = (OSError, ValueError, asyncpg.PostgresError, asyncpg.InterfaceError)


class DoctorFinding(Struct, frozen=True):
    level: Literal["ok", "note", "FAULT"]
    """A note is something that the operator may have meant."""
    text: str
    remedy: str = ""


def ok(text: str) -> DoctorFinding:
    return DoctorFinding("ok", text)


def note(text: str, remedy: str = "") -> DoctorFinding:
    return DoctorFinding("note", text, remedy)


def fault(text: str, remedy: str) -> DoctorFinding:
    return DoctorFinding("FAULT", text, remedy)


def describe_cause(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".") or f"no answer in {CONNECT_TIMEOUT_SECONDS} seconds"


def check_settings(settings: Settings, environment: Mapping[str, str]) -> Iterator[DoctorFinding]:
    known = [name.upper() for name in Settings.__struct_fields__]
    for name in sorted(environment):
        if name.startswith(ENV_PREFIX) and (setting := name.removeprefix(ENV_PREFIX)) not in known:
            text = f"{name} is not a setting, and is ignored."
            similar = get_close_matches(setting, known, n=1, cutoff=0.8)
            yield fault(text, f"Did you mean {ENV_PREFIX}{similar[0]}?") if similar else note(text)
    yield _check_public_url(settings.public_url)
    yield from _check_networks("TRUSTED_PROXIES", settings.trusted_proxies.replace("*", ""))
    yield from _check_networks("ALLOWED_NETWORKS", settings.allowed_networks)
    if settings.trusted_proxies == "*":
        yield note("Any visitor can claim any address.", "Name your proxy in DESKBELL_TRUSTED_PROXIES.")
    if settings.rate_limits == "off":
        yield note("Nothing caps what a visitor can send.", "Unset DESKBELL_RATE_LIMITS after load tests.")
    if settings.show_signed_links == "on":
        yield note("Staff can use customers' links.", "Unset DESKBELL_SHOW_SIGNED_LINKS outside demos.")
    if settings.plans:
        yield _check_billing_plans(settings)


def _check_public_url(url: str) -> DoctorFinding:
    remedy = "Put a proxy with TLS in front, and set DESKBELL_PUBLIC_URL to its https address."
    try:
        host = urlsplit(url).hostname
    except ValueError as error:
        return fault(f"DESKBELL_PUBLIC_URL is wrong: {describe_cause(error)}.", remedy)
    if host in LOOPBACK:
        return note(f"Links lead to {url}, which works on this machine only.", remedy)
    if url.startswith("http:"):
        return fault(f"Passwords and chats travel to {url} in the clear.", remedy)
    return ok(f"Links lead to {url}.")


def _check_networks(name: str, value: str) -> Iterator[DoctorFinding]:
    for each in value.replace(",", " ").split():
        try:
            ip_network(each)
        except ValueError as error:
            yield fault(
                f"{ENV_PREFIX}{name} is wrong: {error}.", "Give addresses, or ranges such as 10.1.0.0/16."
            )


def _check_billing_plans(settings: Settings) -> DoctorFinding:
    from deskbell.billing.plans import get_plan_catalog

    try:
        get_plan_catalog(settings)
    except AppError as error:
        return fault(
            f"The plans cannot be read: {describe_cause(error)}.", "Correct the file in DESKBELL_PLANS."
        )
    return ok("The plans can be read.")


def check_machine(settings: Settings) -> Iterator[DoctorFinding]:
    if not (BUILT / "widget.js").exists():
        yield fault("The widget is not built.", "Run scripts/setup, or install the package again.")
    yield _check_local_model(LOCAL_EMBEDDING_MODEL, "onnx/model_quantized.onnx")
    if not settings.embedding_url and settings.embedding_model != LOCAL_EMBEDDING_MODEL:
        yield _check_local_model(settings.embedding_model, "onnx/model_quantized.onnx")
    yield _check_local_model(BASE_MODEL, "model.safetensors")
    if not settings.database_url:
        yield _check_free_space(settings)


def _check_local_model(model: str, file: str) -> DoctorFinding:
    try:
        if isinstance(try_to_load_from_cache(model, file), str):
            return ok(f"{model} is downloaded.")
    except (ValueError, OSError) as error:
        return fault(
            f"{model} cannot be loaded: {describe_cause(error)}.",
            "Check DESKBELL_EMBEDDING_MODEL and HF_HOME.",
        )
    return note(
        f"`deskbell serve` will download {model}. Until it has, visitors can book only by tapping.",
        "If it is running, look for `models missing` in its log.",
    )


def _check_free_space(settings: Settings) -> DoctorFinding:
    folder = data_dir(settings)
    try:
        free = shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
    except OSError as error:
        return fault(f"{folder} is out of reach: {error.strerror}.", "Check DESKBELL_DATA_DIR.")
    text = f"{folder} has {free / 1e9:.1f} GB free."
    return ok(text) if free >= MIN_FREE_BYTES else fault(text, "Make room: a full disk stops the database.")


async def check_contents(settings: Settings, sql: asyncpg.Connection) -> AsyncIterator[DoctorFinding]:
    if tables := await introspection.list_tables_without_rls(sql):
        yield fault(
            f"Row-level security, which keeps businesses apart, is off for: {', '.join(tables)}.",
            "As the owner: ALTER TABLE name ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
        )
    if settings.secret or not settings.database_url:
        yield _check_secret(settings, await sample_oldest_encrypted_values(sql, MAX_BUSINESSES_SAMPLED))
    needed = settings.database_connections + 2
    if (spare := await introspection.count_spare_connections(sql)) < needed:
        yield note(
            f"PostgreSQL has room for {spare} more connections, and one process may want {needed}.",
            "Raise max_connections, or lower DESKBELL_DATABASE_CONNECTIONS.",
        )
    for proxy in await list_untrusted_proxies(sql, settings):
        # A public address may be a stranger's, and a silent proxy may have been mended since.
        is_certain = not proxy.address.is_global and not proxy.is_silent
        yield (fault if is_certain else note)(proxy.problem, proxy.remedy)
    yield await _check_jobs(sql)
    if failed := _format_job_counts(await count_failed_jobs_this_week(sql)):
        yield note(f"Jobs were given up this week: {failed}.", "Look for `job failed` in the logs.")


def _format_job_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())


def _check_secret(settings: Settings, samples: list[bytes]) -> DoctorFinding:
    if not samples:
        return ok("Nothing encrypted was found to try the secret on.")
    where = "DESKBELL_SECRET" if settings.secret else secret_file(settings)
    if not (settings.secret or secret_file(settings).exists()) or is_wrong_secret(settings, samples):
        return fault(
            "The secret does not open what is stored, so credentials and mailed links do not work.",
            f"Put the secret that this database was used with back in {where}.",
        )
    return ok("The secret opens what is stored.")


async def _check_jobs(sql: asyncpg.Connection) -> DoctorFinding:
    workers = await introspection.count_workers(sql)
    start = "Start `deskbell serve` or `deskbell worker`."
    if overdue := _format_job_counts(await count_overdue_jobs(sql, OVERDUE_MINUTES)):
        text = f"Jobs are over {OVERDUE_MINUTES} minutes late: {overdue}."
        return fault(text, "Look for errors in the logs, or add a `deskbell worker`." if workers else start)
    return ok(f"Processes that run jobs: {workers}.") if workers else note("No process runs jobs.", start)


def check_database(settings: Settings) -> Iterator[DoctorFinding]:
    if settings.database_url and not settings.secret:
        yield fault(
            "DESKBELL_SECRET is not set, and your own database needs it.",
            "Give every process the same one. For a new installation: openssl rand -hex 32",
        )
    try:
        if not has_database(settings):
            yield note(f"There is no database in {data_dir(settings)} yet.", "`deskbell serve` makes one.")
        elif not settings.database_url and not has_programs(programs_prefix(settings)):
            yield note(
                "The database was not checked: its programs are missing.", "`deskbell migrate` gets them."
            )
        else:
            with open_database(settings) as urls:
                yield from asyncio.run(_collect_database_findings(settings, urls))
    except (Unavailable, OSError) as error:
        yield fault("The embedded database cannot be started.", str(error))


@asynccontextmanager
async def _connect(url: str) -> AsyncIterator[asyncpg.Connection]:
    sql = await asyncpg.connect(
        url, timeout=CONNECT_TIMEOUT_SECONDS, command_timeout=QUERY_TIMEOUT_SECONDS, statement_cache_size=0
    )
    try:
        yield sql
    finally:
        sql.terminate()


async def _collect_database_findings(settings: Settings, urls: DatabaseUrls) -> list[DoctorFinding]:
    findings: list[DoctorFinding] = []
    try:
        async with _connect(urls.app) as sql:
            async for finding in _check_server(settings, urls, sql):
                findings.append(finding)  # noqa: PERF401 (what was found before a failure is kept)
    except DATABASE_ERRORS as error:
        remedy = "Check that it runs, and the host, role and password in DESKBELL_DATABASE_URL."
        findings.append(fault(f"The database cannot be used: {describe_cause(error)}.", remedy))
    return findings


async def _check_server(
    settings: Settings, urls: DatabaseUrls, sql: asyncpg.Connection
) -> AsyncIterator[DoctorFinding]:
    yield ok(f"PostgreSQL {sql.get_server_version().major} answers.")
    if await introspection.bypasses_rls(sql):
        yield fault(
            "The app's role bypasses row-level security, which keeps businesses apart.",
            "Give DESKBELL_DATABASE_URL a plain role, and put this one in DESKBELL_OWNER_DATABASE_URL.",
        )
    if not await introspection.has_durable_commits(sql):
        yield fault("A crash would lose confirmed bookings.", "Turn fsync and synchronous_commit on.")
    try:
        async with sql.transaction():
            await introspection.check_disk(sql)
    except Unavailable as error:
        yield fault(str(error), "Make room: nothing can be booked until then.")
    yield await _check_notifications(settings, urls, sql)
    if settings.owner_database_url:
        yield await _check_owner_role(urls.owner, sql)
    try:
        _, revision = await get_role_and_revision(urls.app)
    except Unavailable as error:
        yield fault(f"This Deskbell is too old: {error}.", "Or restore a backup from before the upgrade.")
        return
    if revision == list_revisions()[-1]:
        yield ok("The database is up to date.")
        async for finding in check_contents(settings, sql):
            yield finding
        return
    for name in await introspection.list_unavailable_extensions(sql):
        yield fault(f"PostgreSQL lacks the extension {name}.", "Install it on the database's server.")
    as_owner = " with DESKBELL_OWNER_DATABASE_URL set" if settings.database_url else ""
    yield fault("The database needs migrating.", f"Run `deskbell migrate`{as_owner}.")


async def _check_notifications(
    settings: Settings, urls: DatabaseUrls, sql: asyncpg.Connection
) -> DoctorFinding:
    try:
        async with _connect(settings.direct_database_url or urls.app) as listener:
            await introspection.check_notifications(sql, listener, CONNECT_TIMEOUT_SECONDS)
    except DATABASE_ERRORS as error:
        return fault(
            f"Notifications do not arrive, so jobs and live chats would stall: {describe_cause(error)}.",
            "Set DESKBELL_DIRECT_DATABASE_URL to the same database and role, past any pooler.",
        )
    return ok("Notifications arrive.")


async def _check_owner_role(url: str, sql: asyncpg.Connection) -> DoctorFinding:
    remedy = "Check DESKBELL_OWNER_DATABASE_URL."
    try:
        async with _connect(url) as owner:
            if not await introspection.is_same_database(owner, sql):
                return fault("The owner and the app are given different databases.", remedy)
            if not await introspection.bypasses_rls(owner):
                return fault(
                    "The owner cannot see businesses' rows, to back them up or migrate them.",
                    "As a superuser: ALTER ROLE deskbell_owner BYPASSRLS",
                )
    except DATABASE_ERRORS as error:
        return fault(f"The database's owner cannot connect: {describe_cause(error)}.", remedy)
    return ok("The database's owner can migrate and back up.")


async def check_services(settings: Settings) -> list[DoctorFinding]:
    findings = await asyncio.gather(_check_mail(settings), _check_llm(settings), _check_web_search(settings))
    return [each for each in (*findings, _check_payments(settings)) if each]


async def _check_mail(settings: Settings) -> DoctorFinding:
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
        async with asyncio.timeout(CONNECT_TIMEOUT_SECONDS), smtp_client(settings.smtp_url) as client:
            await client.noop()
    except (SMTPException, OSError, ValueError) as error:
        return fault(f"The mail server cannot be used: {describe_cause(error)}.", "Check DESKBELL_SMTP_URL.")
    return ok("The mail server lets Deskbell in. No mail was sent.")


async def _fetch_status(url: str, **headers: str) -> int | str:
    """The response's status code, or the cause in words if there was no response."""
    import httpx

    try:
        async with asyncio.timeout(CONNECT_TIMEOUT_SECONDS), httpx.AsyncClient(headers=headers) as client:
            return (await client.get(url)).status_code
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError, ValueError) as error:
        return describe_cause(error)


async def _check_llm(settings: Settings) -> DoctorFinding | None:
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
    status = await _fetch_status(f"{settings.model_url.rstrip('/')}/models", Authorization=key)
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
    return ok("The language model's server answers.")


async def _check_web_search(settings: Settings) -> DoctorFinding | None:
    if not settings.searxng_url:
        return None
    # With no words nothing is searched: SearXNG answers 400, or 403 if the format is not allowed.
    status = await _fetch_status(f"{settings.searxng_url.rstrip('/')}/search?format=json")
    if status == 403:
        return fault("SearXNG refuses JSON.", "Add json to search.formats in its settings.yml.")
    if status not in (200, 400):
        return fault(f"SearXNG fails: {status}.", "Start it, or check DESKBELL_SEARXNG_URL.")
    return ok("SearXNG answers.")


def _check_payments(settings: Settings) -> DoctorFinding | None:
    if not settings.stripe_key:
        return None
    return note(f"Stripe is in {settings.stripe_key.split('_')[1]} mode. Its key was not tried.")


def _run_checks() -> Iterator[DoctorFinding]:
    try:
        settings = load_settings()
    except BadInput as error:
        yield fault(f"A setting is wrong: {error}", "Correct it. Nothing else can be checked until then.")
        return
    yield from chain(check_settings(settings, os.environ), check_machine(settings), check_database(settings))
    yield from asyncio.run(check_services(settings))


def doctor() -> None:
    faults = 0
    for finding in _run_checks():
        faults += finding.level == "FAULT"
        print(f"{finding.level:7}{finding.text}", flush=True)
        if finding.remedy:
            print(f"{'':7}{finding.remedy}")
    if faults:
        sys.exit(f"deskbell: {faults} fault{'' if faults == 1 else 's'} found")
