"""The dashboard's menu, filtered by role."""

from collections.abc import Callable
from functools import cache

from litestar import Litestar
from litestar.routes import HTTPRoute
from msgspec import Struct

from deskbell.accounts.roles import Role, has_role
from deskbell.billing.plans import plans_enabled
from deskbell.billing.stripe_accounts import deposits_enabled
from deskbell.dashboard.rendering import ROOT
from deskbell.infra.settings import Settings


class MenuItem(Struct, frozen=True):
    path: str
    """Also the name of its icon."""
    label: str
    daily: bool = False
    """On a phone the first four of these are in the bar at the bottom. The rest are under More."""
    only_if: Callable[[Settings], bool] | None = None


MAIN_ITEMS = (
    MenuItem("today", "Today", daily=True),
    MenuItem("inbox", "Inbox", daily=True),
    MenuItem("calendar", "Bookings", daily=True),
    MenuItem("tickets", "Tickets"),
    MenuItem("approvals", "Approvals"),
    MenuItem("contacts", "Contacts", daily=True),
    MenuItem("knowledge", "Knowledge"),
    MenuItem("copilot", "Copilot"),
    MenuItem("reports", "Reports"),
    MenuItem("search", "Search"),
)

# Folded away until one of them is open, and shown without icons.
SETTINGS_ITEMS = (
    MenuItem("details", "Business details"),
    MenuItem("hours", "Hours"),
    MenuItem("services", "Services"),
    MenuItem("staff", "Staff"),
    MenuItem("resources", "Rooms, equipment"),
    MenuItem("calendars", "Calendars"),
    MenuItem("helpdesk", "Helpdesk"),
    MenuItem("assistant", "Assistant"),
    MenuItem("appearance", "Appearance"),
    MenuItem("install", "Install"),
    MenuItem("team", "Team"),
    MenuItem("keys", "API keys"),
    MenuItem("webhooks", "Webhooks"),
    MenuItem("mail", "Sent mail"),
    MenuItem("audit", "Audit log"),
    MenuItem("data", "Your data"),
    MenuItem("deposits", "Deposits", only_if=deposits_enabled),
    MenuItem("billing", "Billing", only_if=plans_enabled),
)


class Menu(Struct, frozen=True):
    bar: list[MenuItem]
    work: list[MenuItem]
    settings: list[MenuItem]


@cache
def build_menu(app: Litestar, role: Role, settings: Settings) -> Menu:
    """Reads each page's role from its route, so the menu offers just what the guard lets through."""
    least = {
        route.path_format: route.route_handler_map["GET"][0].opt.get("role")
        for route in app.routes
        if isinstance(route, HTTPRoute) and "GET" in route.methods
    }

    def allowed(sections: tuple[MenuItem, ...]) -> list[MenuItem]:
        return [
            each
            for each in sections
            if not each.only_if or each.only_if(settings)
            if (required := least[f"{ROOT}/{{slug}}/{each.path}"]) and has_role(role, required)
        ]

    bar = [each for each in allowed(MAIN_ITEMS) if each.daily][:4]
    return Menu(bar, [each for each in allowed(MAIN_ITEMS) if each not in bar], allowed(SETTINGS_ITEMS))
