"""Reads a document's blocks into the lines that the core's claim rules work on."""

import re
from collections.abc import Mapping, Sequence

from citeproof.documents.blocks import Block
from citeproof_core.article.lines import Cell, Container, Line, Lines, Marker, Role, Row, Table

_DEEPEST = 12  # levels of a list
_TABLE_CAPTION = re.compile(r"(?:Table|Tab\.|Tabelle|Tableau|Tabla|Таблица|表) ?[A-Z]?[\d.]*\d(?:[.:：]| [–—-])")


def block_lines(blocks: Sequence[Block], markers: Mapping[int, list[Marker]]) -> dict[Line, int]:
    """The lines in order, each with its block's position. `markers` holds each block's, by that position."""
    lines, structure, positions = Lines(), _Structure(), {}
    for at, block in enumerate(blocks):
        container = structure.container_of(block, lines)
        if block.kind == "code" or not (block.text or markers.get(at)):
            continue
        line = Line(block.text, markers.get(at, []), _role(block), container, block.breaks())
        lines.add(line)
        positions[line] = at
        if block.kind == "heading":
            lines.open_section(block.level, block.text)
    return positions


def _role(block: Block) -> Role:
    if block.kind == "heading":
        return "heading"
    is_caption = block.is_caption or (block.kind == "paragraph" and _TABLE_CAPTION.match(block.text))
    return "caption" if is_caption else "prose"


class _Structure:
    """Works out, from a flat run of blocks, the lists, quotations and tables that they stand in."""

    def __init__(self) -> None:
        self._above = Block("paragraph")
        self._items: list[Container] = []  # the open ones, from the outside in
        self._quotation = Container("quotation", None)
        self._table = Table("table", None)
        self._cells_above: dict[int, Cell] = {}  # by column
        self._column = 0

    def container_of(self, block: Block, lines: Lines) -> Container | None:
        above, self._above = self._above, block
        depth = min(block.level, _DEEPEST) if block.kind == "item" else 1
        del self._items[max(0, depth - 1) :]
        if block.kind == "item":
            self._items.append(lines.new_item(self._items[-1] if self._items else None))
            return self._items[-1]
        if block.kind == "quote":
            if above.kind != "quote":
                self._quotation = Container("quotation", None)
            return self._quotation
        return self._cell(block, above) if block.kind == "cell" else None

    def _cell(self, block: Block, above: Block) -> Cell:
        if above.kind != "cell" or above.table != block.table:
            self._table, self._cells_above = Table("table", None), {}
        if not self._table.rows or above.row != block.row:
            self._table.rows.append(Row())
            self._column = 0
        column = self._column
        self._column += block.span
        if block.continues_above and (merged := self._cells_above.get(column)):
            merged.row_span += 1
            return merged
        is_header = bool(block.level and block.text)
        cell = Cell("cell", self._table, is_header=is_header, column_span=block.span, row_span=block.row_span)
        self._table.rows[-1].cells.append(cell)
        self._cells_above[column] = cell
        return cell
