"""A judge with an understudy, for interactive checks."""

import time
from collections.abc import Sequence
from dataclasses import replace

from citeproof_core.ports import Failure, Judge
from citeproof_core.values import Claim, Excerpt, Judgement

_INSTEAD = " The embedded judge answered instead."
_OUTAGES = frozenset({"unreachable", "timeout", "host_not_allowed", "rate_limited", "out_of_credit", "provider_down"})
_REST = 60.0  # seconds before the first judge is tried again


class FallbackJudge:
    """Asks `second` while `first` is unreachable or out of quota, and says so.

    With `always`, it also does so for a single claim on which `first` fails in any other way.
    """

    def __init__(self, first: Judge, second: Judge, *, always: bool = False) -> None:
        self._always = always
        self._first = first
        self._second = second
        self._notice = ""
        self._retry_at = 0.0
        self.budget = first.budget
        self.capacity = first.capacity

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        if time.monotonic() >= self._retry_at:
            try:
                return await self._first.judge(claim, evidence)
            except Failure as failure:
                if failure.cause not in _OUTAGES and (not self._always or failure.cause == "context_overflow"):
                    raise
                self._notice = failure.message + _INSTEAD
                self._retry_at = time.monotonic() + _REST * (failure.cause in _OUTAGES)
        notice = self._notice
        try:
            judgement = await self._second.judge(claim, evidence)
        except Failure as failure:
            raise Failure(failure.cause, f"{notice.removesuffix(_INSTEAD)} {failure.message}") from None
        return replace(judgement, notices=(notice, *judgement.notices))
