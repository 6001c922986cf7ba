"""The embedded judge, as the pipeline's `Judge` port."""

import asyncio
import functools
import logging
import math
import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future

from citeproof.judges.embedded.checkpoint import DEFAULT_MODEL, prepare
from citeproof.judges.embedded.comparison import statements
from citeproof.judges.embedded.entailment import Entailment
from citeproof.judges.embedded.parts import has_no_fault, parts_of
from citeproof.judges.embedded.scoring import Infer, Weights, rephrasing, score
from citeproof_core.judges.providers.catalogue import LOCAL, LOCAL_CAPACITY
from citeproof_core.ports import Failure
from citeproof_core.text.language import guess_language
from citeproof_core.text.quantities import find_quantities
from citeproof_core.text.sentences import sentence_spans
from citeproof_core.values import Claim, Excerpt, Judgement, Part, Status

_log = logging.getLogger(__name__)
_MOST_SENTENCES, _LONGEST_SENTENCE, _MOST_NUMBERS = 40, 1500, 120
_REST = 20  # seconds after a load has failed
_STAGES = {
    "downloading": "Downloading the embedded judge's model (0.9 GB, once).",
    "converting": "Preparing the embedded judge's model (once).",
}


class LocalJudge:
    budget = capacity = LOCAL_CAPACITY

    def __init__(self, model: str | None = None) -> None:
        self.stage = "idle"  # then downloading, converting, loading, ready
        self._name = model or DEFAULT_MODEL
        self._loading: Future[Infer] | None = None
        self._retry_at = math.inf
        self._weights = Weights.load()
        self._cores = asyncio.Semaphore(min(4, os.cpu_count() or 1))

    def start_loading(self) -> Future[Infer]:
        """In a daemon thread, so that Ctrl-C does not wait for a download. A load that failed is tried again later."""
        if self._loading is None or time.monotonic() > self._retry_at:
            self._retry_at = math.inf
            self._loading = Future()
            self._loading.set_running_or_notify_cancel()
            threading.Thread(target=self._load, args=[self._loading], daemon=True).start()
        return self._loading

    async def ready(self) -> Infer:
        return await asyncio.wrap_future(self.start_loading())

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        if abstention := abstain(claim, evidence):
            return abstention
        infer = await self.ready()
        async with self._cores:
            return await asyncio.to_thread(assess, claim, evidence, self._weights, infer)

    def _load(self, loading: Future[Infer]) -> None:
        def on_stage(stage: str) -> None:
            self.stage = stage
            _log.warning(_STAGES[stage])

        try:
            self.stage = "loading"
            checkpoint = prepare(self._name, on_stage)
            infer = functools.lru_cache(maxsize=256)(Entailment(checkpoint.folder, checkpoint.graph).infer)
        except Exception as error:  # onnxruntime and tokenizers raise no narrower class
            self.stage, self._retry_at = "idle", time.monotonic() + _REST
            loading.set_exception(
                error if isinstance(error, Failure) else Failure("no_model", f"The model cannot be loaded: {error}")
            )
        else:
            self.stage = "ready"
            loading.set_result(infer)


def abstain(claim: Claim, evidence: Sequence[Excerpt]) -> Judgement | None:
    """The answer for a claim that is too much for it, or for a claim or source that is not in English."""
    lengths = [end - start for start, end in sentence_spans(claim.claim)]
    if not any(map(str.isalnum, claim.text)):
        return Judgement(LOCAL, explanation="The claim has no words to check.", abstained="no_claim")
    too_long = len(lengths) > _MOST_SENTENCES or max(lengths, default=0) > _LONGEST_SENTENCE
    if too_long or len(find_quantities(claim.claim)) > _MOST_NUMBERS:
        explanation = "The claim is too long for the embedded judge. Check a part of it, or choose a chat model."
        return Judgement(LOCAL, explanation=explanation, abstained="claim_too_long")
    texts = [" ".join(passage.text for passage in excerpt.passages) for excerpt in evidence]
    stated = claim.language.partition("-")[0].replace("simple", "en")
    languages = [stated or guess_language(claim.claim), *map(guess_language, texts)]
    if all(language in ("en", None) for language in languages):
        return None
    explanation = "The embedded judge reads only English. Compare the passages yourself, or choose a chat model."
    return Judgement(LOCAL, explanation=explanation, abstained="language")


def assess(claim: Claim, evidence: Sequence[Excerpt], weights: Weights, infer: Infer) -> Judgement:
    scores = [score(each, weights, infer) for each in statements(claim, evidence)]
    chance = min(each.supported for each in scores)
    failed = [each for each in scores if each.supported < 0.5]
    if failed and all(map(has_no_fault, failed)):
        explanation = (
            "The claim's words are in the source, but the embedded judge cannot tell whether it means the same."
        )
        return Judgement(LOCAL, explanation=explanation, p_supported=round(chance, 4), abstained="unsure")
    parts = [
        part for each in scores for part in parts_of(each, passes=each.supported >= 0.5, is_alone=len(scores) == 1)
    ]
    is_omission = len(scores) == 1 and all(part.status is Status.ABSENT for part in parts)
    if is_omission and (found := rephrasing(scores[0].comparison, infer)):
        quote, chance = scores[0].comparison.reading.index.sentence(found[0]), found[1]
        parts = [Part(parts[0].text, Status.SUPPORTED, quote)]
    return Judgement(LOCAL, tuple(parts), _explanation(parts), round(chance, 4))


def _explanation(parts: Sequence[Part]) -> str:
    def words(status: Status) -> str:
        named = [word for part in parts if part.status is status for word in part.unbacked or [part.text]]
        return ", ".join(f"“{word}”" for word in list(dict.fromkeys(named))[:12])

    conflicts, gaps = words(Status.CONTRADICTED), words(Status.ABSENT)
    said = [conflicts and f"The source differs on {conflicts}.", gaps and f"No backing was found for {gaps}."]
    return " ".join(filter(None, said)) or "The quoted words back the claim."
