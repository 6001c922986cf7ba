"""A judge whose answers another judge may cast doubt on, but never change."""

from collections.abc import Sequence
from dataclasses import replace

from citeproof_core.judges.action import has_serious_fault
from citeproof_core.ports import Failure, Judge
from citeproof_core.values import Claim, Excerpt, Judgement, Status

_NOTICE = "The embedded judge disagrees with this verdict."


class SecondOpinionJudge:
    """Asks `second` only about an answer that would be red or green. If it has no opinion, that answer stands."""

    def __init__(self, first: Judge, second: Judge) -> None:
        self.budget, self.capacity = first.budget, first.capacity
        self._first, self._second = first, second

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        judgement = await self._first.judge(claim, evidence)
        if not (_surely_passes(judgement) or _surely_fails(judgement)):
            return judgement
        try:
            opinion = await self._second.judge(claim, evidence)
        except Failure:
            return judgement
        disagrees = _surely_fails(opinion) if _surely_passes(judgement) else _surely_passes(opinion)
        return replace(judgement, sure=False, notices=(*judgement.notices, _NOTICE)) if disagrees else judgement


def _surely_passes(judgement: Judgement) -> bool:
    return (
        judgement.sure and not judgement.abstained and {part.status for part in judgement.parts} == {Status.SUPPORTED}
    )


def _surely_fails(judgement: Judgement) -> bool:
    return judgement.sure and not judgement.abstained and has_serious_fault(judgement.parts)
