"""Google's OAuth endpoints and the Calendar API's events, as far as Deskbell uses them."""

import base64
import hashlib
from datetime import datetime
from urllib.parse import urlencode
from uuid import uuid4

import jwt
from litestar import Litestar, Request, Response, get, post, route
from litestar.params import FromPath
from litestar.response import Redirect

from tests.support.calendars import BERLIN

CLIENT = {"client_id": "client.apps.example", "client_secret": "client-secret"}
EVENTS = "/calendar/v3/calendars/primary/events"
PAGE = 2


def _error(status, reason, domain="global"):
    return Response(
        {"error": {"code": status, "errors": [{"domain": domain, "reason": reason}]}}, status_code=status
    )


def _moment(edge):
    moment = datetime.fromisoformat(edge.get("dateTime") or edge["date"])
    return moment if moment.tzinfo else moment.replace(tzinfo=BERLIN)


class FakeGoogle:
    def __init__(self):
        self.events, self.codes, self.refresh_tokens, self.access_tokens = {}, {}, set(), set()
        self.answer, self.throttled, self.writes = "allow", False, 0
        self.account, self.api_enabled = uuid4().hex, True

    def add(self, start, end, **fields):
        kind = "dateTime" if isinstance(start, datetime) else "date"
        return self._insert({"start": {kind: start.isoformat()}, "end": {kind: end.isoformat()}} | fields)

    def _insert(self, body):
        key = uuid4().hex
        self.events[key] = {"id": key, "iCalUID": f"{key}@google.com", "status": "confirmed"} | body
        return self.events[key]

    def visible(self):
        return [each for each in self.events.values() if each["status"] != "cancelled"]

    def withdraw(self):
        self.refresh_tokens.clear()
        self.access_tokens.clear()

    def _consent(self, query):
        assert (query["client_id"], query["response_type"]) == (CLIENT["client_id"], "code")
        self.codes[code := uuid4().hex] = query
        outcome = {"error": "access_denied"} if self.answer == "deny" else {"code": code}
        return Redirect(f"{query['redirect_uri']}?{urlencode(outcome | {'state': query['state']})}")

    def _token(self, form):
        if not CLIENT.items() <= form.items():
            return Response({"error": "invalid_client"}, status_code=401)
        tokens = {"access_token": uuid4().hex, "expires_in": 3599, "token_type": "Bearer"}
        if form["grant_type"] == "refresh_token":
            good = form["refresh_token"] in self.refresh_tokens
        elif good := (asked := self.codes.pop(form["code"], None)):
            proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
            assert 43 <= len(form["code_verifier"]) <= 128
            good = (proof.decode().rstrip("="), form["redirect_uri"]) == (
                asked["code_challenge"],
                asked["redirect_uri"],
            )
            tokens["scope"] = "openid email" if self.answer == "untick" else asked["scope"]
            tokens["id_token"] = jwt.encode({"sub": self.account, "email": "ana@example.com"}, "k" * 32)
            if asked["access_type"] == "offline" and "consent" in asked["prompt"]:
                self.refresh_tokens.add(tokens.setdefault("refresh_token", f"1//{uuid4().hex}"))
        if not good:
            return Response({"error": "invalid_grant"}, status_code=400)
        self.access_tokens.add(tokens["access_token"])
        return Response(tokens, status_code=200)

    def _list(self, query):
        found = list(self.events.values()) if query.get("showDeleted") == "true" else self.visible()
        found = [each for each in found if each["iCalUID"] == query.get("iCalUID", each["iCalUID"])]
        if kinds := query.getall("eventTypes", None):
            found = [each for each in found if each.get("eventType", "default") in kinds]
        if "timeMin" in query:
            assert query["singleEvents"] == "true" and int(query["maxResults"]) <= 2500
            first, last = (datetime.fromisoformat(query[edge]) for edge in ("timeMin", "timeMax"))
            found = [each for each in found if _moment(each["end"]) > first and _moment(each["start"]) < last]
        end = int(query.get("pageToken", 0)) + PAGE  # A page may be shorter than was asked for.
        return {"items": found[end - PAGE : end]} | ({"nextPageToken": str(end)} if found[end:] else {})

    def _write(self, method, key, body):
        self.writes += 1
        if method == "POST":
            taken = any(each["iCalUID"] == body["iCalUID"] for each in self.events.values())
            return _error(409, "duplicate") if taken else self._insert(body)
        if key not in self.events:
            return _error(404, "notFound")
        if method == "PATCH":
            self.events[key] |= body
            return self.events[key]
        if self.events[key]["status"] == "cancelled":
            return _error(410, "deleted")
        self.events[key]["status"] = "cancelled"
        return Response(None, status_code=204)

    def app(self):
        @get("/o/oauth2/v2/auth")
        async def consent(request: Request) -> Redirect:
            return self._consent(dict(request.query_params))

        @post("/token")
        async def token(request: Request) -> Response:
            return self._token(dict(await request.form()))

        @post("/revoke", status_code=200)
        async def revoke(request: Request) -> None:
            if (await request.form())["token"] in self.refresh_tokens:
                self.withdraw()

        @route(
            [EVENTS, EVENTS + "/{key:str}"], http_method=["GET", "POST", "PATCH", "DELETE"], status_code=200
        )
        async def events(request: Request, key: FromPath[str] = "") -> object:
            if request.headers["authorization"].removeprefix("Bearer ") not in self.access_tokens:
                return _error(401, "authError")
            if not self.api_enabled:
                return _error(403, "accessNotConfigured", "usageLimits")
            if self.throttled:
                return _error(403, "rateLimitExceeded", "usageLimits")
            if request.method == "GET":
                return self._list(request.query_params)
            return self._write(request.method, key, await request.json())

        return Litestar([consent, token, revoke, events], logging_config=None)
