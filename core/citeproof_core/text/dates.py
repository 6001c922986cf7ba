"""Reads dates in English text, including those that a dated report gives only as "Thursday" or "last year"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from citeproof_core.text.words import MONTHS

WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTH = "(?:" + "|".join(f"{name[:3].title()}(?:{name[3:]}|\\.)?|{name.upper()}" for name in MONTHS) + r"|Sept\.?)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"\b(?:(?P<day>{_DAY})(?: of)?[ -](?P<month>{_MONTH})(?![a-z])"
    rf"|(?P<month2>{_MONTH})(?![a-zA-Z])(?: (?P<day2>{_DAY})\b)?)"
    r"(?:(?:,| of)?[ -]?(?P<year>[12]\d{3})\b)?"
    r"|\b(?P<iso>[12]\d{3})[-/](?P<iso_month>[01]\d)[-/](?P<iso_day>[0-3]\d)(?!\d)"
    r"|\b(?P<first>[0-3]?\d)[/.](?P<second>[0-3]?\d)[/.](?P<last>[12]\d{3}|\d\d)\b"
)
_BEFORE_MONTH = re.compile(
    r"\b(?:in|of|by|for|through|during|before|after|between|until|since|from|to|and|early|late|last|that|next|this"
    r"|mid)[ -]$",
    re.I,
)
_RELATIVE = re.compile(
    rf"\b(?:{'|'.join(WEEKDAYS)}|[Yy]esterday|[Tt]oday|[Tt]onight|[Tt]omorrow|(?i:last|this|next) (?:year|month"
    r"|night))\b"
)


@dataclass(frozen=True)
class Date:
    start: int
    end: int
    year: int | None
    month: int | None
    day: int | None = None

    def is_backed_by(self, other: "Date") -> bool:
        """The source may be more exact, and may leave the year to be understood."""
        same_year = self.year is None or other.year is None or self.year == other.year
        return same_year and self.month in (None, other.month) and self.day in (None, other.day)


def find_dates(text: str) -> list[Date]:
    """Dates with a month. 01/02/2024 gives both of its readings."""
    dates = []
    for found in _DATE.finditer(text):
        if found["iso"]:
            dates.append(Date(*found.span(), int(found["iso"]), int(found["iso_month"]), int(found["iso_day"])))
        elif found["last"]:
            first, second, year = int(found["first"]), int(found["second"]), int(found["last"])
            if year < 100:
                year += 2000 if year < 40 else 1900
            dates += [
                Date(*found.span(), year, m, d)
                for m, d in dict.fromkeys([(first, second), (second, first)])
                if 0 < m <= 12
            ]
        else:
            name, day = found["month"] or found["month2"], found["day"] or found["day2"]
            # Alone, "May" and "March" may be a verb or a name.
            if day or found["year"] or _BEFORE_MONTH.search(text[max(0, found.start() - 9) : found.start()]):
                month = [each[:3] for each in MONTHS].index(name[:3].lower()) + 1
                dates.append(
                    Date(
                        *found.span(),
                        int(found["year"]) if found["year"] else None,
                        month,
                        int(day.rstrip("stndrh")) if day else None,
                    )
                )
    return dates


def relative_dates(text: str, published: date) -> Iterator[Date]:
    """A weekday gives both the last such day and the next."""
    for found in _RELATIVE.finditer(text):
        words = found[0].lower()
        shift = {"last": -1, "next": 1}.get(words.split()[0], 0)
        if words.endswith(" year"):
            yield Date(*found.span(), published.year + shift, None)
        elif words.endswith(" month"):
            year, month = divmod(published.year * 12 + published.month - 1 + shift, 12)
            yield Date(*found.span(), year, month + 1)
        else:
            offsets = [{"yesterday": -1, "tomorrow": 1}.get(words, shift)]
            if found[0] in WEEKDAYS:
                back = (published.weekday() - WEEKDAYS.index(found[0])) % 7
                offsets = [-back, 7 - back] if back else [0]
            for day in (published + timedelta(offset) for offset in offsets):
                yield Date(*found.span(), day.year, day.month, day.day)


def whole_days(text: str) -> list[date]:
    """The dates that name a day and its year, in order."""
    days = []
    for found in find_dates(text):
        with suppress(ValueError):
            days += [date(found.year, found.month, found.day)] if found.year and found.month and found.day else []
    return list(dict.fromkeys(days))
