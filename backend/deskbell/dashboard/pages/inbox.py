"""The inbox: the list of conversations, beside it one transcript, and the saved replies."""

from typing import Literal
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.di import NamedDependency, Provide
from litestar.params import FromPath, FromQuery
from msgspec import UNSET, Struct
from msgspec.structs import asdict

from deskbell.bookings.queries.bookings import latest_bookings_by_conversation, list_conversation_bookings
from deskbell.chat.events.staff import hand_back, reply_as_staff, take_over
from deskbell.conversations.queries import (
    delete_saved_reply,
    get_conversation,
    get_feedback_comments,
    get_photo,
    get_traces,
    get_turn_since,
    list_conversations,
    list_saved_replies,
)
from deskbell.conversations.saved_replies import (
    PLACEHOLDERS,
    list_replies_for,
    save_reply,
    saved_reply_revision,
)
from deskbell.conversations.schemas import Conversation, ConversationStatus, InboxFilters, NewSavedReply
from deskbell.dashboard.forms import Form, MessageForm, narrow_form
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.escalation.assignment import assign_conversation
from deskbell.escalation.queries import get_open_escalations
from deskbell.helpdesk.queries import count_fixes
from deskbell.tickets.comments import add_comment
from deskbell.tickets.queries import list_comments, list_tickets
from deskbell.tickets.schemas import TicketFilters
from deskbell.web.responses import private_image_response

Assigned = Literal["me", "nobody"]


class InboxView(Struct, frozen=True):
    """Which conversations are listed. Links carry it along, so that the list stays as it is."""

    status: ConversationStatus | None
    assigned: Assigned | None
    cursor: str | None

    @property
    def query(self) -> dict[str, str | None]:
        return asdict(self)


class AssigneeForm(Struct):
    assignee: str = ""


class SavedReplyForm(NewSavedReply, frozen=True):
    revision: str | None = None


def _provide_view(
    status: FromQuery[ConversationStatus | None] = None,
    assigned: FromQuery[Assigned | None] = None,
    cursor: FromQuery[str | None] = None,
) -> InboxView:
    return InboxView(status, assigned, cursor)


async def _list_context(
    request: DashboardRequest, tx: Transaction, view: InboxView, *also: UUID
) -> dict[str, object]:
    assignees: dict[Assigned | None, str | None] = {"me": request.author, "nobody": None}
    filters = InboxFilters(view.status, assignees.get(view.assigned, UNSET))
    chats = await list_conversations(tx, filters, cursor=view.cursor)
    listed = [chat.id for chat in chats.items]
    return {
        "chats": chats,
        "escalations": await get_open_escalations(tx, [*also, *listed]),
        "booked": await latest_bookings_by_conversation(tx, request.business, listed),
        "view": view,
    }


async def conversation_context(
    request: DashboardRequest, tx: Transaction, chat: Conversation
) -> dict[str, object]:
    """What the transcript and the reply box need, here and on a ticket's page."""
    return {
        "chat": chat,
        "messages": (await get_turn_since(tx, chat)).messages,
        "traces": await get_traces(tx, chat.id),
        "comments": await get_feedback_comments(tx, chat.id),
        "notes": await list_comments(tx, chat),
        "saved_replies": await list_replies_for(tx, request.business, chat, request.account.user.name),
    }


@get("/")
async def inbox_page(request: DashboardRequest, view: NamedDependency[InboxView]) -> Response[str]:
    async with request.transaction() as tx:
        listing = await _list_context(request, tx, view)
    return await request.render("inbox/list.html", chat=None, **listing)


@get("/{chat_id:uuid}")
async def conversation_page(
    request: DashboardRequest, chat_id: FromPath[UUID], view: NamedDependency[InboxView]
) -> Response[str]:
    async with request.transaction() as tx:
        shown = {
            **await conversation_context(request, tx, await get_conversation(tx, chat_id)),
            **await _list_context(request, tx, view, chat_id),
            "bookings": await list_conversation_bookings(tx, request.business, chat_id),
            "tickets": (await list_tickets(tx, TicketFilters(conversation_id=chat_id))).items,
            "fixes": await count_fixes(tx, conversation_id=chat_id),
        }
    return await request.render("inbox/chat.html", **shown)


@post("/{chat_id:uuid}/resolve", summary="Resolve a chat")
async def mark_resolved(
    request: DashboardRequest, chat_id: FromPath[UUID], view: NamedDependency[InboxView]
) -> Response[str]:
    await hand_back(request.runtime, request.business, chat_id, resolved=True)
    return request.done("Marked as resolved.", request.link("inbox", chat_id, **view.query))


@post("/{chat_id:uuid}/assignee", summary="Assign a chat")
async def assign(
    request: DashboardRequest, chat_id: FromPath[UUID], form: Form[AssigneeForm]
) -> Response[str]:
    async with request.transaction() as tx:
        await assign_conversation(tx, chat_id, form.assignee, request.author)
    return request.refresh(request.link("inbox", chat_id))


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


@get("/saved-replies")
async def saved_replies_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        replies = await list_saved_replies(tx)
    return await request.render(
        "inbox/saved_replies.html", replies=replies, placeholders=PLACEHOLDERS, revision=saved_reply_revision
    )


async def _save_reply(
    request: DashboardRequest, reply_id: UUID | None, form: SavedReplyForm
) -> Response[str]:
    async with request.transaction() as tx:
        await save_reply(
            tx, request.runtime.settings, narrow_form(form, NewSavedReply), reply_id, form.revision
        )
    return request.done("Saved.", request.link("inbox", "saved-replies"))


@post("/saved-replies", summary="Add a saved reply")
async def add_saved_reply(request: DashboardRequest, form: Form[SavedReplyForm]) -> Response[str]:
    return await _save_reply(request, None, form)


@post("/saved-replies/{reply_id:uuid}", summary="Change a saved reply")
async def change_saved_reply(
    request: DashboardRequest, reply_id: FromPath[UUID], form: Form[SavedReplyForm]
) -> Response[str]:
    return await _save_reply(request, reply_id, form)


@post("/saved-replies/{reply_id:uuid}/remove", summary="Remove a saved reply")
async def remove_saved_reply(request: DashboardRequest, reply_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await delete_saved_reply(tx, reply_id)
    return request.done("Removed.", request.link("inbox", "saved-replies"))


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
        assign,
        photo,
        saved_replies_page,
        add_saved_reply,
        change_saved_reply,
        remove_saved_reply,
    ],
    dependencies={"view": Provide(_provide_view, sync_to_thread=False)},
)
