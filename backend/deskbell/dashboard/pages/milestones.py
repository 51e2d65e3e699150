"""The milestones that tickets can belong to."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.dashboard.office import OfficeRequest
from deskbell.infra.forms import read_fields
from deskbell.tickets.milestones import (
    NewMilestone,
    list_milestones,
    milestone_revision,
    remove_milestone,
    save_milestone,
)


async def _save(request: OfficeRequest, milestone_id: UUID | None) -> Response[str]:
    given = await request.fields(*NewMilestone.__struct_fields__)
    new = read_fields({"name": ""} | {name: value for name, value in given.items() if value}, NewMilestone)
    async with request.transaction() as tx:
        await save_milestone(tx, new, milestone_id, await request.revision())
    return request.done("Saved.", request.link("tickets", "milestones"))


@get("/")
async def milestones(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        found = await list_milestones(tx)
    return await request.page(
        "tickets/milestones.html", milestones=found, milestone_revision=milestone_revision
    )


@post("/", summary="Add a milestone")
async def add(request: OfficeRequest) -> Response[str]:
    return await _save(request, None)


@post("/{milestone_id:uuid}", summary="Change a milestone")
async def change(request: OfficeRequest, milestone_id: FromPath[UUID]) -> Response[str]:
    return await _save(request, milestone_id)


@post("/{milestone_id:uuid}/remove", summary="Remove a milestone")
async def remove(request: OfficeRequest, milestone_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await remove_milestone(tx, milestone_id)
    return request.done("Removed. Its tickets are kept.", request.link("tickets", "milestones"))


router = Router("/milestones", route_handlers=[milestones, add, change, remove])
