"""Connects the sidebar's state to the worker's messages and to `fetch`."""

import asyncio
import json
from typing import Any

import js
from pyodide.ffi import JsException, create_proxy, to_js

from citeproof_core import serial
from citeproof_core.ports import Failure, Request, Response
from citeproof_gadget.worker.messages import Messages
from citeproof_gadget.worker.sidebar import Sidebar


class FetchTransport:
    async def post(self, request: Request) -> Response:
        abort = js.AbortController.new()
        options = {"method": "POST", "headers": dict(request.headers), "body": request.body, "signal": abort.signal}
        try:
            reply = await js.fetch(request.url, to_js(options, dict_converter=js.Object.fromEntries))
            return Response(reply.status, await reply.text(), dict(reply.headers.entries()))
        except JsException:
            raise Failure("unreachable", "no connection") from None
        except asyncio.CancelledError:
            abort.abort()
            raise


def main(messages: str) -> None:
    def send(**message: object) -> None:
        js.postMessage(serial.dumps(message))

    def receive(event: Any) -> None:
        sidebar.receive(json.loads(event.data))

    sidebar = Sidebar(FetchTransport(), Messages(json.loads(messages)), send)
    js.self.onmessage = create_proxy(receive)
    js.postMessage(to_js({"step": "step-article"}, dict_converter=js.Object.fromEntries))
    send(type="hello")
