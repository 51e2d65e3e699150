"""A business's knowledge, as its owner fills it and its visitors search it."""

import asyncio
import json

import pytest

from deskbell.infra import clock
from deskbell.knowledge.imports import import_now
from deskbell.knowledge.readers.upload import KnowledgeUpload
from deskbell.knowledge.schemas import ANY_SCOPE, parse_content
from deskbell.knowledge.search import search_knowledge
from deskbell.knowledge.service import create_entry, edit_entry

PARKING = {"title": "Where can I park?", "body": "There is free parking behind the shop."}
DOGS = {"title": "Can I bring my dog?", "body": "Dogs are welcome on a lead."}
VOUCHERS = {"title": "Do you sell gift vouchers?", "body": "Gift vouchers are sold at the till."}


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


class Knowledge:
    def __init__(self, shop):
        self.shop = shop

    async def add(self, **fields):
        return await create_entry(self.shop.runtime, await self.shop.business(), parse_content(fields), "Ana")

    async def edit(self, entry_id, **changes):
        return await edit_entry(self.shop.runtime, await self.shop.business(), entry_id, changes, "Ben")

    async def learn(self, *rows, name="faq.jsonl", **options):
        upload = KnowledgeUpload(name, json_lines(*rows))
        return await import_now(self.shop.runtime, await self.shop.business(), upload, "Ana", **options)

    async def search(self, question, today=None, scope=ANY_SCOPE):
        business = await self.shop.business()
        today = today or business.today(clock.now())
        return await search_knowledge(self.shop.runtime, business, question, today, scope)

    async def passages(self, question, **options):
        return [hit.passage for hit in (await self.search(question, **options)).hits]

    async def by_key(self):
        return {entry["key"]: entry for entry in await self.shop.items("entries")}


class Embeddings:
    """Watches the real model, and can keep it waiting at a text."""

    def __init__(self, embed):
        self.texts, self._embed, self._held = [], embed, None
        self.waiting, self.released = asyncio.Event(), asyncio.Event()

    def hold(self, text):
        self._held = text

    async def __call__(self, texts):
        self.texts += texts
        if self._held in texts:
            self._held = None
            self.waiting.set()
            await self.released.wait()
        return await self._embed(texts)


@pytest.fixture
async def knowledge(shop):
    knowledge = Knowledge(shop)
    await knowledge.learn(PARKING, DOGS, VOUCHERS)
    return knowledge


@pytest.fixture
def kb(shop):
    return Knowledge(shop)


@pytest.fixture
def embeddings(runtime, monkeypatch):
    watched = Embeddings(runtime.embedder.embed)
    monkeypatch.setattr(runtime.embedder, "embed", watched)
    return watched
