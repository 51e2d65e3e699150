"""A real Chromium, and a customer's website on another origin."""

import os
import shutil
from pathlib import Path

import pytest
from litestar import Litestar, Response, get
from litestar.params import FromPath
from playwright.async_api import async_playwright, expect

from tests.support.servers import serving

AXE = Path(__file__).parents[2] / "widget/node_modules/axe-core/axe.min.js"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LIGHT = ["--disable-gpu", "--disable-software-rasterizer"]

# New chips, sheets and dialogs ignore taps while an animation runs. Tests wind it on instead of waiting.
WIND_ON = """{
    const watch = (root) => root.addEventListener("animationstart", ({ target }) => {
        for (const each of target.getAnimations().filter((one) => one.animationName === "ignore-taps")) {
            if (!window.stopTapsAt) each.finish();
            else { each.pause(); each.currentTime = window.stopTapsAt; }
        }
    });
    const { attachShadow } = Element.prototype;
    Element.prototype.attachShadow = function (options) {
        const root = attachShadow.call(this, options);
        watch(root);
        return root;
    };
    watch(document);
}"""


@pytest.fixture(scope="session")
async def browser():
    found = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    expect.set_options(timeout=30_000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=found, args=QUIET + LIGHT)
        yield browser
        await browser.close()


@pytest.fixture
async def new_page(browser):
    """Opens a page in a profile of its own. A script error or a breach of a page's policy fails the test."""
    contexts, faults = [], []

    def watch(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    async def open_page(**options):
        context = await browser.new_context(**{"timezone_id": "Europe/Berlin", "locale": "en-GB"} | options)
        contexts.append(context)
        await context.add_init_script(WIND_ON)
        context.on("weberror", lambda event: faults.append(str(event.error)))
        context.on("console", watch)
        return await context.new_page()

    yield open_page
    for context in contexts:
        await context.close()
    assert faults == []


@pytest.fixture
async def page(new_page):
    return await new_page()


@pytest.fixture
async def host_page(runtime):
    """`host_page(shop, css, body)` gives the address of a page with the widget, under a strict policy."""
    deskbell, files = runtime.settings.public_url, {}
    policy = (
        f"default-src 'none'; script-src {deskbell}; connect-src {deskbell}; style-src 'self'; img-src blob:"
    )

    @get("/{name:str}")
    async def file(name: FromPath[str]) -> Response[str]:
        kind = "text/css" if name.endswith(".css") else "text/html"
        return Response(files.get(name, ""), media_type=kind, headers={"Content-Security-Policy": policy})

    def publish(shop, css="", body="", lang="en"):
        files[f"{shop.slug}.css"] = css
        files[shop.slug] = f"""<!doctype html><html lang="{lang}"><title>A site</title>
            <meta name="viewport" content="width=device-width"><link rel="stylesheet" href="{shop.slug}.css">
            <main><h1>A site</h1>{body}</main>
            <script src="{deskbell}/widget.js" data-business="{shop.slug}" async></script>"""
        return f"{address.replace('127.0.0.1', 'localhost')}/{shop.slug}"

    async with serving(Litestar([file], openapi_config=None, logging_config=None)) as address:
        yield publish


async def tap_early(opener, button):
    """Taps the button 400 ms after a tap on `opener` has brought it. The animation waits there meanwhile."""
    page = opener.page
    await opener.tap(trial=True)
    await page.evaluate("window.stopTapsAt = 400")
    await opener.tap()
    await button.scroll_into_view_if_needed()
    box = await button.bounding_box()
    await page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    await page.evaluate("window.stopTapsAt = 0")
    await button.evaluate("""(button) => {
        for (const each of button.getRootNode().getAnimations()) {
            if (each.animationName === "ignore-taps") each.finish();
        }
    }""")


# Describing every node that passes, and sending that back, takes longer than the checks do.
FAULTS = """axe.run({preload: false, resultTypes: ["violations"]}).then(
    (found) => found.violations.map((fault) => [fault.id, fault.nodes.map((node) => node.html)]))"""


async def accessibility_faults(page):
    await page.evaluate(f"{AXE.read_text()};0")
    return await page.evaluate(FAULTS)
