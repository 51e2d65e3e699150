"""The inbox: the list of conversations, and beside it one transcript."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.bookings.queries.bookings import latest_bookings_by_conversation, list_conversation_bookings
from deskbell.chat.events.staff import hand_back, reply_as_staff, take_over
from deskbell.conversations.queries import (
    get_conversation,
    get_feedback_comments,
    get_photo,
    get_traces,
    get_turn_since,
    list_conversations,
)
from deskbell.conversations.schemas import ConversationStatus
from deskbell.dashboard.forms import Form, MessageForm
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.escalation.queries import get_open_escalations
from deskbell.helpdesk.queries import count_fixes
from deskbell.tenants.business import Business
from deskbell.tickets.comments import add_comment
from deskbell.tickets.queries import list_comments, list_tickets
from deskbell.tickets.schemas import TicketFilters
from deskbell.web.responses import private_image_response


async def _list_context(
    tx: Transaction, business: Business, status: ConversationStatus | None, cursor: str | None, *also: UUID
) -> dict[str, object]:
    chats = await list_conversations(tx, status, cursor=cursor)
    listed = [chat.id for chat in chats.items]
    return {
        "chats": chats,
        "escalations": await get_open_escalations(tx, [*also, *listed]),
        "booked": await latest_bookings_by_conversation(tx, business, listed),
        "status": status,
        "cursor": cursor,
    }


@get("/")
async def inbox_page(
    request: DashboardRequest,
    status: FromQuery[ConversationStatus | None] = None,
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    async with request.transaction() as tx:
        listing = await _list_context(tx, request.business, status, cursor)
    return await request.render("inbox/list.html", chat=None, **listing)


@get("/{chat_id:uuid}")
async def conversation_page(
    request: DashboardRequest,
    chat_id: FromPath[UUID],
    status: FromQuery[ConversationStatus | None] = None,
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    async with request.transaction() as tx:
        chat = await get_conversation(tx, chat_id)
        shown = await _list_context(tx, request.business, status, cursor, chat_id) | {
            "messages": (await get_turn_since(tx, chat)).messages,
            "traces": await get_traces(tx, chat_id),
            "comments": await get_feedback_comments(tx, chat_id),
            "bookings": await list_conversation_bookings(tx, request.business, chat_id),
            "tickets": (await list_tickets(tx, TicketFilters(conversation_id=chat_id))).items,
            "fixes": await count_fixes(tx, conversation_id=chat_id),
            "notes": await list_comments(tx, chat),
        }
    return await request.render("inbox/chat.html", chat=chat, **shown)


@post("/{chat_id:uuid}/resolve", summary="Resolve a chat")
async def mark_resolved(
    request: DashboardRequest, chat_id: FromPath[UUID], status: FromQuery[ConversationStatus | None] = None
) -> Response[str]:
    await hand_back(request.runtime, request.business, chat_id, resolved=True)
    return request.done("Marked as resolved.", request.link("inbox", chat_id, status=status))


@post("/{chat_id:uuid}/reply", summary="Reply in a chat")
async def reply(request: DashboardRequest, chat_id: FromPath[UUID], form: Form[MessageForm]) -> Response[str]:
    await reply_as_staff(
        request.runtime, request.business, chat_id, request.author, form.text, form.client_id
    )
    return request.refresh(request.link("inbox", chat_id))


@post("/{chat_id:uuid}/take-over", summary="Take over a chat")
async def submit_take_over(request: DashboardRequest, chat_id: FromPath[UUID]) -> Response[str]:
    await take_over(request.runtime, request.business, chat_id, request.author)
    return request.refresh(request.link("inbox", chat_id))


@post("/{chat_id:uuid}/hand-back", summary="Hand back a chat")
async def submit_hand_back(request: DashboardRequest, chat_id: FromPath[UUID]) -> Response[str]:
    await hand_back(request.runtime, request.business, chat_id)
    return request.refresh(request.link("inbox", chat_id))


@post("/{chat_id:uuid}/notes", summary="Add a note to a chat")
async def add_note(
    request: DashboardRequest, chat_id: FromPath[UUID], form: Form[MessageForm]
) -> Response[str]:
    async with request.transaction() as tx:
        await add_comment(tx, await get_conversation(tx, chat_id), request.author, form.text, form.client_id)
    return request.refresh(request.link("inbox", chat_id))


@get("/{chat_id:uuid}/photos/{photo_id:uuid}")
async def photo(
    request: DashboardRequest, chat_id: FromPath[UUID], photo_id: FromPath[UUID]
) -> Response[bytes]:
    async with request.transaction() as tx:
        return private_image_response(await get_photo(tx, chat_id, photo_id))


router = Router(
    "/inbox",
    route_handlers=[
        inbox_page,
        conversation_page,
        mark_resolved,
        reply,
        submit_take_over,
        submit_hand_back,
        add_note,
        photo,
    ],
)
