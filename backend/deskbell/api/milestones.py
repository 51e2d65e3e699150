"""The milestones that tickets can belong to."""

from uuid import UUID

from litestar import delete, get, post, put
from litestar.params import FromPath, JSONBody

from deskbell.api.owners import transaction_for
from deskbell.infra.pages import Page
from deskbell.infra.web import Request
from deskbell.tickets.milestones import (
    Milestone,
    NewMilestone,
    list_milestones,
    remove_milestone,
    save_milestone,
)


@get("/milestones", summary="Milestones, with their counts of tickets")
async def milestones(request: Request) -> Page[Milestone]:
    async with transaction_for(request) as tx:
        return Page(await list_milestones(tx), None)


@post("/milestones", summary="Add a milestone")
async def add_milestone(request: Request, data: JSONBody[NewMilestone]) -> Milestone:
    async with transaction_for(request) as tx:
        return await save_milestone(tx, data)


@put("/milestones/{milestone_id:uuid}", summary="Change a milestone")
async def change_milestone(
    request: Request, milestone_id: FromPath[UUID], data: JSONBody[NewMilestone]
) -> Milestone:
    async with transaction_for(request) as tx:
        return await save_milestone(tx, data, milestone_id)


@delete("/milestones/{milestone_id:uuid}", summary="Remove a milestone")
async def drop_milestone(request: Request, milestone_id: FromPath[UUID]) -> None:
    async with transaction_for(request) as tx:
        await remove_milestone(tx, milestone_id)


HANDLERS = [milestones, add_milestone, change_milestone, drop_milestone]
