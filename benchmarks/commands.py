"""Every command at a usual size and at ten times that: python benchmarks/commands.py.

Each size has its own embedded database, kept running as it is beside a server. The sizes take turns. Time is
by the clock and by the command's own use of the processor, which a busy machine disturbs less.
Exits with 1 if a command grows faster than its job.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from history import STAFF, add_history
from importing import QUESTION, made_up_rows
from serving import SERVE, open_business, serving

from deskbell.cli.runner import run_with_runtime
from deskbell.database.startup import open_database
from deskbell.infra.settings import Settings, load_settings
from deskbell.tenants.service import get_business
from deskbell.webhooks.service import create_endpoint

ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 3
CHATS, BUSINESSES, SERVICES, ENTRIES, LINES, EVENTS, EXAMPLES = 2000, 5, 10, 50, 50, 200, 2
STEADY, IN_STEP = 1.5, 10
"""The most that ten times the size may cost, where the job stays the same and where it grows too."""

SPAN = ("--zone", "UTC", "--from", "2027-01-01", "--to", "2028-01-01")
COMMANDS = [
    ("--help", STEADY),
    ("migrate", STEADY),
    ("doctor", STEADY),
    ("login-link owner@example.com", STEADY),
    ("tenant key shop", STEADY),
    ("tenant member shop staff@example.com staff", STEADY),
    ("tenant export shop", STEADY),
    ("tenant apply shop.yaml", STEADY),
    ("kb import shop entries.jsonl", IN_STEP),
    ("kb ask shop", IN_STEP),
    ("understand", IN_STEP),
    (f"calendar busy feed.ics {' '.join(SPAN)}", IN_STEP),
    ("flow test template.yaml", IN_STEP),
    ("backup backup.zip --replace", IN_STEP),
    ("restore backup.zip", IN_STEP),
    ("serve", STEADY),
]


def business_file(scale):
    return {
        "name": "Sample",
        "timezone": "UTC",
        "owner_email": "owner@example.com",
        "hours": {"mon-sun": ["09:00-17:00"]},
        "staff": [{"key": name.lower(), "name": name} for name in STAFF],
        "services": [
            {"key": f"s{n}", "name": f"Service {n}", "minutes": 60} for n in range(SERVICES * scale)
        ],
    }


def input_files(scale, turn):
    """The entries differ at each turn, or there would be nothing to import."""
    days = (date(2027, 1, 1) + timedelta(days=n % 365) for n in range(EVENTS * scale))
    events = "".join(
        f"BEGIN:VEVENT\nUID:{n}\nDTSTART:{day:%Y%m%d}T{9 + n // 365:02}0000Z\nDURATION:PT30M\nEND:VEVENT\n"
        for n, day in enumerate(days)
    )
    template = {
        "name": "Sample",
        "steps": [{"kind": kind} for kind in ("service", "contact", "slots", "confirm")],
        "starter": {"hours": {"mon": ["09:00-17:00"]}, "services": business_file(1)["services"]},
        "examples": [
            {"name": f"No. {n}", "chat": [{"tap": "book", "step": "service"}]}
            for n in range(EXAMPLES * scale)
        ],
    }
    lines = ({"id": n, "text": f"{QUESTION} {n}", "now": "2027-03-08T09:00:00"} for n in range(LINES * scale))
    return {
        "shop.yaml": json.dumps(business_file(scale) | {"slug": "shop"}),
        "template.yaml": json.dumps(template),
        "entries.jsonl": "\n".join(map(json.dumps, made_up_rows(ENTRIES * scale + turn))),
        "lines.jsonl": "\n".join(map(json.dumps, lines)),
        "feed.ics": f"BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n",
    }


@contextmanager
def installation(scale):
    async def fill(runtime):
        for number in range(1, BUSINESSES * scale):
            await open_business(runtime, f"other-{number}", **business_file(1))
        shop = await get_business(
            runtime.database, await open_business(runtime, "shop", **business_file(scale))
        )
        async with runtime.database.transaction(shop.id) as tx:  # For the history's finished deliveries.
            await create_endpoint(tx, settings, "https://hooks.invalid/", ["booking.moved"])
        await add_history(urls.owner, shop, CHATS * scale)

    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # under root, the database runs as another user
        settings = Settings(data_dir=f"{folder}/data", cache_dir=load_settings().cache_dir)
        with open_database(settings) as urls:
            run_with_runtime(fill, settings)
            yield Path(folder), settings


def run(command, folder, settings, turn):
    if command == "serve":  # Until it is ready, and has stopped again.
        with serving(settings):
            return
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DESKBELL_")} | {
        "DESKBELL_DATA_DIR": f"{folder}/new-{turn}" if command.startswith("restore") else settings.data_dir,
        "DESKBELL_CACHE_DIR": settings.cache_dir or "",
    }
    lines = (folder / "lines.jsonl").read_text()
    done = subprocess.run(
        [SERVE[0], *command.split()], cwd=folder, env=environment, input=lines, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")


def seconds(work):
    def now():
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = now()
    work()
    return [end - start for start, end in zip(before, now(), strict=True)]


def main():
    times = {command: {1: [], 10: []} for command, _ in COMMANDS}
    with ExitStack() as stack:
        installations = {scale: stack.enter_context(installation(scale)) for scale in (1, 10)}
        for turn in range(ROUNDS):
            for scale, (folder, _) in installations.items():
                for name, text in input_files(scale, turn).items():
                    (folder / name).write_text(text)
            for command, _ in COMMANDS:
                for scale, installed in installations.items():
                    times[command][scale].append(seconds(partial(run, command, *installed, turn)))
        sizes = [(folder / "backup.zip").stat().st_size / 1e6 for folder, _ in installations.values()]
    print(f"{'':24}{'clock, s':>14}{'processor, s':>16}  ratio")
    missed = False
    for command, most in COMMANDS:
        (wall, used), (wall_10, used_10) = (
            map(median, zip(*each, strict=True)) for each in times[command].values()
        )
        missed |= (miss := used_10 / used > most)
        figures = f"{wall:7.2f}{wall_10:7.2f}{used:9.2f}{used_10:7.2f}{used_10 / used:7.2f}"
        print(f"{command:24.23}{figures}{' MISS' * miss}")
    print(f"Backups: {sizes[0]:.1f} and {sizes[1]:.1f} MB")
    sys.exit(missed)


if __name__ == "__main__":
    main()
