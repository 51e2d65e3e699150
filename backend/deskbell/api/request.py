"""The request that the API's handlers receive, and the parameters that they share."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Annotated

from litestar.params import QueryParameter

from deskbell.database.pagination import MAX_PAGE_SIZE
from deskbell.database.transaction import Transaction
from deskbell.infra.settings import Settings
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.web.requests import LimitedRequest, get_client_key, get_runtime

PageSize = Annotated[int, QueryParameter(ge=1, le=MAX_PAGE_SIZE)]


class ApiRequest(LimitedRequest):
    @property
    def runtime(self) -> Runtime:
        return get_runtime(self)

    @property
    def settings(self) -> Settings:
        return self.runtime.settings

    @property
    def client_key(self) -> str | None:
        return get_client_key(self)

    @property
    def business(self) -> Business:
        """Set by the route's guard."""
        business: Business = self.state.business
        return business

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        return self.runtime.database.transaction(self.business.id)

    async def read_upload(self, check_size: Callable[[int], None]) -> bytes:
        """Reads the body, and stops as soon as `check_size` raises for the bytes read so far."""
        upload = bytearray()
        async for chunk in self.stream():
            upload += chunk
            check_size(len(upload))
        return bytes(upload)
