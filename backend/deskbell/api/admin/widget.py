"""/admin/widget: the widget's appearance, allowed sites and logo."""

from litestar import delete, get, patch, put
from litestar.params import JSONBody
from msgspec.structs import asdict

from deskbell.api.admin.schemas import JsonObject
from deskbell.api.request import ApiRequest
from deskbell.infra.codec import to_plain
from deskbell.tenants.widget import read_logo, replace_logo, update_widget


@get("/widget", summary="The widget's appearance and allowed sites")
async def read_widget(request: ApiRequest) -> JsonObject:
    return dict(to_plain(asdict(request.business.profile.widget)))


@patch("/widget", summary="Change the widget's settings")
async def save_widget(request: ApiRequest, data: JSONBody[JsonObject]) -> JsonObject:
    async with request.transaction() as tx:
        return dict(to_plain(asdict(await update_widget(tx, data))))


@put("/widget/logo", status_code=204, request_max_body_size=None, summary="Upload the logo as the body")
async def upload_logo(request: ApiRequest) -> None:
    jpeg = await read_logo(request.stream())
    async with request.transaction() as tx:
        await replace_logo(tx, jpeg)


@delete("/widget/logo", summary="Remove the logo")
async def remove_logo(request: ApiRequest) -> None:
    async with request.transaction() as tx:
        await replace_logo(tx, None)


HANDLERS = [read_widget, save_widget, upload_logo, remove_logo]
