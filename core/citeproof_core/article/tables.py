"""Gives a table cell its row, its column headers and its caption, and an infobox value its label."""

import re
from dataclasses import dataclass

from citeproof_core.article import markup
from citeproof_core.article.dom import Node

_REFERENCE_HEADER = re.compile(
    r"(ref(erence|érence|erencia)?|réf|source|citation|quelle|beleg|fuente|fonte|источник|ссылк[аи]|прим|出典|来源|來源|מקור)"
    r"\.?(\(?[sn]\)?)?\.?",
    re.I,
)
_WIDEST = 200
_LONGEST_LABEL = 120


@dataclass(frozen=True)
class Place:
    """Where a cell stands: words that say what its value is about."""

    labels: tuple[str, ...]  # from the widest to the narrowest
    header: str = ""  # names the value itself


class Table:
    def __init__(self, node: Node) -> None:
        self.is_infobox = any(
            "infobox" in name or name in ("taxobox", "sinottico") for each in node.ancestors() for name in each.classes
        )
        caption = next((child for child in node.elements() if child.tag == "caption"), None)
        self.caption = markup.visible_text(caption) if caption else ""
        rows = [
            each for each in node.descendants(enter=lambda n: n.tag in ("thead", "tbody", "tfoot")) if each.tag == "tr"
        ]
        self._texts: dict[Node, str] = {}
        self._rows: dict[int, list[Node]] = {}
        self._at: dict[Node, tuple[int, int]] = {}
        self._grid: list[dict[int, Node]] = [{} for _ in rows]
        for y, row in enumerate(rows):
            x = 0
            for cell in (each for each in row.elements() if each.tag in ("td", "th")):
                while x in self._grid[y]:
                    x += 1
                self._at[cell] = y, x
                columns = range(x, min(x + _span(cell, "colspan"), max(_WIDEST, x + 1)))
                for covered in self._grid[y : y + _span(cell, "rowspan")]:
                    covered.update(dict.fromkeys(columns, cell))
        # For each row: the header rows in force, and the nearest heading that spans the whole table.
        self._above: list[tuple[list[int], str]] = []
        headers: list[int] = []
        band = ""
        for y in range(len(rows)):
            cells = self._row(y)
            is_header = bool(cells) and all(cell.tag == "th" or not self._text(cell) for cell in cells)
            is_header = is_header and any(cell.tag == "th" and cell.get("scope") != "row" for cell in cells)
            if is_header and len(cells) > 1 and headers and headers[-1] != y - 1:
                headers = []
            self._above.append((headers, band))
            if is_header and len(cells) == 1:
                band = self._text(cells[0])
            elif is_header and not self.is_infobox:
                headers = [*headers[-3:], y]
            elif self.is_infobox and len(cells) > 1 and "mergedtoprow" in rows[y].classes:
                self._above[-1], band = (headers, ""), self._text(cells[0])

    def place(self, cell: Node) -> Place:
        if cell not in self._at:
            return Place(())
        y, x = self._at[cell]
        row = [each for each in self._row(y)[:_WIDEST] if self._text(each)]
        band = self._above[y][1]
        if self.is_infobox:
            label = self._text(row[0]) if len(row) > 1 and row[0] is not cell else ""
            if not label:
                return Place((), "" if cell.tag == "th" and len(row) == 1 else band)
            is_inner = label[0] in "•-–—" or not markup.has_words(re.sub(r"[\d\W]", "", label))
            return Place((band,) if is_inner else (), label.strip("•-–—: "))
        keys = [each for each in self._keys(row) if each is not cell] if not self._is_header(y) else []
        return Place((band, *(self._text(key) for key in keys)), self._header(y, x))

    def row_values(self, cell: Node) -> list[tuple[str, str]]:
        """The header and text of the cells that a marker vouches for, when it has a cell to itself."""
        y = self._at[cell][0] if cell in self._at else None
        cells = (
            [each for each in self._row(y)[:_WIDEST] if each is not cell and self._text(each)] if y is not None else []
        )
        pairs = [(self._header(y or 0, self._at[each][1]), self._text(each)) for each in cells]
        return [(header, text) for header, text in pairs if not _REFERENCE_HEADER.fullmatch(header)]

    def is_label(self, cell: Node) -> bool:
        """Whether this is the label of an infobox row."""
        row = self._row(self._at[cell][0]) if cell in self._at else []
        return self.is_infobox and len(row) == 2 and row[0] is cell

    def band(self, cell: Node) -> str:
        return self._above[self._at[cell][0]][1] if cell in self._at else ""

    def _keys(self, row: list[Node]) -> list[Node]:
        """The cells that name a row: its headers, or else its first cells up to one that is not a number or date."""
        if headers := [cell for cell in row if cell.tag == "th"]:
            row = row[: row.index(headers[-1]) + 1]
            return row[-3:]
        for count, cell in enumerate(row[:3], 1):
            if not re.search(r"\d", self._text(cell)):
                return [each for each in row[:count] if len(self._text(each)) <= _LONGEST_LABEL]
        return row[:1]

    def _header(self, y: int, x: int) -> str:
        cells = dict.fromkeys(self._grid[above].get(x) for above in self._above[y][0])
        own = self._grid[y].get(x)
        return " ".join(filter(None, (self._text(cell) for cell in cells if cell and cell is not own)))

    def _is_header(self, y: int) -> bool:
        return all(cell.tag == "th" for cell in self._row(y)[:_WIDEST])

    def _row(self, y: int) -> list[Node]:
        if y not in self._rows:
            self._rows[y] = list(dict.fromkeys(cell for _, cell in sorted(self._grid[y].items())))
        return self._rows[y]

    def _text(self, cell: Node) -> str:
        if cell not in self._texts:
            self._texts[cell] = markup.visible_text(cell) or _picture_text(cell)
        return self._texts[cell]


def _span(cell: Node, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,4})", cell.get(name))
    return max(1, int(digits[1])) if digits else 1


def _picture_text(cell: Node) -> str:
    """A tick, a flag or a medal can be a cell's whole value."""
    picture = cell.find(lambda node: node.tag == "img" and 0 < len(node.get("alt")) < 40 and "." not in node.get("alt"))
    return picture.get("alt") if picture else ""
