"""/admin/settings, /admin/archived and /admin/time-off."""

from typing import Annotated

from litestar import delete, get, patch, post
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from msgspec import Meta, Struct

from deskbell.api.admin.schemas import JsonObject, RequestBody
from deskbell.api.request import ApiRequest
from deskbell.bookings.collisions import Collision, list_collisions
from deskbell.business_settings import edits, items
from deskbell.business_settings.items import check_key_unchanged
from deskbell.business_settings.queries import list_archived_items
from deskbell.business_settings.schemas import ItemKind
from deskbell.database.pagination import Page
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.tenants.queries import load_business

VersionParam = Annotated[
    str | None, QueryParameter(description="Refuses the change if the settings are newer")
]

ITEM_PATH = "/settings/{kind:str}/{key:str}"


class CurrentSettings(Struct, frozen=True, kw_only=True):
    version: str
    settings: JsonObject
    unconfirmed: list[str]
    """Which of `hours` and `services` are still the template's."""
    collisions: list[Collision]


class TimeOffBody(RequestBody, kw_only=True):
    when: Annotated[str, Meta(max_length=100)]
    staff: str | None = None


async def _load_current(tx: Transaction) -> CurrentSettings:
    business = await load_business(tx)
    settings = await edits.read_settings(tx)
    return CurrentSettings(
        version=edits.settings_version(settings),
        settings=settings,
        unconfirmed=["hours"] * business.starter_hours + ["services"] * business.starter_services,
        collisions=await list_collisions(tx, business, clock.now()),
    )


async def _save_item(
    request: ApiRequest, kind: ItemKind, key: str | None, data: JsonObject, version: str | None
) -> CurrentSettings:
    check_key_unchanged(key, data)
    async with request.transaction() as tx:
        await items.save_item(tx, request.settings, kind, key, data, version)
        return await _load_current(tx)


@get("/settings", summary="The business's settings, as in its file")
async def read(request: ApiRequest) -> CurrentSettings:
    async with request.transaction() as tx:
        return await _load_current(tx)


@patch("/settings", summary="Change settings")
async def change(
    request: ApiRequest, data: JSONBody[JsonObject], version: VersionParam = None
) -> CurrentSettings:
    async with request.transaction() as tx:
        await edits.update_settings(tx, data, version, server=request.settings)
        return await _load_current(tx)


@post("/settings/{kind:str}", summary="Add a service, person or resource")
async def add(
    request: ApiRequest, kind: FromPath[ItemKind], data: JSONBody[JsonObject], version: VersionParam = None
) -> CurrentSettings:
    return await _save_item(request, kind, None, data, version)


@patch(ITEM_PATH, summary="Change a service, person or resource")
async def change_one(
    request: ApiRequest,
    kind: FromPath[ItemKind],
    key: FromPath[str],
    data: JSONBody[JsonObject],
    version: VersionParam = None,
) -> CurrentSettings:
    return await _save_item(request, kind, key, data, version)


@delete(ITEM_PATH, status_code=200, summary="Archive a service, person or resource")
async def archive(
    request: ApiRequest, kind: FromPath[ItemKind], key: FromPath[str], version: VersionParam = None
) -> CurrentSettings:
    async with request.transaction() as tx:
        await items.archive_item(tx, kind, key, version)
        return await _load_current(tx)


@get("/archived/{kind:str}", summary="Archived services, people or resources")
async def archived(request: ApiRequest, kind: FromPath[ItemKind]) -> Page[JsonObject]:
    async with request.transaction() as tx:
        return Page(list((await list_archived_items(tx, kind)).values()), None)


@post(f"{ITEM_PATH}/restore", status_code=200, summary="Restore a service, person or resource")
async def restore(request: ApiRequest, kind: FromPath[ItemKind], key: FromPath[str]) -> CurrentSettings:
    async with request.transaction() as tx:
        await items.restore_item(tx, request.settings, kind, key)
        return await _load_current(tx)


@post("/time-off", status_code=200, summary="Block time, for one person or for all")
async def add_time_off(request: ApiRequest, data: JSONBody[TimeOffBody]) -> Page[Collision]:
    async with request.transaction() as tx:
        business = await edits.add_time_off(tx, data.when, data.staff)
        return Page(await list_collisions(tx, business, clock.now()), None)


@delete("/time-off", summary="Take time off back")
async def remove_time_off(
    request: ApiRequest, when: FromQuery[str], staff: FromQuery[str | None] = None
) -> None:
    async with request.transaction() as tx:
        await edits.remove_time_off(tx, when, staff)


HANDLERS = [read, change, add, change_one, archive, archived, restore, add_time_off, remove_time_off]
