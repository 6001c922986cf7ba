"""Turns features into chances, with the weights that `python -m benchmark fit` writes."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from citeproof.local.comparison import Comparison
from citeproof.local.entailment import Inference
from citeproof.local.features import model_features, word_features

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
Infer = Callable[[str, str], Inference]

_MOST_FAVOURABLE = Inference(7.0, -2.0)
_NOT_ASKED = Inference(-5.0, -5.0)
CLOSE = 0.4  # a contradiction needs a sentence that has this share of the claim's words


@dataclass(frozen=True)
class Weights:
    """Two logistic models, each a weight per feature and a "bias"."""

    supported: dict[str, float]
    unbacked: dict[str, float]  # given that a sentence is not supported: the source backs nothing in it

    @classmethod
    def load(cls) -> "Weights":
        return cls(**json.loads(WEIGHTS_FILE.read_bytes()))


@dataclass(frozen=True)
class Score:
    comparison: Comparison
    inference: Inference
    features: dict[str, float]
    supported: float
    unbacked: float


def score(comparison: Comparison, weights: Weights, infer: Infer) -> Score:
    """The entailment model, which is nearly all of the cost, runs only where its answer could change the result."""
    words = word_features(comparison)
    at_best = _chance(weights.supported, words | model_features(_MOST_FAVOURABLE, words))
    matters = at_best >= 0.5 or words["best_share"] >= CLOSE
    inference = infer(comparison.premise, comparison.sentence) if matters else _NOT_ASKED
    features = words | model_features(inference, words)
    return Score(
        comparison, inference, features, _chance(weights.supported, features), _chance(weights.unbacked, features)
    )


def _chance(weights: dict[str, float], features: dict[str, float]) -> float:
    odds = weights["bias"] + sum(weight * features[name] for name, weight in weights.items() if name != "bias")
    return 1 / (1 + math.exp(-max(-30.0, odds)))
