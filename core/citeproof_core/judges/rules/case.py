"""What a rule looks at, and what it may say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from citeproof_core.evidence.passages import Index, passage_at
from citeproof_core.evidence.table_rows import header_above
from citeproof_core.text.figures import Figure, find_figures
from citeproof_core.text.language import guess_language
from citeproof_core.text.words import terms
from citeproof_core.values import Claim, Part, Passage, Status

_NEAREST = 12


@dataclass(frozen=True)
class Sentence:
    """A sentence or table row of a source."""

    index: Index
    number: int

    @property
    def text(self) -> str:
        return self.index.sentence(self.number)

    @cached_property
    def header(self) -> str:
        return header_above(self.index.source.text, self.index.spans[self.number][0])

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.index.terms[self.number].union(terms(self.header))

    @property
    def figures(self) -> tuple[Figure, ...]:
        return find_figures(self.text)

    @property
    def passage(self) -> Passage:
        return passage_at(self.index.source, *self.index.spans[self.number], surrounded=True)

    def earlier(self, count: int) -> list["Sentence"]:
        """The sentences before this one, nearest first."""
        return [Sentence(self.index, number) for number in reversed(range(max(0, self.number - count), self.number))]

    def share_of(self, wanted: Iterable[str]) -> float:
        """How many of these terms it has, from 0 to 1."""
        wanted = set(wanted)
        return len(wanted & self.terms) / max(1, len(wanted))


@dataclass(frozen=True)
class Case:
    """A claim, the judge's parts with their quotes located, and the readable sources."""

    claim: Claim
    parts: Sequence[Part]
    indexes: Sequence[Index]

    @cached_property
    def language(self) -> str | None:
        """The language that the claim and all its sources share, if they do. Text too short to tell may be English."""
        found = {guess_language(index.source.text) for index in self.indexes}
        found.add(guess_language(f"{self.claim.context} {self.claim.claim}"))
        known = {language for language in found if language}
        stated = self.claim.language.partition("-")[0]
        if known <= {"en"} and (stated in ("", "en", "simple") or found == {"en"}):
            return "en"
        return known.pop() if len(found) == len(known) == 1 else None

    @cached_property
    def nearest(self) -> list[Sentence]:
        """The sentences most like the claim, whatever the judge quoted."""
        return [
            Sentence(index, number) for index in self.indexes for number in islice(index.ranked(self.claim), _NEAREST)
        ]

    def quoted(self, status: Status) -> list[Sentence]:
        """The sentences that the judge quoted from, for the parts with this status."""
        quotes = [quote for part in self.parts if part.status is status for quote in (part.quote, *part.other_quotes)]
        found = (
            Sentence(index, number)
            for index in self.indexes
            for quote in quotes
            if (start := index.source.text.find(quote)) >= 0
            for number in index.overlapping(start, start + len(quote))
        )
        return list(dict.fromkeys(found))

    def part_with(self, words: str) -> Part:
        """The part that these words of the claim belong to."""
        wanted = set(terms(words))
        return max(self.parts, key=lambda part: (words in part.text, len(wanted.intersection(terms(part.text)))))

    def mentions(self, term: str) -> bool:
        return any(index.holders(term) for index in self.indexes)


@dataclass(frozen=True)
class Objection:
    """A rule's finding against one part. Where the status stays as it was, it only casts doubt."""

    part: Part
    status: Status
    words: str  # of the claim, that are at fault
    explanation: str
    sentence: Sentence | None  # that shows the fault
    sure: bool
