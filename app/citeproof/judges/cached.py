"""A judge that remembers its answers, so that a run that was stopped goes on without paying twice."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import replace

from citeproof import __version__
from citeproof.judges.choice import Choice
from citeproof_core.judges.prompt import PROMPT_VERSION
from citeproof_core.ports import Judge
from citeproof_core.text import serial
from citeproof_core.values import Claim, Excerpt, Judgement
from citeproof_proxy.sources.cache import Cache, key_for

KEEP = 7 * 86_400  # seconds


class Remembering:
    """An answer is reused only for the same judge, claim and passages: a source that changed is judged again."""

    def __init__(self, judge: Judge, choice: Choice, cache: Cache, *, fresh: bool = False) -> None:
        self.budget, self.capacity = judge.budget, judge.capacity
        self._judge, self._cache, self._fresh = judge, cache, fresh
        self._identity = [__version__, PROMPT_VERSION, choice.name, choice.endpoint and choice.endpoint.url]

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        key = key_for("judgement", self._identity, replace(claim, marker=None, label="", group=None), evidence)
        if not self._fresh and (saved := await asyncio.to_thread(self._cache.get, key)):
            return replace(serial.from_json(Judgement, json.loads(saved)), tokens_in=0, tokens_out=0)
        judgement = await self._judge.judge(claim, evidence)
        await asyncio.to_thread(self._cache.put, key, serial.dumps(judgement), KEEP)
        return judgement
