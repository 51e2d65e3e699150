"""A visitor's conversation."""

from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from litestar import Response, Router, get, post, put
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from msgspec import Meta, Struct

from deskbell.api import answers, streams
from deskbell.api.owners import business_of
from deskbell.api.visitors import TAKES_A_TURN, as_visitor, identity_of, needs_token, opened, visitor_of
from deskbell.chat.greeting import Opening, start_conversation
from deskbell.chat.memory import load_chat
from deskbell.chat.visitor_events import NewPhoto, Sent, switch_mode, take_turn
from deskbell.conversations import photos
from deskbell.conversations.messages import Draft, Turn
from deskbell.conversations.transcript import turn_since
from deskbell.conversations.unseen import mark_seen
from deskbell.flows.day_picker import Days, week_of_times
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.ids import new_id
from deskbell.infra.limits import spend
from deskbell.infra.pictures import read_picture
from deskbell.infra.proxies import notice_proxy
from deskbell.infra.text import printable
from deskbell.infra.web import (
    Request,
    client_of,
    guarded_by,
    private_photo,
    runtime_of,
)
from deskbell.infra.web_search import can_search_web
from deskbell.knowledge.entry import ANY_SCOPE, Scope
from deskbell.tenants.profile import ZoneName

_SHORT_ID = r"^[!-~]{1,64}\Z"


class NewConversation(Struct):
    timezone: Annotated[str, Meta(max_length=64)] | None = None
    language: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{2,35}\Z")] | None = None


class NewVisitorMessage(Struct):
    client_id: Annotated[str, Meta(pattern=_SHORT_ID)]
    text: str | None = None
    chip: Annotated[str, Meta(max_length=200)] | None = None
    question_id: Annotated[str, Meta(max_length=64)] | None = None
    web: bool = False
    scope: Scope = ANY_SCOPE
    draft: Draft | None = None


class NewMode(Struct):
    mode: Literal["ask", "agent"]
    confirm: bool = False


class Seen(Struct):
    last_id: Annotated[str, Meta(pattern=r"^[0-9]{1,9}\Z")]


@post("/conversations", summary="Start a conversation")
async def start(request: Request, data: JSONBody[NewConversation | None] = None) -> Opening:
    runtime, data, timezone = runtime_of(request), data or NewConversation(), None
    if data.timezone:
        try:
            timezone = ZoneName.check(data.timezone)
        except ValueError as error:
            raise BadInput(f"timezone: {error}") from None
    business = business_of(request)
    identity = await identity_of(request, business)
    if request.client and client_of(request):
        forwarded_for = ",".join(request.headers.getall("x-forwarded-for", []))
        await notice_proxy(runtime.database, runtime.settings, request.client.host, forwarded_for)
    return await start_conversation(
        runtime,
        business,
        client_of(request),
        timezone,
        data.language,
        identity,
        is_preview=request.state.is_preview,
    )


@get("/", summary="Every message")
async def read(request: Request) -> Turn:
    async with opened(request) as (tx, _, conversation):
        return await turn_since(tx, conversation)


@post("/messages", status_code=200, opt=TAKES_A_TURN, summary="Send text or a chip")
async def send(request: Request, data: JSONBody[NewVisitorMessage]) -> Response[Turn]:
    runtime = runtime_of(request)
    if (data.text is None) == (data.chip is None):
        raise BadInput("Send either `text` or `chip`.")
    if data.text and len(data.text) > runtime.settings.max_message_length:
        raise TooLarge(f"A message can be at most {runtime.settings.max_message_length:,} characters long.")
    if (text := data.text and printable(data.text)) == "":
        raise BadInput("The message is empty.")
    if data.web and not can_search_web(runtime.settings):
        raise BadInput("Web search is not set up here.")
    sent = Sent(
        client_id=data.client_id,
        question_id=data.question_id,
        text=text,
        chip=data.chip,
        web=data.web,
        scope=data.scope,
        draft=data.draft,
    )
    if streams.EVENTS in request.headers.get("accept", ""):
        return await as_visitor(request, lambda visitor: streams.turn_with_drafts(request, visitor, sent))
    return Response(await as_visitor(request, lambda visitor: take_turn(runtime, visitor, sent)))


@put("/mode", summary="Switch between Ask and Agent")
async def set_mode(request: Request, data: JSONBody[NewMode]) -> Turn:
    visitor = await visitor_of(request)
    return await switch_mode(
        runtime_of(request), visitor, to_agent=data.mode == "agent", confirmed=data.confirm
    )


@put("/seen", status_code=204, summary="Say which messages have been on screen")
async def set_seen(request: Request, data: JSONBody[Seen]) -> None:
    async with opened(request) as (tx, _, conversation):
        await mark_seen(tx, conversation, int(data.last_id))


@post("/photos", status_code=200, request_max_body_size=None, summary="Send a photo as the request's body")
async def send_photo(
    request: Request,
    client_id: Annotated[str, QueryParameter(pattern=_SHORT_ID)],
    question_id: FromQuery[str | None] = None,
) -> Turn:
    runtime, visitor = runtime_of(request), await visitor_of(request)
    async with runtime.database.transaction(visitor.business.id) as tx:
        await visitor.open(tx)
        await spend(tx, photos.PHOTOS, visitor.client)
    photo = NewPhoto(new_id(), await read_picture(request.stream(), photos.LONGEST_SIDE))
    return await take_turn(runtime, visitor, Sent(client_id=client_id, question_id=question_id, photo=photo))


@get("/photos/{photo:uuid}", media_type="image/jpeg", summary="A photo sent in this conversation")
async def read_photo(request: Request, photo: FromPath[UUID]) -> Response[bytes]:
    async with opened(request) as (tx, _, conversation):
        return private_photo(await photos.get_photo(tx, conversation.id, photo))


@get("/days", summary="A week of the day picker")
async def days(request: Request, first: Annotated[date | None, QueryParameter(name="from")] = None) -> Days:
    async with opened(request) as (tx, business, conversation):
        chat = await load_chat(tx, business, conversation)
        return await week_of_times(tx, chat.flow, conversation, first, clock.now())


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
        answers.read_source,
        answers.rate,
    ],
    middleware=[guarded_by(needs_token)],
    security=[{"token": []}],
)
