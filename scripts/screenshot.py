"""Makes the README's picture from the running demo: .venv/bin/python scripts/screenshot.py."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "docs/screenshot.webp"
HEIGHT, GAP, SCALE = 760, 28, 2
MESSAGE = "Can I get a haircut with Ana on Thursday around 3? I'm Mia Roy, mia@example.com"


@contextmanager
def demo():
    """Yields the address of its sites, and its sign-in link."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # under root, the database runs as another user
        command = [Path(sys.executable).with_name("deskbell"), "demo", f"--port={port}"]
        environment = os.environ | {"DESKBELL_DATA_DIR": f"{folder}/data"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                addresses = (found[0] for line in server.stdout if (found := re.search(r"http\S+", line)))
                yield next(addresses), next(addresses)
            finally:
                server.terminate()


def open_page(browser, width):
    size = {"width": width, "height": HEIGHT}
    return browser.new_page(
        viewport=size, device_scale_factor=SCALE, timezone_id="Europe/London", reduced_motion="reduce"
    )


def chat(browser, sites):
    page = open_page(browser, 390)
    page.goto(f"{sites}samples/harbour-hair")
    page.get_by_role("button", name=re.compile("^Chat with")).click()
    page.get_by_role("textbox", name="Message").complete_json(MESSAGE)
    page.keyboard.press("Enter")
    confirm, log = page.get_by_role("button", name="Confirm"), page.get_by_role("log")
    times = log.get_by_role("button", name=re.compile(r"\d:\d\d"))
    confirm.or_(times).first.wait_for()
    if not confirm.count():
        times.first.click()
    confirm.wait_for()
    page.wait_for_timeout(500)
    return page.screenshot()


def today(browser, sites, link):
    page = open_page(browser, 1120)
    page.goto(link)
    page.get_by_role("button").click()
    page.goto(f"{sites}dashboard/harbour-hair/")
    page.wait_for_timeout(10_000)  # The demo is still holding its sample chats.
    return page.screenshot()


def side_by_side(shots):
    framed = [
        ImageOps.expand(Image.open(io.BytesIO(shot)).convert("RGBA"), SCALE, "#c8ccd2") for shot in shots
    ]
    whole = Image.new("RGBA", (sum(each.width for each in framed) + GAP * SCALE, framed[0].height))
    whole.paste(framed[0], (0, 0))
    whole.paste(framed[1], (framed[0].width + GAP * SCALE, 0))
    return whole


if __name__ == "__main__":
    with demo() as (sites, link), sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        side_by_side([chat(browser, sites), today(browser, sites, link)]).save(PICTURE, quality=85)
