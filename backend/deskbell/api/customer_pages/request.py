"""A request by signed link: checking the link, and rendering its page."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from uuid import UUID

from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import MediaType, Response
from litestar.types import Guard

from deskbell.api.page_errors import translate_error
from deskbell.api.request import ApiRequest
from deskbell.bookings.emails import customer_wording, customer_zone, summary_rows
from deskbell.bookings.links import AddressFinder, LinkPurpose, signed_link, verify_link
from deskbell.bookings.schemas import Booking
from deskbell.bookings.service import BookingService
from deskbell.database.transaction import Transaction
from deskbell.tenants.service import get_business
from deskbell.web.requests import Connection, Request, get_runtime
from deskbell.web.responses import describe_error

_templates = Environment(
    loader=PackageLoader("deskbell.api.customer_pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

# The URL is the key to the booking, so it must not leak as a referrer or stay in a cache.
PRIVATE_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"}


@cache
def _stylesheet() -> str:
    return (Path(__file__).parent / "templates/page.css").read_text()


def _render(template: str, status: int, color: str, **context: object) -> Response[str]:
    style = f":root{{--brand:{color}}}{_stylesheet()}"
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    # The sandbox gives the page an origin of its own, apart from the dashboard's.
    policy = (
        f"sandbox allow-forms allow-top-navigation-to-custom-protocols; default-src 'none'; "
        f"style-src 'sha256-{digest}'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
    html = _templates.get_template(template).render(context, style=style)
    headers = PRIVATE_HEADERS | {"Content-Security-Policy": policy}
    return Response(html, status_code=status, media_type=MediaType.HTML, headers=headers)


def error_page(request: Request, error: Exception) -> Response[str]:
    status, detail, headers = describe_error(request, error)
    words, text = translate_error(request, status, detail)
    response = _render(
        "layout.html", status, "#71717a", heading=text, words=words, profile=None, problem=None
    )
    response.headers.update(headers)
    return response


def private_redirect(url: str) -> Response[str]:
    return Response(
        "", status_code=303, media_type=MediaType.HTML, headers=PRIVATE_HEADERS | {"Location": url}
    )


def require_link(purpose: LinkPurpose, find_addresses: AddressFinder | None = None) -> Guard:
    """Returns a guard that verifies the link's signature, and finds its business and its subject."""

    async def guard(connection: Connection, _: object) -> None:
        runtime = get_runtime(connection)
        business = await get_business(runtime.database, connection.path_params["slug"])
        token = connection.path_params["token"]
        async with runtime.database.transaction(business.id) as tx:
            subject = await verify_link(tx, runtime.settings, purpose, token, find_addresses)
        connection.state.update(business=business, subject=subject)

    return guard


class SignedLinkRequest(ApiRequest):
    @property
    def subject(self) -> UUID:
        """The booking, waitlist entry or ticket report that the link was signed for."""
        subject: UUID = self.state.subject
        return subject

    def booking_service(self, tx: Transaction) -> BookingService:
        return BookingService.for_customer(tx, self.settings, self.business, self.client_key)

    def link_path(self, booking: Booking, purpose: LinkPurpose = "booking") -> str:
        email = None if purpose == "pay" else booking.email
        link = signed_link(self.settings, self.business, purpose, booking.id, email)
        return link.removeprefix(self.settings.public_url)

    def redirect_to(self, booking: Booking, query: str = "") -> Response[str]:
        return private_redirect(self.link_path(booking) + query)

    def render(
        self,
        template: str,
        heading: str,
        booking: Booking | None = None,
        problem: str | None = None,
        language: str | None = None,
        **context: object,
    ) -> Response[str]:
        """Renders in the booking's language, or else `language`. `heading` and `problem` are wording keys."""
        business = self.business
        words = customer_wording(business, booking.language if booking else language)
        rows = summary_rows(business, booking, words, customer_zone(business, booking)) if booking else []
        return _render(
            template,
            422 if problem else 200,
            business.profile.widget.color,
            heading=words(heading),
            problem=problem and words(problem),
            rows=[(words("row_name"), booking.name), *rows] if booking else [],
            words=words,
            profile=business.profile,
            **context,
        )
