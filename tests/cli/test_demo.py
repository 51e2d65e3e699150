"""The demo in a process of its own, used in Chromium, and killed half-way through a case."""

import asyncio
import os
import re
import signal
import sys
import tempfile
from pathlib import Path

import httpx
import pytest
from playwright.async_api import expect

from tests.support.browser import accessibility_faults
from tests.support.servers import spare_port
from tests.support.widget import Chat


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory(prefix="deskbell-test-") as name:
        Path(name).chmod(0o755)  # under root, the database runs as another user
        yield Path(name)
        assert list(Path(name).rglob("postmaster.pid")) == [], "the database was left running"


@pytest.fixture
async def start_demo(folder):
    """Returns the process, its sites' address and its sign-in link."""
    port, started = spare_port(), []

    async def start():
        demo = await asyncio.create_subprocess_exec(
            *(Path(sys.executable).with_name("deskbell"), "demo", f"--port={port}"),
            env=os.environ | {"DESKBELL_DATA_DIR": str(folder / "data")},
            stdout=asyncio.subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # nohup would have it ignored
        )
        started.append(demo)
        async with asyncio.timeout(180):
            printed = await demo.stdout.readuntil(b"/sign-in/") + await demo.stdout.readline()
        sites, link = re.findall(r"http\S+", printed.decode())
        async with httpx.AsyncClient(transport=httpx.AsyncHTTPTransport(retries=6)) as http:
            assert "Harbour Hair" in (await http.get(sites)).text
        return demo, sites, link

    yield start
    for demo in started:
        if demo.returncode is None:
            demo.send_signal(signal.SIGHUP)
            await demo.wait()


@pytest.mark.slow
async def test_a_case_in_the_demo_outlives_a_kill_and_is_approved_and_verified(start_demo, page, new_page):
    demo, sites, _ = await start_demo()
    advice = await Chat.open(await new_page(), f"{sites}samples/maple-tax")
    await advice.say("what should I bring?")
    await expect(advice.log).to_contain_text("notice of assessment")

    chat = await Chat.open(page, f"{sites}samples/tallyboard")
    await chat.tap("Get help")
    await chat.say("export EX-1042 failed with EXP-504")
    await chat.tap("Go ahead")
    await expect(chat.log).to_contain_text("has to approve")
    assert await accessibility_faults(page) == []
    await page.goto("about:blank")
    demo.kill()
    await demo.wait()

    _, _, link = await start_demo()
    await page.goto(f"{sites}samples/tallyboard")
    await page.get_by_role("button", name="Open the chat").click()
    owners = await new_page()
    await owners.goto(link)
    await owners.get_by_role("button", name="Sign in").click()
    await expect(owners.get_by_text("Tallyboard")).to_be_visible()
    await owners.goto(f"{sites}dashboard/tallyboard/approvals")
    await owners.get_by_role("button", name="Approve").click()
    await owners.get_by_role("button", name="Yes, run it").click()
    await expect(chat.log).to_contain_text("I've confirmed it", timeout=40_000)
    await expect(page.locator("#EX-1042")).to_have_text("Ready")
