"""/admin/conversations: replies, takeover, assignment, notes and erasure. Also /admin/saved-replies."""

from typing import Annotated
from uuid import UUID

from litestar import delete, get, post, put
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Meta, Struct

from deskbell.accounts.schemas import parse_display_name
from deskbell.api.admin.schemas import AuthorBody, TextBody
from deskbell.api.request import ApiRequest, PageSize
from deskbell.chat.events import staff
from deskbell.conversations import saved_replies
from deskbell.conversations.queries import (
    delete_saved_reply,
    get_conversation,
    get_turn_since,
    list_conversations,
    list_saved_replies,
)
from deskbell.conversations.schemas import (
    ConversationStatus,
    InboxFilters,
    InboxItem,
    NewSavedReply,
    SavedReply,
    Turn,
)
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.escalation.assignment import assign_conversation, resolve_assignee_filter
from deskbell.infra import clock
from deskbell.privacy.erasure import erase_conversation
from deskbell.tickets.comments import add_comment
from deskbell.tickets.queries import list_comments
from deskbell.tickets.schemas import Comment

CONVERSATION_PATH = "/conversations/{conversation_id:uuid}"


class TakeOverBody(AuthorBody, frozen=True, kw_only=True):
    staff_name: str = ""
    """What the visitor sees. By default, the display name of the team member whose address is `author`."""


class ReplyBody(TextBody, frozen=True, kw_only=True):
    staff_name: str = ""
    """As for a takeover."""


class AssigneeBody(Struct, frozen=True, forbid_unknown_fields=True):
    assignee: Annotated[str, Meta(max_length=254)] | None
    """An email address or an unambiguous name."""


class HandBackBody(Struct, frozen=True, forbid_unknown_fields=True):
    resolved: bool = False


@get("/conversations", summary="Conversations, latest activity first")
async def conversations(
    request: ApiRequest,
    status: FromQuery[ConversationStatus | None] = None,
    assignee: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[InboxItem]:
    async with request.transaction() as tx:
        filters = InboxFilters(status, await resolve_assignee_filter(tx, assignee))
        return await list_conversations(tx, filters, cursor=cursor, limit=limit)


@get(CONVERSATION_PATH, summary="A transcript")
async def transcript(request: ApiRequest, conversation_id: FromPath[UUID]) -> Turn:
    async with request.transaction() as tx:
        return await get_turn_since(tx, await get_conversation(tx, conversation_id))


@post(f"{CONVERSATION_PATH}/reply", status_code=204, summary="Reply as staff, which takes over")
async def reply(request: ApiRequest, conversation_id: FromPath[UUID], data: JSONBody[ReplyBody]) -> None:
    await staff.reply_as_staff(
        request.runtime,
        request.business,
        conversation_id,
        data.author,
        data.text,
        data.client_id,
        name=data.staff_name,
    )


@post(f"{CONVERSATION_PATH}/take-over", status_code=204, summary="Silence the assistant")
async def take_over(
    request: ApiRequest, conversation_id: FromPath[UUID], data: JSONBody[TakeOverBody | None] = None
) -> None:
    data = data or TakeOverBody()
    await staff.take_over(
        request.runtime, request.business, conversation_id, data.author, name=data.staff_name
    )


@post(f"{CONVERSATION_PATH}/hand-back", status_code=204, summary="Give a chat back")
async def hand_back(
    request: ApiRequest, conversation_id: FromPath[UUID], data: JSONBody[HandBackBody | None] = None
) -> None:
    resolved = bool(data and data.resolved)
    await staff.hand_back(request.runtime, request.business, conversation_id, resolved=resolved)


@get(f"{CONVERSATION_PATH}/assignee", summary="Whose chat it is")
async def get_assignee(request: ApiRequest, conversation_id: FromPath[UUID]) -> AssigneeBody:
    async with request.transaction() as tx:
        return AssigneeBody((await get_conversation(tx, conversation_id)).assignee)


@put(f"{CONVERSATION_PATH}/assignee", summary="Assign a chat")
async def assign(
    request: ApiRequest, conversation_id: FromPath[UUID], data: JSONBody[AssigneeBody]
) -> AssigneeBody:
    async with request.transaction() as tx:
        return AssigneeBody(await assign_conversation(tx, conversation_id, data.assignee))


@get(f"{CONVERSATION_PATH}/notes", summary="Staff's notes on a chat, oldest first")
async def notes(request: ApiRequest, conversation_id: FromPath[UUID]) -> Page[Comment]:
    async with request.transaction() as tx:
        return Page(await list_comments(tx, await get_conversation(tx, conversation_id)), None)


@post(f"{CONVERSATION_PATH}/notes", summary="Add a note, for staff only")
async def add_note(request: ApiRequest, conversation_id: FromPath[UUID], data: JSONBody[TextBody]) -> Comment:
    async with request.transaction() as tx:
        return await add_comment(
            tx, await get_conversation(tx, conversation_id), data.author, data.text, data.client_id
        )


@delete(CONVERSATION_PATH, summary="Erase a chat")
async def erase_one_chat(request: ApiRequest, conversation_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await erase_conversation(tx, request.business, conversation_id, clock.now())


@get("/saved-replies", summary="Saved replies, by title")
async def all_saved_replies(request: ApiRequest) -> Page[SavedReply]:
    async with request.transaction() as tx:
        return Page(await list_saved_replies(tx), None)


@get(f"{CONVERSATION_PATH}/saved-replies", summary="Saved replies, filled in for a chat")
async def filled_saved_replies(
    request: ApiRequest, conversation_id: FromPath[UUID], staff_name: FromQuery[str] = ""
) -> Page[SavedReply]:
    name = parse_display_name(staff_name)
    async with request.transaction() as tx:
        chat = await get_conversation(tx, conversation_id)
        return Page(await saved_replies.list_replies_for(tx, request.business, chat, name), None)


@post("/saved-replies", summary="Add a saved reply")
async def add_saved_reply(request: ApiRequest, data: JSONBody[NewSavedReply]) -> SavedReply:
    async with request.transaction() as tx:
        return await saved_replies.save_reply(tx, request.settings, data)


@put("/saved-replies/{reply_id:uuid}", summary="Change a saved reply")
async def change_saved_reply(
    request: ApiRequest, reply_id: FromPath[UUID], data: JSONBody[NewSavedReply]
) -> SavedReply:
    async with request.transaction() as tx:
        return await saved_replies.save_reply(tx, request.settings, data, reply_id)


@delete("/saved-replies/{reply_id:uuid}", summary="Remove a saved reply")
async def remove_saved_reply(request: ApiRequest, reply_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await delete_saved_reply(tx, reply_id)


HANDLERS = [
    conversations,
    transcript,
    reply,
    take_over,
    hand_back,
    get_assignee,
    assign,
    notes,
    add_note,
    erase_one_chat,
    all_saved_replies,
    filled_saved_replies,
    add_saved_reply,
    change_saved_reply,
    remove_saved_reply,
]
