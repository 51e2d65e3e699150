"""The calls to an OpenAI-compatible server. Imported only when one is set up, as the SDK is slow to load."""

from collections.abc import Callable
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import openai
from openai.types import CompletionUsage

from deskbell.infra.settings import Settings
from deskbell.llm.schemas import LLMReply, TokenUsage

MAX_REPLY_LENGTH = 8000
UNBILLED_ERRORS = (openai.APIStatusError, openai.APIConnectionError)
"""The server did no work, and so charges nothing."""
TRANSIENT_ERRORS = (
    openai.RateLimitError,
    openai.InternalServerError,
    openai.APIConnectionError,
    TimeoutError,
)


@cache
def _client(url: str | None, api_key: str | None) -> openai.AsyncOpenAI:
    # With no key the SDK would take OPENAI_API_KEY, which must not go to another server.
    return openai.AsyncOpenAI(base_url=url, api_key=api_key or ("unused" if url else None), max_retries=0)


def _request_options(settings: Settings, max_tokens: int) -> dict[str, Any]:
    """Models reject optional parameters that they do not know, so none is sent unless it is set."""
    effort = {"reasoning_effort": settings.model_reasoning_effort} if settings.model_reasoning_effort else {}
    # Unless told not to, OpenAI keeps visitors' words for as long as the project's setting says.
    no_storage = {"store": False} if _is_openai(settings.model_url) else {}
    return {settings.model_limit_parameter: max_tokens, **effort, **no_storage}


def _is_openai(url: str | None) -> bool:
    return not url or (urlsplit(url).hostname or "").endswith(".openai.com")


def _token_usage(usage: CompletionUsage | None) -> TokenUsage | None:
    return TokenUsage(usage.prompt_tokens, usage.completion_tokens) if usage else None


def _ran_out_reasoning(finish_reason: str | None, text: str, usage: CompletionUsage | None) -> bool:
    """Not every server counts reasoning, but only reasoning reaches the limit without a word."""
    details = usage and usage.completion_tokens_details
    return finish_reason == "length" and (not text or bool(details and details.reasoning_tokens))


def _add_enum_types(schema: Any) -> Any:
    """Gives each enum a type, which strict mode requires and msgspec leaves out."""
    if not isinstance(schema, dict):
        return schema
    if isinstance(choices := schema.get("enum"), list | tuple):
        return {"type": ["string", "null"] if None in choices else "string"} | schema
    return {name: _add_enum_types(each) for name, each in schema.items()}


async def complete_json(
    settings: Settings, model: str, messages: Any, max_tokens: int, schema: dict[str, Any]
) -> LLMReply:
    completion = await _client(settings.model_url, settings.model_api_key).chat.completions.create(
        model=model,
        messages=messages,
        response_format={
            "type": "json_schema",
            "json_schema": {"name": "form", "strict": True, "schema": _add_enum_types(schema)},
        },
        **_request_options(settings, max_tokens),
    )
    choice, usage = completion.choices[0], completion.usage
    text = choice.message.content or ""
    ran_out = _ran_out_reasoning(choice.finish_reason, text, usage)
    return LLMReply(text, _token_usage(usage), ran_out_reasoning=ran_out)


async def stream_text(
    settings: Settings, model: str, messages: Any, max_tokens: int, on_text: Callable[[str], None]
) -> LLMReply:
    text = ""
    usage = finish_reason = None
    stream = await _client(settings.model_url, settings.model_api_key).chat.completions.create(
        model=model,
        messages=messages,
        stream=True,
        stream_options={"include_usage": True},
        **_request_options(settings, max_tokens),
    )
    async with stream:
        async for chunk in stream:
            usage = chunk.usage or usage
            for choice in chunk.choices[:1]:
                text += choice.delta.content or ""
                finish_reason = finish_reason or choice.finish_reason
            if len(text) > MAX_REPLY_LENGTH:  # some servers ignore the limit
                return LLMReply("", _token_usage(usage))
            on_text(text)
    ran_out = _ran_out_reasoning(finish_reason, text, usage)
    return LLMReply(text if finish_reason == "stop" else "", _token_usage(usage), ran_out_reasoning=ran_out)


async def search_web(settings: Settings, model: str, messages: Any, max_tokens: int) -> LLMReply:
    # The search tool refuses minimal effort.
    effort: Any = "low" if settings.model_reasoning_effort == "minimal" else settings.model_reasoning_effort
    response = await _client(settings.model_url, settings.model_api_key).responses.create(
        model=model,
        input=messages,
        tools=[{"type": "web_search"}],
        max_output_tokens=max_tokens,
        reasoning={"effort": effort} if effort else openai.omit,
        store=False,
    )
    parts = [part for item in response.output if item.type == "message" for part in item.content]
    notes = [note for part in parts if part.type == "output_text" for note in part.annotations]
    return LLMReply(
        response.output_text if response.status == "completed" else "",
        TokenUsage(response.usage.input_tokens, response.usage.output_tokens) if response.usage else None,
        [(note.title, note.url) for note in notes if note.type == "url_citation"],
    )
