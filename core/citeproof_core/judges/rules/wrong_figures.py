"""A wrong figure: one sentence gives another number or date for the same thing. English only."""

from dataclasses import dataclass

from citeproof_core.evidence.table_rows import cells, is_row
from citeproof_core.judges.rules.case import Case, Objection, Sentence
from citeproof_core.judges.rules.plans import is_plan
from citeproof_core.judges.rules.subjects import claimed_name, other_subject
from citeproof_core.text.figures import Figure, find_figures
from citeproof_core.text.measures import (
    clause_of,
    count_same,
    event_terms,
    is_narrower,
    measure_terms,
    qualify_alike,
    years_in,
)
from citeproof_core.text.names import names_in, subject_of
from citeproof_core.text.words import terms
from citeproof_core.values import Status

# Shares of the words that say what a figure measures.
_SAME_THING = 0.75
_PERHAPS_SAME = 0.5
# With more, nothing stands plainly in the place of anything else.
_MOST_FIGURES = 60  # of a claim
_MOST_RIVALS = 5  # in a sentence


@dataclass(frozen=True)
class _Rival:
    """A figure of the source that stands in the place of the claim's."""

    figure: Figure
    sentence: Sentence
    likeness: float


def wrong_figure(case: Case) -> Objection | None:
    if case.language != "en" or len(find_figures(case.claim.claim)) > _MOST_FIGURES:
        return None
    start, end = case.claim.covered
    covered = [each for each in find_figures(case.claim.claim) if start <= each.start and each.end <= end]
    objections = filter(None, (_objection(case, figure) for figure in covered))
    return max(objections, key=lambda each: each.sure, default=None)


def _objection(case: Case, figure: Figure) -> Objection | None:
    part = case.part_with(figure.text)
    rival = _quoted_rival(case, figure) if part.status is Status.CONTRADICTED else _plain_rival(case, figure)
    if not rival:
        return None
    explanation = f"The source gives {rival.figure.text}, not {figure.text}."
    if rival.likeness >= _SAME_THING:
        return Objection(part, Status.CONTRADICTED, figure.text, explanation, rival.sentence, rival.likeness == 1)
    if part.status is Status.SUPPORTED and rival.sentence in case.quoted(Status.SUPPORTED):
        explanation = f"The passage gives {rival.figure.text} where the claim has {figure.text}."
        return Objection(part, part.status, figure.text, explanation, rival.sentence, sure=False)
    return None


def _quoted_rival(case: Case, figure: Figure) -> _Rival | None:
    """The judge has found the conflict, so this only names its two figures."""
    quoted = case.quoted(Status.CONTRADICTED)
    if any(figure.is_backed_by(other) for sentence in quoted for other in sentence.figures):
        return None
    rivals = [_Rival(other, each, 1) for each in quoted for other in _in_its_place(case, figure, each)]
    return rivals[0] if len(rivals) == 1 else _plain_rival(case, figure)


def _plain_rival(case: Case, figure: Figure) -> _Rival | None:
    """The one figure that is likeliest to be for the same thing, unless the source has the claim's figure too."""
    sentences = list(dict.fromkeys([*case.quoted(Status.SUPPORTED), *case.nearest]))
    if any(_gives(case, figure, sentence) for sentence in sentences):
        return None
    rivals = [
        _Rival(other, sentence, _likeness(case, figure, other, sentence))
        for sentence in sentences
        for other in _in_its_place(case, figure, sentence)
    ]
    most = max((rival.likeness for rival in rivals), default=0)
    best = [rival for rival in rivals if rival.likeness == most]
    return best[0] if most >= _PERHAPS_SAME and len({rival.figure.text for rival in best}) == 1 else None


def _gives(case: Case, figure: Figure, sentence: Sentence) -> bool:
    """Whether the sentence has the claim's figure, for what may be the same thing."""
    if not any(map(figure.is_backed_by, sentence.figures)):
        return False
    if is_row(sentence.text):
        return _is_named_row(case, sentence)
    wanted = _wanted(case, figure)
    return sentence in case.quoted(Status.SUPPORTED) or sentence.share_of(wanted) >= _PERHAPS_SAME


def _in_its_place(case: Case, figure: Figure, sentence: Sentence) -> list[Figure]:
    """The sentence's figures that conflict with this one, and that the claim does not give itself."""
    claim = case.claim.claim
    rivals = [each for each in sentence.figures if figure.conflicts_with(each)]
    if is_row(sentence.text):
        rivals = [each for each in rivals if _is_in_named_column(each, sentence, claim)]
    else:
        rivals = [each for each in rivals if count_same(claim, figure, sentence.text, each)]
    if len(rivals) > _MOST_RIVALS:
        return []
    return [each for each in rivals if not any(ours.is_backed_by(each) for ours in find_figures(claim))]


def _likeness(case: Case, figure: Figure, other: Figure, sentence: Sentence) -> float:
    """How surely the two figures are of one subject, time and measure: from 0 to 1."""
    claim = case.claim
    if is_row(sentence.text):
        is_same_time = years_in(sentence.text.replace(other.text, "")) <= years_in(claim.claim)
        return float(is_same_time and _is_named_row(case, sentence))
    ours, theirs = clause_of(claim.claim, figure), clause_of(sentence.text, other)
    wanted, name = _wanted(case, figure), claimed_name(claim)
    names = wanted.intersection(terms(" ".join(names_in(ours[1:]))))
    companions = [each for each in find_figures(claim.claim) if each.text in ours and not each.restates(figure)]
    if not wanted or not all(any(map(each.is_backed_by, sentence.figures)) for each in companions):
        return 0
    if not qualify_alike(ours, figure, theirs, other) or is_plan(sentence.text) != is_plan(ours):
        return 0
    said = set(terms(theirs)) | _understood(sentence)
    if not names <= said | sentence.terms or (name and other_subject(sentence, name)):
        return 0
    if figure.kind == "date" and event_terms(ours) and event_terms(ours).isdisjoint(said):
        return 0  # the date of another event
    share = len(wanted & said) / len(wanted)
    if is_narrower(theirs, other, figure, set(terms(f"{claim.claim} {claim.title} {claim.context}"))):
        return min(share, _PERHAPS_SAME)
    return share


def _wanted(case: Case, figure: Figure) -> set[str]:
    """The terms that say what the claim's figure measures. A source need not repeat the subject's name."""
    claim = case.claim
    measure = measure_terms(clause_of(claim.claim, figure))
    return measure - set(terms(f"{claim.title} {claimed_name(claim) or ''}")) or measure


def _understood(sentence: Sentence) -> set[str]:
    """A sentence that opens with "It" or "Its" speaks of something in the sentence before."""
    subject = subject_of(sentence.text)
    if sentence.text.startswith("Its ") or (subject and subject.words == "it"):
        return {term for previous in sentence.earlier(1) for term in terms(previous.text)[:3]}
    return set()


def _is_named_row(case: Case, row: Sentence) -> bool:
    """Whether the claim names the row by its first cell of words, and by more of its cells than any other row."""
    known = set(terms(f"{case.claim.claim} {case.claim.title}"))

    def named_cells(each: Sentence) -> list[bool]:
        return [words <= known for cell in cells(each.text) if (words := measure_terms(cell))]

    named = named_cells(row)
    others = [named_cells(each) for each in case.nearest if is_row(each.text) and each.text != row.header]
    return any(named[:1]) and all(sum(named) >= sum(other) for other in others)


def _is_in_named_column(figure: Figure, row: Sentence, claim: str) -> bool:
    """Or, in a row without a header, is the only figure."""
    headers, column = cells(row.header), row.text.count("|", 0, figure.start)
    if len(headers) != len(cells(row.text)):
        return len(row.figures) == 1
    heading = set(terms(headers[column]))
    return years_in(headers[column]) <= years_in(claim) and not heading.isdisjoint(terms(claim))
