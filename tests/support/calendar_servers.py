"""On loopback: a host of feeds, and an account on a real Radicale."""

import re

import httpx
from icalendar import Calendar
from lxml import etree

from tests.support.calendars import calendar

PASSWORD = "pä55:word"


class FeedHost:
    def __init__(self):
        self.status, self.body, self.headers, self.requests = 200, calendar(), {}, 0

    async def __call__(self, scope, receive, send):
        if scope["type"] == "http":
            self.requests += 1
            headers = [(name.encode(), value.encode()) for name, value in self.headers.items()]
            status, body = self.status, self.body
            agent = dict(scope["headers"])[b"user-agent"]
            if scope["path"].startswith("/owa/") and not re.match(rb"Mozilla/5\.0 \(.+\) .*Chrome/\d", agent):
                status, body = 500, b"Outlook is not supported on this browser."
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await send({"type": "http.response.body", "body": body})


def with_unique_uids(account, status):
    """The account's server, refusing a UID that another of its calendars has, as Fastmail and iCloud do."""

    async def app(scope, receive, send):
        if scope["type"] != "http":
            return
        body, more = b"", True
        while more:
            message = await receive()
            body, more = body + message["body"], message["more_body"]
        async with httpx.AsyncClient(trust_env=False) as client:
            answer = httpx.Response(status)
            if scope["method"] != "PUT" or not await is_taken(scope["path"], body):
                url, headers = account.server + scope["path"], scope["headers"]
                answer = await client.request(scope["method"], url, content=body, headers=headers)
        await send({"type": "http.response.start", "status": answer.status_code, "headers": []})
        await send({"type": "http.response.body", "body": answer.content})

    async def is_taken(path, body):
        others = [name for name in account.calendars if name != path.split("/")[2]]
        uids = [each.uid for name in others for each in await account.events(name)]
        return Calendar.from_ical(body).events[0].uid in uids

    return app


class DavAccount:
    """Acts as the person's own calendar app."""

    def __init__(self, server, user):
        self.server, self.user, self.calendars = server, user, []
        self.login = {"address": server, "username": user, "password": PASSWORD}

    async def request(self, method, path, content=None, **headers):
        async with httpx.AsyncClient(auth=(self.user, PASSWORD), trust_env=False) as client:
            response = await client.request(method, self.server + path, content=content, headers=headers)
        return response.raise_for_status()

    async def make(self, name="work", kind="VEVENT"):
        body = f"""<c:mkcalendar xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><d:set><d:prop>
            <d:displayname>{name.title()}</d:displayname>
            <c:supported-calendar-component-set><c:comp name="{kind}"/></c:supported-calendar-component-set>
            </d:prop></d:set></c:mkcalendar>"""
        await self.request("MKCALENDAR", f"/{self.user}/{name}/", body)
        self.calendars.append(name)
        return self

    async def put(self, file, text):
        await self.request("PUT", f"/{self.user}/work/{file}", calendar(text))

    async def clear(self):
        listing = await self.request("PROPFIND", f"/{self.user}/work/", Depth="1")
        for path in etree.fromstring(listing.content).xpath("//*[local-name() = 'href']/text()"):
            if path.endswith(".ics"):
                await self.request("DELETE", path)

    async def events(self, name="work"):
        return Calendar.from_ical((await self.request("GET", f"/{self.user}/{name}/")).content).events
