"""/admin/github: the repository that tickets are mirrored to."""

from litestar import delete, get, put
from litestar.params import JSONBody
from msgspec import Struct

from deskbell.api.request import ApiRequest
from deskbell.infra.errors import NotFound
from deskbell.tickets.github import repository
from deskbell.tickets.github.repository import GitHubAccess
from deskbell.tickets.queries import find_repository


class ConnectedRepository(Struct, frozen=True):
    repository: str
    public: bool


async def _load_repository(request: ApiRequest) -> ConnectedRepository:
    async with request.transaction() as tx:
        if not (found := await find_repository(tx)):
            raise NotFound("No GitHub repository is connected.")
    return ConnectedRepository(found.name, found.public)


@get("/github", summary="The repository that tickets are mirrored to")
async def read_github(request: ApiRequest) -> ConnectedRepository:
    return await _load_repository(request)


@put("/github", summary="Mirror new tickets to a repository")
async def connect_github(request: ApiRequest, data: JSONBody[GitHubAccess]) -> ConnectedRepository:
    await repository.connect_repository(request.runtime, request.business, data, request.client_key)
    return await _load_repository(request)


@delete("/github", summary="Stop mirroring, and forget the token")
async def disconnect_github(request: ApiRequest) -> None:
    async with request.transaction() as tx:
        await repository.disconnect_repository(tx, request.settings)


HANDLERS = [read_github, connect_github, disconnect_github]
