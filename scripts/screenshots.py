"""Makes the manual's pictures in docs/images from the demo: .venv/bin/python scripts/screenshots.py."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).parents[1] / "docs/images"
DESKBELL = Path(sys.executable).with_name("deskbell")
SLUG, ZONE = "harbour-hair", ZoneInfo("Europe/London")
WIDTH, HEIGHT, GAP, SCALE = 1120, 760, 28, 2
MESSAGE = "Can I get a haircut with Ana on Thursday around 3? I'm Mia Roy, mia@example.com"
BOOKINGS = [
    ("Nina Patel", "colour", "ana", "09:00"),
    ("Sam Taylor", "cut", "ana", "11:30"),
    ("Leo Martin", "cut", "ben", "10:00"),
    ("Ravi Shah", "cut", "ben", "11:00"),
    ("Kim Lee", "blow-dry", "ben", "12:30"),
    ("Eva Novak", "highlights", "noor", "10:45"),
]


@contextmanager
def demo():
    """Runs the demo on a new database. Yields its address, a sign-in link and an API key."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # under root, the database runs as another user
        command = [DESKBELL, "demo", f"--port={port}"]
        environment = os.environ | {"DESKBELL_DATA_DIR": f"{folder}/data"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                addresses = (found[0] for line in server.stdout if (found := re.search(r"http\S+", line)))
                address, link = next(addresses), next(addresses)
                key = subprocess.check_output([DESKBELL, "tenant", "key", SLUG], env=environment, text=True)
                yield address, link, key.strip()
            finally:
                server.terminate()


def open_page(browser, address, width):
    return browser.new_page(
        base_url=f"{address}dashboard/{SLUG}/",
        viewport={"width": width, "height": HEIGHT},
        device_scale_factor=SCALE,
        timezone_id=ZONE.key,
        reduced_motion="reduce",
    )


def capture(page):
    page.mouse.move(0, 0)
    page.wait_for_timeout(1000)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGBA")
    return ImageOps.expand(picture, SCALE, "#c8ccd2")


def save(page, name):
    picture = capture(page)
    picture.thumbnail((1400, 1400), Image.Resampling.LANCZOS)
    picture.save(IMAGES / f"{name}.webp", quality=80, method=6)


def sign_in(page, link):
    page.goto(link)
    page.get_by_role("button").click()
    page.goto("today")
    page.get_by_text("Asked for a person").wait_for(timeout=120_000)  # the demo's last sample chat


def ask_for_a_haircut(page):
    page.goto(f"/samples/{SLUG}")
    page.get_by_role("button", name=re.compile("^Chat with")).click()
    page.get_by_role("textbox", name="Message").fill(MESSAGE)
    page.keyboard.press("Enter")
    confirm, log = page.get_by_role("button", name="Confirm"), page.get_by_role("log")
    times = log.get_by_role("button", name=re.compile(r"\d:\d\d"))
    confirm.or_(times).first.wait_for()
    if not confirm.count():
        times.first.click()
    confirm.wait_for()


def save_overview(chat, dashboard):
    """The README's picture: the chat beside the Today page."""
    ask_for_a_haircut(chat)
    dashboard.goto("today")
    left, right = capture(chat), capture(dashboard)
    whole = Image.new("RGBA", (left.width + GAP * SCALE + right.width, left.height))
    whole.paste(left, (0, 0))
    whole.paste(right, (left.width + GAP * SCALE, 0))
    whole.save(IMAGES / "overview.webp", quality=85)


def fill_a_friday(page, key):
    """Adds BOOKINGS on a Friday that is later than the demo's own bookings, and returns its date."""
    earliest = datetime.now(ZONE).date() + timedelta(days=4)
    friday = earliest + timedelta(days=(4 - earliest.weekday()) % 7)
    for name, service, staff, at in BOOKINGS:
        start = datetime.combine(friday, time.fromisoformat(at), ZONE)
        email = f"{name.split()[0].lower()}@example.com"
        page.request.post(
            f"/api/v1/{SLUG}/admin/bookings",
            headers={"Authorization": f"Bearer {key}"},
            data={
                "name": name,
                "email": email,
                "service": service,
                "staff": staff,
                "start": start.isoformat(),
            },
            fail_on_status_code=True,
        )
    return friday


def save_dashboard_pages(page, busy_day):
    for name, path in [
        ("today", "today"),
        ("calendar", f"calendar?date={busy_day}"),
        ("assistant", "assistant"),
        ("reports", "reports"),
    ]:
        page.goto(path)
        page.wait_for_timeout(1500)  # the chat's preview loads after its page
        save(page, name)

    page.goto("inbox")
    page.get_by_role("link", name="Lucy Hart").click()
    page.get_by_role("button", name="Take over").wait_for()
    save(page, "inbox")

    page.goto("services")
    page.get_by_role("link", name="Colour").click()
    save(page, "service")

    page.goto("knowledge/try")
    page.get_by_role("textbox").fill("Is there somewhere to leave my car?")
    page.get_by_role("button", name="Ask").click()
    page.get_by_text(re.compile("park", re.IGNORECASE)).first.wait_for()
    save(page, "knowledge")

    page.set_viewport_size({"width": WIDTH, "height": 900})  # room for the whole plan
    page.goto("copilot")
    page.get_by_role("textbox", name="Message").fill(f"Ben is ill on {busy_day.day} {busy_day:%B}")
    page.get_by_role("button", name="Send").click()
    page.get_by_role("button", name="Approve and run").wait_for()
    save(page, "copilot")


def main():
    with demo() as (address, link, key), sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        chat, dashboard = open_page(browser, address, 390), open_page(browser, address, WIDTH)
        sign_in(dashboard, link)
        save_overview(chat, dashboard)
        save_dashboard_pages(dashboard, fill_a_friday(dashboard, key))


if __name__ == "__main__":
    main()
