"""Puts the pieces of text on a PDF page into reading order: column by column, and tables row by row."""

import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

_PROSE_WORDS = 4  # a line of a column has at least this many; most table cells have fewer
_SOFT_HYPHEN = "\u00ad"
_LEFT, _RIGHT, _ACROSS = range(3)  # where a fragment lies, in reading order


@dataclass
class Fragment:
    text: str
    left: float
    right: float
    bottom: float
    top: float

    @property
    def height(self) -> float:
        return max(self.top - self.bottom, 1.0)

    def is_beside(self, other: "Fragment") -> bool:
        return min(self.top, other.top) - max(self.bottom, other.bottom) > 0.4 * min(self.height, other.height)

    def absorb(self, word: "Fragment") -> bool:
        """Take in the next word if it carries on this line, in either direction of writing."""
        gap = max(word.left - self.right, self.left - word.right)
        if not self.is_beside(word) or gap > max(self.height, word.height):
            return False
        is_number = len(self.text) <= 5 and not self.text.isalpha()
        if is_number:  # a note's or an item's, which may differ in size from its line
            self.bottom, self.top = word.bottom, word.top
        self.text += " " + word.text
        self.left, self.right = min(self.left, word.left), max(self.right, word.right)
        return True


def page_text(fragments: list[Fragment]) -> str:
    text = ""
    for column in columns_of(fragments):
        part = _column_text(column)
        if text:
            carries_on = part[:1].islower() and text[-1] not in ".:"
            text += " " if carries_on else "\n"
        text += part
    return rejoined(text)


def rejoined(text: str) -> str:
    """With the words whole that a hyphen split at a line's end."""
    text = re.sub(rf"{_SOFT_HYPHEN} (?=\w+-|[A-Z0-9])", "-", text)  # a compound keeps its hyphen
    return text.replace(f"{_SOFT_HYPHEN} ", "").replace(_SOFT_HYPHEN, "-")


def columns_of(fragments: list[Fragment], depth: int = 0) -> list[list[Fragment]]:
    """Cut at the gutter. A line that crosses it, such as a title, closes both columns above it."""
    gutter = _gutter(fragments) if depth < 4 else None
    if gutter is None:
        return [fragments] if fragments else []
    crossing = sorted((each for each in fragments if each.left < gutter < each.right), key=lambda each: -each.top)
    bands: dict[tuple[int, int], list[Fragment]] = {}
    for each in fragments:
        above = sum(line.top > each.top and not line.is_beside(each) for line in crossing)
        if any(line.is_beside(each) for line in crossing):
            side = _ACROSS
        elif each.left >= gutter:
            side = _RIGHT
        else:
            side = _LEFT
        bands.setdefault((above, side), []).append(each)
    columns: list[list[Fragment]] = []
    previous_side = None
    for (_, side), band in sorted(bands.items()):
        if side != _ACROSS:
            columns += columns_of(band, depth + 1)
        elif previous_side == _ACROSS:
            columns[-1] += band
        else:
            columns.append(band)
        previous_side = side
    return columns


def _gutter(fragments: list[Fragment]) -> float | None:
    """The left edge shared by the most lines of prose that have another line of prose to their left."""
    prose = [
        each for each in fragments[:1000] if each.text.count(" ") >= _PROSE_WORDS - 1 or len(each.text.encode()) > 36
    ]
    edges = [
        each.left
        for each in prose
        if any(other.right < each.left and abs(other.top - each.top) < each.height for other in prose)
    ]
    if len(edges) < 3:
        return None
    edge = max(edges, key=lambda candidate: sum(candidate <= other < candidate + 3 for other in edges))
    starting = [each for each in fragments if edge <= each.left < edge + 3]
    is_column = sum(edge <= other < edge + 3 for other in edges) >= max(3, len(starting) / 4)
    return _widest_gap(fragments[:1000], edge) if is_column else None


def _widest_gap(fragments: list[Fragment], edge: float) -> float:
    """In a reference list the commonest edge is the indent, and numbers or first lines hang to the left of it."""
    places = [edge - step for step in range(2, 36, 2)]
    crossings = [sum(each.left < x < each.right for each in fragments) for x in places]
    most = min(crossings) + len(fragments) // 40  # a running head may reach a little way in
    runs = [list(run) for is_free, run in groupby(range(len(places)), lambda at: crossings[at] <= most) if is_free]
    widest = max(runs, key=len)
    return places[widest[len(widest) // 2]]


def rows_of(fragments: list[Fragment]) -> list[list[Fragment]]:
    """A column's lines from the top, each as its cells."""
    rows: list[list[Fragment]] = []
    for each in sorted(fragments, key=lambda each: -(each.top + each.bottom)):
        if rows and rows[-1][0].is_beside(each):
            rows[-1].append(each)
        else:
            rows.append([each])
    for row in rows:
        row.sort(key=lambda each: each.left)
    return [_cells(row, rows[max(0, at - 1) : at] + rows[at + 1 : at + 2]) for at, row in enumerate(rows)]


def _column_text(fragments: list[Fragment]) -> str:
    rows = rows_of(fragments)
    full_width = 0.85 * median(sorted(row[0].right - row[0].left for row in rows)[len(rows) // 2 :])
    pieces = []
    for row, below in zip(rows, [*rows[1:], None], strict=True):
        pieces.append(" | ".join(each.text for each in row))
        if below:
            pieces.append(" " if _runs_on(row, below, full_width) else "\n")
    return "".join(pieces)


def _runs_on(row: list[Fragment], below: list[Fragment], full_width: float) -> bool:
    """Whether the row is a line of a paragraph that goes on below."""
    if len(row) > 1:
        return False
    line, next_line = row[0], min(below, key=lambda each: each.left)
    gap = line.bottom - next_line.top
    if gap < 1.3 * line.height and next_line.text[0].islower():
        return True
    is_full = line.right - line.left > full_width and line.text.count(" ") >= 3
    is_same_size = abs(line.height - next_line.height) < 1.5
    return is_full and is_same_size and len(below) == 1 and gap < 0.7 * line.height


def _cells(row: list[Fragment], neighbours: list[list[Fragment]]) -> list[Fragment]:
    """Close the gaps that only justify a line. A table's gaps are wide, or recur in the next row."""
    gaps = [(one.right, other.left) for near in neighbours for one, other in pairwise(near)]
    cells = [row[0]]
    for each in row[1:]:
        last = cells[-1]
        is_wide = each.left - last.right > 3 * each.height
        if is_wide or any(min(end, each.left) - max(start, last.right) > each.height / 2 for start, end in gaps):
            cells.append(each)
        else:
            cells[-1] = replace(last, text=f"{last.text} {each.text}", right=each.right)
    return cells
