"""The API's operations, each with a request that would do for a business that `fill` has filled."""

import json
import re
from dataclasses import dataclass, replace
from datetime import timedelta
from urllib.parse import quote, urlencode
from uuid import uuid4

from tests.support.dashboard import SOON, ask_for_a_repair, fill
from tests.support.shop import checked

BASE = "/api/v1/{slug}"
FETCHING = ("/ical", "/caldav")


@dataclass
class Call:
    method: str
    route: str
    path: dict
    query: dict
    body: object = None

    @property
    def name(self):
        return f"{self.method} {self.route.removeprefix(BASE)}"


def escaped(pairs):
    return urlencode(pairs, doseq=True, errors="surrogatepass")


class Api:
    @classmethod
    async def of(cls, shop, fake_url):
        api = cls()
        api.shop, api.fake_url, ids = shop, fake_url, await fill(shop)
        api.visitor = await ask_for_a_repair(shop)
        async with shop.transaction() as tx:
            photo = await tx.sql.fetchval("SELECT id FROM photos WHERE conversation_id = $1", api.visitor.id)
        drafted = checked(await shop.admin("POST", "copilot/messages", {"text": f"block {SOON}"}))
        feed = await shop.admin("POST", f"calendars/{ids['calendar_id']}/feed")
        api.ids = ids | {
            "id": api.visitor.id,
            "conversation_id": ids["chat_id"],
            "photo": photo,
            "plan_id": drafted["plans"][0]["id"],
            "source": ids["entry_id"],
            "message": 1,
            "ticket": "T-1",
            "other": "T-2",
            "name": "signing",
            "kind": "services",
            "key": "drain",
            "what": "contacts",
            "file": re.search(r"[^/]+\.ics", feed.text)[0],
        }
        api.document = checked(await shop.http.get("/api/openapi.json"))
        await api.look_again()
        return api

    async def look_again(self):
        """Notes what valid writes depend on."""
        day = str(SOON + timedelta(days=7))
        self.start = next(
            iter(await self._read(f"/slots?service=drain&from={day}&to={day}", "slots") or ()), {}
        )
        self.settings = await self._read("/admin/settings", "settings")
        self.template, self.helpdesk, self.widget = [
            await self._read(f"/admin/{name}") for name in ("template", "helpdesk", "widget")
        ]

    async def _read(self, path, part=None):
        headers = {"Authorization": f"Bearer {self.shop.key}"}
        found = (await self.shop.http.get(self.shop.base + path, headers=headers)).json()
        return found.get(part) if part else found

    def operations(self):
        """Those that take something away come last. The event stream never ends, and is left out."""
        found = [
            (method.upper(), route)
            for route, methods in self.document["paths"].items()
            for method in methods
            if not (method == "get" and route.endswith("/events"))
        ]
        final = ("/cancel", "/decline", "/closure", "/hand-back")
        return sorted(
            found, key=lambda each: (each[0] != "GET", each[0] == "DELETE", each[1].endswith(final))
        )

    def usual_values(self):
        """By the name of a parameter or field."""
        start, later = self.start.get("start", f"{SOON}T10:00:00Z"), str(SOON + timedelta(days=6))
        return {
            "service": "drain",
            "staff": "ana",
            "assignee": "ana",
            "from": str(SOON),
            "to": later,
            "when": "2031-05-06",
            "start": start,
            "earliest": start,
            "latest": start,
            "starts_on": str(SOON),
            "ends_on": later,
            "name": f"Kim {uuid4().hex[:6]}",
            "email": "kim@example.com",
            "phone": "+49 151 23456780",
            "text": "Is there parking?",
            "title": f"Parking {uuid4().hex[:6]}",
            "body": "In the yard.",
            "search": "mia",
            "client_id": uuid4().hex,
            "last_id": "1",
            "version": 1,
            "ticket": "T-2",
            "months": 24,
            "url": "https://hooks.invalid/in",
            "address": self.fake_url,
            "secret": "Bearer 123",
            "repository": "acme/support",
            "token": "abc",
            "username": "ana",
            "password": "abc",
            "question_ids": [str(uuid4())],
            "field": "title",
            "timezone": "Europe/Paris",
            "language": "de",
        }

    def usual_call(self, method, route):
        operation, usual = self.document["paths"][route][method.lower()], self.usual_values()
        parameters = operation.get("parameters", ())
        path = {
            each["name"]: self.ids.get(each["name"], uuid4()) for each in parameters if each["in"] == "path"
        }
        wanted = [each["name"] for each in parameters if each["in"] == "query" and each["required"]]
        query = {name: usual.get(name, "1") for name in wanted}
        call = Call(method, route, path, query, self._usual_body(operation, usual))
        special = self._special().get(call.name.replace("/admin", ""), {})
        call = replace(call, **special | {"path": path | special.get("path", {})})
        if "/data/imports" in route:
            return replace(call, path=path | {"kind": "contacts"}, body=b"name,email\nKim,kim@example.com\n")
        return call

    def fields_of(self, operation):
        """Each field of its body, with whether it is required."""
        schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
        for choice in schema.get("oneOf", [schema]) if schema else ():
            found = self.document["components"]["schemas"].get(choice.get("$ref", "").rpartition("/")[2], {})
            for name, field in found.get("properties", {}).items():
                yield name, field, name in found.get("required", ())

    def _usual_body(self, operation, usual):
        if "requestBody" not in operation:
            return None
        return {
            name: field["enum"][0] if "enum" in field else usual.get(name, "1")
            for name, field, required in self.fields_of(operation)
            if required or name in ("text", "address", "username", "password", "email")
        }

    def _special(self):
        service = {"name": f"Check {uuid4().hex[:6]}", "minutes": 30, "price": "5.00", "aliases": []}
        revision = {"revision": self.template.get("revision", "")}
        return {
            "PATCH /settings": {"body": {"phone": "+49 431 555 0101", "booking": {"notice_hours": 0}}},
            "POST /settings/{kind}": {"body": service},
            "PATCH /settings/{kind}/{key}": {"body": {"minutes": 60, "buffer_after": 0, "price": "5.00"}},
            "PATCH /entries/{entry_id}": {"body": {"body": uuid4().hex, "reviewed_on": "2026-01-01"}},
            "PATCH /widget": {"body": self.widget},
            "PUT /helpdesk": {"body": {name: self.helpdesk.get(name) for name in ("revision", "helpdesk")}},
            "PUT /template/draft": {"body": self.template.get("template"), "query": revision},
            "POST /template/publish": {"query": revision},
            "POST /answers/{conversation_id}/{number}/correct": {
                "body": {"question": "Is there a lift?", "title": "Lift", "body": "By the door."}
            },
            "POST /imports/file": {"body": b"title,body\nCards?,Yes.\n", "query": {"name": "faq.csv"}},
            "PUT /helpdesk/tools/{key}/authorization": {"path": {"key": self.ids["tool"]}},
            "DELETE /waitlist/{entry_id}": {"path": {"entry_id": self.ids["waiting_id"]}},
            "POST /waitlist/{entry_id}/book": {"path": {"entry_id": self.ids["waiting_id"]}},
        }

    async def send(self, call):
        body = call.body
        if call.route.endswith(FETCHING) and isinstance(body, dict):
            body = body | {"address": self.fake_url}
        path = {name: quote(str(each), "", errors="surrogatepass") for name, each in call.path.items()}
        owner = {"Authorization": f"Bearer {self.shop.key}"}
        return await self.shop.http.request(
            call.method,
            f"{call.route.format(**path)}?{escaped(call.query)}"[:60_000],
            content=body if body is None or isinstance(body, bytes) else json.dumps(body),
            headers=owner if "/admin/" in call.route else self.visitor.headers,
        )
