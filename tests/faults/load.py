"""Owners and visitors who book at once, repeat whatever got no answer, and note what they were told."""

import asyncio
import json
import random
from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

import httpx

STAFF = [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}]
ATTEMPTS_A_DAY = 400
"""Several times what fits, so that they fight over the same times."""
PAUSE_SECONDS = 0.2
HANGING_UP = 0.15
"""How often a stream's reader drops it after an event."""


class Crowd:
    def __init__(self, http, addresses, shops, seed):
        self.http, self.addresses, self.shops, self.seed = http, addresses, shops, seed
        self.counts = Counter()
        self.told = {}
        """By the customer's address: the last start and status acknowledged, and the emails due so far."""
        self.chats, self.wrong_answers = [], []

    async def request(self, method, path, token="", key=None, body=None):
        """To either server, until one answers."""
        headers = {"Authorization": f"Bearer {token}".strip()} | ({"Idempotency-Key": key} if key else {})
        while True:
            self.counts["requests"] += 1
            try:
                url = random.choice(self.addresses) + path
                response = await self.http.request(method, url, headers=headers, json=body)
            except httpx.ConnectError:
                self.counts["connections refused"] += 1
            except httpx.TransportError:
                self.counts["answers lost"] += 1
            else:
                if response.status_code not in (200, 201, 409, 503):
                    self.wrong_answers.append(f"{response.status_code} from {method} {path}")
                if response.status_code < 500:
                    return response
                self.counts[f"answered {response.status_code}"] += 1
            await asyncio.sleep(PAUSE_SECONDS)

    async def attempt(self, number):
        dice = random.Random(f"{self.seed}/{number}")
        shop, email = dice.choice(self.shops), f"guest{number}@example.com"
        day = date.today() + timedelta(days=4 + number // ATTEMPTS_A_DAY)

        def some_time():
            return datetime.combine(day, time(9), UTC) + timedelta(minutes=30 * dice.randrange(16))

        async def write(path, token, key, body):
            # Some are sent twice at once, as by a client that gave up on the first too soon.
            copies = range(2 if dice.random() < 0.1 else 1)
            answers = await asyncio.gather(*(self.request("POST", path, token, key, body) for _ in copies))
            return min(answers, key=lambda answer: answer.status_code)

        book = self._book_in_a_chat if dice.random() < 0.15 else self._book_as_owner
        service, start = dice.choice(["cut", "cut", "cut", "colour"]), some_time()
        booked = await book(write, shop, email, service, start, dice)
        self.counts["attempts"] += 1
        if not booked:
            return
        told = self.told[email] = {"start": start, "status": "confirmed", "emails": ["confirmation"]}
        if booked is True:
            return
        path = f"{shop.base}/admin/bookings/{booked}"
        if dice.random() < 0.3:
            start = some_time()
            if (
                await write(f"{path}/move", shop.key, f"move {number}", {"start": start.isoformat()})
            ).is_success:
                told.update(start=start, emails=[*told["emails"], "change"])
                self.counts["moves"] += 1
        if (
            dice.random() < 0.15
            and (await write(f"{path}/cancel", shop.key, f"cancel {number}", {})).is_success
        ):
            told.update(status="cancelled", emails=[*told["emails"], "cancellation"])
            self.counts["cancellations"] += 1

    async def _book_as_owner(self, write, shop, email, service, start, dice):
        body = {"service": service, "start": start.isoformat(), "name": "Kim Lee", "email": email}
        body["staff"] = dice.choice([None, "ana", "ben"])
        answer = await write(f"{shop.base}/admin/bookings", shop.key, email, body)
        return answer.is_success and answer.json()["id"]

    async def _book_in_a_chat(self, write, shop, email, service, start, dice):
        opening = (await self.request("POST", f"{shop.base}/conversations", body={})).json()
        chat = Chat(f"{shop.base}/conversations/{opening['id']}", opening["token"])
        self.chats.append(chat)
        chat.following = asyncio.create_task(self._follow(chat))
        slot = f"slot:{int(start.timestamp()) // 60}"
        script = [f"service:{service}", None, "staff:any", slot, "confirm"]
        turn = opening
        for chip in script:
            if {"staff:any": "staff", "confirm": "confirm"}.get(chip, turn["step"]) != turn["step"]:
                continue
            said = {"chip": chip} if chip else {"text": f"Mia Roy, {email}"}
            client_id = f"c{len(chat.sent)}"
            turn = (
                await write(f"{chat.path}/messages", chat.token, None, said | {"client_id": client_id})
            ).json()
            chat.sent.append(client_id)
            chat.answers += turn["messages"]
        chat.last_id = int(turn["last_id"])
        if chat.is_caught_up:
            chat.following.cancel()
        return turn["step"] == "done"

    async def _follow(self, chat):
        """Never reconnects for want of news, so a lost notification would leave it behind."""
        while not chat.is_caught_up:
            headers = {"Authorization": f"Bearer {chat.token}", "Last-Event-ID": str(chat.event_id)}
            url = f"{random.choice(self.addresses)}{chat.path}/events"
            with suppress(httpx.TransportError):
                async with self.http.stream("GET", url, headers=headers) as response:
                    if response.status_code not in (200, 503):
                        self.wrong_answers.append(f"{response.status_code} from a stream")
                    self.counts["streams resumed"] += response.is_success and chat.event_id > 0
                    async for line in response.aiter_lines():
                        if line.startswith("data:"):
                            turn = json.loads(line[5:])
                            chat.streamed += turn["messages"]
                            chat.event_id = int(turn["last_id"])
                        if chat.is_caught_up:
                            return
                        if line.startswith("data:") and random.random() < HANGING_UP:
                            break
            await asyncio.sleep(PAUSE_SECONDS)


class Chat:
    def __init__(self, path, token):
        self.path, self.token = path, token
        self.sent, self.answers, self.streamed = [], [], []
        self.event_id, self.last_id, self.following = 0, None, None

    @property
    def is_caught_up(self):
        return self.last_id is not None and self.event_id >= self.last_id
