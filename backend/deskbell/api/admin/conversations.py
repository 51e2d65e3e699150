"""/admin/conversations: transcripts, staff replies, takeover, notes and erasure."""

from uuid import UUID

from litestar import delete, get, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from deskbell.api.admin.schemas import AuthorBody, TextBody, get_author
from deskbell.api.dependencies import PageSize, get_request_business, open_transaction
from deskbell.chat.events import staff
from deskbell.conversations.queries import get_conversation, get_turn_since, list_conversations
from deskbell.conversations.schemas import ConversationStatus, InboxItem, Turn
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.infra import clock
from deskbell.privacy.erasure import erase_conversation
from deskbell.tickets.comments import add_comment, list_comments
from deskbell.tickets.schemas import Comment
from deskbell.web.requests import Request, get_runtime


@get("/conversations", summary="Conversations, latest activity first")
async def conversations(
    request: Request,
    status: FromQuery[ConversationStatus | None] = None,
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[InboxItem]:
    async with open_transaction(request) as tx:
        return await list_conversations(tx, status, cursor=cursor, limit=limit)


@get("/conversations/{conversation_id:uuid}", summary="A transcript")
async def transcript(request: Request, conversation_id: FromPath[UUID]) -> Turn:
    async with open_transaction(request) as tx:
        return await get_turn_since(tx, await get_conversation(tx, conversation_id))


class HandBackBody(Struct, frozen=True, forbid_unknown_fields=True):
    resolved: bool = False


@post(
    "/conversations/{conversation_id:uuid}/reply", status_code=204, summary="Reply as staff, which takes over"
)
async def reply(request: Request, conversation_id: FromPath[UUID], data: JSONBody[TextBody]) -> None:
    await staff.reply_as_staff(
        get_runtime(request),
        get_request_business(request),
        conversation_id,
        data.author,
        data.text,
        data.client_id,
    )


@post("/conversations/{conversation_id:uuid}/take-over", status_code=204, summary="Silence the assistant")
async def take_over(
    request: Request, conversation_id: FromPath[UUID], data: JSONBody[AuthorBody | None] = None
) -> None:
    await staff.take_over(
        get_runtime(request), get_request_business(request), conversation_id, get_author(data)
    )


@post("/conversations/{conversation_id:uuid}/hand-back", status_code=204, summary="Give a chat back")
async def hand_back(
    request: Request, conversation_id: FromPath[UUID], data: JSONBody[HandBackBody | None] = None
) -> None:
    resolved = bool(data and data.resolved)
    await staff.hand_back(
        get_runtime(request), get_request_business(request), conversation_id, resolved=resolved
    )


@get("/conversations/{conversation_id:uuid}/notes", summary="Staff's notes on a chat, oldest first")
async def notes(request: Request, conversation_id: FromPath[UUID]) -> Page[Comment]:
    async with open_transaction(request) as tx:
        return Page(await list_comments(tx, await get_conversation(tx, conversation_id)), None)


@post("/conversations/{conversation_id:uuid}/notes", summary="Add a note, for staff only")
async def add_note(request: Request, conversation_id: FromPath[UUID], data: JSONBody[TextBody]) -> Comment:
    async with open_transaction(request) as tx:
        return await add_comment(
            tx, await get_conversation(tx, conversation_id), data.author, data.text, data.client_id
        )


@delete("/conversations/{conversation_id:uuid}", summary="Erase a chat")
async def erase_one_chat(request: Request, conversation_id: FromPath[UUID]) -> None:
    async with open_transaction(request) as tx:
        await erase_conversation(tx, get_request_business(request), conversation_id, clock.now())
