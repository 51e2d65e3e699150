"""A request by signed link, and the page that answers it."""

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

from deskbell.api.refusing import refusal_for
from deskbell.billing.deposits import ask_for_deposit, wants_deposit
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.settings import Settings
from deskbell.infra.web import Request, client_of, explain, runtime_of
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.describing import rows_of, words_for, zone_for
from deskbell.scheduling.links import Purpose, link_to, subject_of
from deskbell.scheduling.service import BookingService
from deskbell.tenants.business import Business, find_business

_templates = Environment(
    loader=PackageLoader("deskbell.api.my"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

# The address is the key to the booking, so it must not leak as a referrer or rest in a cache.
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"}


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
    headers = PRIVATE | {"Content-Security-Policy": policy}
    return Response(html, status_code=status, media_type=MediaType.HTML, headers=headers)


def error_page(request: Request, error: Exception) -> Response[str]:
    status, detail, headers = explain(request, error)
    words, said = refusal_for(request, status, detail)
    response = _render("frame.html", status, "#71717a", heading=said, words=words, profile=None, problem=None)
    response.headers.update(headers)
    return response


class Visiting(Struct, frozen=True):
    request: Request
    business: Business
    subject: UUID

    @classmethod
    async def of(cls, request: Request, purpose: Purpose) -> "Visiting":
        runtime, path = runtime_of(request), request.path_params
        business = await find_business(runtime.database, path["slug"])
        async with runtime.database.transaction(business.id) as tx:
            return cls(request, business, await subject_of(tx, runtime.settings, purpose, path["token"]))

    @property
    def settings(self) -> Settings:
        return runtime_of(self.request).settings

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        return runtime_of(self.request).database.transaction(self.business.id)

    async def field(self, name: str) -> str:
        value = (await self.request.form()).get(name)
        return value if isinstance(value, str) else ""

    def bookings(self, tx: Transaction) -> BookingService:
        return BookingService.for_customer(tx, self.settings, self.business, client_of(self.request))

    async def ask_for_deposit(self, tx: Transaction, booking: Booking) -> None:
        await ask_for_deposit(tx, self.settings, self.business, booking, clock.now())

    async def wants_deposit(self, tx: Transaction, services: Iterable[str]) -> bool:
        return await wants_deposit(tx, self.settings, self.business, services)

    def path_of(self, booking: Booking, purpose: Purpose = "booking") -> str:
        address = None if purpose == "pay" else booking.email
        link = link_to(self.settings, self.business, purpose, booking.id, address)
        return link.removeprefix(self.settings.public_url)

    def go_to(self, booking: Booking, query: str = "") -> Response[str]:
        headers = PRIVATE | {"Location": self.path_of(booking) + query}
        return Response("", status_code=303, media_type=MediaType.HTML, headers=headers)

    def page(
        self,
        template: str,
        heading: str,
        booking: Booking | None = None,
        problem: str | None = None,
        language: str | None = None,
        **context: object,
    ) -> Response[str]:
        """`heading` and `problem` are keys of lines."""
        business, words = self.business, words_for(self.business, booking.language if booking else language)
        rows = rows_of(business, booking, words, zone_for(business, booking)) if booking else []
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
