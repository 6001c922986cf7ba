"""The numbers from which the judge's weights compute a sentence's chances."""

import math
import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from citeproof.judges.embedded.comparison import Item
from citeproof.judges.embedded.entailment import Inference
from citeproof.judges.embedded.premise import Premise
from citeproof_core.text.words import terms

_NEGATION = re.compile(
    r"\b(?:not|no|never|neither|nor|without|none|nobody|cannot|den(?:ied|ies)|refused|failed|false)\b|n['’]t\b", re.I
)


def word_features(premise: Premise) -> dict[str, float]:
    comparison = premise.comparison
    items = comparison.needed or comparison.items
    best = comparison.best_unit(items, premise.units)
    chosen = set(premise.units)
    near = {unit + step for unit in premise.units[:2] for step in range(-2, 3)}
    missing = [item for item in items if not item.units]
    unread = [item for item in items if item.units.isdisjoint(chosen)]
    sentence = comparison.reading.index.sentence(best)
    pairs = set(pairwise(terms(comparison.covered_words)))
    source_pairs = {pair for unit in chosen for pair in pairwise(terms(comparison.reading.index.sentence(unit)))}
    runs = [len(list(run)) for is_missing, run in groupby(items, lambda item: not item.units) if is_missing]
    subject = [item for item in comparison.items if item.is_given]

    def share(found: Sequence[Item]) -> float:
        return len(found) / max(1, len(items))

    def count(found: Sequence[Item], *kinds: str) -> float:
        return math.log1p(sum(item.kind in kinds for item in found))

    return {
        "length": math.log1p(len(items)),
        "missing_share": share(missing),
        "unread_share": share(unread),
        "best_share": share([item for item in items if best in item.units]),
        "near_share": share([item for item in items if item.units & near]),
        "missing_words": count(missing, "word"),
        "missing_names": count(missing, "name"),
        "missing_numbers": count(missing, "number"),
        "missing_dates": count(missing, "date"),
        "unread_facts": count(unread, "name", "number", "date"),
        "far_facts": count([item for item in items if not item.units & near], "name", "number", "date"),
        "missing_run": math.log1p(max(runs, default=0)),
        "pair_share": len(pairs & source_pairs) / max(1, len(pairs)),
        "subject_missing": sum(not item.units for item in subject) / max(1, len(subject)),
        "sentences": math.log(len(premise.matching)),
        "negation_differs": float(bool(_NEGATION.search(comparison.sentence)) != bool(_NEGATION.search(sentence))),
    }


def doubt_features(premise: Premise, doubts: dict[Item, float]) -> dict[str, float]:
    """`doubts` are the log-odds that each word is unbacked. A word that the source only rephrases has low ones."""
    items = premise.comparison.needed or premise.comparison.items
    odds = sorted(doubts[item] for item in items) or [0.0]
    missing = [item for item in items if not item.units]

    def expected(found: Sequence[Item]) -> float:
        return sum(chance(doubts[item]) for item in found)

    return {
        "worst_doubt": odds[-1],
        "high_doubt": sum(odds[-3:]) / len(odds[-3:]),
        "doubted_share": expected(items) / max(1, len(items)),
        "doubted_words": math.log1p(expected(items)),
        "doubted_missing": math.log1p(expected(missing)),
        "doubted_unread": math.log1p(expected([item for item in items if item.units.isdisjoint(premise.units)])),
        "doubted_facts": math.log1p(expected([item for item in missing if item.kind != "word"])),
    }


def chance(odds: float) -> float:
    return 1 / (1 + math.exp(-max(-30.0, odds)))


def model_features(inference: Inference, words: dict[str, float]) -> dict[str, float]:
    """The model's "no" says most when the evidence is short and plainly about the claim."""
    doubt = max(0.0, -inference.entailed)
    conflict = max(0.0, inference.contradicted) if inference.entailed < 0 else 0.0
    return {
        "entailed": inference.entailed,
        "agrees": math.tanh(inference.entailed / 2),
        "conflict": conflict,
        "close_conflict": conflict * words["best_share"],
        "close_doubt": doubt * words["best_share"],
        "short_doubt": doubt / (1 + words["length"] ** 2),
    }
