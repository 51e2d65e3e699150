"""Server errors, one for each place that raised, so that a single run names them all."""

import traceback
from collections import Counter


class Failures:
    def __init__(self):
        self.statuses, self._examples, self._cause = Counter(), {}, None

    def logged(self, _event, exc_info, **_):
        frames = [
            each for each in traceback.extract_tb(exc_info.__traceback__) if "/backend/" in each.filename
        ]
        places = [f"{each.filename.rpartition('deskbell/')[2]}:{each.lineno}" for each in frames[-3:]]
        self._cause = f"{type(exc_info).__name__} at {' > '.join(places)}", ascii(str(exc_info))[:200]

    def add(self, kind, example):
        if kind not in self._examples:
            print(f"{kind}: {example}", flush=True)
            self._examples[kind] = example

    def watch(self, response, sent=""):
        self.statuses[response.status_code] += 1
        if response.status_code == 500:
            kind, message = self._cause or (response.url.path, "")
            request = response.request
            self.add(kind, f"{message}\n  {request.method} {str(request.url)[:250]} {sent!a:.300}")
        self._cause = None
        return response

    def check(self):
        print("Statuses:", dict(sorted(self.statuses.items())))
        assert not self._examples
        assert any(status < 400 for status in self.statuses), "no handler was reached"
