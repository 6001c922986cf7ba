"""A judge with an understudy, for interactive checks."""

import time
from collections.abc import Sequence
from dataclasses import replace

from citeproof_core.ports import Failure, Judge
from citeproof_core.values import Claim, Excerpt, Judgement

_OUTAGES = frozenset({"unreachable", "timeout", "host_not_allowed", "rate_limited", "out_of_credit", "provider_down"})
_REST = 60.0  # seconds before the first judge is tried again


class FallbackJudge:
    """Asks `second` while `first` is unreachable or out of quota, and says so."""

    def __init__(self, first: Judge, second: Judge) -> None:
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
                if failure.cause not in _OUTAGES:
                    raise
                self._notice = f"{failure.message} The embedded judge answered instead."
                self._retry_at = time.monotonic() + _REST
        judgement = await self._second.judge(claim, evidence)
        return replace(judgement, notices=(self._notice, *judgement.notices))
