"""One business's calls to the LLM: with a timeout, behind the circuit breaker, and within its daily token
budget.
"""

import asyncio
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from importlib import import_module
from itertools import groupby
from typing import Any, Literal, TypeVar
from uuid import UUID

import msgspec
import structlog
from msgspec import Struct

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.circuit_breaker import CircuitBreaker
from deskbell.infra.settings import Settings
from deskbell.llm.queries import add_usage, count_tokens_used
from deskbell.llm.schemas import LLMReply, LLMUnavailable, TokenUsage
from deskbell.rate_limits import RateLimit, try_hit
from deskbell.runtime import Runtime

# So that one visitor cannot use up everyone's budget.
HOURLY_CALL_LIMIT = RateLimit(what="model calls", window=timedelta(hours=1), per_client=60)
DAILY_CALL_LIMIT = RateLimit(what="model calls today", window=timedelta(days=1), per_client=100)

_FIGURE = re.compile(r"\d{1,30}")
_ADDRESS = re.compile(r"[^\s(<\"“]+[.:@][A-Za-z/][^\s)>\"”]*[\w/]")

S = TypeVar("S", bound=msgspec.Struct)
ApiCall = Callable[..., Awaitable[LLMReply]]
"""One of the functions in openai_api.py."""

MAX_REPLY_TOKENS = 1000
REASONING_TOKENS = 4000
"""Added for a model that reasons. Others are not asked for as many: a small context would refuse it."""
CHARACTERS_PER_TOKEN = 3

log = structlog.get_logger()
_breakers: defaultdict[tuple[str | None, str], CircuitBreaker] = defaultdict(CircuitBreaker)
_reasoning_models: set[tuple[str | None, str]] = set()


class UsageMeter(Struct, frozen=True):
    day: date
    purpose: str
    model: str

    async def reserve(self, tx: Transaction, tokens: TokenUsage, budget: int, client: str | None) -> None:
        if not (await try_hit(tx, HOURLY_CALL_LIMIT, client) and await try_hit(tx, DAILY_CALL_LIMIT, client)):
            raise LLMUnavailable("too many calls for one visitor")
        await add_usage(tx, self.day, self.purpose, self.model, tokens, calls=1)
        if await count_tokens_used(tx, self.day) > budget:
            raise LLMUnavailable("over today's budget")

    async def settle(self, tx: Transaction, reserved: TokenUsage, used: TokenUsage) -> None:
        difference = TokenUsage(used.input - reserved.input, used.output - reserved.output)
        await add_usage(tx, self.day, self.purpose, self.model, difference, calls=0)


def is_grounded_in(text: str, source: str) -> bool:
    """Whether every figure, web address and email address in the text is in the source."""
    addresses = (each for word in text.split() for each in _ADDRESS.findall(word[:300]))
    return {*map(int, _FIGURE.findall(text))} <= {*map(int, _FIGURE.findall(source))} and all(
        address.casefold() in source.casefold() for address in addresses
    )


class Prompt(msgspec.Struct, frozen=True):
    purpose: str
    instructions: str
    turns: Sequence[tuple[Literal["user", "assistant"], str]]
    max_tokens: int = MAX_REPLY_TOKENS

    @property
    def messages(self) -> list[dict[str, str]]:
        """The turns merged so that roles alternate and the user begins, as Gemma and Mistral demand."""
        merged = [{"role": "system", "content": self.instructions}]
        for role, turns in groupby(self.turns, key=lambda turn: turn[0]):
            text = "\n\n".join(text for _, text in turns)
            if role == "assistant" and len(merged) == 1:
                merged[0]["content"] += f"\n\nYou have said: {text}"
            else:
                merged.append({"role": role, "content": text})
        return merged


@dataclass(frozen=True)
class LLM:
    """Every method raises LLMUnavailable, and nothing else, when the LLM is no help."""

    runtime: Runtime
    tenant_id: UUID
    client: str | None
    small: str
    main: str

    async def complete_json(self, prompt: Prompt, schema: dict[str, Any]) -> str:
        """The small model's JSON. Servers differ in how well they keep to the schema, so check it."""
        return await self._complete_json(self.small, prompt, schema, self.runtime.settings.model_read_seconds)

    async def complete_json_with_main_model(self, prompt: Prompt, schema: dict[str, Any]) -> str:
        return await self._complete_json(self.main, prompt, schema, self.runtime.settings.model_write_seconds)

    async def complete_struct(self, prompt: Prompt, form: type[S], **choices: Sequence[str | None]) -> S:
        """Fills in a flat struct whose fields are all required. `choices` limits some fields' values."""
        schema = msgspec.json.schema(form)["$defs"][form.__name__] | {"additionalProperties": False}
        schema["properties"] |= {name: {"enum": list(among)} for name, among in choices.items()}
        try:
            filled = msgspec.json.decode(await self.complete_json(prompt, schema), type=form)
        except (ValueError, RecursionError):
            raise LLMUnavailable("the form was not filled in") from None
        if any(getattr(filled, name) not in among for name, among in choices.items()):
            raise LLMUnavailable("it chose what was not on offer")
        return filled

    async def stream_text(self, prompt: Prompt, on_text: Callable[[str], None]) -> str:
        """The main model's prose. `on_text` gets the whole of it so far."""
        from deskbell.llm.openai_api import stream_text

        seconds = self.runtime.settings.model_write_seconds
        return (await self._call(self.main, prompt, seconds, partial(stream_text, on_text=on_text))).text

    async def search_web(self, prompt: Prompt) -> LLMReply:
        from deskbell.llm.openai_api import search_web

        return await self._call(self.main, prompt, self.runtime.settings.model_write_seconds, search_web)

    async def _complete_json(self, model: str, prompt: Prompt, schema: dict[str, Any], seconds: float) -> str:
        from deskbell.llm.openai_api import complete_json

        return (await self._call(model, prompt, seconds, partial(complete_json, schema=schema))).text

    async def _call(self, model: str, prompt: Prompt, seconds: float, call: ApiCall) -> LLMReply:
        """Tries again with more tokens if the model spent them on reasoning, and remembers that it does."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        key = self.runtime.settings.model_url, model
        known_to_reason = key in _reasoning_models
        longer = msgspec.structs.replace(prompt, max_tokens=prompt.max_tokens + REASONING_TOKENS)
        reply = await self._attempt(model, longer if known_to_reason else prompt, seconds, call)
        if reply.ran_out_reasoning and not known_to_reason:
            _reasoning_models.add(key)
            reply = await self._attempt(model, longer, deadline - loop.time(), call)
        if not reply.text or not isinstance(reply.text, str):
            raise LLMUnavailable("no usable reply")
        return reply

    async def _attempt(self, model: str, prompt: Prompt, seconds: float, call: ApiCall) -> LLMReply:
        from deskbell.llm.openai_api import TRANSIENT_ERRORS, UNBILLED_ERRORS

        settings, database = self.runtime.settings, self.runtime.database
        breaker = _breakers[settings.model_url, model]
        if not breaker.allow_call(clock.now()):
            raise LLMUnavailable("resting after failures", transient=True)
        meter = UsageMeter(clock.now().date(), prompt.purpose, model)
        used = reserved = TokenUsage(len(str(prompt.messages)) // CHARACTERS_PER_TOKEN, prompt.max_tokens)
        async with database.transaction(self.tenant_id) as tx:
            await meter.reserve(tx, reserved, settings.model_tokens_per_day, self.client)
        try:
            async with asyncio.timeout(seconds):
                reply = await call(settings, model, prompt.messages, prompt.max_tokens)
            used = msgspec.convert(msgspec.structs.asdict(reply.tokens or reserved), TokenUsage)
        except Exception as error:  # The SDK does not check replies, so a broken server can cause any error.
            cause = type(error).__name__
            log.warning("model failed", model=model, error=cause)
            breaker.record_failure(clock.now())
            used = TokenUsage(0, 0) if isinstance(error, UNBILLED_ERRORS) else reserved
            raise LLMUnavailable(cause, transient=isinstance(error, TRANSIENT_ERRORS)) from error
        finally:
            async with database.transaction(self.tenant_id) as tx:
                await meter.settle(tx, reserved, used)
        breaker.record_success()
        return reply


def get_llm(runtime: Runtime, tenant_id: UUID, client: str | None) -> LLM | None:
    """None unless the operator has named a model. Either name stands in for the other."""
    small, main = runtime.settings.small_model, runtime.settings.main_model
    if name := main or small:
        return LLM(runtime, tenant_id, client, small or name, name)
    return None


def warm_up_llm(settings: Settings) -> None:
    """Loads the SDK now, which would otherwise stall every chat at the first call."""
    if settings.main_model or settings.small_model:
        import_module("deskbell.llm.openai_api")
        import_module("openai.resources.chat")
