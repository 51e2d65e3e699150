"""One business's use of the model: within a deadline, behind the breaker, and counted against its budget."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal, TypeVar
from uuid import UUID

import msgspec
import structlog

from deskbell.infra import clock
from deskbell.infra.model.breaker import Breaker, ModelUnavailable
from deskbell.infra.model.budget import Account, Tokens
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings

if TYPE_CHECKING:
    from deskbell.infra.model.protocol import Reply

F = TypeVar("F", bound=msgspec.Struct)

MOST_TOKENS = 1000
"""Of a reply."""
REASONING_TOKENS = 4000
"""Added for a model that reasons. Others are not asked for as many: a small context would refuse it."""
CHARACTERS_A_TOKEN = 3

log = structlog.get_logger()
_breakers: defaultdict[tuple[str | None, str], Breaker] = defaultdict(Breaker)
_reasoning_models: set[tuple[str | None, str]] = set()


class Prompt(msgspec.Struct, frozen=True):
    purpose: str
    instructions: str
    turns: Sequence[tuple[Literal["user", "assistant"], str]]
    most_tokens: int = MOST_TOKENS

    @property
    def messages(self) -> list[dict[str, str]]:
        """The roles alternate and the user begins, as Gemma's and Mistral's chat templates demand."""
        merged = [{"role": "system", "content": self.instructions}]
        for role, turns in groupby(self.turns, key=lambda turn: turn[0]):
            text = "\n\n".join(text for _, text in turns)
            if role == "assistant" and len(merged) == 1:
                merged[0]["content"] += f"\n\nYou have said: {text}"
            else:
                merged.append({"role": role, "content": text})
        return merged


@dataclass(frozen=True)
class Model:
    """Every method raises ModelUnavailable, and nothing else, when the model is no help."""

    runtime: Runtime
    tenant_id: UUID
    client: str | None
    small: str
    main: str

    async def fill(self, prompt: Prompt, schema: dict[str, Any]) -> str:
        """The small model's JSON. Servers differ in how well they keep to the schema, so check it."""
        from deskbell.infra.model.protocol import fill

        seconds = self.runtime.settings.model_read_seconds
        return (await self._call(self.small, prompt, seconds, fill, schema)).text

    async def think(self, prompt: Prompt, schema: dict[str, Any]) -> str:
        """The main model's JSON, for what is too hard for the small one."""
        from deskbell.infra.model.protocol import fill

        seconds = self.runtime.settings.model_write_seconds
        return (await self._call(self.main, prompt, seconds, fill, schema)).text

    async def fill_in(self, prompt: Prompt, form: type[F], **choices: Sequence[str | None]) -> F:
        """A flat form whose fields are all required. `choices` limits what some of them may be."""
        schema = msgspec.json.schema(form)["$defs"][form.__name__] | {"additionalProperties": False}
        schema["properties"] |= {name: {"enum": list(among)} for name, among in choices.items()}
        try:
            filled = msgspec.json.decode(await self.fill(prompt, schema), type=form)
        except (ValueError, RecursionError):
            raise ModelUnavailable("the form was not filled in") from None
        if any(getattr(filled, name) not in among for name, among in choices.items()):
            raise ModelUnavailable("it chose what was not on offer")
        return filled

    async def write(self, prompt: Prompt, on_text: Callable[[str], None]) -> str:
        """The main model's prose. `on_text` gets the whole of it so far."""
        from deskbell.infra.model.protocol import write

        seconds = self.runtime.settings.model_write_seconds
        return (await self._call(self.main, prompt, seconds, write, on_text)).text

    async def search_web(self, prompt: Prompt) -> "Reply":
        from deskbell.infra.model.protocol import search_web

        return await self._call(self.main, prompt, self.runtime.settings.model_write_seconds, search_web)

    async def _call(
        self,
        name: str,
        prompt: Prompt,
        seconds: float,
        call: Callable[..., Awaitable["Reply"]],
        *more: object,
    ) -> "Reply":
        """Nothing says whether a model reasons, until it has once spent a reply's tokens on that."""
        model, loop = (self.runtime.settings.model_url, name), asyncio.get_running_loop()
        deadline, had_room = loop.time() + seconds, model in _reasoning_models
        roomy = msgspec.structs.replace(prompt, most_tokens=prompt.most_tokens + REASONING_TOKENS)
        reply = await self._attempt(name, roomy if had_room else prompt, seconds, call, *more)
        if reply.ran_out_reasoning and not had_room:
            _reasoning_models.add(model)
            reply = await self._attempt(name, roomy, deadline - loop.time(), call, *more)
        if not reply.text or not isinstance(reply.text, str):
            raise ModelUnavailable("no usable reply")
        return reply

    async def _attempt(
        self,
        name: str,
        prompt: Prompt,
        seconds: float,
        call: Callable[..., Awaitable["Reply"]],
        *more: object,
    ) -> "Reply":
        from deskbell.infra.model.protocol import PASSING, REFUSED

        settings, database = self.runtime.settings, self.runtime.database
        breaker, account = (
            _breakers[settings.model_url, name],
            Account(clock.now().date(), prompt.purpose, name),
        )
        breaker.admit(clock.now())
        used = most = Tokens(len(str(prompt.messages)) // CHARACTERS_A_TOKEN, prompt.most_tokens)
        async with database.transaction(self.tenant_id) as tx:
            await account.reserve(tx, most, settings.model_tokens_per_day, self.client)
        try:
            async with asyncio.timeout(seconds):
                reply = await call(settings, name, prompt.messages, prompt.most_tokens, *more)
            used = msgspec.convert(msgspec.structs.asdict(reply.tokens or most), Tokens)
        except Exception as error:  # The SDK does not check replies, so a broken server can cause any error.
            log.warning("model failed", model=name, error=type(error).__name__)
            breaker.failed(clock.now())
            used = Tokens(0, 0) if isinstance(error, REFUSED) else most
            raise ModelUnavailable(type(error).__name__, passing=isinstance(error, PASSING)) from error
        finally:
            async with database.transaction(self.tenant_id) as tx:
                await account.settle(tx, most, used)
        breaker.succeeded()
        return reply


def model_for(runtime: Runtime, tenant_id: UUID, client: str | None) -> Model | None:
    """None unless the operator has named a model. Either name stands in for the other."""
    small, main = runtime.settings.small_model, runtime.settings.main_model
    if name := main or small:
        return Model(runtime, tenant_id, client, small or name, name)
    return None


def warm_up_model(settings: Settings) -> None:
    """Loads the SDK now, which would otherwise stall every chat at the first call."""
    if settings.main_model or settings.small_model:
        import_module("deskbell.infra.model.protocol")
        import_module("openai.resources.chat")
