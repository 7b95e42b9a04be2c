"""The least of S3 that `sync`, `clone` and `r2 check` need, on loopback. It checks no signature."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


def tag_of(body: bytes) -> str:
    return f'"{hashlib.sha256(body).hexdigest()}"'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if "list-type" in self.path:
            self.reply(200, b"<ListBucketResult></ListBucketResult>")
        elif (body := self.server.objects.get(self.path)) is None:
            self.reply(404, b"<Error><Code>NoSuchKey</Code></Error>")
        else:
            self.reply(200, body, tag_of(body))

    def do_PUT(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        current = self.server.objects.get(self.path)
        if self.headers.get("If-Match") != (None if current is None else tag_of(current)):
            self.reply(412, b"<Error><Code>PreconditionFailed</Code></Error>")
        else:
            self.server.objects[self.path] = body
            self.reply(200, b"", tag_of(body))

    def do_DELETE(self) -> None:
        self.server.objects.pop(self.path, None)
        self.reply(204, b"")

    def reply(self, status: int, body: bytes, tag: str | None = None) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if tag:
            self.send_header("ETag", tag)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def endpoint() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.objects = {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
