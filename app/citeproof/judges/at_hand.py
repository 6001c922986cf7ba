"""The embedded judge, for a second opinion: it answers only if that needs no download."""

import asyncio
from collections.abc import Callable, Sequence

from citeproof_core.judges.providers.catalogue import LOCAL_CAPACITY
from citeproof_core.ports import Failure, Judge
from citeproof_core.text.language import guess_language
from citeproof_core.values import Claim, Excerpt, Judgement


class IfAtHand:
    budget = capacity = LOCAL_CAPACITY

    def __init__(self, embedded: Callable[[str | None], Judge], model: str | None) -> None:
        self._embedded, self._model = embedded, model

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        texts = [claim.claim, *(" ".join(passage.text for passage in each.passages) for each in evidence)]
        is_english = all(guess_language(text) in ("en", None) for text in texts)
        if not (is_english and (self._model or await asyncio.to_thread(_is_downloaded))):
            raise Failure("no_model", "The embedded judge's model is not at hand.")
        return await self._embedded(self._model).judge(claim, evidence)


def _is_downloaded() -> bool:
    from citeproof.judges.embedded.checkpoint import DEFAULT_MODEL, is_downloaded  # slow to import

    return is_downloaded(DEFAULT_MODEL)
