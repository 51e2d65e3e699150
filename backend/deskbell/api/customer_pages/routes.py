"""The router of the customers' pages.

Mail scanners open links and submit forms untouched, so neither may change anything.
"""

from litestar import Router

from deskbell.api.customer_pages import booking, pay, recall, ticket, waitlist_offer
from deskbell.api.customer_pages.request import SignedLinkRequest, error_page
from deskbell.bookings.links import LINKS_PATH

router = Router(
    f"{LINKS_PATH}/{{slug:str}}",
    route_handlers=[booking.router, waitlist_offer.router, pay.router, recall.router, ticket.router],
    request_class=SignedLinkRequest,
    exception_handlers={Exception: error_page, 500: error_page},
    request_max_body_size=10_000,
    include_in_schema=False,
)
