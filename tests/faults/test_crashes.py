"""Bookings under load while processes are killed and the database restarts. `--attempts` sets the size."""

import asyncio
import random
import tempfile
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace
from uuid import UUID

import asyncpg
import httpx
import pytest

from deskbell.infra.settings import Settings
from deskbell.runtime import open_runtime
from tests.faults.consistency import Evidence, complaints
from tests.faults.installation import SERVERS, SHUTDOWNS, Installation
from tests.faults.load import STAFF, Crowd
from tests.support.mail import serving_smtp
from tests.support.servers import eventually
from tests.support.shop import Shop

SHOPS, CLIENTS = 4, 16
MOST_ATTEMPTS_BETWEEN_FAULTS = 250

_BOOKINGS = """
    SELECT l.calendar_id AS calendar, b.email, b.starts_at AS start, b.ends_at AS end, b.status, b.tenant_id,
           b.conversation_id IS NOT NULL AS chat
    FROM bookings b JOIN booking_lines l ON l.booking_id = b.id WHERE b.status <> 'held'
"""
_UNFINISHED = "SELECT count(*) FROM pgqueuer WHERE execute_after < now() + interval '10 minutes'"


def plan_faults(attempts, seed):
    """By the number of the attempt that each comes with."""
    dice, faults = random.Random(seed), []
    gap = min(attempts // 5, MOST_ATTEMPTS_BETWEEN_FAULTS)
    for server in SERVERS * attempts:
        if len(faults) * gap >= attempts:
            break
        faults += dice.sample([server, "worker", *SHUTDOWNS], 4)
    return dict(zip(range(gap, attempts, gap), faults, strict=False))


async def storm(installation, crowd, attempts, faults):
    numbers, one_at_a_time = iter(range(attempts)), asyncio.Lock()

    async def client():
        for number in numbers:
            if fault := faults.get(number):
                async with one_at_a_time:
                    await installation.suffer(fault)
                crowd.counts[f"fault: {fault}"] += 1
            await crowd.attempt(number)

    async with asyncio.TaskGroup() as clients:
        for _ in range(CLIENTS):
            clients.create_task(client())


async def gather_evidence(sql, crowd, mailbox, kills):
    async def idle():
        await asyncio.sleep(0.2)
        return not await sql.fetchval(_UNFINISHED)

    with suppress(TimeoutError):  # What is missing then is the verdict's to say.
        await eventually(idle, seconds=120 + len(crowd.told))
    await asyncio.wait([chat.following for chat in crowd.chats], timeout=60)
    chats = []
    for chat in crowd.chats:
        chat.following.cancel()
        stored = (await crowd.request("GET", chat.path, chat.token)).json()["messages"]
        chats.append(
            {"sent": chat.sent, "answered": chat.answers, "streamed": chat.streamed, "stored": stored}
        )
    owners = {shop.id: shop.owner_email for shop in crowd.shops}
    bookings = [dict(row, owner=owners[row["tenant_id"]]) for row in await sql.fetch(_BOOKINGS)]
    kinds = dict(await sql.fetch("SELECT id, kind FROM emails"))
    sent = [(to, UUID(message["Message-ID"][1:37])) for (to,), message in mailbox.messages]
    mail = [(to, kinds.get(email_id), email_id) for to, email_id in sent]
    return Evidence(crowd.told, bookings, mail, chats, crowd.wrong_answers, kills)


@pytest.fixture(scope="module")
async def evidence(pytestconfig):
    attempts, seed = pytestconfig.getoption("attempts"), pytestconfig.getoption("crash_seed")
    faults = plan_faults(attempts, seed)
    with tempfile.TemporaryDirectory(prefix="deskbell-test-") as folder:
        async with (
            asyncio.timeout(400 + attempts),
            serving_smtp() as mailbox,
            Installation(Path(folder), mailbox.url).running() as installation,
            httpx.AsyncClient(timeout=60, trust_env=False, limits=httpx.Limits()) as http,
        ):
            async with open_runtime(Settings(data_dir=folder), installation.urls.app) as runtime:
                app = SimpleNamespace(state=SimpleNamespace(runtime=runtime))
                shops = [
                    await Shop.open(app, http, {"staff": STAFF, "timezone": "UTC"}) for _ in range(SHOPS)
                ]
            crowd = Crowd(http, installation.addresses, shops, seed)
            await storm(installation, crowd, attempts, faults)
            sql = await asyncpg.connect(installation.urls.owner)
            assert [await sql.fetchval(f"SHOW {each}") for each in ("fsync", "synchronous_commit")] == [
                "on"
            ] * 2
            kills = sum(fault not in SHUTDOWNS for fault in faults.values())
            found = await gather_evidence(sql, crowd, mailbox, kills)
            await sql.close()
        failures = [line for line in installation.log.read_text().splitlines() if "request failed" in line]
    figures = {
        "bookings": len(found.bookings),
        "bookings in chats": sum(each["chat"] for each in found.bookings),
        "chats": len(found.chats),
        "messages streamed": sum(len(chat["streamed"]) for chat in found.chats),
        "emails": len(set(found.mail)),
        "emails repeated": found.repeated_mail,
    }
    print("", *(f"{count:7,} {name}" for name, count in sorted((figures | crowd.counts).items())), sep="\n")
    found.wrong_answers += failures
    return found


def test_nothing_acknowledged_is_lost_and_nothing_is_done_twice(evidence):
    assert not (found := complaints(evidence)), "\n".join(each[-1500:] for each in found[:20])
    assert {each["chat"] for each in evidence.bookings} == {True, False}


def _overlap(evidence):
    one, other, *_ = (each for each in evidence.bookings if each["status"] == "confirmed")
    other.update(calendar=one["calendar"], start=one["start"], end=one["end"])


@pytest.mark.parametrize(
    ("complaint", "spoil"),
    [
        ("overlap", _overlap),
        ("booking", lambda it: it.bookings.pop()),
        ("booking", lambda it: it.bookings.append(it.bookings[0] | {"calendar": UUID(int=0)})),
        ("booking", lambda it: it.told.popitem()),
        ("mail", lambda it: it.mail.__init__(set(it.mail) - {it.mail[0]})),
        ("mail", lambda it: it.mail.append((*it.mail[0][:2], "another id"))),
        ("repeats", lambda it: it.mail.extend(it.mail[:1] * (it.kills + 1))),
        ("stream", lambda it: it.chats[0]["streamed"].pop()),
        ("stream", lambda it: it.chats[0]["streamed"].reverse()),
        ("stream", lambda it: it.chats[0]["streamed"].append(it.chats[0]["streamed"][-1])),
        ("turns", lambda it: it.chats[0]["sent"].append("lost")),
        ("replies", lambda it: it.chats[0]["answered"].pop()),
        ("wrong answer", lambda it: it.wrong_answers.append("500")),
    ],
)
def test_the_verdict_notices_each_kind_of_harm(evidence, complaint, spoil):
    spoilt = deepcopy(evidence)
    spoil(spoilt)
    assert complaint in {each.partition(":")[0] for each in complaints(spoilt)}
