"""Turns features into chances, with the weights that `python -m benchmark fit` writes."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from citeproof.judges.embedded.comparison import Comparison, Item
from citeproof.judges.embedded.entailment import Inference, word_spans
from citeproof.judges.embedded.features import chance, doubt_features, model_features, word_features

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
Infer = Callable[[str, str], Inference]

_MOST_FAVOURABLE = Inference(5.0, -2.0)
_NOT_ASKED = Inference(-5.0, -5.0)
_SLACK = 3.0  # no word is much likelier to be unbacked than its whole sentence is
_SECOND_LOOK, _SURELY_ENTAILED = 20, 3.0
CLOSE = 0.4  # a contradiction needs a sentence that has this share of the claim's words


@dataclass(frozen=True)
class Weights:
    """Three logistic models. The first two have a weight per feature, and a "bias"."""

    supported: dict[str, float]
    unbacked: dict[str, float]  # given that a sentence is not supported: the source backs nothing in it
    doubt: list[float]  # that a word is unbacked: a weight per number of its hidden state, then the bias

    @classmethod
    def load(cls) -> "Weights":
        return cls(**json.loads(WEIGHTS_FILE.read_bytes()))


@dataclass(frozen=True)
class Score:
    comparison: Comparison
    inference: Inference
    doubts: dict[Item, float]
    features: dict[str, float]
    supported: float
    unbacked: float


def score(comparison: Comparison, weights: Weights, infer: Infer) -> Score:
    """The entailment model, which is nearly all of the cost, runs only where its answer could change the result."""
    at_best, unasked = (score_with(comparison, weights, each) for each in (_MOST_FAVOURABLE, _NOT_ASKED))
    if at_best.supported < 0.5 and unasked.features["best_share"] < CLOSE and unasked.unbacked < 0.4:
        return unasked  # it cannot pass, be contradicted, or be called wholly unbacked
    return score_with(comparison, weights, infer(comparison.premise, comparison.sentence))


def rephrasing(comparison: Comparison, infer: Infer) -> tuple[int, float] | None:
    """A second look before an omission: a sentence that says the same in other words, and the model's chance of that.

    Word matching cannot find one, so the model reads them one by one; in a long source, those around the best match.
    """
    if any(item.kind != "word" and not item.units for item in comparison.needed):
        return None  # a name, number or date is not rephrased away
    index, best = comparison.reading.index, comparison.units[0]
    nearest = sorted(range(len(index.spans)), key=lambda unit: abs(unit - best))
    for unit in [unit for unit in nearest if len(index.terms[unit]) >= 3][:_SECOND_LOOK]:
        if (entailed := infer(index.sentence(unit), comparison.sentence).entailed) >= _SURELY_ENTAILED:
            return unit, chance(entailed / 4)  # the model alone is far too sure
    return None


def score_with(comparison: Comparison, weights: Weights, inference: Inference) -> Score:
    words, doubts = word_features(comparison), _doubts(comparison, weights, inference)
    features = words | model_features(inference, words) | doubt_features(comparison, doubts)
    inputs = features | {"bias": 1.0}
    supported, unbacked = (
        chance(sum(weight * inputs[name] for name, weight in model.items()))
        for model in (weights.supported, weights.unbacked)
    )
    return Score(comparison, inference, doubts, features, supported, unbacked)


def _doubts(comparison: Comparison, weights: Weights, inference: Inference) -> dict[Item, float]:
    """With no hidden states to go by, a word is doubted if the source lacks it."""
    if inference.states is None:
        lacking = 1.5 if inference.entailed < 0 else -1.0
        return {item: -2.5 if item.units else lacking for item in comparison.items}
    odds = (inference.states.astype(np.float32) @ np.array(weights.doubt[:-1]) + weights.doubt[-1]).tolist()
    odds = [min(each, _SLACK - inference.entailed) for each in odds]
    words = list(zip(odds, word_spans(comparison.sentence), strict=True))
    return {
        item: max(doubt for doubt, (start, end) in words if item.start < end and start < item.end)
        for item in comparison.items
    }
