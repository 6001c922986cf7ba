"""A loopback HTTP server that plays any site or service."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROSE = (
    "The Orm Bridge was opened to traffic in 1932 by the mayor of Sandvik. It carries two lanes across the river, "
    "and its steel arch was the longest in the county for forty years. The deck was replaced after a flood in 1970."
)


def page(text=PROSE, title="The Orm Bridge", head="", extra=""):
    paragraphs = "".join(f"<p>{line}</p>" for line in text.split("\n"))
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body><nav><a href='/'>Home</a></nav>"
        f"<article><h1>{title}</h1>{paragraphs}{extra}</article></body></html>"
    )


@dataclass
class Seen:
    path: str
    headers: dict
    body: bytes
    time: float


class Web:
    """`routes` maps a path, or a prefix ending in *, to a reply or to a function from the request to one.

    A reply is a body or (status, body[, headers]). A body is text, bytes, a JSON value or a generator of bytes.
    """

    def __init__(self):
        self.routes = {}
        self.seen = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.web = self
        self.port = self._server.server_port
        self.url = f"http://localhost:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def serve(self, path, reply):
        self.routes[path] = reply
        return self.url + path

    def redirect(self, path, target):
        return self.serve(path, (302, "", {"location": target}))

    @property
    def paths(self):
        return [request.path for request in self.seen]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        self.seen.append(request)
        prefixed = (reply for key, reply in self.routes.items() if key[-1] == "*" and request.path.startswith(key[:-1]))
        reply = self.routes.get(request.path.partition("?")[0]) or next(prefixed, (404, "Not found"))
        reply = reply(request) if callable(reply) else reply
        return (*reply, {})[:3] if isinstance(reply, tuple) else (200, reply, {})


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # with the usual 5, a burst of calls waits a second to connect


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        named = {name.lower(): value for name, value in self.headers.items()}
        status, body, headers = self.server.web.answer(Seen(self.path, named, sent, time.monotonic()))
        kind = "application/json" if isinstance(body, dict | list) else "text/html"
        body = json.dumps(body) if isinstance(body, dict | list) else body
        body = body.encode() if isinstance(body, str) else body
        length = {"content-length": str(len(body))} if isinstance(body, bytes) else {}
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"content-type": kind} | length | headers).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [body] if length else body:
                self.wfile.write(chunk)

    do_POST = do_GET

    def log_message(self, *_):
        pass
