"""The parts of a business's dashboard, in the order of its menu."""

from collections.abc import Callable
from functools import cache

from litestar import Litestar
from litestar.routes import HTTPRoute
from msgspec import Struct

from deskbell.billing.accounts import offers_deposits
from deskbell.billing.plans import sells_plans
from deskbell.dashboard.rendering import ROOT
from deskbell.infra.settings import Settings
from deskbell.tenants.roles import Role, reaches


class Section(Struct, frozen=True):
    path: str
    """Also the name of its icon."""
    label: str
    daily: bool = False
    """On a phone the first four of these are in the bar at the bottom. The rest are under More."""
    only_if: Callable[[Settings], bool] | None = None


WORK = (
    Section("today", "Today", daily=True),
    Section("inbox", "Inbox", daily=True),
    Section("calendar", "Bookings", daily=True),
    Section("tickets", "Tickets"),
    Section("approvals", "Approvals"),
    Section("contacts", "Contacts", daily=True),
    Section("knowledge", "Knowledge"),
    Section("copilot", "Copilot"),
    Section("reports", "Reports"),
    Section("search", "Search"),
)

# Folded away until one of them is open, and shown without icons.
SETTINGS = (
    Section("details", "Business details"),
    Section("hours", "Hours"),
    Section("services", "Services"),
    Section("staff", "Staff"),
    Section("resources", "Rooms, equipment"),
    Section("calendars", "Calendars"),
    Section("helpdesk", "Helpdesk"),
    Section("assistant", "Assistant"),
    Section("appearance", "Appearance"),
    Section("install", "Install"),
    Section("team", "Team"),
    Section("keys", "API keys"),
    Section("webhooks", "Webhooks"),
    Section("mail", "Sent mail"),
    Section("audit", "Audit log"),
    Section("data", "Your data"),
    Section("deposits", "Deposits", only_if=offers_deposits),
    Section("billing", "Billing", only_if=sells_plans),
)


class Menu(Struct, frozen=True):
    bar: list[Section]
    work: list[Section]
    settings: list[Section]


@cache
def menu_for(app: Litestar, role: Role, settings: Settings) -> Menu:
    """Read from the rings in routes.py, so that it offers just what the guard lets through."""
    least = {
        route.path_format: route.route_handler_map["GET"][0].opt.get("role")
        for route in app.routes
        if isinstance(route, HTTPRoute) and "GET" in route.methods
    }

    def allowed(sections: tuple[Section, ...]) -> list[Section]:
        return [
            each
            for each in sections
            if not each.only_if or each.only_if(settings)
            if (ring := least[f"{ROOT}/{{slug}}/{each.path}"]) and reaches(role, ring)
        ]

    bar = [each for each in allowed(WORK) if each.daily][:4]
    return Menu(bar, [each for each in allowed(WORK) if each not in bar], allowed(SETTINGS))
