"""/admin/settings, /admin/archived, /admin/time-off and /admin/widget."""

from typing import Annotated, Any

from litestar import delete, get, patch, post, put
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from msgspec import Meta, Struct
from msgspec.structs import asdict

from deskbell.api.admin.bookings import collisions
from deskbell.api.admin.schemas import JsonObject, RequestBody
from deskbell.api.dependencies import get_request_business, open_transaction
from deskbell.bookings.collisions import Collision, list_collisions
from deskbell.business_settings import edits, items
from deskbell.business_settings.edits import read_settings, settings_version, update_settings
from deskbell.business_settings.queries import list_archived_items
from deskbell.business_settings.schemas import ItemKind
from deskbell.database.pagination import Page
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_plain
from deskbell.infra.errors import BadInput
from deskbell.tenants.queries import load_business
from deskbell.tenants.widget import read_logo, replace_logo, update_widget
from deskbell.web.requests import Request, get_runtime

VersionParam = Annotated[
    str | None, QueryParameter(description="Refuses the change if the settings are newer")
]
ChangesBody = JSONBody[dict[str, Any]]

ITEM_PATH = "/settings/{kind:str}/{key:str}"


class CurrentSettings(Struct, frozen=True, kw_only=True):
    version: str
    settings: dict[str, Any]
    unconfirmed: list[str]
    """Which of `hours` and `services` are still the template's."""
    collisions: list[Collision]


async def _load_current(tx: Transaction) -> CurrentSettings:
    business, settings = await load_business(tx), await read_settings(tx)
    return CurrentSettings(
        version=settings_version(settings),
        settings=settings,
        unconfirmed=["hours"] * business.starter_hours + ["services"] * business.starter_services,
        collisions=await list_collisions(tx, business, clock.now()),
    )


async def _save_item(
    request: Request, kind: ItemKind, key: str | None, data: dict[str, Any], version: str | None
) -> CurrentSettings:
    if data.get("key", key) != key:
        raise BadInput("key: it is made from the first name that an item has, and never changes.")
    async with open_transaction(request) as tx:
        await items.save_item(tx, get_runtime(request).settings, kind, key, data, version)
        return await _load_current(tx)


@get("/settings", summary="The business's settings, as in its file")
async def read(request: Request) -> CurrentSettings:
    async with open_transaction(request) as tx:
        return await _load_current(tx)


@patch("/settings", summary="Change settings")
async def change(request: Request, data: ChangesBody, version: VersionParam = None) -> CurrentSettings:
    async with open_transaction(request) as tx:
        await update_settings(tx, data, version, server=get_runtime(request).settings)
        return await _load_current(tx)


@post("/settings/{kind:str}", summary="Add a service, person or resource")
async def add(
    request: Request, kind: FromPath[ItemKind], data: ChangesBody, version: VersionParam = None
) -> CurrentSettings:
    return await _save_item(request, kind, None, data, version)


@patch(ITEM_PATH, summary="Change a service, person or resource")
async def change_one(
    request: Request,
    kind: FromPath[ItemKind],
    key: FromPath[str],
    data: ChangesBody,
    version: VersionParam = None,
) -> CurrentSettings:
    return await _save_item(request, kind, key, data, version)


@delete(ITEM_PATH, status_code=200, summary="Archive a service, person or resource")
async def archive(
    request: Request, kind: FromPath[ItemKind], key: FromPath[str], version: VersionParam = None
) -> CurrentSettings:
    async with open_transaction(request) as tx:
        await items.archive_item(tx, kind, key, version)
        return await _load_current(tx)


@get("/archived/{kind:str}", summary="Archived services, people or resources")
async def archived(request: Request, kind: FromPath[ItemKind]) -> Page[dict[str, Any]]:
    async with open_transaction(request) as tx:
        return Page(list((await list_archived_items(tx, kind)).values()), None)


@post(f"{ITEM_PATH}/restore", status_code=200, summary="Restore a service, person or resource")
async def restore(request: Request, kind: FromPath[ItemKind], key: FromPath[str]) -> CurrentSettings:
    async with open_transaction(request) as tx:
        await items.restore_item(tx, get_runtime(request).settings, kind, key)
        return await _load_current(tx)


HANDLERS = [read, change, add, change_one, archive, archived, restore]


class TimeOffBody(RequestBody, kw_only=True):
    when: Annotated[str, Meta(max_length=100)]
    staff: str | None = None


@post("/time-off", status_code=200, summary="Block time, for one person or for all")
async def add_time_off(request: Request, data: JSONBody[TimeOffBody]) -> Page[Collision]:
    async with open_transaction(request) as tx:
        business = await edits.add_time_off(tx, data.when, data.staff)
        return Page(await list_collisions(tx, business, clock.now()), None)


@delete("/time-off", summary="Take time off back")
async def remove_time_off(
    request: Request, when: FromQuery[str], staff: FromQuery[str | None] = None
) -> None:
    async with open_transaction(request) as tx:
        await edits.remove_time_off(tx, when, staff)


TIME_OFF_HANDLERS = [add_time_off, remove_time_off, collisions]


@get("/widget", summary="The widget's appearance and allowed sites")
async def read_widget(request: Request) -> JsonObject:
    return dict(to_plain(asdict(get_request_business(request).profile.widget)))


@patch("/widget", summary="Change the widget's settings")
async def save_widget(request: Request, data: JSONBody[JsonObject]) -> JsonObject:
    async with open_transaction(request) as tx:
        return dict(to_plain(asdict(await update_widget(tx, data))))


@put("/widget/logo", status_code=204, request_max_body_size=None, summary="Upload the logo as the body")
async def upload_logo(request: Request) -> None:
    jpeg = await read_logo(request.stream())
    async with open_transaction(request) as tx:
        await replace_logo(tx, jpeg)


@delete("/widget/logo", summary="Remove the logo")
async def remove_logo(request: Request) -> None:
    async with open_transaction(request) as tx:
        await replace_logo(tx, None)
