"""One business's turns while another imports a file or crawls a site: python benchmarks/neighbours.py.

One process serves and runs the jobs. Quiet spells and imports alternate.
"""

import itertools
import json
import random
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import quantiles

import httpx
from asking import ENTRIES, QUESTIONS, in_any_case
from importing import learn, made_up_rows
from serving import milliseconds, open_business, post, run_on_a_new_database, serving

from deskbell.accounts.api_keys import create_api_key

ROUNDS, QUIET_CHATS, PAUSE_SECONDS = 3, 40, 0.02
CHATS = "/api/v1/shop/conversations"
PAGES = made_up_rows(100)


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        _, copy, number = self.path.split("/") if self.path.count("/") == 2 else (None, None, None)
        if copy is None:
            return self.send_error(404)
        row = PAGES[int(number or 0)]
        links = "".join(f'<a href="/{copy}/{n}">Page {n}</a>' for n in range(len(PAGES)))
        page = f"<nav>{links}</nav><main><h1>{row['title']}</h1><p>{row['body']}</p></main>"
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        return self.wfile.write(page.encode())

    def log_message(self, *_):
        pass


def chat_once(connection, times, chance):
    chat = post(connection, CHATS, {})
    turns = {
        "question": {"text": in_any_case(chance.choice(QUESTIONS), chance)},
        "chip": {"chip": "book"},
        "typed": {"text": "on Friday please"},
    }
    for kind, message in turns.items():
        path, body = f"{CHATS}/{chat['id']}/messages", {"client_id": kind} | message
        times[kind].append(milliseconds(post, connection, path, body, chat["token"]))
        time.sleep(PAUSE_SECONDS)


def measure(connection, owner, site):
    times, chance, sizes = defaultdict(lambda: defaultdict(list)), random.Random(0), itertools.count(200)
    chat_once(connection, defaultdict(list), chance)
    for turn in range(ROUNDS):
        rows = "\n".join(map(json.dumps, made_up_rows(next(sizes))))
        for spell, path, body in (
            ("import", f"imports/file?name={turn}.jsonl", {"content": rows}),
            ("crawl", "imports/website", {"json": {"url": f"{site}/{turn}/"}}),
        ):
            for _ in range(QUIET_CHATS):
                chat_once(connection, times["quiet"], chance)
            started = owner.post(path, **body).raise_for_status().json()
            while (state := owner.get(f"imports/{started['id']}").json()["state"]) not in ("done", "failed"):
                chat_once(connection, times[spell], chance)
            assert state == "done"
    for kind in times["quiet"]:
        slow = {spell: quantiles(taken[kind], n=20)[-1] for spell, taken in times.items()}
        during = (f"{spell} {slow[spell] / slow['quiet']:.2f} times" for spell in ("import", "crawl"))
        print(f"{kind:10}95th percentile {slow['quiet']:5.1f} ms when quiet; {', '.join(during)}")


async def main(runtime):
    await learn(runtime, await open_business(runtime, "shop"), ENTRIES)
    async with runtime.database.transaction(await open_business(runtime, "busy")) as tx:
        headers = {"Authorization": f"Bearer {await create_api_key(tx)}"}
    site = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    with serving(runtime.settings, DESKBELL_ALLOWED_NETWORKS="127.0.0.1") as server:
        base = f"http://{server.host}:{server.port}/api/v1/busy/admin/"
        with httpx.Client(base_url=base, headers=headers, trust_env=False) as owner:
            measure(server, owner, f"http://127.0.0.1:{site.server_port}")


if __name__ == "__main__":
    run_on_a_new_database(main)
