"""Computes the verdict from a judge's parts. No judge states a verdict itself, and no front end has rules of its own.

1. A part counts as supported or contradicted only when its quote is found in a source.
2. A contradicted central part decides: not supported.
3. What is missing counts against a claim only if the whole of every cited source could be read.
4. Whatever is left uncertain is inconclusive, which is never a flag.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from citeproof_core.evidence.passages import passage_at
from citeproof_core.evidence.quotes import locate
from citeproof_core.text.sentences import Span
from citeproof_core.values import Claim, Finding, Judgement, Part, Passage, Source, Status, Verdict

_CAVEATS = {
    "quotes_not_found": "The judge's quotes are not in the source, so its answer was set aside.",
    "incomplete_source": "What is missing may be in a part of the source that could not be read.",
}


def decide(claim: Claim, judgement: Judgement, sources: Sequence[Source], closest: Sequence[Passage]) -> Finding:
    checked = [_check_quotes(part, sources) for part in judgement.parts]
    parts = tuple(each.part for each in checked)
    quotes = tuple(passage for source in sources for passage in _passages(source, checked))
    verdict, reason = _rule(parts, all(source.complete for source in sources))
    if judgement.abstained:
        verdict, reason = Verdict.INCONCLUSIVE, judgement.abstained
    explanation = judgement.explanation
    if reason in _CAVEATS:
        # An explanation that rests on an invented quote is not repeated.
        explanation = _CAVEATS[reason] if reason == "quotes_not_found" else f"{explanation} {_CAVEATS[reason]}".strip()
    return Finding(
        claim,
        verdict,
        reason,
        explanation,
        parts,
        evidence=quotes or tuple(closest),
        quoted=bool(quotes),
        p_supported=None if reason == "quotes_not_found" else judgement.p_supported,
        sources=tuple(sources),
        judge=judgement.judge,
        notices=judgement.notices,
        tokens_in=judgement.tokens_in,
        tokens_out=judgement.tokens_out,
        sure=judgement.sure,
    )


class _Checked(NamedTuple):
    part: Part
    places: tuple[tuple[Source, Span], ...] = ()


def _check_quotes(part: Part, sources: Sequence[Source]) -> _Checked:
    """The part with the source's own words as its quotes. One invented quote spoils the rest."""
    unquoted = replace(part, quote="", other_quotes=())
    if part.status is Status.ABSENT:
        return _Checked(unquoted)
    found = [_places(quote, sources) for quote in (part.quote, *part.other_quotes) if quote.strip()]
    if not found or not all(found):
        return _Checked(replace(unquoted, status=Status.UNCONFIRMED))
    places = tuple(place for each in found for place in each)
    first, *others = dict.fromkeys(source.text[start:end] for source, (start, end) in places)
    return _Checked(replace(part, quote=first, other_quotes=tuple(others)), places)


def _places(quote: str, sources: Sequence[Source]) -> list[tuple[Source, Span]]:
    """Where a quote's pieces stand, the longest first."""
    for source in sources:
        if found := locate(quote, source.text):
            return [(source, span) for span in sorted(found.spans, key=lambda span: span[0] - span[1])]
    return []


def _passages(source: Source, checked: Sequence[_Checked]) -> list[Passage]:
    """The quotes from one source in its own order, joined where they overlap or touch."""
    spans: list[Span] = []
    for start, end in sorted(span for each in checked for holder, span in each.places if holder is source):
        if spans and start <= spans[-1][1] + 1:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return [passage_at(source, *span, surrounded=True) for span in spans]


def _rule(parts: Sequence[Part], complete: bool) -> tuple[Verdict, str | None]:
    statuses = {part.status for part in parts}
    if statuses == {Status.SUPPORTED}:
        return Verdict.SUPPORTED, None
    if statuses == {Status.CONTRADICTED} or any(part.central and part.status is Status.CONTRADICTED for part in parts):
        return Verdict.NOT_SUPPORTED, "contradiction"
    if {Status.SUPPORTED, Status.CONTRADICTED} <= statuses:
        return Verdict.PARTIAL, None
    if not parts or (Status.UNCONFIRMED in statuses and not {Status.SUPPORTED, Status.ABSENT} <= statuses):
        return Verdict.INCONCLUSIVE, "quotes_not_found"
    if not complete:
        return Verdict.INCONCLUSIVE, "incomplete_source"
    return (Verdict.PARTIAL, None) if Status.SUPPORTED in statuses else (Verdict.NOT_SUPPORTED, "omission")
