"""Crawls a website: the given page, what its sitemaps list and what those pages link to."""

from asyncio import sleep, timeout, to_thread
from collections.abc import Awaitable, Callable, Container, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from urllib.parse import urljoin

from msgspec.structs import replace
from protego import Protego

from deskbell.infra.errors import BadInput, TooLarge, Unavailable
from deskbell.infra.subprocess import ChildProcess, child_process
from deskbell.knowledge.readers.business_details import merge_business_details, read_business_details
from deskbell.knowledge.readers.fields import META_FIELDS
from deskbell.knowledge.readers.findings import ImportFindings
from deskbell.knowledge.readers.html import MAX_PAGE_BYTES, WebPage, read_page
from deskbell.knowledge.readers.website import (
    MAX_LINKS,
    add_pages,
    links_under_root,
    normalize_url,
    page_name,
    parse_robots_directives,
    read_sitemap,
    site_name,
)
from deskbell.knowledge.schemas import MAX_TOTAL_CHARACTERS, WebsiteDetails
from deskbell.web.safe_client import MAX_REDIRECTS, USER_AGENT, HttpResponse, SafeHttpClient

ProgressCallback = Callable[[int, int], Awaitable[None]]

MAX_PAGES = 300
MAX_SITEMAPS = 20
MAX_ROBOTS_BYTES = 512_000  # What RFC 9309 asks a crawler to read.
MAX_CRAWL_DELAY_SECONDS = 60
MAX_SECONDS = 30 * 60


async def crawl(
    client: SafeHttpClient, url: str, progress: ProgressCallback, max_pages: int = MAX_PAGES
) -> ImportFindings:
    """Reads a website's pages into entries. A URL with a path limits the crawl to the pages under it."""
    site = _SiteFetcher(client, normalize_url(url))
    try:
        async with timeout(MAX_SECONDS), child_process() as child:
            findings = await _Crawler(site, child).run(progress, max_pages)
    except TimeoutError:
        raise Unavailable(f"Reading {url} takes more than {MAX_SECONDS // 60} minutes.") from None
    if not findings.entries:
        raise BadInput(f"{url} has no text to read. It is marked noindex, or drawn by JavaScript alone.")
    return findings


class _SiteFetcher:
    """Fetches what is on the site and allowed by its robots.txt, one request at a time."""

    def __init__(self, client: SafeHttpClient, start: str) -> None:
        self.start = start
        self._client = client
        self._robots: dict[str, Protego] = {}

    async def fetch(self, url: str, gone: Container[int] = (401, 404, 410)) -> HttpResponse:
        """Fetches a page. Raises BadInput if it is gone or barred, and Unavailable if that may pass."""
        for _ in range(MAX_REDIRECTS + 1):
            fetched = await self._fetch_allowed(normalize_url(url))
            if fetched.status == 200:
                return fetched
            if not fetched.redirect:
                error = BadInput if fetched.status in gone else Unavailable
                problem = (
                    "was not found" if fetched.status == 404 else f"answered with status {fetched.status}"
                )
                raise error(f"{url} {problem}.")
            url = fetched.redirect
        raise Unavailable(f"{url} redirects more than {MAX_REDIRECTS} times.")

    async def robots(self, url: str) -> Protego:
        robots_url = urljoin(url, "/robots.txt")
        if robots_url not in self._robots:
            fetched = await self._client.fetch(robots_url, max_bytes=MAX_PAGE_BYTES)
            if fetched.status >= 500 or fetched.status == 429:  # RFC 9309: unreachable rules allow nothing.
                raise Unavailable(f"{robots_url} answered with status {fetched.status}.")
            rules = fetched.body[:MAX_ROBOTS_BYTES] if fetched.status == 200 else b""
            self._robots[robots_url] = await to_thread(Protego.parse, rules.decode("utf-8-sig", "replace"))
        return self._robots[robots_url]

    async def crawl_delay(self, url: str) -> float:
        seconds = (await self.robots(url)).crawl_delay(USER_AGENT) or 0
        if seconds > MAX_CRAWL_DELAY_SECONDS:
            raise BadInput(
                f"The site's robots.txt asks for more than {MAX_CRAWL_DELAY_SECONDS} seconds between pages."
            )
        return seconds

    async def _fetch_allowed(self, url: str) -> HttpResponse:
        if site_name(url) != site_name(self.start):
            raise BadInput(f"{url} is on another site. Import that address if it is yours.")
        if not (await self.robots(url)).can_fetch(url, USER_AGENT):
            raise BadInput(f"{url} is closed to crawlers by the site's robots.txt.")
        await sleep(await self.crawl_delay(url))
        return await self._client.fetch(url, max_bytes=MAX_PAGE_BYTES, follow_redirects=False)


class _Crawler:
    def __init__(self, site: _SiteFetcher, child: ChildProcess) -> None:
        self._site = site
        self._child = child
        self._root = page_name(site.start)
        self._findings = ImportFindings()
        self._pages: dict[str, WebPage] = {}
        self._details: list[WebsiteDetails] = []
        self._text_size = 0
        self._seen = {self._root}
        self._read: set[str] = set()
        self._frontier: list[tuple[bool, int, str]] = []

    async def run(self, progress: ProgressCallback, max_pages: int) -> ImportFindings:
        if pause := await self._site.crawl_delay(self._site.start):
            max_pages = min(max_pages, int(MAX_SECONDS / 2 / pause))
        await self._visit(self._site.start)
        await self._read_sitemaps()
        visited = 1
        while self._frontier and visited < max_pages and self._text_size < MAX_TOTAL_CHARACTERS / 2:
            await progress(visited, min(visited + len(self._frontier), max_pages))
            *_, url = heappop(self._frontier)
            visited += 1
            try:
                await self._visit(url)
            except (Unavailable, TooLarge) as error:
                self._findings.unreached.append(page_name(url))
                self._findings.note(f"{url} was not read. {error}")
            except BadInput as error:
                self._findings.note(str(error))
        await progress(visited, visited)
        if self._frontier:
            self._findings.unreached += [page_name(url) for *_, url in self._frontier]
            self._findings.notes.insert(0, f"Stopped at {visited} pages. Import a section by its address.")
        self._findings.details = merge_business_details(self._details)
        return await self._child.run(add_pages, self._findings, self._pages)

    async def _visit(self, url: str) -> None:
        fetched = await self._site.fetch(url)
        if fetched.media_type not in ("text/html", "application/xhtml+xml"):
            raise BadInput(f"{url} is not a web page. Download it and import it as a file.")
        if (name := page_name(fetched.url)) in self._read:  # Reached before, by another redirect.
            return
        self._read.add(name)
        self._seen.add(name)
        page = await self._child.run(read_page, fetched.body, fetched.headers["content-type"])
        rules = parse_robots_directives(
            f"{page.meta.get('robots', '')} {fetched.headers.get('x-robots-tag', '')}"
        )
        if "noindex" not in rules:
            meta = {name: page.meta[name] for name in META_FIELDS if name in page.meta}
            self._pages[fetched.url] = replace(page, links=[], meta=meta)
            self._text_size += len(page.markdown)
            self._details.append(
                await self._child.run(read_business_details, fetched.body, fetched.headers["content-type"])
            )
        if "nofollow" not in rules:
            await self._enqueue_links(fetched.url, page.base, page.links)

    async def _read_sitemaps(self) -> None:
        start = self._site.start
        sitemaps = [*(await self._site.robots(start)).sitemaps] or ["/sitemap.xml"]
        for _ in range(MAX_SITEMAPS):
            if not sitemaps:
                return
            # A missing sitemap is usual. One that fails for now ends the crawl, or its pages would seem gone.
            with suppress(BadInput, TooLarge, ValueError):
                fetched = await self._site.fetch(urljoin(start, sitemaps.pop(0)), gone=range(200, 429))
                pages, further = await self._child.run(read_sitemap, fetched.body)
                sitemaps += further
                await self._enqueue_links(fetched.url, "", pages)

    async def _enqueue_links(self, page: str, base: str, links: Sequence[str]) -> None:
        for name, url in (await self._child.run(links_under_root, self._root, page, base, links)).items():
            if name not in self._seen and len(self._frontier) < MAX_LINKS:
                self._seen.add(name)
                # URLs with a query come last: calendars and filters make them without end.
                heappush(self._frontier, ("?" in name, len(self._seen), url))
