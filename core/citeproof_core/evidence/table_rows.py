"""Reads tables in a source's text, where a row is a line and " | " parts its cells."""

import re

_DIVIDER = " | "
_LONGEST_ROW = 1000
_MOST_ROWS = 5000
_FIGURE = re.compile(r"\W*\d[\d\W]*")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?:[-–/]\d\d)?")


def is_row(line: str) -> bool:
    return _DIVIDER in line and len(line) <= _LONGEST_ROW


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.split("|")]


def header_above(text: str, position: int) -> str:
    """The header of the table row at this position. Empty outside a table, and where its first row holds data."""
    start = text.rfind("\n", 0, position) + 1
    if not is_row(text[start : start + _LONGEST_ROW + 1].partition("\n")[0]):
        return ""
    first_row = ""
    for _ in range(_MOST_ROWS):
        above = text.rfind("\n", 0, max(0, start - 1)) + 1
        if start == 0 or not is_row(line := text[above : start - 1]):
            return first_row if _is_header(first_row) else ""
        first_row, start = line, above
    return ""


def _is_header(row: str) -> bool:
    """Its cells are words, or a series of years."""
    figures = [cell for cell in cells(row) if _FIGURE.fullmatch(cell)]
    return not figures or (len(figures) > 1 and all(map(_YEAR.fullmatch, figures)))
