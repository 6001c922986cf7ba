"""Splits text into sentences, in any script."""

import re
from collections.abc import Iterator

Span = tuple[int, int]
COLONS = (":", "：")

_CLOSERS = "\"'”’“»«)\\]」』）"
_END = re.compile(rf"\n|[。！？।॥۔።։]+[{_CLOSERS.replace('“', '')}]*|(?<![.!?…؟])[.!?…؟]+(?: ?»|[{_CLOSERS}])*(?=\s)")
_NEXT = re.compile(r"\s*[\"'“‘„«(\[¿¡]*\s*(\w*)")
_LAST_WORD = re.compile(r"[\w.]*$")
# Always followed by more of the sentence.
_LEADING = frozenset(
    """mr mrs ms dr prof st mt ft gen col lt sgt capt cmdr adm maj gov sen rep rev hon pres fr messrs vs v cf e.g i.e
    approx ca c b d r fl viz mme mlle mm sr sra srta dra bzw ggf vgl sog geb gest inkl hl z.b u.a
    им св ул проф акад пер см ср т.е т.н тов ок напр англ лат рус нем фр греч""".split()
)
# Followed by more of the sentence when a number comes next.
_COUNTING = frozenset(
    """no nos nr p pp vol vols fig figs art ch sec op est ed al jan feb mar apr jun jul aug sep sept oct nov dec
    bd abb с стр т рис""".split()
)
# These and initials can end a sentence too, which the next word shows.
_TRAILING = frozenset("jr inc ltd co corp bros etc al ph.d dept ave blvd univ г гг".split())
_OPENERS = frozenset(
    """The A An It Its He She They His Her Their This That These Those In On At By As After Before However But There
    When While Although During Since Der Die Das Er Sie Es Im Le La Les Il Elle En El Он Она Они Это""".split()
)
_AFTER_ORDINAL = re.compile(
    r"Januar|Februar|März|Mai|Juni|Juli|Oktober|Dezember|Jahrhunderts?|Jahrestag|Geburtstag|April|August|September|November"
)


def sentence_spans(text: str) -> list[Span]:
    """Spans without surrounding space. A line end ends a sentence, unless the line is plainly wrapped."""
    spans = []
    start = 0
    for end in (*_ends(text), len(text)):
        piece = text[start:end]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            spans.append((first, first + len(stripped)))
        start = end
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS + " ").endswith(tuple(".!?…؟。！？।॥۔።։"))


def _ends(text: str) -> Iterator[int]:
    for mark in _END.finditer(text):
        if mark[0] == "\n":
            line = text[max(0, mark.start() - 50) : mark.start()]
            if len(line) < 50 or "\n" in line or "|" in line or not text[mark.end() : mark.end() + 1].islower():
                yield mark.end()
        elif mark[0][0] not in ".!?…؟" or _is_boundary(text, mark):
            yield mark.end()


def _is_boundary(text: str, mark: re.Match[str]) -> bool:
    found = _NEXT.match(text[mark.end() : mark.end() + 40])
    following = found[1] if found else ""
    if following[:1].islower():
        return False
    if mark[0] != ".":
        return True
    found = _LAST_WORD.search(text[max(0, mark.start() - 12) : mark.start()])
    word = found[0] if found else ""
    folded = word.lower()
    last = word.rpartition(".")[2]
    if (len(last) == 1 and last.isupper()) or folded in _TRAILING or folded in ("a.m", "p.m"):
        return following in _OPENERS and not (following == "A" and len(last) == 1)
    if folded in _LEADING and not (word.isupper() or word == "mm"):
        return False
    if folded in _COUNTING:
        return not following[:1].isdigit()
    if not re.fullmatch(r"\d{1,3}|[IVXL]+", word):
        return True
    # German writes ordinals with a full stop.
    before = text[max(0, mark.start() - len(word) - 5) : mark.start() - len(word)]
    return not (_AFTER_ORDINAL.fullmatch(following) or re.search(r"\b(?:de[mnrs]|das|[ai]m|zu[mr]|vom) $", before))
