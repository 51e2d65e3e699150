"""GitHub's REST API for one repository, on loopback, with the faults that a test asks for."""

import asyncio
import json
from contextlib import asynccontextmanager
from datetime import datetime

import httpx

from deskbell.infra import clock

TOKEN = "github_pat_11TEST"
SHAPED = {"accept": "application/vnd.github+json", "x-github-api-version": "2022-11-28"}


class GitHub:
    """Speaks HTTP itself, so that it can hang up. `faults` are used up one for each attempt to write.

    A fault is a status with its headers and message, "hang", or "drop", which makes the issue and hangs up.
    """

    def __init__(self):
        self.name, self.private, self.token = "acme/support", True, TOKEN
        self.issues, self.faults, self.requests = [], [], []
        self.files, self.searches, self.search_answer = {}, [], None
        """Text by path, the queries so far, and what to answer them with instead."""
        self.hung = []
        """The issues of requests that were never answered, which a test can let through late."""
        self.on_hang = lambda: None

    def add(self, **fields):
        number = len(self.issues) + 1
        address = f"https://github.com/{self.name}/issues/{number}"
        made = {"number": number, "html_url": address, "state": "open", "updated_at": clock.now().isoformat()}
        self.issues.append(made | {"body": None} | fields)
        return self.issues[-1]

    @asynccontextmanager
    async def serving(self):
        async with await asyncio.start_server(self._serve, "127.0.0.1", 0) as server:
            self.address = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield self

    async def _serve(self, reader, writer):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = httpx.Headers([line.split(": ", 1) for line in lines])
        method, target, _ = first.split()
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        self.requests.append(method)
        answer = self._answer(method, httpx.URL(self.address + target), headers, body)
        if answer == "hang":
            self.on_hang()
            await reader.read()
        elif answer != "drop":
            status, more, content = answer
            text = json.dumps({"message": content} if isinstance(content, str) else content)
            more = more | {"content-length": len(text), "connection": "close"}
            head = "".join(f"{name}: {value}\r\n" for name, value in more.items())
            writer.write(f"HTTP/1.1 {status} X\r\n{head}\r\n{text}".encode())
        writer.close()

    def _answer(self, method, url, headers, body):
        if "user-agent" not in headers or any(headers.get(name) != value for name, value in SHAPED.items()):
            return 400, {}, "Bad request"
        if headers.get("authorization") != f"Bearer {self.token}":
            return 401, {}, "Bad credentials"
        if url.path in (f"/repos/{self.name}", "/repositories/1"):
            return 200, {}, {"full_name": self.name, "private": self.private, "has_issues": True}
        if url.path == "/repos/acme/support":
            return 301, {"location": f"{self.address}/repositories/1"}, "Moved Permanently"
        if url.path == "/search/code":
            return self.search_answer or self._search(url.params["q"])
        if method == "PATCH" and url.path.startswith(f"/repos/{self.name}/issues/"):
            if self.faults:
                return self.faults.pop(0)
            issue = self.issues[int(url.path.rpartition("/")[2]) - 1]
            if issue.get("gone") == "deleted":
                return 410, {}, "This issue was deleted"
            if issue.get("gone") == "moved":
                return 301, {"location": f"{self.address}/repositories/2/issues/1"}, "Moved Permanently"
            issue |= json.loads(body)
            return 200, {}, issue
        if url.path != f"/repos/{self.name}/issues":
            return 404, {}, "Not Found"
        return self._create(json.loads(body)) if method == "POST" else self._list(url)

    def _search(self, query):
        self.searches.append(query)
        term, _, repository = query.partition(" repo:")
        if len(query) > 256 or repository != self.name:
            return 422, {}, "Validation Failed"
        paths = [path for path, text in self.files.items() if term.strip('"').lower() in text.lower()]
        items = [
            {"path": path, "html_url": f"https://github.com/{self.name}/blob/main/{path}"} for path in paths
        ]
        return 200, {}, {"total_count": len(items), "incomplete_results": False, "items": items}

    def _create(self, issue):
        if len(issue["title"]) > 256 or len(issue["body"]) > 65_536:
            return 422, {}, "Validation Failed"
        if not self.faults:
            return 201, {}, self.add(**issue)
        fault = self.faults.pop(0)
        if fault == "drop":
            self.add(**issue)
        if fault == "hang":
            self.hung.append(issue)
        return fault

    def _list(self, url):
        page, size = int(url.params.get("page", 1)), min(int(url.params.get("per_page", 30)), 100)
        since = datetime.fromisoformat(url.params.get("since", "2000-01-01T00:00:00Z"))
        found = [
            each
            for each in reversed(self.issues)
            if url.params.get("state", "open") in ("all", each["state"])
            and datetime.fromisoformat(each["updated_at"]) >= since
        ]
        onward = {"link": f'<{url.copy_set_param("page", page + 1)}>; rel="next"'}
        return 200, onward if found[page * size :] else {}, found[(page - 1) * size : page * size]
