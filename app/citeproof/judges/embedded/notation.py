"""Reads numbers and dates as a language writes them: "48.900" in German, "4.89万" and "1932年5月1日" in Chinese."""

import functools
import re

from babel import Locale

from citeproof.judges.embedded.languages import ENGLISH, locale_of
from citeproof_core.text.dates import Date, find_dates
from citeproof_core.text.quantities import Quantity, find_quantities

_EAST_ASIAN_DATE = re.compile(r"(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월](?: ?(\d\d?) ?[日号일])?")


def dates_in(text: str, language: str) -> list[Date]:
    notation = _notation(language)
    return notation.dates(text) if notation else find_dates(text)


def amounts_in(text: str, language: str) -> list[Quantity]:
    notation = _notation(language)
    return notation.amounts(text) if notation else find_quantities(text)


@functools.cache
def _notation(language: str) -> "_Notation | None":
    locale = locale_of(language)
    return _Notation(locale) if locale and language != ENGLISH else None


class _Notation:
    """One language's separators, month names and words for large numbers, from Unicode's locale data."""

    def __init__(self, locale: Locale) -> None:
        self._decimal: str = locale.number_symbols["latn"]["decimal"]
        self._months = {
            name.lower().rstrip("."): number
            for context in ("format", "stand-alone")
            for width in ("wide", "abbreviated")
            for number, name in locale.months[context][width].items()
            if len(name.encode()) > 2 and not re.search(r"\d", name)
        }
        self._scales = {
            word.lower(): int(size) / 10 ** (form.pattern.count("0") - 1)
            for width in ("short", "long")
            for forms in locale.compact_decimal_formats.get(width, {}).values()
            for size, form in forms.items()
            if (word := form.pattern.replace("'", "").strip("0 \xa0.")) and "0" not in word
            if len(word) > 2 or word >= "\u3040"  # "M" may as well be metres
        }
        self._date = re.compile(
            rf"(?:(?<!\d)(?P<day>[0-3]?\d)(?:\.|º|er)? (?:de )?)?(?<!\w)(?P<month>{_any_of(self._months)})(?!\w)"
            r"(?:\.?,? (?:del? )?(?P<year>\d{4})(?!\d))?",
            re.IGNORECASE,
        )
        group = "[.' ]" if self._decimal == "," else "[,'٬]"
        self._amount = re.compile(
            rf"(?P<whole>\d{{1,3}}(?:(?:,\d\d)*{group}\d{{3}}){{1,5}}(?!\d)|\d{{1,18}})(?:[.,٫](?P<part>\d{{1,12}}))?"
            rf"(?: ?(?P<scale>{_any_of(self._scales)})(?![a-zа-я]{{3}}))?",
            re.IGNORECASE,
        )

    def dates(self, text: str) -> list[Date]:
        dates = [
            Date(*found.span(), _number(found["year"]), self._months.get(found["month"].lower()), _number(found["day"]))
            for found in self._date.finditer(text)
            if found["day"] or found["year"]
        ]
        for found in _EAST_ASIAN_DATE.finditer(text):
            dates.append(Date(*found.span(), _number(found[1]), int(found[2]), _number(found[3])))
        in_digits = [each for each in find_dates(text) if not re.search("[a-zA-Z]", text[each.start : each.end])]
        return [*dates, *in_digits]

    def amounts(self, text: str) -> list[Quantity]:
        """Without their units, which the model reads."""
        amounts = []
        for found in self._amount.finditer(text):
            whole, part = str(int(re.sub(r"\D", "", found["whole"]))), found["part"] or ""
            scale = self._scales.get((found["scale"] or "").lower(), 1)
            step = 10.0 ** (-len(part) if part else len(whole) - len(whole.rstrip("0") or "0"))
            is_year = len(found[0]) == 4 and not part and scale == 1 and 1000 <= int(whole) < 2100
            amounts.append(
                Quantity(*found.span(), float(f"{whole}.{part}") * scale, step * scale, "year" if is_year else "")
            )
        return amounts


def _any_of(words: dict[str, int] | dict[str, float]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


def _number(digits: str | None) -> int | None:
    return int(digits) if digits else None
