"""Gets an answer from a chat service: waits out its limits, and adapts to what it takes."""

import asyncio
import json
from dataclasses import replace

from citeproof_core.causes import CAUSES, cause_named
from citeproof_core.judges.prompt import Prompt
from citeproof_core.judges.providers.catalogue import Endpoint
from citeproof_core.judges.providers.errors import quotable, read_error
from citeproof_core.judges.providers.throttle import Throttle
from citeproof_core.judges.providers.wire import Call, Completion
from citeproof_core.judges.reply import is_shallow
from citeproof_core.ports import Failure, Request, Response, Transport

_TRIES = 4
_LONGEST_WAIT = 65.0  # a per-minute limit is waited out; a longer one is reported
_STOPS = {
    "overflow": "context_overflow",
    "resend": "bad_reply",
}  # the causes of a completion's stops, where they differ


class Chat:
    def __init__(self, endpoint: Endpoint, transport: Transport, *, backoff: float = 1.0, at_once: int = 8) -> None:
        provider = endpoint.provider
        self.throttle = Throttle(at_once)
        self.endpoint = endpoint
        self._transport = transport
        self._backoff = backoff
        # What the server turns out not to accept is remembered here.
        self._call = Call(endpoint.model, Prompt("", ""), provider.max_tokens, "schema", provider.limit_field)

    async def complete(self, prompt: Prompt) -> Completion:
        wire = self.endpoint.provider.wire
        tries = 0
        while True:
            call = replace(self._call, prompt=prompt)
            async with self.throttle.slot():
                response = await self._post(json.dumps(wire.body(call)))
            tries += 1
            if response.status == 200:
                self.throttle.succeeded()
                completion = self._read(response)
                if completion.stop == "done":
                    return completion
                if completion.stop != "resend" or tries >= _TRIES:
                    raise self._failure(_STOPS.get(completion.stop, completion.stop))
                continue
            error = read_error(response)
            if self._adapt(call, error.cause):
                tries -= 1
                continue
            wait = self._backoff * 2 ** (tries - 1) if error.wait is None else error.wait
            may_retry = (
                error.cause in ("rate_limited", "provider_down") and response.headers.get("x-should-retry") != "false"
            )
            if not may_retry or tries >= _TRIES * (2 if error.wait is not None else 1) or wait > _LONGEST_WAIT:
                raise self._failure(error.cause, error.detail or f"HTTP {response.status}")
            if error.cause == "rate_limited":
                self.throttle.refused(wait)
            else:
                await asyncio.sleep(wait)

    async def _post(self, body: str) -> Response:
        try:
            response = await self._transport.post(Request(self.endpoint.url, body, self.endpoint.headers))
            return response if is_shallow(response.body) else replace(response, body="")
        except Failure as failure:
            if not cause_named(failure.cause).of_service:
                raise
            raise self._failure(failure.cause, failure.message) from None

    def _read(self, response: Response) -> Completion:
        try:
            completion = self.endpoint.provider.wire.completion(json.loads(response.body))
            return replace(
                completion,
                text=completion.text.strip(),
                tokens_in=int(completion.tokens_in),
                tokens_out=int(completion.tokens_out),
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._failure("bad_reply", read_error(response).detail) from None

    def _adapt(self, sent: Call, cause: str) -> bool:
        """Step down to a request that an older or simpler server takes. Each step is taken once."""
        if cause == "json_mode" and sent.json_mode != "none":
            self._call = replace(self._call, json_mode="object" if sent.json_mode == "schema" else "none")
            return True
        if cause == "limit_field" and sent.limit_field == self.endpoint.provider.limit_field:
            other = "max_tokens" if sent.limit_field == "max_completion_tokens" else "max_completion_tokens"
            self._call = replace(self._call, limit_field=other)
            return True
        return False

    def _failure(self, cause: str, detail: str = "") -> Failure:
        detail = quotable(detail, self.endpoint.key, 300)
        cause = "rejected" if cause in ("json_mode", "limit_field") else cause
        message = f"{self.endpoint.provider.name} {cause_named(cause).of_service or CAUSES['rejected'].of_service}"
        return Failure(cause, f"{message} ({detail})." if detail else f"{message}.")
