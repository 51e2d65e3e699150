import gzip
from contextlib import nullcontext

import pytest

from deskbell.infra.errors import AppError, BadInput, Unavailable
from deskbell.infra.subprocess import child_process
from deskbell.knowledge.crawler import crawl
from deskbell.knowledge.readers.website import page_name
from deskbell.web.safe_client import SafeHttpClient
from tests.support.loopback import Reply, redirect, serving


def page(title, *links, head=""):
    menu = "".join(f'<a href="{link}">Link</a>' for link in links)
    return f"<head>{head}</head><nav>{menu}</nav><h1>{title}</h1><p>About {title}.</p><footer>Legal</footer>"


def sitemap(*addresses, kind="urlset"):
    listed = "".join(f"<url><loc>{address}</loc></url>" for address in addresses)
    return f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</{kind}>'


def titles(findings):
    return [found.content.title for found in findings.entries.values()]


async def read_site(url, reported=None, allowed="127.0.0.0/24", **options):
    async def progress(done, total):
        if reported is not None:
            reported.append((done, total))

    return await crawl(SafeHttpClient(allowed), url, progress, **options)


@pytest.fixture(scope="module")
async def child():
    async with child_process() as child:
        yield child


@pytest.fixture
async def site(child, monkeypatch):
    monkeypatch.setattr(
        "deskbell.knowledge.crawler.child_process", lambda: nullcontext(child)
    )  # Started once, for speed.
    async with serving() as site:
        yield site


def test_the_spellings_of_an_address_share_a_name():
    spellings = ["http://WWW.salon.test/faq/", "https://salon.test/faq/index.html?utm_source=x#top"]
    assert set(map(page_name, spellings)) == {"salon.test/faq"}
    assert page_name("https://salon.test/?p=1") == "salon.test?p=1"


async def test_linked_pages_are_read_once_each_without_their_furniture(site):
    site.pages = {
        "/": page(
            "Home", "/prices", "prices/#cuts", "/prices?utm_source=x", "/old", "/a.jpg", "mailto:a@b", "//[x"
        ),
        "/prices": page("Prices", "/", "cuts", head='<base href="/hair/">'),
        "/hair/cuts": page("Cuts"),
        "/old": redirect("/prices"),
    }
    reported = []
    findings = await read_site(site.url, reported)
    assert titles(findings) == ["Home", "Prices", "Cuts"]
    prices = findings.entries[page_name(f"{site.url}/prices")]
    assert (prices.content.body, prices.content.source, prices.tier) == (
        "About Prices.",
        f"{site.url}/prices",
        "broad",
    )
    assert site.paths == ["/robots.txt", "/", "/sitemap.xml", "/prices", "/old", "/prices", "/hair/cuts"]
    assert reported == [(1, 3), (2, 4), (3, 4), (4, 4)]


async def test_text_repeated_on_most_pages_is_kept_once(site):
    site.pages = {
        f"/{name}": page(name or "Home", "/a", "/b") + "<div>12 Quay Street</div>" for name in ("", "a", "b")
    }
    findings = await read_site(site.url)
    assert ["Quay" in found.content.body for found in findings.entries.values()] == [True, False, False]


async def test_sitemaps_lead_to_pages_that_nothing_links_to(site):
    site.pages = {
        "/robots.txt": f"Sitemap: {site.url}/index.xml",
        "/index.xml": sitemap(f"{site.url}/pages.xml.gz", f"{site.url}/index.xml", kind="sitemapindex"),
        "/pages.xml.gz": gzip.compress(sitemap(f"{site.url}/offer?a=1&amp;b=2").encode()),
        "/": page("Home"),
        "/offer?a=1&b=2": page("Offer"),
    }
    assert titles(await read_site(site.url)) == ["Home", "Offer"]


@pytest.mark.parametrize("reply", [Reply(status=403), Reply(page("Not found")), Reply(b"\x1f\x8bbroken")])
async def test_a_site_needs_no_sitemap(site, reply):
    site.pages = {"/": page("Home"), "/sitemap.xml": reply}
    assert titles(await read_site(site.url)) == ["Home"]


async def test_what_robots_txt_closes_is_never_requested(site):
    site.pages = {
        "/robots.txt": "\ufeffUser-agent: deskbell\nDisallow: /staff\nAllow: /staff/team$\n\n"
        "User-agent: *\nDisallow: /",
        "/sitemap.xml": sitemap(f"{site.url}/staff/pay"),
        "/": page("Home", "/staff/rota", "/staff/team", "/shortcut"),
        "/shortcut": redirect("/staff/rota"),
        "/staff/team": page("Team"),
    }
    findings = await read_site(site.url)
    assert titles(findings) == ["Home", "Team"]
    assert not {"/staff/rota", "/staff/pay"} & set(site.paths)
    assert "robots.txt" in findings.notes[0]


async def test_noindex_and_nofollow_are_obeyed(site):
    site.pages = {
        "/": page("Home", "/a", "/b", head='<meta name="robots" content="max-image-preview:none">'),
        "/a": page("Unlisted", "/c", head='<meta name="ROBOTS" content="NOINDEX">'),
        "/b": Reply(page("End", "/d"), headers={"X-Robots-Tag": "nofollow"}),
        "/c": page("Beyond"),
    }
    assert titles(await read_site(site.url)) == ["Home", "End", "Beyond"]
    assert "/d" not in site.paths


async def test_the_crawl_stays_on_its_site(site):
    async with serving("127.0.0.2") as other:
        site.pages = {
            "/robots.txt": f"Sitemap: {other.url}/sitemap.xml\nSitemap: {site.url}/sitemap.xml",
            "/sitemap.xml": sitemap(f"{other.url}/listed"),
            "/": page("Home", f"{other.url}/linked", "/away"),
            "/away": redirect(other.url),
        }
        assert titles(await read_site(site.url)) == ["Home"]
        assert other.connections == 0


async def test_an_address_with_a_path_limits_the_crawl_to_it(site):
    site.pages = {"/help": page("Help", "/", "/helpers", "/help/cards"), "/help/cards": page("Cards")}
    assert titles(await read_site(f"{site.url}/help")) == ["Help", "Cards"]
    assert not {"/", "/helpers"} & set(site.paths)


async def test_an_endless_calendar_neither_starves_nor_prolongs_the_crawl(site):
    site.pages = {
        f"/?month={number}": page(f"Month {number}", f"/?month={number + 1}") for number in range(50)
    }
    site.pages |= {"/": page("Home", "/?month=0", "/a"), "/a": page("A", "/b"), "/b": page("B")}
    findings = await read_site(site.url, max_pages=4)
    assert titles(findings) == ["Home", "A", "B", "Month 0"]
    assert findings.notes[0].startswith("Stopped at 4 pages")
    assert findings.unreached == [page_name(f"{site.url}/?month=1")]


async def test_a_crawl_delay_is_kept_and_lowers_the_number_of_pages(site, monkeypatch):
    pauses = []

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr("deskbell.knowledge.crawler.sleep", sleep)
    site.pages = {f"/{number or ''}": page(f"Page {number}", f"/{number + 1}") for number in range(50)}
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 60"
    assert len((await read_site(site.url)).entries) == 15
    assert pauses == [60] * (len(site.paths) - 1)


async def test_a_crawl_has_a_deadline(site, monkeypatch):
    monkeypatch.setattr("deskbell.knowledge.crawler.MAX_SECONDS", 0.2)
    site.pages = {"/": Reply(drips=True)}
    with pytest.raises(Unavailable, match="takes more than"):
        await read_site(site.url)


async def test_a_page_that_fails_is_noted_and_only_a_missing_one_counts_as_gone(site):
    site.pages = {
        "/": page("Home", "/gone", "/down", "/deep", "/download", "/odd"),
        "/down": Reply(status=503),
        "/deep": "<div>" * 1_000,
        "/download": Reply(headers={"Content-Type": "application/pdf"}),
        "/odd": "<p>Status: draft</p>",
    }
    findings = await read_site(site.url)
    assert (titles(findings), len(findings.notes)) == (["Home"], 5)
    assert findings.unreached == [page_name(f"{site.url}/down"), page_name(f"{site.url}/deep")]


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "closed to crawlers"),
        ({"/robots.txt": "User-agent: *\nCrawl-delay: 86400"}, "seconds between pages"),
        ({"/robots.txt": Reply(status=503)}, "robots.txt answered with status 503"),
        ({"/sitemap.xml": Reply(status=503)}, "sitemap.xml answered with status 503"),
        ({"/": Reply(status=401)}, "status 401"),
        ({"/": redirect("/")}, "redirects more than"),
        ({"/": "<script>draw()</script>"}, "JavaScript"),
    ],
)
async def test_a_site_that_cannot_be_read_is_refused_with_the_cause(site, pages, cause):
    site.pages = {"/": page("Home")} | pages
    with pytest.raises(AppError, match=cause):
        await read_site(site.url)


async def test_the_crawl_goes_through_the_guard(site):
    with pytest.raises(BadInput, match="private address"):
        await read_site(site.url, allowed="")
    assert site.connections == 0


async def test_a_page_is_hidden_by_its_meta_tags_or_its_folder_as_a_file_is(site):
    heads = {
        "/margins": '<meta name="Audience" content="Internal">',
        "/soon": '<meta name="status" content="draft">',
        "/internal/rota": "",
        "/slip": '<meta name="audience" content="intrenal">',
        "/kids": '<meta name="audience" content="families">',
    }
    site.pages["/"] = page("/", *heads)
    site.pages |= {path: page(path, head=head) for path, head in heads.items()}
    findings = await read_site(site.url)
    assert {
        each.content.title: (each.content.audience, each.content.status) for each in findings.entries.values()
    } == {
        "/": ("visitor", "published"),
        "/kids": ("visitor", "published"),
        "/margins": ("internal", "published"),
        "/internal/rota": ("internal", "published"),
        "/soon": ("visitor", "draft"),
    }
    assert any("/slip" in note and "intrenal" in note for note in findings.notes)
