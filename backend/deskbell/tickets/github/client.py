"""The client for GitHub's REST API, and all that it is told of a ticket. Its address is the operator's."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

import httpx
import msgspec
from msgspec import Meta, Struct

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_plain
from deskbell.infra.errors import BadInput, RateLimited, Unavailable
from deskbell.infra.settings import Settings
from deskbell.infra.text import truncate
from deskbell.tickets.redaction import get_ticket_contact, redact
from deskbell.tickets.tables import Ticket
from deskbell.web.safe_client import USER_AGENT

MAX_ISSUE_TITLE_LENGTH = 256
MAX_ISSUE_TEXT_LENGTH = 60_000
"""GitHub refuses a body over 65,536 characters."""
_ZERO_WIDTH_SPACE = "\N{ZERO WIDTH SPACE}"

T = TypeVar("T")

DEADLINE_SECONDS = 45.0
"""For all the requests of one client together."""
MIN_PAUSE_SECONDS = 60
MAX_PAUSE_SECONDS = 24 * 3600
GITHUB_SECRET = "github"
NOW_PUBLIC = "The repository has become public. Connect it again if tickets may go there."
ISSUES_OFF = "Issues are turned off in that repository, or it is archived."

_ERROR_BY_STATUS = {
    401: "GitHub does not accept the token. It may have expired.",
    403: "The token may not do this. It needs read and write access to the repository’s issues.",
    404: "GitHub has no such repository, or the token cannot see it.",
    410: ISSUES_OFF,
}


class NewIssue(Struct, frozen=True):
    title: str
    body: str


def issue_marker(ticket: Ticket) -> str:
    return f"<!-- deskbell-ticket:{ticket.id} -->"


async def build_issue(tx: Transaction, ticket: Ticket) -> NewIssue:
    contact = await get_ticket_contact(tx, ticket)
    title = re.sub(r"([@#])", rf"\1{_ZERO_WIDTH_SPACE}", redact(ticket.title, contact))
    parts = [
        issue_marker(ticket),
        f"Deskbell ticket {ticket.reference}, priority {ticket.priority}.",
        format_code_block(redact(ticket.description, contact)) if ticket.description else "",
    ]
    return NewIssue(truncate(title, MAX_ISSUE_TITLE_LENGTH), "\n\n".join(filter(None, parts)))


def format_code_block(text: str) -> str:
    """Wraps text in a code block that it cannot end, so that it mentions nobody and links nothing."""
    inert = re.sub(r"(``(?=`)|<(?=!--))", rf"\1{_ZERO_WIDTH_SPACE}", text)
    return f"```text\n{inert[:MAX_ISSUE_TEXT_LENGTH]}\n```"


class IssueGone(BadInput):
    """The issue was deleted or moved, though its repository is still there."""


class GitHubRepository(Struct, frozen=True):
    full_name: str
    private: bool
    has_issues: bool = True
    archived: bool = False


class GitHubIssue(Struct, frozen=True):
    number: int
    html_url: Annotated[str, Meta(pattern=r"^https?://")]
    body: str | None = None
    pull_request: Any = None


class CodeFile(Struct, frozen=True):
    path: str
    html_url: Annotated[str, Meta(pattern=r"^https?://")]


class CodeSearch(Struct, frozen=True):
    items: list[CodeFile]
    incomplete_results: bool = False


class GitHubClient:
    """Raises BadInput for what a person must fix, and RateLimited or Unavailable for transient errors."""

    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client

    async def get_repository(self, name: str) -> GitHubRepository:
        """Follows a renamed repository to its new name."""
        response = await self._client.get(f"repos/{name}", follow_redirects=True)
        repository = _parse_response(response, GitHubRepository)
        if repository.archived or not repository.has_issues:
            raise BadInput(ISSUES_OFF)
        return repository

    async def find_issue(self, name: str, marker: str, since: datetime) -> GitHubIssue | None:
        """Finds the issue with this marker by listing issues, because search lags behind creation."""
        query = {"state": "all", "since": f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}", "per_page": "100"}
        page = await self._client.get(f"repos/{name}/issues", params=query)
        while True:
            for issue in _parse_response(page, list[GitHubIssue]):
                if issue.pull_request is None and marker in (issue.body or ""):
                    return issue
            if not (next_url := page.links.get("next", {}).get("url")):
                return None
            if not next_url.startswith(str(self._client.base_url)):
                raise Unavailable("GitHub’s list of issues leads to another server.")
            page = await self._client.get(next_url)

    async def search_code(self, name: str, term: str) -> CodeSearch:
        query = {"q": f'"{term}" repo:{name}', "per_page": "4"}
        return _parse_response(await self._client.get("search/code", params=query), CodeSearch)

    async def create_issue(self, name: str, issue: NewIssue) -> GitHubIssue:
        response = await self._client.post(f"repos/{name}/issues", json=to_plain(issue))
        return _parse_response(response, GitHubIssue)

    async def update_issue(self, name: str, number: int, fields: dict[str, str]) -> None:
        """Call `get_repository` first, so that a "gone" or "moved" status can only be about the issue."""
        response = await self._client.patch(f"repos/{name}/issues/{number}", json=fields)
        if response.status_code == 410:
            raise IssueGone(f"Issue {name}#{number} was deleted on GitHub.")
        if response.status_code in (301, 307, 308):  # Not followed: the other repository may be public.
            raise IssueGone(f"Issue {name}#{number} was moved to another repository.")
        _parse_response(response, GitHubIssue)


@asynccontextmanager
async def open_github_client(
    settings: Settings, token: str, seconds: float | None = None
) -> AsyncIterator[GitHubClient]:
    headers = {
        "Authorization": f"Bearer {token}",
        "Accept": "application/vnd.github+json",
        "X-GitHub-Api-Version": "2022-11-28",
        "User-Agent": USER_AGENT,
    }
    client = httpx.AsyncClient(base_url=settings.github_url, headers=headers, timeout=DEADLINE_SECONDS)
    try:
        async with client, asyncio.timeout(seconds or DEADLINE_SECONDS):
            yield GitHubClient(client)
    except (TimeoutError, httpx.TimeoutException):
        raise Unavailable("GitHub did not answer in time.") from None
    except httpx.HTTPError:
        raise Unavailable("GitHub could not be reached, or broke off its answer.") from None


def _parse_response(response: httpx.Response, kind: type[T]) -> T:
    status = response.status_code
    if seconds := _rate_limit_seconds(response):
        raise RateLimited("GitHub’s rate limit has been reached.", seconds)
    if response.is_client_error and status != 408:
        raise BadInput(_ERROR_BY_STATUS.get(status, f"GitHub refused it with status {status}."))
    if not response.is_success:
        raise Unavailable(f"GitHub answered with status {status}.")
    try:
        return msgspec.json.decode(response.content, type=kind)
    except msgspec.DecodeError:
        raise Unavailable("GitHub’s answer could not be read.") from None


def _rate_limit_seconds(response: httpx.Response) -> int | None:
    """A rate limit comes as 429, or as a 403 that says so in its headers or only in its text."""
    headers = response.headers
    is_exhausted = headers.get("x-ratelimit-remaining") == "0"
    is_rate_limit = (
        is_exhausted or "retry-after" in headers or b"rate limit" in response.content[:1000].lower()
    )
    if response.status_code != 429 and not (response.status_code == 403 and is_rate_limit):
        return None
    seconds = 0
    with suppress(KeyError, ValueError):
        if "retry-after" in headers:
            seconds = int(headers["retry-after"])
        elif is_exhausted:
            seconds = int(headers["x-ratelimit-reset"]) - int(clock.now().timestamp()) + 1
    return min(max(seconds, MIN_PAUSE_SECONDS), MAX_PAUSE_SECONDS)
