"""/my: the pages that a customer's signed links open. They use no script or cookie, and opening one
changes nothing.

Opening one changes nothing, and neither does sending its form untouched, as mail scanners do.
"""

from litestar import Router

from deskbell.api.customer_pages import booking, pay, recall, waitlist_offer
from deskbell.api.customer_pages.request import error_page
from deskbell.bookings.links import LINKS_PATH

router = Router(
    f"{LINKS_PATH}/{{slug:str}}",
    route_handlers=[*booking.HANDLERS, *waitlist_offer.HANDLERS, *pay.HANDLERS, *recall.HANDLERS],
    exception_handlers={Exception: error_page, 500: error_page},
    request_max_body_size=10_000,
    include_in_schema=False,
)
