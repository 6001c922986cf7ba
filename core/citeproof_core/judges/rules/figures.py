"""A wrong figure: one sentence gives another number or date for the same thing. English only."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from citeproof_core.evidence.tables import cells, is_row
from citeproof_core.judges.rules.case import Case, Objection, Sentence
from citeproof_core.judges.rules.plans import is_plan
from citeproof_core.judges.rules.subjects import claimed_name, other_subject
from citeproof_core.text.figures import Figure, find_figures
from citeproof_core.text.names import names_in
from citeproof_core.text.words import terms
from citeproof_core.values import Status

_SAME_THING = 0.75  # share of the terms of the figure's clause
_CLAUSE_BREAK = re.compile(
    r"[;.!?] (?=\D)|, (?=(?:and|but|which|who|while|with|[a-z]+ing)\b)| (?:and|but) (?=[a-z]{3})"
)
# With one of these on only one side, the two figures measure different things.
_OTHER_MEASURE = re.compile(
    r"\b(?:another|further|additional|extra|other|each|per|average|of (?:them|these|those|whom|which)|originally"
    r"|initially|previous(?:ly)?|former(?:ly)?|earlier|later|ago|again|then|once|now|today|currently|since|until|before"
    r"|after|last|next|first|second|final|alone|remaining|including|excluding|so far|not|never|daily|weekly|monthly"
    r"|annual(?:ly)?|quarter(?:ly)?|net|gross|domestic|worldwide|overseas|between|by(?= \W?\d))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Rival:
    """A figure of the source that stands in the place of the claim's."""

    figure: Figure
    sentence: Sentence
    share: float


def wrong_figure(case: Case) -> Objection | None:
    if case.language != "en":
        return None
    start, end = case.claim.covered
    figures = find_figures(case.claim.claim)
    objections = (_objection(case, each, figures) for each in figures if start <= each.start and each.end <= end)
    return next(filter(None, objections), None)


def _objection(case: Case, figure: Figure, figures: list[Figure]) -> Objection | None:
    part = case.part_with(figure.text)
    if part.status is Status.CONTRADICTED:
        rival = _quoted_rival(case, figure, figures)
    else:
        rival = _plain_rival(case, figure, figures)
    if not rival:
        return None
    explanation = f"The source gives {rival.figure.text}, not {figure.text}."
    is_sure = part.status is Status.CONTRADICTED or rival.share == 1
    if part.status is Status.SUPPORTED and not is_sure:
        return Objection(part, part.status, figure.text, explanation, rival.sentence, sure=False)
    return Objection(part, Status.CONTRADICTED, figure.text, explanation, rival.sentence, is_sure)


def _quoted_rival(case: Case, figure: Figure, figures: list[Figure]) -> _Rival | None:
    """The judge has found the conflict, so this only names its two figures."""
    quoted = case.quoted(Status.CONTRADICTED)
    if any(figure.is_backed_by(other) for sentence in quoted for other in find_figures(sentence.text)):
        return None
    rivals = [_Rival(other, each, 1) for each in quoted for other in _in_its_place(case, figure, figures, each)]
    return rivals[0] if len(rivals) == 1 else None


def _plain_rival(case: Case, figure: Figure, figures: list[Figure]) -> _Rival | None:
    claim = case.claim
    clause = _clause(claim.claim, figure)
    name = claimed_name(claim) or ""
    companions = [each for each in figures if each != figure and each.text in clause and not each.restates(figure)]
    wanted = _words(clause, figures) - set(terms(f"{claim.title} {name} {claim.section}"))
    names = {term for each in names_in(clause[1:]) for term in terms(each)} & wanted
    sentences = list(dict.fromkeys([*case.quoted(Status.SUPPORTED), *case.nearest]))
    if not wanted or _is_given(case, figure, sentences):
        return None
    rivals = []
    for sentence in sentences:
        theirs = find_figures(f"{sentence.text} {sentence.header}")
        if not names <= sentence.terms or not all(any(map(each.is_backed_by, theirs)) for each in companions):
            continue
        if (name and other_subject(sentence, name)) or (is_plan(sentence.text) and not is_plan(clause)):
            continue
        for other in _in_its_place(case, figure, figures, sentence):
            their_clause = _clause(sentence.text, other)
            share = len(wanted & set(terms(f"{their_clause} {sentence.header}"))) / len(wanted)
            if share >= _SAME_THING and _measure_same(clause, figure, their_clause, other):
                rivals.append(_Rival(other, sentence, share))
    return rivals[0] if len({rival.figure.text for rival in rivals}) == 1 else None


def _is_given(case: Case, figure: Figure, sentences: list[Sentence]) -> bool:
    """Whether a sentence that bears on the claim has the claim's figure after all."""
    wanted = _words(_clause(case.claim.claim, figure), [figure]) - set(terms(case.claim.title))
    giving = [each for each in sentences if any(map(figure.is_backed_by, find_figures(each.text)))]
    quoted = case.quoted(Status.SUPPORTED)
    return any(each in quoted or each.share_of(wanted) >= 0.5 for each in giving)


def _in_its_place(case: Case, figure: Figure, figures: list[Figure], sentence: Sentence) -> Iterator[Figure]:
    """The sentence's figures that could take this one's place, and that the claim does not give itself."""
    text = case.claim.claim
    for other in find_figures(sentence.text):
        if not figure.conflicts_with(other) or any(each.is_backed_by(other) for each in figures):
            continue
        if is_row(sentence.text):
            if _is_in_named_column(other, sentence, text):
                yield other
        elif figure.kind or _counts_same(text, figure, sentence.text, other):
            yield other


def _is_in_named_column(figure: Figure, row: Sentence, claim: str) -> bool:
    """Or is the row's only figure of its kind."""
    if [each.kind for each in find_figures(row.text)].count(figure.kind) == 1:
        return True
    headers, column = cells(row.header), row.text.count("|", 0, figure.start)
    return len(headers) == len(cells(row.text)) and not set(terms(headers[column])).isdisjoint(terms(claim))


def _counts_same(claim: str, ours: Figure, sentence: str, theirs: Figure) -> bool:
    """Bare numbers must count the same noun, or else follow the same word."""
    counted, their_counted = _counted(claim, ours), _counted(sentence, theirs)
    if counted and their_counted:
        return counted == their_counted
    return not set(terms(claim[: ours.start])[-2:]).isdisjoint(terms(sentence[: theirs.start])[-2:])


def _counted(text: str, figure: Figure) -> list[str]:
    following = re.match(r"[ -]([^\W\d]+)", text[figure.end :])
    return terms(following[1]) if following else []


def _measure_same(clause: str, ours: Figure, their_clause: str, theirs: Figure) -> bool:
    def markers(text: str) -> set[str]:
        return {found.lower() for found in _OTHER_MEASURE.findall(text)}

    def years(text: str) -> set[str]:
        return set(re.findall(r"\b(?:1\d|20)\d\d\b", text))

    if markers(clause) != markers(their_clause):
        return False
    return years(their_clause.replace(theirs.text, "")) <= years(clause.replace(ours.text, ""))


def _clause(text: str, figure: Figure) -> str:
    if is_row(text):
        return text
    start = max((found.end() for found in _CLAUSE_BREAK.finditer(text, 0, figure.start)), default=0)
    end = _CLAUSE_BREAK.search(text, figure.end)
    return text[start : end.start() if end else len(text)]


def _words(text: str, figures: list[Figure]) -> set[str]:
    """The terms other than figures and their units."""
    return set(terms(text)).difference(*(terms(figure.text) for figure in figures))
