"""Finds author-year citations, and the entries of the reference list that they mean."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citeproof.documents.references import YEAR, Entry
from citeproof_core.words import MONTHS, fold

_NAME = r"(?:(?:van|von|de|der|den|di|da|del|la|le|al|bin) ){0,2}[^\W\d_a-zß-ÿа-я][\w'’¨´`ˇ˜-]{0,40}"
_NAMES = rf"{_NAME}(?:(?: (?:of|for|on|the))? {_NAME}){{0,5}}"
_WHO = (
    rf"(?P<first>{_NAMES})(?P<others>,? et\.? al\.?| and colleagues|(?:, {_NAME}){{0,5}},? "
    rf"(?:and|&|und|y|et) {_NAMES})?"
)
_ONE_YEAR = r"(?:(?:1[6-9]|20)\d\d[a-z]?\b|n\.d\.)"
_WHEN = rf"(?P<years>{_ONE_YEAR}(?:, ?(?:{_ONE_YEAR}|[a-z]\b(?!\.)))*)(?:(?:, pp?\. ?|: ?)(?P<pages>\d[\d–-]*))?"
_CITED = re.compile(rf"(?<![\w'’-]){_WHO}(?P<comma>,)? {_WHEN}(?= ?(?:[;,]|$))")
_TOLD = re.compile(rf"(?<![\w'’-]){_WHO}(?:['’]s)? ?$")
_DATED = re.compile(rf"{_WHEN}")
_BRACKETS = re.compile(r"[(\[（]([^()\[\]（）]{4,600})[)\]）]")
_FILLER = re.compile(r"(?:\W|see|also|e\.g|i\.e|cf|and|for a review|inter alia|but|among others)*", re.I)
_NOT_AUTHORS = frozenset(
    [*MONTHS, *(month[:3] for month in MONTHS), *"spring summer autumn fall winter act fy q1 q2 q3 q4".split()]
)


class Named(NamedTuple):
    start: int  # of what is to be taken out of the text
    end: int
    label: str
    entry: Entry | None
    pages: str | None
    is_told: bool  # "Smith (2021) found that": the claim follows


class Authors:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._by_name: dict[tuple[str, str], list[tuple[str, list[str], Entry]]] = defaultdict(list)
        for entry in entries:
            text = re.sub(r"https?://\S+", "", entry.text)
            for at, year in enumerate(list(YEAR.finditer(text))[:4]):
                authors = text[: year.start()] if not at else text[:120]
                words = _words(re.split(r"(?<=\w\w)\. |[“\"]", authors)[0])
                initials = "".join(word[0] for word in words[:10] if word not in ("of", "for", "and", "the", "on"))
                for name in {*words[:9], *(initials[:length] for length in range(2, 8))}:
                    self._by_name[year[0][:4], name].append((year[0], words, entry))

    def find(self, text: str) -> Iterator[Named]:
        for brackets in _BRACKETS.finditer(text):
            inner = brackets[1]
            if not YEAR.search(inner):
                continue
            if dated := _DATED.fullmatch(inner):
                if told := _TOLD.search(text[max(0, brackets.start() - 100) : brackets.start()]):
                    yield from self._named(told, dated, brackets.span(), is_told=True)
                continue
            cited = [list(self._named(each, each, each.span(), is_told=False)) for each in _CITED.finditer(inner)]
            rest = inner
            for named in reversed([each[0] for each in cited if each]):
                rest = rest[: named.start] + rest[named.end :]
            for named in (each for found in cited for each in found):
                span = named.start + brackets.start(1), named.end + brackets.start(1)
                start, end = brackets.span() if _FILLER.fullmatch(rest) else span
                yield named._replace(start=start, end=end)

    def _named(
        self, who: re.Match[str], when: re.Match[str], span: tuple[int, int], *, is_told: bool
    ) -> Iterator[Named]:
        first, others, year = re.sub(r"['’]s$", "", who["first"]), who["others"] or "", ""
        names = first.split()
        # The sentence's first word, or a name before the author's, may have been taken for part of the name.
        tried = [(" ".join(names[at:]), others) for at in range(len(names))]
        if is_told and others and not _is_many(others):
            tried.append((others.rpartition(" ")[2], ""))
        # With no entry to match, only a form that can be nothing else counts.
        has_form = not is_told and (who["comma"] or others) and fold(names[-1]) not in _NOT_AUTHORS
        for written in re.split(r", ?", when["years"]):
            year = written if len(written) > 1 else year[:4] + written
            matches = ((a + b, entry) for a, b in tried if (entry := self._entry(a, b, year)))
            name, found = next(matches, (first + others, None))
            if found or has_form or _is_many(others):
                yield Named(*span, f"{name}, {year}", found, when["pages"], is_told)

    def _entry(self, first: str, others: str, year: str) -> Entry | None:
        """Of several, the one with the year's letter, with the name first, and with as many authors."""
        wanted, second = _words(first), [] if _is_many(others) else _words(others)[-1:]
        scored = []
        for written, authors, entry in self._by_name.get((year[:4], wanted[-1] if wanted else ""), ()):
            is_acronym = first.isupper() and wanted[-1] not in authors
            if (is_acronym or set(wanted) <= set(authors[: len(wanted) + 3])) and set(second) <= set(authors):
                place = 0 if is_acronym else authors.index(wanted[-1])
                rank = written != year, place > len(wanted) + 1, (len(authors) > 4) != bool(others), place
                scored.append((rank, entry))
        best = min(scored, key=lambda each: each[0], default=None)
        return best[1] if best and (len(year) == 4 or not best[0][0] or len(scored) == 1) else None


def _is_many(others: str) -> bool:
    return bool(re.search(r" al\.?$|colleagues", others))


def _words(text: str) -> list[str]:
    """TeX prints an accent as a character of its own."""
    return re.findall(r"[^\W\d_]+", fold(re.sub(r" ?[¨´`ˇ˜'’] ?", "", text)))
