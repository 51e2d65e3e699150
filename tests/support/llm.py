"""An OpenAI-compatible server on loopback that says what a test tells it to."""

import asyncio
import inspect
import json
import uuid
from contextlib import asynccontextmanager

import pytest
from litestar import Litestar, Request, Response, post
from litestar.response import Stream

from tests.support.servers import serving

USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


class FakeModel:
    def __init__(self):
        self.readings = []
        """The requests to read a visitor's message. They come only when the local reader is unsure."""
        self.reading = form()
        """The reply to those, in any of the forms that `reply` takes. By default it is no help."""
        self.requests = []
        """All the others."""
        self.reply = ""
        """Text, a dict of the schema's fields that are not null, a Response, or a function of the request."""
        self.released = asyncio.Event()
        """Clear it to keep a reply waiting: a stream stops before its last word."""
        self.released.set()

    @property
    def seen(self):
        return json.dumps([*self.readings, *self.requests], ensure_ascii=False)

    async def respond(self, body):
        is_reading = "acts" in blank_form(body)
        (self.readings if is_reading else self.requests).append(body)
        if not is_strict(body.get("response_format", {}).get("json_schema", {}).get("schema")):
            return Response({"error": {"message": "Invalid schema for response_format"}}, status_code=400)
        reply = self.reading if is_reading else self.reply
        reply = reply(body) if callable(reply) else reply
        reply = await reply if inspect.isawaitable(reply) else reply
        if isinstance(reply, Response):
            return reply
        if isinstance(reply, dict):
            reply = json.dumps(blank_form(body) | reply)
        if body.get("stream"):
            return Stream(self._chunks(reply), media_type="text/event-stream")
        if not is_reading:
            await self.released.wait()
        return completion({"content": reply})

    async def _chunks(self, text):
        *words, last = text.split(" ")
        for word in words:
            yield _chunk([{"index": 0, "delta": {"content": f"{word} "}, "finish_reason": None}])
        await self.released.wait()
        yield _chunk([{"index": 0, "delta": {"content": last}, "finish_reason": "stop"}])
        yield _chunk([], usage=USAGE)
        yield "data: [DONE]\n\n"


def form(*acts, chosen=(), **parts):
    """A model's reading. Each part is the words of that role, or a pair of the words and their meaning."""
    pairs = {role: part if isinstance(part, tuple) else (part, None) for role, part in parts.items()}
    marked = [{"role": role, "words": words, "meaning": meaning} for role, (words, meaning) in pairs.items()]
    return {"acts": acts, "parts": marked, "chosen": chosen}


def is_strict(schema):
    """As OpenAI wants it: every value has a type, and every object is closed and requires all its fields."""
    if schema is None or "$ref" in schema:
        return True
    fields = schema.get("properties", {})
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False or set(schema.get("required", ())) != set(fields)
    ):
        return False
    parts = [
        *fields.values(),
        *schema.get("$defs", {}).values(),
        *schema.get("anyOf", ()),
        schema.get("items"),
    ]
    return ("type" in schema or "anyOf" in schema) and all(map(is_strict, parts))


def blank_form(body):
    fields = body.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties", {})
    return {
        name: field["enum"][0] if "enum" in field else False if field.get("type") == "boolean" else None
        for name, field in fields.items()
    }


def completion(message, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": None} | message}
    choices = [choice | {"finish_reason": finish_reason}]
    return Response(
        {"id": "c", "object": "chat.completion", "choices": choices, "usage": USAGE}, status_code=200
    )


def _chunk(choices, **more):
    return (
        f"data: {json.dumps({'id': 'c', 'object': 'chat.completion.chunk', 'choices': choices} | more)}\n\n"
    )


@asynccontextmanager
async def serving_model(fake):
    @post(["/v1/chat/completions", "/v1/responses"], status_code=200)
    async def respond(request: Request) -> Response:
        return await fake.respond(await request.json())

    async with serving(Litestar([respond], openapi_config=None, logging_config=None)) as address:
        yield f"{address}/v1"


@pytest.fixture
async def model(configure):
    fake = FakeModel()
    async with serving_model(fake) as url:
        # A name of its own gives it a circuit breaker of its own.
        configure(model_url=url, main_model=f"fake-{uuid.uuid4().hex}")
        yield fake
        fake.released.set()
