"""Parses a website's URLs, sitemaps and pages once the crawler has fetched them."""

import html
import re
import zlib
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

from deskbell.infra.errors import BadInput
from deskbell.knowledge.readers.fields import read_meta_tags
from deskbell.knowledge.readers.findings import ImportFindings, short_digest
from deskbell.knowledge.readers.html import MAX_PAGE_BYTES, WebPage
from deskbell.knowledge.readers.markdown import add_document
from deskbell.web.safe_client import parse_http_url

MAX_URL_LENGTH = 1_000
MAX_LINKS = 3_000

_NOT_A_PAGE = re.compile(
    r"(?i)\.(jpe?g|png|gif|webp|avif|svg|ico|css|js|json|xml|pdf|docx?|xlsx?|zip|gz|mp[34]|mov|ics)$"
    r"|^/cdn-cgi/"  # Cloudflare's own, behind each address that it obscures.
)
_TRACKING = re.compile(r"utm_.*|fbclid|gclid|replytocom|share")
_SITEMAP_URL = re.compile(r"<loc>\s*(?:<!\[CDATA\[)?([^<\]\s]+)")
_RULE_WITH_VALUE = re.compile(r"max-[\w-]{1,20}\s*:\s*[\w-]+")


def page_name(url: str) -> str:
    """One name for all spellings of a page's URL: http or https, with or without www or a final slash."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2].lower().removeprefix("www.")
    path = re.sub(r"/(index\.(html?|php))?$", "", parts.path)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    query = urlencode([pair for pair in pairs if not _TRACKING.fullmatch(pair[0])])
    name = f"{host}{path}?{query}".removesuffix("?")
    return name if len(name) <= 300 else f"{name[:290]}-{short_digest(name)}"


def site_name(url: str) -> str:
    return re.split(r"[/?]", page_name(url))[0]


def normalize_url(url: str) -> str:
    """Removes a URL's fragment and credentials, since crawled URLs are shown to anyone."""
    return str(parse_http_url(url).copy_with(fragment=None, userinfo=b""))


def links_under_root(root: str, page: str, base: str, links: Iterable[str]) -> dict[str, str]:
    """Maps the name of each page under `root` that the links on `page` lead to, to its URL."""
    pages: dict[str, str] = {}
    for link in dict.fromkeys(links):
        with suppress(ValueError, BadInput):
            url = normalize_url(urljoin(urljoin(page, base), link.strip()))
            is_page = len(url) <= MAX_URL_LENGTH and not _NOT_A_PAGE.search(urlsplit(url).path)
            if is_page and (name := page_name(url)).startswith((f"{root}/", f"{root}?")):
                pages.setdefault(name, url)
        if len(pages) == MAX_LINKS:
            break
    return pages


def read_sitemap(data: bytes) -> tuple[list[str], list[str]]:
    """Returns the pages that a sitemap lists, and the further sitemaps."""
    if data.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):
            data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, MAX_PAGE_BYTES)
    text = data.decode(errors="replace")
    listed = [html.unescape(each) for each in _SITEMAP_URL.findall(text)]
    return ([], listed) if "<sitemapindex" in text else (listed, [])


def parse_robots_directives(written: str) -> set[str]:
    """Parses a robots meta tag or header. "none" bars everything, except in "max-image-preview:none"."""
    rules = set(re.findall(r"\w+", _RULE_WITH_VALUE.sub("", written.lower())))
    return {"noindex", "nofollow"} if "none" in rules else rules


def _page_visibility(findings: ImportFindings, pages: Mapping[str, WebPage]) -> dict[str, dict[str, str]]:
    """Reads each page's audience and status from its meta tags or its path. Unclear pages are left out."""
    found = {}
    for url, page in pages.items():
        findings.begin_file(unquote(urlsplit(url).path))
        try:
            found[url] = findings.hidden | read_meta_tags(page.meta)
        except BadInput as error:
            findings.note(f"{url}: {error}")
    findings.hidden = {}
    return found


def _remove_blocks(blocks: Sequence[str], unwanted: Container[str]) -> Iterator[str]:
    """Leaves out the unwanted blocks, and any heading that had nothing else under it."""
    starts = [index for index, block in enumerate(blocks) if index and block.startswith("#")]
    for start, end in pairwise([0, *starts, len(blocks)]):
        left = [block for block in blocks[start:end] if block not in unwanted]
        if not (len(left) == 1 < end - start and left[0].startswith("##")):
            yield from left


def add_pages(findings: ImportFindings, pages: Mapping[str, WebPage]) -> ImportFindings:
    """Adds the crawled pages. Text repeated on most of them is kept once, as it may be the address."""
    by_text: dict[str, str] = {}
    visibility = _page_visibility(findings, pages)
    # Hidden pages come last, so that text which public pages have too stays public.
    hidden = {url for url, fields in visibility.items() if set(fields.values()) - {"visitor", "published"}}
    for url in sorted(visibility, key=lambda url: url in hidden):
        by_text.setdefault(pages[url].markdown.strip(), url)
    counts = Counter(
        block for text in by_text for block in set(text.split("\n\n")) if not block.startswith("#")
    )
    boilerplate = {block for block, count in counts.items() if count >= max(3, 0.6 * len(by_text))}
    kept: set[str] = set()
    for text, url in by_text.items():
        blocks = list(_remove_blocks(text.split("\n\n"), kept))
        kept |= boilerplate.intersection(blocks)
        fields = {"id": page_name(url), "title": pages[url].title, "source": url} | visibility[url]
        try:
            add_document(page_name(url), "\n\n".join(blocks), findings, fields)
        except BadInput as error:
            findings.note(f"{url}: {error}")
    return findings
