"""The passages that the embedded judge is given, with their languages, and the amounts and dates in each sentence."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cached_property, lru_cache
from itertools import accumulate, chain, zip_longest

from citeproof.judges.embedded.languages import Languages
from citeproof.judges.embedded.notation import amounts_in, dates_in
from citeproof_core.evidence.passages import Index
from citeproof_core.text.dates import Date, relative_dates, whole_days
from citeproof_core.text.links import host_of, original_of
from citeproof_core.text.quantities import Quantity
from citeproof_core.values import Claim, Excerpt, Source

Fact = Quantity | Date
_index_of = lru_cache(maxsize=16)(Index)  # a source is read for many claims


class Reading:
    """The passages of all the excerpts, as one searchable text."""

    def __init__(self, claim: Claim, evidence: Sequence[Excerpt]) -> None:
        texts = ["\n\n".join(passage.text for passage in each.passages) for each in evidence]
        self.index = _index_of(Source(text="\n\n".join(texts)))
        self.languages = Languages.of(f"{claim.context} {claim.claim}", claim.language, texts)
        self.is_whole = all(len(each.passages) == 1 and each.passages[0].start == 0 for each in evidence)
        self.nearest: Callable[[Index, str], list[int]] | None = None  # finds sentences by their meaning
        self.origin = " ".join(filter(None, (part for each in evidence for part in (each.byline, each.publisher))))
        hosts = (host_of(original_of(each.url) or each.url) for each in evidence if each.url)
        self.hosts = "".join(hosts).replace("-", "")
        # With no stated date, any of the first few may be the page's date line.
        self.published = whole_days(evidence[0].published or "") or whole_days(self.index.source.text[:2000])[:3]
        self._ends = list(accumulate(len(text) + 2 for text in texts))

    def ranked(self, claim: Claim) -> Iterator[int]:
        """The sentences most like the claim. Those nearest in meaning take turns with those that share its words."""
        similar = self.nearest(self.index, claim.claim) if self.nearest else []
        turns = chain.from_iterable(zip_longest(similar, self.index.ranked(claim)))
        return (unit for unit in turns if unit is not None)

    @cached_property
    def facts(self) -> list[list[Fact]]:
        """The amounts and dates of each sentence."""
        languages = [self.languages.sources[bisect_right(self._ends, start)] for start, _ in self.index.spans]
        return [_facts(self.index.sentence(unit), each, tuple(self.published)) for unit, each in enumerate(languages)]

    @cached_property
    def initials(self) -> list[str]:
        return [
            "".join(re.findall(r"(?<![\w’'])[A-Z]", self.index.sentence(unit))) for unit in range(len(self.index.spans))
        ]


@lru_cache(maxsize=1 << 14)
def _facts(sentence: str, language: str, published: tuple[date, ...]) -> list[Fact]:
    text = re.sub(r"\s", " ", sentence)
    dates = [*dates_in(text, language), *(each for day in published for each in relative_dates(text, day))]
    # "1996–97" also names 1997.
    ends = [
        Date(*end.span(2), int(end[1][:2] + end[2]), None)
        for end in re.finditer(r"\b(\d{4})[-–/](\d\d)\b(?![-/])", text)
    ]
    return [*dates, *ends, *amounts_in(text, language)]
