"""Quantities and dates."""

from datetime import date

import pytest

from citeproof_core.text.dates import find_dates, relative_dates
from citeproof_core.text.quantities import find_quantities


@pytest.mark.parametrize(
    ("said", "given", "is_backed"),
    [
        ("$1.2 billion", "$1,200 million", True),
        ("$1.2 billion", "$1.2bn", True),
        ("$1.2 billion", "$1.2 million", False),
        ("$5 million", "£5 million", False),
        ("8 km", "5.0 mi", True),
        ("8 km", "five miles", True),
        ("8 km", "8 miles", False),
        ("100 °C", "212 °F", True),
        ("nearly 49,000", "48,900", True),
        ("nearly 49,000", "49,500", False),
        ("more than 200", "214", True),
        ("more than 200", "fewer than 200", False),
        ("43", "forty-three", True),
        ("62nd", "62", True),
        ("a decade", "ten years", True),
        ("12%", "12 per cent", True),
        ("300", "260", False),
        ("1932", "1933", False),
    ],
)
def test_quantities(said, given, is_backed):
    (ours,), (theirs,) = find_quantities(said), find_quantities(given)
    assert ours.is_backed_by(theirs) is is_backed


@pytest.mark.parametrize("words", ["21 May 2026", "May 21, 2026", "2026-05-21", "21/05/2026", "21st of May 2026"])
def test_dates(words):
    assert [(each.year, each.month, each.day) for each in find_dates(f"on {words}.")] == [(2026, 5, 21)]


def test_a_verb_or_name_is_no_month():
    assert find_dates("May said they would March on.") == []


@pytest.mark.parametrize(
    ("words", "first"),
    [("on Thursday", (2026, 5, 21)), ("yesterday", (2026, 5, 21)), ("last year", (2025, None, None))],
)
def test_dates_relative_to_publication(words, first):
    found = next(relative_dates(words, date(2026, 5, 22)))
    assert (found.year, found.month, found.day) == first
