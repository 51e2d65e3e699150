"""Stripe on loopback, for the real SDK, with hosted pages that a browser can use."""

import asyncio
import html
import json
import re
import time
import uuid
from collections import Counter
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from litestar import Litestar, Request, Response, route

from tests.support.servers import serving

KEY, PLANS_SECRET, DEPOSITS_SECRET = "sk_test_loopback", "whsec_plans", "whsec_deposits"
ACCOUNTS_SECRET = "whsec_accounts"
PLANS = Path(__file__).with_name("plans.yaml")


class Refused(Exception):
    def __init__(self, status, message, kind="invalid_request_error", code=None):
        self.status, self.body = status, {"error": {"type": kind, "message": message, "code": code}}


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:16]}"


def listing(items):
    return {"object": "list", "data": list(reversed(items)), "has_more": False}


class FakeStripe:
    def __init__(self, http):
        self.http, self.address = http, None
        self.objects, self.owners, self.asked = {}, {}, {}
        """By id: each object, the connected account that it lives on, and the parameters that made it."""
        self.revoked, self.events, self.calls, self._answers = set(), [], Counter(), {}
        self.faults = {}
        """By name of handler, what its next requests meet: a status, "hang", "drop" or an async function."""
        self.forbidden = set()
        """The names of the handlers that the key, a restricted one, may not reach."""
        self.accounts_version = 2
        """In which the platform may make accounts. Version 2 refuses accounts that were made in 1."""
        self.refund_status = "succeeded"
        self.delivers = False
        """Whether the hosted pages send their events at once. Otherwise they wait for `deliver`."""
        self.closing = asyncio.Event()

    def all(self, kind):
        return [each for each in self.objects.values() if each["object"] == kind]

    def _new(self, prefix, kind, account=None, asked=None, **fields):
        id_ = new_id(prefix)
        self.objects[id_] = {"id": id_, "object": kind, "livemode": False} | fields
        self.owners[id_], self.asked[id_] = account, asked
        return self.objects[id_]

    def _find(self, id_, account):
        if id_ not in self.objects or self.owners[id_] != account:
            raise Refused(404, f"No such object: {id_}")
        return self.objects[id_]

    # What happens at Stripe.

    def emit(self, kind, about, account=None):
        event = {"id": new_id("evt"), "object": "event", "type": kind, "livemode": False}
        account = account or self.owners.get(about["id"])
        self.events.append(
            event | {"data": {"object": dict(about)}} | ({"account": account} if account else {})
        )

    def emit_thin(self, kind, account):
        related = {
            "id": account["id"],
            "type": "v2.core.account",
            "url": f"/v2/core/accounts/{account['id']}",
        }
        event = {"id": new_id("evt"), "object": "v2.core.event", "type": kind, "livemode": False}
        self.events.append(event | {"related_object": related})

    async def send(self, event, secret=None, age=0, path=None):
        from stripe import WebhookSignature

        body, connect = json.dumps(event), "account" in event
        if event.get("object") == "v2.core.event":
            secret, path = secret or ACCOUNTS_SECRET, path or "/stripe/accounts"
        secret = secret or (DEPOSITS_SECRET if connect else PLANS_SECRET)
        signed = WebhookSignature.generate_signature_header(body, secret, int(time.time()) - age)
        path = path or ("/stripe/deposits" if connect else "/stripe/plans")
        return await self.http.post(path, content=body, headers={"Stripe-Signature": signed})

    async def deliver(self):
        events, self.events = self.events, []
        for event in events:
            assert (await self.send(event)).status_code == 204
        return events

    def pay(self, session, settled=True):
        assert session["status"] == "open" and time.time() < session["expires_at"]
        session |= {"status": "complete", "url": None, "payment_status": "paid" if settled else "unpaid"}
        asked = self.asked[session["id"]]
        if session["mode"] == "payment":
            account, amount = self.owners[session["id"]], session["amount_total"]
            session["payment_intent"] = self._new("pi", "payment_intent", account, amount=amount)["id"]
        else:
            trial_end = int(asked.get("subscription_data[trial_end]", 0))
            price = {"id": asked["line_items[0][price]"], "object": "price"}
            item = {"price": price, "current_period_end": trial_end or int(time.time()) + 30 * 86400}
            subscription = self._new(
                *("sub", "subscription"),
                customer=session["customer"],
                status="trialing" if trial_end else "active",
                items=listing([item]),
                cancel_at=None,
                cancel_at_period_end=False,
            )
            self.emit("customer.subscription.created", subscription)
        self.emit("checkout.session.completed", session)

    def update(self, about, kind, **changes):
        about |= changes
        self.emit(kind, about)

    def dispute(self, payment):
        about = {"payment_intent": payment["id"], "amount": payment["amount"], "status": "needs_response"}
        dispute = self._new("du", "dispute", self.owners[payment["id"]], **about)
        self.emit("charge.dispute.created", dispute)
        return dispute

    def finish_onboarding(self, account):
        self.set_card_payments(account, "active")

    def set_card_payments(self, account, status):
        account |= {"charges_enabled": status == "active", "capabilities": {"card_payments": status}}
        if self._is_v2(account):
            self.emit_thin("v2.core.account[configuration.merchant].capability_status_updated", account)
        else:
            self.emit("account.updated", account, account["id"])

    def _is_v2(self, account):
        return "configuration" in self.asked[account["id"]]

    def revoke(self, account_id):
        self.revoked.add(account_id)
        self.emit("account.application.deauthorized", {"id": "ca_app", "object": "application"}, account_id)

    # Its API.

    def create_checkout(self, asked, account):
        now, paying = time.time(), asked["mode"] == "payment"
        expires_at = int(asked.get("expires_at", now + 86400))
        if any(name.startswith("payment_method_types") for name in asked):
            raise Refused(400, "Received unknown parameter: payment_method_types")
        if account and asked.get("managed_payments[enabled]") != "false":
            raise Refused(400, "Managed Payments, which is on by default, cannot be used with Connect.")
        if not now + 1800 <= expires_at <= now + 86400:
            raise Refused(400, "expires_at must be 30 minutes to 24 hours from now")
        if int(asked.get("subscription_data[trial_end]", 2**40)) < now + 48 * 3600:
            raise Refused(400, "trial_end must be at least 48 hours from now")
        if account and not self.objects[account]["charges_enabled"]:
            raise Refused(400, "This account cannot make charges.")
        amount = int(asked["line_items[0][price_data][unit_amount]"]) if paying else None
        if paying and amount < 50:
            raise Refused(400, "The total must be at least 0.50.")
        session = self._new(
            *("cs", "checkout.session", account, asked),
            mode=asked["mode"],
            status="open",
            payment_status="unpaid",
            payment_intent=None,
            amount_total=amount,
            currency=asked.get("line_items[0][price_data][currency]"),
            customer=asked.get("customer"),
            expires_at=expires_at,
        )
        session["url"] = f"{self.address}/hosted/{session['id']}"
        return session

    def read_checkout(self, asked, account, id_):
        session = self._find(id_, account)
        if session["status"] == "open" and session["expires_at"] < time.time():
            self.update(session, "checkout.session.expired", status="expired", url=None)
        return session

    def expire_checkout(self, asked, account, id_):
        if (session := self.read_checkout(asked, account, id_))["status"] != "open":
            raise Refused(400, "Only an open Checkout Session can be expired.")
        self.update(session, "checkout.session.expired", status="expired", url=None)
        return session

    def list_checkouts(self, asked, account):
        wanted = asked["customer"], asked["status"]
        return listing([s for s in self.all("checkout.session") if (s["customer"], s["status"]) == wanted])

    def create_customer(self, asked, account):
        return self._new("cus", "customer", asked=asked)

    def list_subscriptions(self, asked, account):
        own = [each for each in self.all("subscription") if each["customer"] == asked["customer"]]
        return listing([each for each in own if asked.get("status") == "all" or each["status"] != "canceled"])

    def cancel_subscription(self, asked, account, id_):
        self.update(self._find(id_, None), "customer.subscription.deleted", status="canceled")
        return self._find(id_, None)

    def create_portal(self, asked, account):
        portal = self._new("bps", "billing_portal.session", asked=asked)
        return portal | {"url": f"{self.address}/hosted/{portal['id']}"}

    def create_account(self, asked, account):
        if self.accounts_version != 1:
            raise Refused(400, "New platforms must create accounts with POST /v2/core/accounts.")
        return self._new("acct", "account", asked=asked, charges_enabled=False, capabilities={})

    def _need_v2(self, account_id=None):
        if self.accounts_version != 2:
            raise Refused(400, "Accounts v2 is not enabled.", code="accounts_v2_access_blocked")
        if account_id and not self._is_v2(self._find(account_id, None)):
            raise Refused(400, "V1 Account ID cannot be used.", code="v1_account_instead_of_v2_account")

    def create_v2_account(self, asked, account):
        self._need_v2()
        if not (country := asked.get("identity", {}).get("country")):
            raise Refused(400, "identity.country is required.", code="identity_country_required")
        if country.upper() == "AQ":
            raise Refused(400, "Accounts cannot be made in this country.")
        if not ("dashboard" in asked and len(asked.get("defaults", {}).get("responsibilities", ())) == 2):
            raise Refused(400, "A merchant needs a dashboard and both responsibilities.")
        assert asked["configuration"]["merchant"]["capabilities"]["card_payments"]["requested"] is True
        made = self._new("acct", "account", asked=asked, charges_enabled=False, capabilities={})
        return self.read_v2_account({}, None, made["id"])

    def read_v2_account(self, asked, account, id_):
        self._need_v2(id_)
        found = self._find(id_, None)
        cards = {"status": found["capabilities"].get("card_payments", "restricted")}
        merchant = {"merchant": {"capabilities": {"card_payments": cards}}}
        included = merchant if asked.get("include[0]") == "configuration.merchant" else None
        return {
            "id": id_,
            "object": "v2.core.account",
            "closed": "closed" in found,
            "configuration": included,
        }

    def create_v2_account_link(self, asked, account):
        self._need_v2(asked["account"])
        flow = asked["use_case"][asked["use_case"]["type"]]
        if "configurations" in flow or "refresh_url" not in flow:
            raise Refused(400, "Some fields in the request were invalid.", code="invalid_fields")
        link = self.create_account_link({"account": asked["account"], **flow}, account)
        return link | {"object": "v2.core.account_link"}

    def read_account(self, asked, account, id_):
        return self._find(id_, None)

    def create_account_link(self, asked, account):
        link = self._new("link", "account_link", asked=asked)
        return {"object": "account_link", "url": f"{self.address}/hosted/{link['id']}"}

    def list_refunds(self, asked, account):
        payment = self._find(asked["payment_intent"], account)
        return listing([each for each in self.all("refund") if each["payment_intent"] == payment["id"]])

    def list_disputes(self, asked, account):
        payment = self._find(asked["payment_intent"], account)
        return listing([each for each in self.all("dispute") if each["payment_intent"] == payment["id"]])

    def create_refund(self, asked, account):
        if any(each["status"] != "won" for each in self.list_disputes(asked, account)["data"]):
            raise Refused(400, "This charge has been charged back.")
        payment, earlier = self._find(asked["payment_intent"], account), self.list_refunds(asked, account)
        left = payment["amount"] - sum(
            each["amount"] for each in earlier["data"] if each["status"] != "failed"
        )
        if not 0 < (amount := int(asked.get("amount", left))) <= left:
            raise Refused(400, "Charge has already been refunded.")
        refund = self._new(
            "re", "refund", account, payment_intent=payment["id"], amount=amount, status=self.refund_status
        )
        self.emit("refund.created", refund)
        return refund

    ROUTES = (
        ("POST checkout/sessions", create_checkout),
        ("GET checkout/sessions", list_checkouts),
        (r"GET checkout/sessions/(\w+)", read_checkout),
        (r"POST checkout/sessions/(\w+)/expire", expire_checkout),
        ("POST customers", create_customer),
        ("GET subscriptions", list_subscriptions),
        (r"DELETE subscriptions/(\w+)", cancel_subscription),
        ("POST billing_portal/sessions", create_portal),
        ("POST accounts", create_account),
        (r"GET accounts/(\w+)", read_account),
        ("POST account_links", create_account_link),
        ("POST /v2/core/accounts", create_v2_account),
        (r"GET /v2/core/accounts/(\w+)", read_v2_account),
        ("POST /v2/core/account_links", create_v2_account_link),
        ("GET disputes", list_disputes),
        ("GET refunds", list_refunds),
        ("POST refunds", create_refund),
    )

    def _run(self, handler, asked, headers, ids, fault):
        account, key = headers.get("stripe-account"), headers.get("idempotency-key")
        if headers["authorization"] != f"Bearer {KEY}":
            raise Refused(401, "Invalid API key.")
        if self.revoked & {account, *ids}:
            if handler.__name__ == "read_v2_account":
                raise Refused(403, "Permission denied.", code="forbidden")
            raise Refused(
                403, "The provided key does not have access to this account.", code="account_invalid"
            )
        if handler.__name__ in self.forbidden:
            raise Refused(403, "The provided key does not have the required permissions for this endpoint.")
        if fault in (409, 429):
            raise Refused(fault, "Not now.")
        if saved := key and self._answers.get((account, key)):
            if saved[0] != asked:
                raise Refused(400, "This key was used with other parameters.", "idempotency_error")
            return saved[1]
        if fault == 500:
            answer = 500, json.dumps({"error": {"type": "api_error", "message": "Something broke."}})
        else:
            answer = 200, json.dumps(handler(self, asked, account, *ids))
        self._answers[account, key] = asked, answer
        return answer

    async def answer(self, request):
        line = f"{request.method} {request.url.path.removeprefix('/v1/')}"
        text = (await request.body()).decode()
        is_json = request.url.path.startswith("/v2/") and text
        asked = json.loads(text) if is_json else dict(parse_qsl(text or request.url.query))
        handler, found = next((h, m) for pattern, h in self.ROUTES if (m := re.fullmatch(pattern, line)))
        self.calls[handler.__name__] += 1
        fault = waiting.pop(0) if (waiting := self.faults.get(handler.__name__)) else None
        try:
            status, body = self._run(handler, asked, request.headers, found.groups(), fault)
        except Refused as refusal:
            status, body = refusal.status, json.dumps(refusal.body)
        # These come after the request has taken effect.
        if fault == "hang":
            await self.closing.wait()
        elif fault == "drop":
            request.receive.__self__.transport.abort()
        elif callable(fault):
            await fault()
        return Response(body.encode(), status_code=status, media_type="application/json")

    async def hosted_page(self, request):
        about = self.objects[request.url.path.rpartition("/")[2]]
        asked = self.asked[about["id"]]
        if about.get("status", "open") != "open":
            return _page("This page has expired", "")
        if request.method == "GET":
            back = f'<a href="{html.escape(asked.get("cancel_url") or asked["return_url"])}">Back</a>'
            name = asked.get("line_items[0][price_data][product_data][name]", "Stripe")
            button = {"checkout.session": "Pay", "account_link": "Submit"}.get(about["object"], "Done")
            return _page(name, f'<form method="post"><button>{button}</button></form>{back}')
        if about["object"] == "checkout.session":
            self.pay(about)
        elif about["object"] == "account_link":
            self.finish_onboarding(self.objects[asked["account"]])
        if self.delivers:
            await self.deliver()
        return Response(
            "", status_code=303, headers={"Location": asked.get("success_url") or asked["return_url"]}
        )

    async def connect(self, shop):
        """Gives a shop an account that takes cards, and returns it."""
        from deskbell.billing.stripe_accounts import create_onboarding_url, refresh_account

        await create_onboarding_url(shop.runtime, business := await shop.business())
        self.finish_onboarding(account := self.all("account")[-1])
        await refresh_account(shop.runtime, business)
        self.events.pop()
        return account


def _page(title, body):
    head = '<!doctype html><html lang="en"><title>Stripe</title>'
    page = f"{head}<main><h1>{html.escape(title)}</h1>{body}</main>"
    return Response(page, status_code=200, media_type="text/html")


@pytest.fixture(scope="session")
async def stripe_server():
    """One address for all tests, so that they share one client of the SDK."""
    current = []

    @route("/{path:path}", http_method=["GET", "POST", "DELETE"])
    async def respond(request: Request) -> Response:
        fake = current[0]
        return await (fake.hosted_page if request.url.path.startswith("/hosted/") else fake.answer)(request)

    async with serving(Litestar([respond], openapi_config=None, logging_config=None)) as address:
        yield address, current


@pytest.fixture
def stripe(stripe_server, configure, http, monkeypatch):
    """Turns on deposits, and the plans in plans.yaml."""
    monkeypatch.setattr("stripe.HTTPClient._sleep_time_seconds", lambda *_: 0)
    fake = FakeStripe(http)
    fake.address, current = stripe_server
    current[:] = [fake]
    configure(
        stripe_key=KEY,
        stripe_url=fake.address,
        stripe_webhook_secret=PLANS_SECRET,
        stripe_connect_secret=DEPOSITS_SECRET,
        stripe_accounts_secret=ACCOUNTS_SECRET,
        plans=str(PLANS),
    )
    yield fake
    fake.closing.set()
