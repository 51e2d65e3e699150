"""/api/v1/SLUG/conversations: a visitor's messages, photos, sources and feedback."""

from datetime import date
from typing import Annotated, Literal
from uuid import UUID

import nh3
from litestar import Response, Router, get, post, put
from litestar.params import FromPath, FromQuery, JSONBody, PathParameter, QueryParameter
from markdown_it import MarkdownIt
from msgspec import Meta, Struct

from deskbell.api.request import ApiRequest
from deskbell.api.visitor import streams
from deskbell.api.visitor.auth import (
    TAKES_A_TURN,
    get_identity,
    get_visitor,
    open_visitor_conversation,
    require_token,
    run_as_visitor,
)
from deskbell.chat.events.greeting import StartedConversation, start_conversation
from deskbell.chat.events.visitor import (
    VisitorMessage,
    clean_visitor_message,
    send_message,
    send_photo_message,
    switch_mode,
)
from deskbell.chat.state import load_chat
from deskbell.conversations.queries import get_photo, get_turn_since, mark_seen
from deskbell.conversations.schemas import AnswerRating, TicketDraft, Turn
from deskbell.conversations.service import rate_answer
from deskbell.flows.questions import get_picker_week
from deskbell.flows.schemas import PickerWeek
from deskbell.infra import clock
from deskbell.infra.errors import BadInput
from deskbell.knowledge.schemas import ANY_SCOPE, KnowledgeScope
from deskbell.knowledge.service import get_visible_entry
from deskbell.tenants.schemas import ZoneName
from deskbell.web.proxies import record_untrusted_proxy
from deskbell.web.requests import guard_middleware
from deskbell.web.responses import private_image_response

_SHORT_ID = r"^[!-~]{1,64}\Z"

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
# An image would tell its server who is reading.
_ALLOWED_TAGS = nh3.ALLOWED_TAGS - {"img"}


class NewConversation(Struct):
    timezone: Annotated[str, Meta(max_length=64)] | None = None
    language: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{2,35}\Z")] | None = None


class NewVisitorMessage(Struct):
    client_id: Annotated[str, Meta(pattern=_SHORT_ID)]
    text: str | None = None
    chip: Annotated[str, Meta(max_length=200)] | None = None
    question_id: Annotated[str, Meta(max_length=64)] | None = None
    web: bool = False
    scope: KnowledgeScope = ANY_SCOPE
    draft: TicketDraft | None = None


class NewMode(Struct):
    mode: Literal["ask", "agent"]
    confirm: bool = False


class SeenMarker(Struct):
    last_id: Annotated[str, Meta(pattern=r"^[0-9]{1,9}\Z")]


class SourceText(Struct):
    id: UUID
    title: str
    html: str
    url: str | None


@post("/conversations", summary="Start a conversation")
async def start(request: ApiRequest, data: JSONBody[NewConversation | None] = None) -> StartedConversation:
    data = data or NewConversation()
    try:
        timezone = ZoneName.check(data.timezone) if data.timezone else None
    except ValueError as error:
        raise BadInput(f"timezone: {error}") from None
    identity = await get_identity(request)
    runtime = request.runtime
    if request.client and request.client_key:
        forwarded_for = ",".join(request.headers.getall("x-forwarded-for", []))
        await record_untrusted_proxy(runtime.database, runtime.settings, request.client.host, forwarded_for)
    return await start_conversation(
        runtime,
        request.business,
        request.client_key,
        timezone,
        data.language,
        identity,
        is_preview=request.state.is_preview,
    )


@get("/", summary="Every message")
async def read(request: ApiRequest) -> Turn:
    async with open_visitor_conversation(request) as (tx, conversation):
        return await get_turn_since(tx, conversation)


@post("/messages", status_code=200, opt=TAKES_A_TURN, summary="Send text or a chip")
async def send(request: ApiRequest, data: JSONBody[NewVisitorMessage]) -> Response[Turn]:
    sent = VisitorMessage(
        client_id=data.client_id,
        question_id=data.question_id,
        text=data.text,
        chip=data.chip,
        web=data.web,
        scope=data.scope,
        draft=data.draft,
    )
    sent = clean_visitor_message(request.settings, sent)
    if streams.EVENT_STREAM in request.headers.get("accept", ""):
        return await run_as_visitor(request, lambda visitor: streams.stream_turn(request, visitor, sent))
    return Response(
        await run_as_visitor(request, lambda visitor: send_message(request.runtime, visitor, sent))
    )


@put("/mode", summary="Switch between Ask and Agent")
async def set_mode(request: ApiRequest, data: JSONBody[NewMode]) -> Turn:
    visitor = await get_visitor(request)
    return await switch_mode(request.runtime, visitor, to_agent=data.mode == "agent", confirmed=data.confirm)


@put("/seen", status_code=204, summary="Say which messages have been on screen")
async def set_seen(request: ApiRequest, data: JSONBody[SeenMarker]) -> None:
    async with open_visitor_conversation(request) as (tx, conversation):
        await mark_seen(tx, conversation, int(data.last_id))


@post("/photos", status_code=200, request_max_body_size=None, summary="Send a photo as the request's body")
async def send_photo(
    request: ApiRequest,
    client_id: Annotated[str, QueryParameter(pattern=_SHORT_ID)],
    question_id: FromQuery[str | None] = None,
) -> Turn:
    visitor = await get_visitor(request)
    return await send_photo_message(request.runtime, visitor, request.stream(), client_id, question_id)


@get("/photos/{photo:uuid}", media_type="image/jpeg", summary="A photo sent in this conversation")
async def read_photo(request: ApiRequest, photo: FromPath[UUID]) -> Response[bytes]:
    async with open_visitor_conversation(request) as (tx, conversation):
        return private_image_response(await get_photo(tx, conversation.id, photo))


@get("/days", summary="A week of the day picker")
async def days(
    request: ApiRequest, first: Annotated[date | None, QueryParameter(name="from")] = None
) -> PickerWeek:
    async with open_visitor_conversation(request) as (tx, conversation):
        chat = await load_chat(tx, request.business, conversation)
        return await get_picker_week(tx, chat.flow, conversation, first, clock.now())


@get("/sources/{source:uuid}", summary="An entry that visitors may see")
async def read_source(request: ApiRequest, source: FromPath[UUID]) -> SourceText:
    async with open_visitor_conversation(request) as (tx, _):
        entry = await get_visible_entry(tx, source, request.business.today(clock.now()))
    html = nh3.clean(_MARKDOWN.render(entry.content.text), tags=_ALLOWED_TAGS, url_relative="deny")
    return SourceText(entry.id, entry.content.title, html, entry.url)


@put("/messages/{message:int}/feedback", status_code=204, summary="Rate an answer")
async def rate(
    request: ApiRequest, message: Annotated[int, PathParameter(ge=1, le=10**9)], data: JSONBody[AnswerRating]
) -> None:
    async with open_visitor_conversation(request) as (tx, conversation):
        await rate_answer(tx, conversation.id, message, data)


router = Router(
    "/conversations/{id:uuid}",
    route_handlers=[
        read,
        send,
        set_mode,
        set_seen,
        send_photo,
        read_photo,
        days,
        streams.events,
        read_source,
        rate,
    ],
    middleware=[guard_middleware(require_token)],
    security=[{"token": []}],
)
