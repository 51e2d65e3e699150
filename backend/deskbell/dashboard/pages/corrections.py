"""Knowledge: the answers that visitors rated down, and correcting an answer that a chat gave."""

from typing import Annotated
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, QueryParameter

from deskbell.dashboard.display import ENTRY_FIELDS
from deskbell.dashboard.forms import Form
from deskbell.dashboard.pages.knowledge import MAX_FORM_BYTES, Offset, slice_page
from deskbell.dashboard.request import DashboardRequest
from deskbell.knowledge.corrections import correct_answer, list_candidate_entries, load_used_entries
from deskbell.knowledge.queries import get_given_answer, list_rated_down, mark_answer_reviewed
from deskbell.knowledge.schemas import MAX_SEARCH_LENGTH, AnswerCorrection

ANSWER = "/answers/{chat_id:uuid}/{number:int}"


class CorrectionForm(AnswerCorrection, frozen=True, kw_only=True):
    field_labels = ENTRY_FIELDS | {"question": "What the visitor asked"}


@get("/rated-down")
async def rated_down_page(request: DashboardRequest, cursor: Offset = 0) -> Response[str]:
    async with request.transaction() as tx:
        page = slice_page(await list_rated_down(tx), cursor)
    return await request.render("knowledge/rated_down.html", page=page, cursor=cursor)


@get(ANSWER)
async def correction_page(
    request: DashboardRequest,
    chat_id: FromPath[UUID],
    number: FromPath[int],
    search: Annotated[str, QueryParameter(max_length=MAX_SEARCH_LENGTH)] = "",
) -> Response[str]:
    async with request.transaction() as tx:
        answer = await get_given_answer(tx, chat_id, number)
        used = await load_used_entries(tx, answer)
    candidates = await list_candidate_entries(request.runtime, request.business, answer, search)
    return await request.render(
        "knowledge/correction.html", answer=answer, used=used, candidates=candidates, search=search
    )


@post(f"{ANSWER}/correct", summary="Correct an answer", request_max_body_size=MAX_FORM_BYTES)
async def save_correction(
    request: DashboardRequest, chat_id: FromPath[UUID], number: FromPath[int], form: Form[CorrectionForm]
) -> Response[str]:
    corrected = await correct_answer(request.runtime, request.business, chat_id, number, form, request.author)
    if not corrected.is_answered:
        notice = "Saved, but this entry is not yet the clear answer. Ask under Try it to see why."
        return request.done(notice, request.link("knowledge", corrected.entry.id))
    notice = "Corrected. The next visitor who asks will get your answer."
    return request.done(notice, request.link("knowledge", "rated-down"))


@post(f"{ANSWER}/dismiss", summary="Dismiss an answer that was rated down")
async def dismiss_answer(
    request: DashboardRequest, chat_id: FromPath[UUID], number: FromPath[int]
) -> Response[str]:
    async with request.transaction() as tx:
        await mark_answer_reviewed(tx, chat_id, number)
    return request.done("Dismissed.", request.link("knowledge", "rated-down"))


router = Router(
    "/knowledge", route_handlers=[rated_down_page, correction_page, save_correction, dismiss_answer]
)
