"""The measures of one judge on one set. An inconclusive answer or an error counts as wrong in all of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from citeproof.evaluation.labelled import LABELS, MEASURES, Record, label_of

_RESAMPLES = 500


@dataclass(frozen=True)
class Answer:
    id: str
    label: str
    verdict: str
    chance: float  # that the claim is supported
    action: str | None = None  # Source Verifier's results have none

    @classmethod
    def of(cls, record: Record) -> "Answer":
        verdict = label_of(record.get("predicted_verdict")) or "error"
        chance = record.get("p_supported")
        if chance is None:  # Source Verifier's ranking, from its score of 0 to 100
            side = {"supported": 1, "not_supported": -1, "source_unavailable": -1}.get(verdict, 0)
            chance = 0.5 + side * (record.get("confidence") or 0) / 200
        label = label_of(record.get("ground_truth"))
        return cls(str(record.get("entry_id")), label, verdict, chance, record.get("action"))

    @property
    def is_good(self) -> bool:
        return self.label == "supported"


def rates(answers: Sequence[Answer]) -> dict[str, float | None]:
    """In percent; None where no row bears on it."""

    def share(among: Sequence[Answer], holds: Callable[[str, str], bool]) -> float | None:
        return 100 * fmean(holds(each.verdict, each.label) for each in among) if among else None

    def given(among: Sequence[Answer], action: str) -> float | None:
        actions = [each.action for each in among if each.action]
        return 100 * actions.count(action) / len(actions) if actions else None

    good, bad = [each for each in answers if each.is_good], [each for each in answers if not each.is_good]
    passed, caught = (share(among, MEASURES["supported_vs_rest"]) for among in (good, bad))
    return {name: share(answers, measure) for name, measure in MEASURES.items()} | {
        "balanced": None if passed is None or caught is None else (passed + caught) / 2,
        "false_alarms": share(good, lambda verdict, _: verdict != "supported"),
        "good_called_not_supported": share(good, lambda verdict, _: verdict == "not_supported"),
        "bad_not_passed": share(bad, lambda verdict, _: verdict != "supported"),
        "good_given_fix": given(good, "fix"),
        "bad_given_none": given(bad, "none"),
        "not_supported_given_fix": given([each for each in bad if each.label == "not_supported"], "fix"),
        "good_given_none": given(good, "none"),
        "inconclusive": share(answers, lambda verdict, _: verdict == "inconclusive"),
        "errors": share(answers, lambda verdict, _: verdict not in (*LABELS, "inconclusive")),
    }


def analyse(records: Sequence[Record]) -> Record:
    answers = [Answer.of(record) for record in records]
    majority = Counter(each.label for each in answers).most_common(1)[0][0]
    has_both = len({each.is_good for each in answers}) == 2
    given, located = (sum(quotes(record)[at] for record in records) for at in (0, 1))
    bins = reliability(answers)
    return {
        "rows": len({each.id for each in answers}),
        "rates": rates(answers),
        "intervals": _intervals(answers),
        "majority": {"verdict": majority} | rates([Answer(each.id, each.label, majority, 0) for each in answers]),
        "confusion": {
            label: dict(Counter(each.verdict for each in answers if each.label == label))
            for label in sorted({each.label for each in answers})
        },
        "auroc": roc_auc_score([each.is_good for each in answers], [a.chance for a in answers]) if has_both else None,
        "calibration_error": sum(abs(said - seen) * count for said, seen, count in bins) / len(answers),
        "brier": fmean((each.chance - each.is_good) ** 2 for each in answers),
        "quote_fidelity": 100 * located / given if given else None,
        **{name: _spread(records, name) for name in ("latency_ms", "cpu_ms", "tokens_in", "tokens_out")},
    }


def quotes(record: Record) -> tuple[int, int]:
    """How many the judge gave, and how many of them are in the source."""
    if "quotes_given" in record:
        return record["quotes_given"], record["quotes_located"]
    return bool(record.get("source_quote")), bool(record.get("quote_verified"))


def reliability(answers: Sequence[Answer]) -> list[tuple[float, float, int]]:
    """For each tenth of the scale in use: the mean chance given, the share really supported, and the count."""
    bins: dict[int, list[Answer]] = defaultdict(list)
    for each in answers:
        bins[min(9, int(each.chance * 10))].append(each)
    return [
        (fmean(each.chance for each in found), fmean(each.is_good for each in found), len(found))
        for _, found in sorted(bins.items())
    ]


def _intervals(answers: Sequence[Answer]) -> dict[str, list[float]]:
    """95% bootstrap intervals. Repeated answers to one row are drawn together."""
    by_row: dict[str, list[Answer]] = defaultdict(list)
    for each in answers:
        by_row[each.id].append(each)
    rows = [by_row[name] for name in sorted(by_row)]
    draws = np.random.default_rng(0).integers(len(rows), size=(_RESAMPLES, len(rows)))
    samples = [rates([each for at in draw for each in rows[at]]) for draw in draws]
    found = {name: [value for each in samples if (value := each[name]) is not None] for name in samples[0]}
    return {name: np.percentile(values, [2.5, 97.5]).tolist() for name, values in found.items() if values}


def _spread(records: Sequence[Record], name: str) -> dict[str, float] | None:
    values = [record[name] for record in records if record.get(name) is not None]
    if not any(values):
        return None
    return {"mean": fmean(values), "median": float(np.median(values)), "p95": float(np.percentile(values, 95))}
