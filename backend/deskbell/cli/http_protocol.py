"""Uvicorn's fast parser, with a limit. By itself it keeps a request's address and headers at any size."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 64_000


class LimitedProtocol(HttpToolsProtocol):
    _unfinished = 0
    """Bytes since the last whole head or piece of body, which also covers the trailers of a chunked body."""

    def data_received(self, data: bytes) -> None:
        self._unfinished += len(data)
        super().data_received(data)
        if self._unfinished > MAX_HEAD_BYTES and not self.transport.is_closing():
            self._refuse()

    def on_headers_complete(self) -> None:
        self._unfinished = 0
        if len(self.url) + sum(len(name) + len(value) for name, value in self.headers) > MAX_HEAD_BYTES:
            self._refuse()
            raise OverflowError  # Stops the parser.
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unfinished = 0
        super().on_body(body)

    def send_400_response(self, msg: str) -> None:
        if not self.transport.is_closing():
            super().send_400_response(msg)

    def _refuse(self) -> None:
        self.send_400_response(f"A request's address and headers can be at most {MAX_HEAD_BYTES // 1000} kB.")
