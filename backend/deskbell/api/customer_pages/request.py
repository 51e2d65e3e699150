"""A request by signed link: checking the link, and rendering its page."""

import base64
import hashlib
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager
from functools import cache
from pathlib import Path
from uuid import UUID

from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import MediaType, Response
from msgspec import Struct

from deskbell.api.page_errors import translate_error
from deskbell.billing.deposits import request_deposit, requires_deposit
from deskbell.bookings.emails import customer_wording, customer_zone, summary_rows
from deskbell.bookings.links import LinkPurpose, signed_link, verify_link
from deskbell.bookings.schemas import Booking
from deskbell.bookings.service import BookingService
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business
from deskbell.web.requests import Request, get_client_key, get_runtime
from deskbell.web.responses import describe_error

_templates = Environment(
    loader=PackageLoader("deskbell.api.customer_pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

# The address is the key to the booking, so it must not leak as a referrer or rest in a cache.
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
    words, said = translate_error(request, status, detail)
    response = _render("frame.html", status, "#71717a", heading=said, words=words, profile=None, problem=None)
    response.headers.update(headers)
    return response


class SignedLinkRequest(Struct, frozen=True):
    request: Request
    business: Business
    subject: UUID

    @classmethod
    async def from_request(cls, request: Request, purpose: LinkPurpose) -> "SignedLinkRequest":
        runtime, path = get_runtime(request), request.path_params
        business = await get_business(runtime.database, path["slug"])
        async with runtime.database.transaction(business.id) as tx:
            return cls(request, business, await verify_link(tx, runtime.settings, purpose, path["token"]))

    @property
    def settings(self) -> Settings:
        return get_runtime(self.request).settings

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        return get_runtime(self.request).database.transaction(self.business.id)

    async def form_field(self, name: str) -> str:
        value = (await self.request.form()).get(name)
        return value if isinstance(value, str) else ""

    def booking_service(self, tx: Transaction) -> BookingService:
        return BookingService.for_customer(tx, self.settings, self.business, get_client_key(self.request))

    async def ask_for_deposit(self, tx: Transaction, booking: Booking) -> None:
        await request_deposit(tx, self.settings, self.business, booking, clock.now())

    async def wants_deposit(self, tx: Transaction, services: Iterable[str]) -> bool:
        return await requires_deposit(tx, self.settings, self.business, services)

    def link_path(self, booking: Booking, purpose: LinkPurpose = "booking") -> str:
        address = None if purpose == "pay" else booking.email
        link = signed_link(self.settings, self.business, purpose, booking.id, address)
        return link.removeprefix(self.settings.public_url)

    def redirect_to(self, booking: Booking, query: str = "") -> Response[str]:
        headers = PRIVATE_HEADERS | {"Location": self.link_path(booking) + query}
        return Response("", status_code=303, media_type=MediaType.HTML, headers=headers)

    def render(
        self,
        template: str,
        heading: str,
        booking: Booking | None = None,
        problem: str | None = None,
        language: str | None = None,
        **context: object,
    ) -> Response[str]:
        """`heading` and `problem` are keys of lines."""
        business, words = (
            self.business,
            customer_wording(self.business, booking.language if booking else language),
        )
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
