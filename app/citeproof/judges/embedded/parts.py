"""Cuts a scored sentence into parts, and names the words that the source does not back."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from citeproof.judges.embedded.comparison import Comparison, Item
from citeproof.judges.embedded.scoring import CLOSE, Score
from citeproof_core.values import Part, Status

_CLAUSE_BREAK = re.compile(
    r"(?:; |(?<!\d), (?!\d{4})|(?<=\d{4}), | (?=(?:and|but|while|which|who|where|after|before|because|although)\b))"
)
_FOUND, _LACKING_WORD, _LACKING_FACT = -0.5, 1.0, 3.0  # what word matching adds to the model's log-odds
_SURELY_UNBACKED = 0.5
_SURELY_CONTRADICTED = 3.0


def parts_of(score: Score, *, passes: bool, is_alone: bool) -> list[Part]:
    """`is_alone`: this is the claim's only sentence. In a longer claim, one wrong sentence is a wrong detail."""
    comparison = score.comparison
    clauses = _clauses(comparison)
    whole = (comparison.required, len(comparison.sentence))
    if passes:
        return [_part(comparison, clause, Status.SUPPORTED) for clause in clauses]
    faults = _faults(score)
    if _is_contradicted(score):
        wrong = [clause for clause in clauses if _within(faults, clause)]
        if len(wrong) != 1 or wrong[0] == clauses[0]:
            return [_part(comparison, whole, Status.CONTRADICTED, faults, central=is_alone)]
        statuses = [Status.CONTRADICTED if clause in wrong else Status.SUPPORTED for clause in clauses]
        return [
            _part(comparison, clause, status, faults, central=False)
            for clause, status in zip(clauses, statuses, strict=True)
        ]
    found = [item for item in comparison.needed if item not in faults]
    seems_unbacked = score.unbacked >= _SURELY_UNBACKED and not any(_is_plainly_backed(score, each) for each in clauses)
    seems_unbacked &= len(found) < 3 or score.features["best_share"] < 0.6  # most of it stands in one sentence
    seems_unbacked &= score.inference.entailed < -2  # the model must agree
    if seems_unbacked or len(found) < 2 or _is_elsewhere(comparison) or not faults:
        return [_part(comparison, whole, Status.ABSENT, faults or comparison.needed)]
    parts = [
        _part(comparison, clause, Status.ABSENT if _within(faults, clause) else Status.SUPPORTED, faults)
        for clause in clauses
    ]
    if any(part.status is Status.SUPPORTED for part in parts):
        return parts
    # Every clause has a fault, so the cuts go around the faults themselves.
    runs = [(is_fault, list(run)) for is_fault, run in groupby(comparison.needed, faults.__contains__)]
    cuts = [
        whole[0],
        *(run[0].start if is_fault else before[-1].end for (_, before), (is_fault, run) in pairwise(runs)),
        whole[1],
    ]
    return [
        _part(comparison, (start, end), Status.ABSENT if is_fault else Status.SUPPORTED, faults)
        for (is_fault, _), start, end in zip(runs, cuts, cuts[1:], strict=False)
    ]


def has_no_fault(score: Score) -> bool:
    """Every word is in one sentence of the source, and the model sees no conflict: its doubt points to nothing."""
    return not _faults(score) and not _is_contradicted(score)


def _is_contradicted(score: Score) -> bool:
    """The model also cries "contradiction" at a text on another subject, so the words must show that it is this one."""
    features, inference = score.features, score.inference
    is_close = features["best_share"] >= (0.6 if features["missing_names"] else CLOSE) and not _is_elsewhere(
        score.comparison
    )
    is_simple = sum(not item.units for item in score.comparison.needed) <= 3 and len(score.comparison.matching) <= 3
    return is_close and is_simple and inference.contradicted >= _SURELY_CONTRADICTED and inference.entailed < -2


def _is_plainly_backed(score: Score, clause: tuple[int, int]) -> bool:
    """A sentence of the source, with the one before it, has all of the clause's words; and the model doubts none."""
    items = _within(score.comparison.needed, clause)
    best = score.comparison.best_unit(items)
    return all(item.units & {best, best - 1} and score.doubts[item] < 0 for item in items)


def _is_elsewhere(comparison: Comparison) -> bool:
    """Whether the sentence's subject is a name that the source never mentions, beside other things that it lacks."""
    names = [item for item in comparison.items[:3] if item.kind == "name"]
    lacking = sum(not item.units for item in comparison.needed if item.kind != "word" and item not in names)
    return bool(names) and not any(item.units for item in names) and lacking > 0 and comparison.items[0].start < 12


def _faults(score: Score) -> list[Item]:
    """The words that the model doubts, and the facts that the source lacks; failing those, the most doubtful word."""
    comparison = score.comparison
    best = comparison.best_unit(comparison.needed)

    def doubt(item: Item) -> float:
        lacking = _LACKING_WORD if item.kind == "word" else _LACKING_FACT
        return score.doubts[item] + (_FOUND if item.units else lacking)

    elsewhere = [item for item in comparison.needed if best not in item.units]
    return [item for item in comparison.needed if doubt(item) > 0] or sorted(elsewhere, key=doubt)[-1:]


def _clauses(comparison: Comparison) -> list[tuple[int, int]]:
    """Spans with at least two words to check each."""
    cuts = [comparison.required]
    for found in _CLAUSE_BREAK.finditer(comparison.sentence, comparison.required):
        before = _within(comparison.needed, (cuts[-1], found.start()))
        if len(before) >= 2 and len(_within(comparison.needed, (found.end(), len(comparison.sentence)))) >= 2:
            cuts.append(found.end())
    return list(zip(cuts, [*cuts[1:], len(comparison.sentence)], strict=True))


def _part(
    comparison: Comparison,
    span: tuple[int, int],
    status: Status,
    faults: Sequence[Item] = (),
    *,
    central: bool | None = None,
) -> Part:
    text = comparison.sentence[slice(*span)].strip(" ,;")
    unit = comparison.best_unit(_within(comparison.needed, span) or comparison.items)
    quote = "" if status is Status.ABSENT else comparison.reading.index.sentence(unit)
    unbacked = _phrases(comparison, _within(faults, span)) if status is not Status.SUPPORTED else ()
    return Part(text, status, quote, span[0] == comparison.required if central is None else central, unbacked)


def _phrases(comparison: Comparison, faults: Sequence[Item]) -> tuple[str, ...]:
    """Neighbouring faults as one phrase."""
    runs = [list(run) for is_fault, run in groupby(comparison.items, faults.__contains__) if is_fault]
    return tuple(dict.fromkeys(comparison.sentence[run[0].start : run[-1].end] for run in runs))


def _within(items: Sequence[Item], span: tuple[int, int]) -> list[Item]:
    return [item for item in items if span[0] <= item.start < span[1]]
