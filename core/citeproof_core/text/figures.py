"""Numbers and dates as one kind of thing, for telling whether two of them agree or conflict."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from citeproof_core.text.dates import Date, find_dates
from citeproof_core.text.quantities import Quantity, quantities_outside

_IN_RANGE_AFTER = re.compile(r"\s?[-–—/]\s?\d|\s?:\d| : \d| (?:to|or) \W?\d")
_IN_RANGE_BEFORE = re.compile(r"(?:\d\s?[-–—/]\s?|\d\s?:|\d : |\d (?:to|or) |[^\W\d]-?)$")
_NO_FIGURE = re.compile(r"one (?:of|another)\b|first(?! (?:place|in|at)\b)", re.IGNORECASE)
_ROUGHLY = 0.25  # how far "about 400" may be off before it is plainly wrong
_MOST_ADDENDS = 10


@dataclass(frozen=True)
class Figure:
    text: str
    start: int
    end: int
    value: Quantity | Date
    role: Literal["alone", "from", "to", "piece"] = "alone"  # "from" and "to" a year; a piece of a range, score or code

    @property
    def kind(self) -> str:
        """The dimension, "date", "ordinal", or empty for a bare number."""
        return "date" if isinstance(self.value, Date) else self.value.kind

    def is_backed_by(self, other: "Figure") -> bool:
        ours, theirs = self.value, other.value
        if isinstance(ours, Date) and isinstance(theirs, Date):
            return ours.is_backed_by(theirs) and (ours.month is not None or ours.year == theirs.year)
        return isinstance(ours, Quantity) and isinstance(theirs, Quantity) and ours.is_backed_by(theirs)

    def conflicts_with(self, other: "Figure") -> bool:
        """Whether both cannot be true of one thing. One that is only more exact, or rounded, can."""
        ours, theirs = self.value, other.value
        if self.role != other.role or self.role == "piece":
            return False
        if isinstance(ours, Date) and isinstance(theirs, Date):
            fields = ((ours.year, theirs.year), (ours.month, theirs.month), (ours.day, theirs.day))
            return any(first and second and first != second for first, second in fields)
        if isinstance(ours, Quantity) and isinstance(theirs, Quantity):
            is_comparable = ours.kind == theirs.kind or {ours.kind, theirs.kind} == {"", "ordinal"}
            return is_comparable and not (_allows(ours, theirs) or _allows(theirs, ours))
        return False

    def is_less_than(self, other: "Figure") -> bool:
        ours, theirs = self.value, other.value
        return isinstance(ours, Quantity) and isinstance(theirs, Quantity) and ours.value < theirs.value

    def is_sum_of(self, first: "Figure", others: Sequence["Figure"]) -> bool:
        """Whether `first` and up to three of the others add up to it."""
        total, start = self.value, first.value
        if not (isinstance(total, Quantity) and isinstance(start, Quantity)):
            return False
        amounts = [each.value.value for each in others if isinstance(each.value, Quantity) and each.kind == first.kind]
        sums = (sum(chosen) for count in (1, 2, 3) for chosen in combinations(amounts[:_MOST_ADDENDS], count))
        return any(total.is_backed_by(replace(start, number=start.number + rest / start.factor)) for rest in sums)

    def restates(self, other: "Figure") -> bool:
        """Whether it is the same figure, or stands right beside it as in "142 m (466 ft)"."""
        gap = min(abs(self.start - other.end), abs(other.start - self.end))
        return self == other or (self.kind == other.kind and self.kind != "date" and gap <= 2)


@functools.lru_cache(maxsize=256)
def find_figures(text: str) -> tuple[Figure, ...]:
    dates = find_dates(text)
    values: list[Quantity | Date] = [*dates]
    for each in quantities_outside(text, dates):
        if each.kind == "year":
            values.append(Date(each.start, each.end, int(each.number), None))
        elif not _NO_FIGURE.match(text, each.start):
            values.append(each)
    return tuple(_figure(text, value) for value in sorted(values, key=lambda value: value.start))


def _figure(text: str, value: Quantity | Date) -> Figure:
    words = text[value.start : value.end]
    runs_on = _IN_RANGE_AFTER.match(text, value.end)
    runs_back = _IN_RANGE_BEFORE.search(text[: value.start][-6:])
    if re.search(r"\d0s$", words) or ((runs_on or runs_back) and not isinstance(value, Date)):
        return Figure(words, value.start, value.end, value, "piece")
    if runs_on or runs_back:
        return Figure(words, value.start, value.end, value, "from" if runs_on else "to")
    return Figure(words, value.start, value.end, value)


def _allows(loose: Quantity, exact: Quantity) -> bool:
    if loose.is_backed_by(exact):
        return True
    if loose.qualifier == "over":
        return exact.value >= loose.value
    if loose.qualifier == "under":
        return exact.value <= loose.value
    gap = abs(loose.value - exact.value)
    if loose.qualifier:
        return gap <= _ROUGHLY * abs(loose.value)
    # The last digit may have been rounded or cut off; but "10" does not stand for 14.
    is_coarser = loose.step * loose.factor > exact.step * exact.factor
    return is_coarser and gap < min(loose.step * loose.factor, 0.15 * abs(loose.value))
