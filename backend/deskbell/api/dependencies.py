"""What routes get from a request once a guard has found its business."""

from contextlib import AbstractAsyncContextManager
from typing import Annotated

from litestar.params import QueryParameter

from deskbell.database.pagination import MAX_PAGE_SIZE
from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business
from deskbell.web.requests import Request, get_runtime

PageSize = Annotated[int, QueryParameter(ge=1, le=MAX_PAGE_SIZE)]


def get_request_business(request: Request) -> Business:
    business: Business = request.state.business
    return business


def open_transaction(request: Request) -> AbstractAsyncContextManager[Transaction]:
    return get_runtime(request).database.transaction(get_request_business(request).id)
