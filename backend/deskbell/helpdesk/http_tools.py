"""A business's own tools: signed requests to its product, whose answers must fit what it declared."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec

from deskbell.helpdesk.agent import Agent
from deskbell.helpdesk.configuring import authorization_secret
from deskbell.helpdesk.settings import Helpdesk, HttpTool
from deskbell.infra.codec import to_json, to_plain
from deskbell.infra.errors import BadInput, Unavailable
from deskbell.infra.ids import new_id
from deskbell.infra.outbound import Outbound
from deskbell.infra.text import printable
from deskbell.infra.webhooks import signed_headers
from deskbell.tenants.secrets import find_secret, signing_secret
from deskbell.tools.policy import Permission, Terms
from deskbell.tools.registry import Call, Tool

PRODUCT_SECRET = "product"
MAX_REPLY_BYTES = 100_000
LONGEST_VALUE = 2000

_TYPES: dict[str, Any] = {
    "text": Annotated[str, msgspec.Meta(max_length=LONGEST_VALUE)],
    "number": int | float,
    "boolean": bool,
}


def as_text(values: Mapping[str, Any]) -> dict[str, str]:
    """As runbooks compare and show them. What is nested is left out."""
    return {
        printable(name): printable(value)[:LONGEST_VALUE] if isinstance(value, str) else to_json(value)
        for name, value in values.items()
        if isinstance(value, str | int | float)
    }


def as_tool(declared: HttpTool) -> Tool:
    def fields(kinds: Mapping[str, str]) -> list[tuple[str, Any]]:
        return [(name, _TYPES[kind]) for name, kind in kinds.items()]

    gives = msgspec.defstruct("Output", fields(declared.output))
    described = {"__doc__": declared.description or declared.name}
    takes: Any = msgspec.defstruct(
        "Input",
        fields(declared.input),
        bases=(Call,),
        tag=str(declared.key),
        namespace=described,
        module="declared",
    )

    async def run(agent: Agent, call: Call) -> dict[str, str]:
        try:
            return as_text(to_plain(msgspec.json.decode(await _request(agent, declared, call), type=gives)))
        except (ValueError, RecursionError) as error:
            raise Unavailable(f"Its answer does not fit its declared output: {error}") from None

    permission: Permission = "account" if declared.permission == "signed_in" else "helpdesk"
    return Tool(takes, gives, run, Terms(permission, declared.risk, declared.products), audited=True)


def own_tools(helpdesk: Helpdesk) -> list[Tool]:
    return [as_tool(declared) for declared in helpdesk.tools]


def call_to(tool: Tool, values: Mapping[str, object]) -> Call:
    try:
        return msgspec.convert(values, tool.takes, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"The input does not fit what the tool declares: {error}") from None


async def _request(agent: Agent, declared: HttpTool, call: Call) -> bytes:
    settings, request_id = agent.runtime.settings, str(agent.run.id if agent.run else new_id())
    async with agent.runtime.database.transaction(agent.business.id) as tx:
        secret = await signing_secret(tx, settings, PRODUCT_SECRET)
        authorization = await find_secret(tx, settings, authorization_secret(declared.key))
    body = to_json(
        {
            "tool": call.tool,
            "input": msgspec.structs.asdict(call),
            "customer_id": agent.conversation.customer_id,
            "case_id": agent.case and agent.case.id,
        }
    )
    headers = signed_headers(secret, request_id, body) | (
        {"Authorization": authorization} if authorization else {}
    )
    reply = await Outbound(settings.allowed_networks).fetch(
        declared.url,
        method="POST",
        headers=headers,
        content=body.encode(),
        max_bytes=MAX_REPLY_BYTES,
        seconds=declared.seconds,
    )
    if not 200 <= reply.status < 300:
        raise Unavailable(f"It answered with status {reply.status}.")
    return reply.body or b"{}"
