"""Cuts a scored sentence into parts, names the words that the source does not back, and picks the quotes."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from citeproof.judges.embedded.comparison import Item
from citeproof.judges.embedded.faults import faults_of, is_about_another, is_contradicted
from citeproof.judges.embedded.scoring import Score
from citeproof_core.text.sentences import Span
from citeproof_core.text.words import STOP_WORDS
from citeproof_core.values import Part, Status

_CLAUSE_BREAK = re.compile(
    r"; |[，；]|(?<!\d), (?!\d{4})|(?<=\d{4}), | (?=(?:and|but|while|which|who|where|after|before|because|although)\b)"
)
_REST_OF_PHRASE = re.compile(rf"(?:[ -](?:of (?:the |its |an? )?)?(?!(?:{'|'.join(sorted(STOP_WORDS))})\b)\w+){{1,4}}")
_LABELLED_CELL = re.compile(r"; [^;:]{1,40}: ")
_WHOLLY_UNBACKED = 0.5
_MOST_QUOTES, _SCATTERED = 5, 3


def backed_parts(score: Score) -> list[Part]:
    clauses = _clauses(score)
    quotes = _quotes(score, score.comparison.needed, _MOST_QUOTES)
    if len(quotes) >= _SCATTERED:  # what ties scattered words together may stand in a sentence that adds none
        items = score.comparison.items
        quotes += [unit for unit in score.premise.units if unit not in quotes and any(unit in i.units for i in items)]
    best = [_quotes(score, _within(score.comparison.needed, clause), 1)[0] for clause in clauses]
    others = [unit for unit in quotes if unit not in best][: max(0, _MOST_QUOTES - len(set(best)))]
    return [
        _part(
            score, clause, Status.SUPPORTED, [unit, *others] if clause == clauses[0] else [unit], clause == clauses[0]
        )
        for clause, unit in zip(clauses, best, strict=True)
    ]


def failed_parts(score: Score, *, is_alone: bool, is_serious: bool) -> list[Part]:
    """`is_alone`: this is the claim's only sentence. In a longer claim, one contradicted sentence is a wrong detail.

    `is_serious`: what the source lacks is central to the claim.
    """
    needed, faults, whole = score.comparison.needed, faults_of(score), score.comparison.covered
    clauses = _clauses(score)
    wrong = [clause for clause in clauses if _within(faults, clause)]
    backed = [item for item in needed if item not in faults]
    if is_contradicted(score):
        if len(wrong) != 1 or wrong[0] == clauses[0]:
            return [_part(score, whole, Status.CONTRADICTED, _quotes(score, needed, 1), is_alone, faults)]
        return [_clause(score, clause, Status.CONTRADICTED, faults, central=False) for clause in clauses]
    if not faults or _seems_wholly_unbacked(score, backed):
        return [_part(score, whole, Status.ABSENT, [], is_serious, faults)]
    if score.comparison.is_item:
        return [_part(score, whole, Status.ABSENT, [], is_serious, faults)]
    if len(wrong) == len(clauses):
        clauses = _around(score, clauses, faults)
    if all(_within(faults, clause) for clause in clauses):  # the backed words lie between the faults
        clauses = _each_fault(score, faults)
    return [_clause(score, clause, Status.ABSENT, faults, central=is_serious) for clause in clauses]


def _seems_wholly_unbacked(score: Score, backed: Sequence[Item]) -> bool:
    if len(backed) < 2 or is_about_another(score.comparison):
        return True
    is_mostly_there = len(backed) >= 3 and score.features["best_share"] >= 0.6
    if is_mostly_there or any(_is_plainly_backed(score, clause) for clause in _clauses(score)):
        return False
    return score.unbacked >= _WHOLLY_UNBACKED and score.inference.entailed < -2


def _is_plainly_backed(score: Score, clause: Span) -> bool:
    """A sentence of the source, with the one before it, has all of the clause's words; and the model doubts none."""
    items = _within(score.comparison.needed, clause)
    best = score.comparison.best_unit(items, score.premise.units)
    return all(item.units & {best, best - 1} and score.doubts[item] < 0 for item in items)


def _clauses(score: Score) -> list[Span]:
    """Spans with at least two words to check each. A line of a list, and a table's row, stay whole."""
    comparison = score.comparison
    if comparison.is_item or _LABELLED_CELL.search(comparison.sentence):
        return [comparison.covered]
    start, end = comparison.covered
    cuts = [start]
    for found in _CLAUSE_BREAK.finditer(comparison.sentence, start, end):
        before, after = (_within(comparison.needed, each) for each in ((cuts[-1], found.start()), (found.end(), end)))
        if len(before) >= 2 and len(after) >= 2:
            cuts.append(found.end())
    return list(pairwise([*cuts, end]))


def _around(score: Score, clauses: Sequence[Span], faults: Sequence[Item]) -> list[Span]:
    """Cuts around each clause's faults, for a sentence in which every clause has some."""
    comparison = score.comparison
    cuts = set(comparison.covered)
    for clause in clauses:
        first, last = _within(faults, clause)[0], _within(faults, clause)[-1]
        rest = _REST_OF_PHRASE.match(comparison.sentence, last.end, clause[1]) if last.kind == "word" else None
        cuts |= {max(first.start, clause[0]), rest.end() if rest else min(last.end, clause[1])}
    return [span for span in pairwise(sorted(cuts)) if _within(comparison.needed, span)]


def _each_fault(score: Score, faults: Sequence[Item]) -> list[Span]:
    start, end = score.comparison.covered
    runs = [(is_fault, list(run)) for is_fault, run in groupby(score.comparison.needed, faults.__contains__)]
    cuts = [run[0].start if is_fault else before[-1].end for (_, before), (is_fault, run) in pairwise(runs)]
    return list(pairwise([start, *cuts, end]))


def _clause(score: Score, span: Span, failure: Status, faults: Sequence[Item], *, central: bool) -> Part:
    status = failure if _within(faults, span) else Status.SUPPORTED
    quotes = [] if status is Status.ABSENT else _quotes(score, _within(score.comparison.needed, span), 1)
    return _part(score, span, status, quotes, central, faults)


def _quotes(score: Score, items: Sequence[Item], count: int) -> list[int]:
    """The best sentence for these words, and those that add a word to it. A table's row has its header's words."""
    reading, units = score.comparison.reading, score.premise.units
    if reading.languages.differ:  # only figures can be relied on to match, and the first is the nearest in meaning
        items = [item for item in items if item.is_figure]
    held = {unit: {item for item in items if item.units & {unit, reading.index.header_row(unit)}} for unit in units}
    chosen = [max(units, key=lambda unit: len(held[unit]))]
    wanted = set(items) - held[chosen[0]]
    while len(chosen) < count and wanted & held[best := max(units, key=lambda unit: len(held[unit] & wanted))]:
        chosen.append(best)
        wanted -= held[best]
    return chosen


def _part(
    score: Score, span: Span, status: Status, units: Sequence[int], central: bool, faults: Sequence[Item] = ()
) -> Part:
    text = score.comparison.sentence[slice(*span)].strip(" ,;，；")
    quote, *others = [score.premise.sentence(unit) for unit in units] or [""]
    return Part(text, status, quote, central, _phrases(score, _within(faults, span)), tuple(others))


def _phrases(score: Score, faults: Sequence[Item]) -> tuple[str, ...]:
    """Neighbouring faults as one phrase."""
    comparison = score.comparison
    runs = [list(run) for is_fault, run in groupby(comparison.items, faults.__contains__) if is_fault]
    return tuple(dict.fromkeys(comparison.sentence[run[0].start : run[-1].end] for run in runs))


def _within(items: Sequence[Item], span: Span) -> list[Item]:
    return [item for item in items if span[0] < item.end <= span[1] or span[0] <= item.start < span[1]]
