"""A request from someone who has been let into a business's dashboard."""

from contextlib import AbstractAsyncContextManager
from datetime import date
from typing import Any
from urllib.parse import urlencode

from litestar import Response

from deskbell.billing.warnings import money_warnings
from deskbell.conversations.inbox import count_conversations
from deskbell.dashboard.guards import Account
from deskbell.dashboard.navigation import menu_for
from deskbell.dashboard.rendering import ROOT, done, go_to, render_with_notice, sent_by_script
from deskbell.dashboard.times import Times
from deskbell.helpdesk.runs import count_approvals
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.runtime import Runtime
from deskbell.infra.web import LimitedRequest, runtime_of
from deskbell.mail.outbox import can_send
from deskbell.tenants.business import Business
from deskbell.tenants.roles import Role, reaches


class OfficeRequest(LimitedRequest):
    @property
    def runtime(self) -> Runtime:
        return runtime_of(self)

    @property
    def account(self) -> Account:
        account: Account = self.state.account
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

    def may(self, least: Role) -> bool:
        """For hiding what a role cannot use. It is the rings in routes.py that refuse it."""
        return reaches(self.role, least)

    @property
    def author(self) -> str:
        """Whom an audit trail names."""
        return self.account.user.email

    @property
    def today(self) -> date:
        return self.business.today(clock.now())

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        return self.runtime.database.transaction(self.business.id)

    async def fields(self, *names: str) -> dict[str, str]:
        """Those of these that the form has."""
        form = await self.form()
        return {name: str(form[name]) for name in names if name in form}

    async def field(self, name: str) -> str:
        return (await self.fields(name)).get(name, "")

    async def revision(self) -> str | None:
        """Of the record as the form showed it."""
        return await self.field("revision") or None

    def link(self, *parts: object, **query: object) -> str:
        """An address within this business's dashboard. Empty parameters are left out."""
        path = "/".join(map(str, (ROOT, self.business.slug, *parts)))
        return _with_query(path, query)

    def here(self, **changes: object) -> str:
        """This page's address, with some parameters changed."""
        return _with_query(self.url.path, dict(self.query_params) | changes)

    async def page(self, template: str, /, **context: object) -> Response[str]:
        async with self.transaction() as tx:
            escalated = await count_conversations(tx, "escalated")
            approvals = await count_approvals(tx)
            warnings = await money_warnings(tx, self.runtime.settings, self.business)
        return render_with_notice(
            self,
            template,
            account=self.account,
            business=self.business,
            link=self.link,
            here=self.here,
            times=Times(self.business, clock.now()),
            menu=menu_for(self.app, self.role, self.runtime.settings),
            may=self.may,
            read_only=not self.may(self.route_handler.opt["role_to_change"]),
            escalated=escalated,
            approvals=approvals,
            sends_mail=can_send(self.runtime.settings),
            money_warnings=warnings,
            **context,
        )

    def done(self, notice: str, url: str) -> Response[str]:
        """Ends a write: goes to a page, which says once what has happened."""
        return done(self, notice, url)

    def stay(self, url: str) -> Response[str]:
        """Ends a write that its page shows by refreshing, which keeps whatever else is being typed there."""
        return Response("", status_code=204) if sent_by_script(self) else go_to(self, url)


def _with_query(path: str, query: dict[str, Any]) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path
