"""Conversations: the list, and beside it one transcript."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.chat.takeover import hand_back, reply_as_staff, take_over
from deskbell.conversations.conversation import get_conversation
from deskbell.conversations.inbox import list_conversations
from deskbell.conversations.messages import Status
from deskbell.conversations.photos import get_photo
from deskbell.conversations.transcript import feedback_comments, traces, turn_since
from deskbell.dashboard.office import OfficeRequest
from deskbell.escalation.escalating import open_escalations
from deskbell.helpdesk.fixes import count_fixes
from deskbell.infra.database import Transaction
from deskbell.infra.web import private_photo
from deskbell.overview.outcomes import latest_bookings
from deskbell.scheduling.booking import bookings_made_in
from deskbell.tenants.business import Business
from deskbell.tickets.comments import add_comment, comments_on
from deskbell.tickets.listing import TicketFilters, list_tickets


async def _listing(
    tx: Transaction, business: Business, status: Status | None, cursor: str | None, *also: UUID
) -> dict[str, object]:
    chats = await list_conversations(tx, status, cursor=cursor)
    listed = [chat.id for chat in chats.items]
    return {
        "chats": chats,
        "escalations": await open_escalations(tx, [*also, *listed]),
        "booked": await latest_bookings(tx, business, listed),
        "status": status,
        "cursor": cursor,
    }


@get("/")
async def inbox(
    request: OfficeRequest, status: FromQuery[Status | None] = None, cursor: FromQuery[str | None] = None
) -> Response[str]:
    async with request.transaction() as tx:
        listing = await _listing(tx, request.business, status, cursor)
    return await request.page("inbox/list.html", chat=None, **listing)


@get("/{chat_id:uuid}")
async def transcript(
    request: OfficeRequest,
    chat_id: FromPath[UUID],
    status: FromQuery[Status | None] = None,
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    async with request.transaction() as tx:
        chat = await get_conversation(tx, chat_id)
        shown = await _listing(tx, request.business, status, cursor, chat_id) | {
            "messages": (await turn_since(tx, chat)).messages,
            "traces": await traces(tx, chat_id),
            "comments": await feedback_comments(tx, chat_id),
            "bookings": await bookings_made_in(tx, request.business, chat_id),
            "tickets": (await list_tickets(tx, TicketFilters(conversation_id=chat_id))).items,
            "fixes": await count_fixes(tx, conversation_id=chat_id),
            "notes": await comments_on(tx, chat),
        }
    return await request.page("inbox/chat.html", chat=chat, **shown)


@post("/{chat_id:uuid}/resolve", summary="Resolve a chat")
async def mark_resolved(
    request: OfficeRequest, chat_id: FromPath[UUID], status: FromQuery[Status | None] = None
) -> Response[str]:
    await hand_back(request.runtime, request.business, chat_id, resolved=True)
    return request.done("Marked as resolved.", request.link("inbox", chat_id, status=status))


@post("/{chat_id:uuid}/reply", summary="Reply in a chat")
async def reply(request: OfficeRequest, chat_id: FromPath[UUID]) -> Response[str]:
    text, client_id = await request.field("text"), await request.field("client_id")
    await reply_as_staff(request.runtime, request.business, chat_id, request.author, text, client_id)
    return request.stay(request.link("inbox", chat_id))


@post("/{chat_id:uuid}/take-over", summary="Take over a chat")
async def take(request: OfficeRequest, chat_id: FromPath[UUID]) -> Response[str]:
    await take_over(request.runtime, request.business, chat_id, request.author)
    return request.stay(request.link("inbox", chat_id))


@post("/{chat_id:uuid}/hand-back", summary="Hand back a chat")
async def give_back(request: OfficeRequest, chat_id: FromPath[UUID]) -> Response[str]:
    await hand_back(request.runtime, request.business, chat_id)
    return request.stay(request.link("inbox", chat_id))


@post("/{chat_id:uuid}/notes", summary="Add a note to a chat")
async def add_note(request: OfficeRequest, chat_id: FromPath[UUID]) -> Response[str]:
    text, client_id = await request.field("text"), await request.field("client_id")
    async with request.transaction() as tx:
        await add_comment(tx, await get_conversation(tx, chat_id), request.author, text, client_id)
    return request.stay(request.link("inbox", chat_id))


@get("/{chat_id:uuid}/photos/{photo_id:uuid}")
async def photo(request: OfficeRequest, chat_id: FromPath[UUID], photo_id: FromPath[UUID]) -> Response[bytes]:
    async with request.transaction() as tx:
        return private_photo(await get_photo(tx, chat_id, photo_id))


router = Router(
    "/inbox", route_handlers=[inbox, transcript, mark_resolved, reply, take, give_back, add_note, photo]
)
