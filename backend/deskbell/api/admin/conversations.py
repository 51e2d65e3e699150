"""/admin/conversations: transcripts, staff replies, takeover, notes and erasure."""

from uuid import UUID

from litestar import delete, get, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from deskbell.api.admin.schemas import AuthorBody, TextBody, get_author
from deskbell.api.request import ApiRequest, PageSize
from deskbell.chat.events import staff
from deskbell.conversations.queries import get_conversation, get_turn_since, list_conversations
from deskbell.conversations.schemas import ConversationStatus, InboxItem, Turn
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.infra import clock
from deskbell.privacy.erasure import erase_conversation
from deskbell.tickets.comments import add_comment
from deskbell.tickets.queries import list_comments
from deskbell.tickets.schemas import Comment

CONVERSATION_PATH = "/conversations/{conversation_id:uuid}"


class HandBackBody(Struct, frozen=True, forbid_unknown_fields=True):
    resolved: bool = False


@get("/conversations", summary="Conversations, latest activity first")
async def conversations(
    request: ApiRequest,
    status: FromQuery[ConversationStatus | None] = None,
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[InboxItem]:
    async with request.transaction() as tx:
        return await list_conversations(tx, status, cursor=cursor, limit=limit)


@get(CONVERSATION_PATH, summary="A transcript")
async def transcript(request: ApiRequest, conversation_id: FromPath[UUID]) -> Turn:
    async with request.transaction() as tx:
        return await get_turn_since(tx, await get_conversation(tx, conversation_id))


@post(f"{CONVERSATION_PATH}/reply", status_code=204, summary="Reply as staff, which takes over")
async def reply(request: ApiRequest, conversation_id: FromPath[UUID], data: JSONBody[TextBody]) -> None:
    await staff.reply_as_staff(
        request.runtime, request.business, conversation_id, data.author, data.text, data.client_id
    )


@post(f"{CONVERSATION_PATH}/take-over", status_code=204, summary="Silence the assistant")
async def take_over(
    request: ApiRequest, conversation_id: FromPath[UUID], data: JSONBody[AuthorBody | None] = None
) -> None:
    await staff.take_over(request.runtime, request.business, conversation_id, get_author(data))


@post(f"{CONVERSATION_PATH}/hand-back", status_code=204, summary="Give a chat back")
async def hand_back(
    request: ApiRequest, conversation_id: FromPath[UUID], data: JSONBody[HandBackBody | None] = None
) -> None:
    resolved = bool(data and data.resolved)
    await staff.hand_back(request.runtime, request.business, conversation_id, resolved=resolved)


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


HANDLERS = [conversations, transcript, reply, take_over, hand_back, notes, add_note, erase_one_chat]
