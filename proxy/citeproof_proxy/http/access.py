"""Who may call the server: checks the Host and Origin headers, answers CORS preflights, and bounds request bodies."""

import re
from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_WIKIMEDIA = re.compile(
    r"https://(?:(?:[a-z0-9-]+\.){0,2}(?:wik(?:ipedia|tionary|ibooks|inews|iquote|isource|iversity|ivoyage|idata|ifunctions)"
    r"|mediawiki)|(?:commons|meta|species|incubator)(?:\.m)?\.wikimedia)\.org"
)
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_EXPOSED = "retry-after, retry-after-ms, x-should-retry, x-citeproof-cause"
_EXPOSED += ", ratelimit-limit, ratelimit-remaining, ratelimit-reset"
UPLOAD_PATH = "/source/file"
LARGEST_BODY, LARGEST_UPLOAD = 2_000_000, 30_000_000
_FORM = 10_000  # bytes of a form around its file


class Access:
    """A foreign page is refused outright, not merely kept from reading the reply: it must cause no fetch and no cost.

    The Host check stops DNS rebinding, by which such a page would appear to be our own.
    """

    def __init__(
        self,
        app: ASGIApp,
        origins: Sequence[str],
        hosts: Sequence[str],
        uploads: Sequence[str],
        not_for_wikis: tuple[str, ...],
    ) -> None:
        self._uploads, self._not_for_wikis = uploads, not_for_wikis
        self._app = app
        self._origins = {origin.lower().rstrip("/") for origin in origins}
        self._hosts = {*_LOOPBACK, *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        origin = headers.get("origin")
        received, most = 0, LARGEST_UPLOAD if scope["path"] in self._uploads else LARGEST_BODY
        form = _FORM if "multipart" in headers.get("content-type", "") else 0

        async def send_with_cors(message: Message) -> None:
            if message["type"] == "http.response.start":
                reply = MutableHeaders(scope=message)
                reply.update(
                    {
                        "vary": "Origin, Accept" if scope["path"] == "/" else "Origin",
                        "x-content-type-options": "nosniff",
                    }
                )
                if origin and scope["path"] == "/source":  # the gadget's way to six more connections
                    reply["access-control-allow-credentials"] = "true"
                if origin:
                    reply.update({"access-control-allow-origin": origin, "access-control-expose-headers": _EXPOSED})
            await send(message)

        async def receive_bounded() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most + form:
                raise HTTPException(413, f"This request is too large: it may have {most:,} bytes.")
            return message

        if refusal := self._refusal(scope, headers):
            return await refusal(scope, receive, send)
        if scope["method"] == "OPTIONS" and origin:
            return await _preflight(headers)(scope, receive, send_with_cors)
        return await self._app(scope, receive_bounded, send_with_cors)

    def _refusal(self, scope: Scope, headers: Headers) -> Response | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if re.sub(r":\d+$", "", host) not in self._hosts:
            return JSONResponse({"error": "Unknown Host. To serve this name, add it to CITEPROOF_SERVER_NAMES."}, 400)
        if origin is None:
            # An <img> or a link on another site sends no Origin.
            is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and bool(scope["query_string"])
        else:
            is_own = origin in (f"http://{host}", f"https://{host}")
            is_wiki = _WIKIMEDIA.fullmatch(origin) and not scope["path"].startswith(self._not_for_wikis)
            is_foreign = not (is_own or is_wiki or origin in self._origins)
        if is_foreign:
            return JSONResponse({"error": "This origin is not allowed. To allow it, add it to CITEPROOF_ORIGINS."}, 403)
        return None


def _preflight(headers: Headers) -> Response:
    allowed = {
        "access-control-allow-methods": "GET, POST",
        "access-control-allow-headers": headers.get("access-control-request-headers", ""),
        "access-control-allow-private-network": "true",
        "access-control-max-age": "7200",
    }
    return Response(status_code=204, headers=allowed)
