"""Fits the embedded judge's weights, and cross-validates them through the real pipeline.

The word model learns from WiCE's training split, which marks unbacked words. The two sentence models learn from the
sets in SHARES. Source Verifier's rows are never fitted on.
"""

import asyncio
import hashlib
import io
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold

from benchmark.catalogue import RUNS, load
from benchmark.datasets import Row
from benchmark.run import result_of, verifier_with
from citeproof.config.files import write_whole
from citeproof.evaluation.labelled import Record
from citeproof.judges.embedded.checkpoint import DEFAULT_MODEL, prepare
from citeproof.judges.embedded.comparison import Comparison, statements
from citeproof.judges.embedded.entailment import Entailment, Inference, word_spans
from citeproof.judges.embedded.graph import GRAPH_VERSION
from citeproof.judges.embedded.judge import abstain, assess
from citeproof.judges.embedded.scoring import Infer, Weights, score_with
from citeproof_core.evidence.passages import Index
from citeproof_core.judges.providers.catalogue import LOCAL, LOCAL_CAPACITY
from citeproof_core.pipeline.verifier import excerpt_of
from citeproof_core.values import Claim, Excerpt, Judgement

SHARES = {"wice": 1.0, "edits": 0.4, "factcheck-gpt": 0.15, "expertqa": 0.15}  # the weight of one row
SCORED = ("wice", "edits")
_GOOD_WICE = 2.0  # a third of WiCE is supported, and a false alarm is the worse mistake
_FOLDS = 5


@dataclass(frozen=True)
class Example:
    name: str
    row: Row
    sentences: list[dict[str, float]]  # the features of each


@dataclass(frozen=True)
class FittedJudge:
    """The embedded judge with given weights."""

    weights: Weights
    infer: Infer
    budget: int = LOCAL_CAPACITY
    capacity: int = LOCAL_CAPACITY

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        return abstain(claim, evidence) or assess(claim, evidence, self.weights, self.infer)


def fit(data: Path, repeats: int) -> tuple[Weights, dict[str, list[Record]]]:
    """The weights from all the rows, and for each scored set its out-of-fold results."""
    infer = remembered()
    words_only, examples = _examples(list(SHARES), data, infer)
    results: dict[str, list[Record]] = {name: [] for name in SCORED}
    kinds, families = [f"{each.name} {each.row.label}" for each in examples], [each.row.family for each in examples]
    for seed in range(repeats):
        for train, test in StratifiedGroupKFold(_FOLDS, shuffle=True, random_state=seed).split(kinds, kinds, families):
            judge = FittedJudge(_fit_sentences([examples[at] for at in train], words_only), infer)
            verifier = verifier_with(judge)
            for example in (examples[at] for at in test if examples[at].name in SCORED):
                finding = asyncio.run(verifier.check_against(example.row.claim, [example.row.source]))
                results[example.name].append(result_of(example.row, finding, LOCAL, "cross-validated", None))
    return _fit_sentences(examples, words_only), results


def without(left_out: str, data: Path) -> FittedJudge:
    infer = remembered()
    words_only, examples = _examples([name for name in SHARES if name != left_out], data, infer)
    return FittedJudge(_fit_sentences(examples, words_only), infer)


def save(weights: Weights, path: Path) -> None:
    lines = (f'"{name}": {json.dumps(model)}' for name, model in asdict(weights).items())
    write_whole(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def remembered() -> Infer:
    """The entailment model, with its answers kept on disk: a second fit takes a minute."""
    folder = RUNS / f"inferences-v{GRAPH_VERSION}"
    checkpoint = prepare(os.environ.get("CITEPROOF_LOCAL_MODEL") or DEFAULT_MODEL, lambda stage: None)
    model = Entailment(checkpoint.folder, checkpoint.graph)

    def infer(evidence: str, statement: str) -> Inference:
        path = folder / f"{hashlib.sha256(ascii((evidence, statement)).encode()).hexdigest()[:24]}.npz"
        if not path.exists():
            file, said = io.BytesIO(), asdict(model.infer(evidence, statement))
            np.savez(file, **{name: value for name, value in said.items() if value is not None})
            write_whole(path, file.getvalue())
        with np.load(path) as saved:
            return Inference(float(saved["entailed"]), float(saved["contradicted"]), saved.get("states"))

    return infer


def _examples(names: Sequence[str], data: Path, infer: Infer) -> tuple[Weights, list[Example]]:
    """The word model, and the sets' rows with the features that it gives them."""
    words_only = Weights({}, {}, _fit_words(load("wice-words-train", data), infer))
    examples = []
    for name in names:
        rows = _sample(name, load(name, data))
        for row, compared in zip(rows, _compared(name, rows, infer), strict=True):
            features = [score_with(each, words_only, said).features for each, said in compared]
            examples.append(Example(name, row, features))
    return words_only, examples


def _sample(name: str, rows: list[Row]) -> list[Row]:
    """Factcheck-GPT is large, and most of its passages are beside the point."""
    if name != "factcheck-gpt":
        return rows
    return [row for at, row in enumerate(rows) if at % (12 if row.kind == "irrelevant" else 2) == 0]


def _compared(name: str, rows: Sequence[Row], infer: Infer) -> list[list[tuple[Comparison, Inference]]]:
    def compare(row: Row) -> list[tuple[Comparison, Inference]]:
        found = statements(row.claim, [excerpt_of(Index(row.source), row.claim, LOCAL_CAPACITY)])
        return [(each, infer(each.premise, each.sentence)) for each in found]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(track(pool.map(compare, rows), name, len(rows), console=Console(stderr=True), transient=True))


def _fit_words(rows: Sequence[Row], infer: Infer) -> list[float]:
    states, labels, shares = [], [], []
    for row, compared in zip(rows, _compared("words", rows, infer), strict=True):
        for comparison, said in compared:
            offset = row.claim.claim.find(comparison.sentence)
            if said.states is None or offset < 0:
                continue
            for state, (start, end) in zip(said.states, word_spans(comparison.sentence), strict=True):
                states.append(state)
                labels.append(any(start <= at - offset < end for at in row.unbacked))
                shares.append(1.0 if any(each.start < end and start < each.end for each in comparison.items) else 0.3)
    return _logistic(np.array(states, np.float32), labels, shares, strength=0.0005)


def _fit_sentences(examples: Sequence[Example], words_only: Weights) -> Weights:
    """Of a failed claim with several sentences, the label does not say which one failed; so it is left out."""
    pairs = [
        (each, features)
        for each in examples
        if each.row.label == "supported" or len(each.sentences) == 1
        for features in each.sentences
    ]
    # A planted error is a contradiction, and says nothing about how an omission looks.
    failed = [pair for pair in pairs if pair[0].row.label != "supported" and pair[0].name in ("wice", "factcheck-gpt")]
    return replace(words_only, supported=_named(pairs, "supported"), unbacked=_named(failed, "not_supported"))


def _named(pairs: Sequence[tuple[Example, dict[str, float]]], label: str) -> dict[str, float]:
    shares = [
        SHARES[each.name] * (_GOOD_WICE if (each.name, each.row.label) == ("wice", "supported") else 1)
        for each, _ in pairs
    ]
    inputs = np.array([list(features.values()) for _, features in pairs])
    weights = _logistic(inputs, [each.row.label == label for each, _ in pairs], shares, strength=0.04)
    return dict(zip([*pairs[0][1], "bias"], weights, strict=True))


def _logistic(inputs: NDArray[Any], labels: list[bool], shares: list[float], *, strength: float) -> list[float]:
    """Fitted on standardised inputs; the weights returned, with the bias last, are for the inputs as they are."""
    mean, spread = inputs.mean(0), inputs.std(0) + 1e-9
    model = LogisticRegression(C=strength, max_iter=500).fit((inputs - mean) / spread, labels, shares)
    weights = model.coef_[0] / spread
    return [float(f"{value:.4g}") for value in (*weights, model.intercept_[0] - weights @ mean)]
