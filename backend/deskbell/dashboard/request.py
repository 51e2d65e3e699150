"""The request that the dashboard's handlers receive, with its user, role, links and page rendering."""

from contextlib import AbstractAsyncContextManager
from datetime import date
from typing import Any
from urllib.parse import quote, urlencode

from litestar import Response

from deskbell.accounts.queries import list_members
from deskbell.accounts.roles import Role, has_role
from deskbell.billing.banners import list_billing_banners
from deskbell.conversations.queries import count_conversations
from deskbell.dashboard.auth import SignedInAccount
from deskbell.dashboard.display import Team, TimeFormatter
from deskbell.dashboard.navigation import build_menu
from deskbell.dashboard.rendering import NOTICE_COOKIE, ROOT, is_htmx, redirect, render_with_notice
from deskbell.database.transaction import Transaction
from deskbell.helpdesk.queries import count_approvals
from deskbell.infra import clock
from deskbell.mail.service import can_send_email
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.web.requests import LimitedRequest, get_runtime


class DashboardRequest(LimitedRequest):
    @property
    def runtime(self) -> Runtime:
        return get_runtime(self)

    @property
    def account(self) -> SignedInAccount:
        account: SignedInAccount = self.state.account
        return account

    @property
    def business(self) -> Business:
        business: Business = self.state.business
        return business

    @property
    def role(self) -> Role:
        role = self.account.role_in(self.business.slug)
        assert role
        return role

    def has_role(self, least: Role) -> bool:
        """For hiding what a role cannot use. The guards in routes.py enforce it."""
        return has_role(self.role, least)

    @property
    def author(self) -> str:
        """Whom the audit log and histories name."""
        return self.account.user.email

    @property
    def today(self) -> date:
        return self.business.today(clock.now())

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        return self.runtime.database.transaction(self.business.id)

    def link(self, *parts: object, **query: object) -> str:
        """An address within this business's dashboard. Empty parameters are left out."""
        path = "/".join(map(str, (ROOT, self.business.slug, *parts)))
        return _add_query(path, query)

    def current_url(self, **changes: object) -> str:
        """This page's address, with some parameters changed."""
        return _add_query(self.url.path, dict(self.query_params) | changes)

    async def render(self, template: str, /, **context: object) -> Response[str]:
        async with self.transaction() as tx:
            escalated = await count_conversations(tx, "escalated")
            approvals = await count_approvals(tx)
            banners = await list_billing_banners(tx, self.runtime.settings, self.business)
            team = Team(await list_members(tx))
        return render_with_notice(
            self,
            template,
            account=self.account,
            business=self.business,
            team=team,
            link=self.link,
            current_url=self.current_url,
            times=TimeFormatter(self.business, clock.now()),
            menu=build_menu(self.app, self.role, self.runtime.settings),
            has_role=self.has_role,
            read_only=not self.has_role(self.route_handler.opt["role_to_change"]),
            escalated=escalated,
            approvals=approvals,
            sends_mail=can_send_email(self.runtime.settings),
            billing_banners=banners,
            **context,
        )

    def done(self, notice: str, url: str) -> Response[str]:
        """Ends a write: goes to a page, which says once what has happened."""
        response = redirect(self, url)
        response.set_cookie(NOTICE_COOKIE, quote(notice), max_age=30, path=ROOT, httponly=True)
        return response

    def refresh(self, url: str) -> Response[str]:
        """Ends a write that its page shows by refreshing, which keeps whatever else is being typed there."""
        return Response("", status_code=204) if is_htmx(self) else redirect(self, url)


def _add_query(path: str, query: dict[str, Any]) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path
