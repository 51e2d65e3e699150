"""A business's own tools: signed HTTP requests whose responses must fit the declared output."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec

from deskbell.helpdesk.casework import HelpdeskAgent
from deskbell.helpdesk.settings import Helpdesk, HttpTool
from deskbell.helpdesk.settings_store import PRODUCT_SECRET, authorization_secret_name
from deskbell.infra.codec import to_json, to_plain
from deskbell.infra.errors import BadInput, Unavailable
from deskbell.infra.ids import new_id
from deskbell.infra.text import strip_unprintable
from deskbell.tenants.secrets import ensure_signing_secret, find_secret
from deskbell.tools.policy import Permission, ToolPolicy
from deskbell.tools.registry import Tool, ToolCall
from deskbell.web.safe_client import SafeHttpClient
from deskbell.web.signatures import webhook_headers

MAX_RESPONSE_BYTES = 100_000
MAX_VALUE_LENGTH = 2000

_FIELD_TYPES: dict[str, Any] = {
    "text": Annotated[str, msgspec.Meta(max_length=MAX_VALUE_LENGTH)],
    "number": int | float,
    "boolean": bool,
}


def stringify_values(values: Mapping[str, Any]) -> dict[str, str]:
    """Turns values into the text that runbooks compare and show. Nested values are left out."""
    texts = {}
    for name, value in values.items():
        if isinstance(value, str):
            texts[strip_unprintable(name)] = strip_unprintable(value)[:MAX_VALUE_LENGTH]
        elif isinstance(value, int | float):
            texts[strip_unprintable(name)] = to_json(value)
    return texts


def _build_http_tool(declared: HttpTool) -> Tool:
    def fields(kinds: Mapping[str, str]) -> list[tuple[str, Any]]:
        return [(name, _FIELD_TYPES[kind]) for name, kind in kinds.items()]

    output_type = msgspec.defstruct("Output", fields(declared.output))
    described = {"__doc__": declared.description or declared.name}
    input_type: Any = msgspec.defstruct(
        "Input",
        fields(declared.input),
        bases=(ToolCall,),
        tag=str(declared.key),
        namespace=described,
        module="declared",
    )

    async def run(agent: HelpdeskAgent, call: ToolCall) -> dict[str, str]:
        try:
            body = await _send_request(agent, declared, call)
            return stringify_values(to_plain(msgspec.json.decode(body, type=output_type)))
        except (ValueError, RecursionError) as error:
            raise Unavailable(f"Its answer does not fit its declared output: {error}") from None

    permission: Permission = "account" if declared.permission == "signed_in" else "helpdesk"
    return Tool(
        input_type, output_type, run, ToolPolicy(permission, declared.risk, declared.products), audited=True
    )


def build_http_tools(helpdesk: Helpdesk) -> list[Tool]:
    return [_build_http_tool(declared) for declared in helpdesk.tools]


def build_call(tool: Tool, values: Mapping[str, object]) -> ToolCall:
    try:
        return msgspec.convert(values, tool.input_type, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"The input does not fit what the tool declares: {error}") from None


async def _send_request(agent: HelpdeskAgent, declared: HttpTool, call: ToolCall) -> bytes:
    settings, request_id = agent.runtime.settings, str(agent.run.id if agent.run else new_id())
    async with agent.runtime.database.transaction(agent.business.id) as tx:
        secret = await ensure_signing_secret(tx, settings, PRODUCT_SECRET)
        authorization = await find_secret(tx, settings, authorization_secret_name(declared.key))
    payload = {
        "tool": call.tool,
        "input": msgspec.structs.asdict(call),
        "customer_id": agent.conversation.customer_id,
        "case_id": agent.case and agent.case.id,
    }
    body = to_json(payload)
    headers = webhook_headers(secret, request_id, body)
    if authorization:
        headers["Authorization"] = authorization
    response = await SafeHttpClient(settings.allowed_networks).fetch(
        declared.url,
        method="POST",
        headers=headers,
        content=body.encode(),
        max_bytes=MAX_RESPONSE_BYTES,
        seconds=declared.seconds,
    )
    if not 200 <= response.status < 300:
        raise Unavailable(f"It answered with status {response.status}.")
    return response.body or b"{}"
