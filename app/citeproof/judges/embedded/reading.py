"""The passages that the embedded judge is given, with the amounts, dates and initials in each sentence."""

import re
from collections.abc import Sequence
from functools import cached_property

from citeproof_core.evidence.passages import Index
from citeproof_core.text.dates import Date, find_dates, relative_dates, whole_days
from citeproof_core.text.links import host_of, original_of
from citeproof_core.text.quantities import Quantity, find_quantities
from citeproof_core.values import Excerpt, Source

Fact = Quantity | Date


class Reading:
    """The passages of all the excerpts, as one searchable text."""

    def __init__(self, evidence: Sequence[Excerpt]) -> None:
        self.index = Index(Source(text="\n\n".join(passage.text for each in evidence for passage in each.passages)))
        self.origin = " ".join(filter(None, (part for each in evidence for part in (each.byline, each.publisher))))
        self.hosts = "".join(host_of(original_of(each.url) or each.url) for each in evidence if each.url).replace(
            "-", ""
        )
        # With no stated date, any of the first few may be the page's date line.
        self.published = whole_days(evidence[0].published or "") or whole_days(self.index.source.text[:2000])[:3]

    @cached_property
    def facts(self) -> list[list[Fact]]:
        """The amounts and dates of each sentence."""
        found: list[list[Fact]] = []
        for unit in range(len(self.index.spans)):
            text = re.sub(r"\s", " ", self.index.sentence(unit))
            dates = [*find_dates(text), *(each for day in self.published for each in relative_dates(text, day))]
            # "1996–97" also names 1997.
            ends = [
                Date(*end.span(2), int(end[1][:2] + end[2]), None)
                for end in re.finditer(r"\b(\d{4})[-–/](\d\d)\b(?![-/])", text)
            ]
            found.append([*dates, *ends, *find_quantities(text)])
        return found

    @cached_property
    def initials(self) -> list[str]:
        return [
            "".join(re.findall(r"(?<![\w’'])[A-Z]", self.index.sentence(unit))) for unit in range(len(self.index.spans))
        ]
