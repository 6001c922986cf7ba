"""Cuts and joins blocks so that each entry of a reference list is one block, however the list is laid out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from citeproof.documents.addresses import addresses
from citeproof.documents.blocks import Block
from citeproof.documents.entries import (
    AUTHORS,
    BRACKETED,
    NUMBERED,
    YEAR,
    is_bibliographic,
    is_link_alone,
    is_list_heading,
    label_of,
)
from citeproof_core.text.sentences import ends_sentence

_LABEL_ALONE = re.compile(r"\[\d{1,4}\]|\d{1,4}\.")


def one_entry_each(blocks: Sequence[Block]) -> list[Block]:
    pieces = [entry for block in _rows_as_lines(blocks) for line in _by_line(block) for entry in _by_label(line)]
    joined: list[Block] = []
    in_list = False
    for block in pieces:
        if block.kind == "heading" and BRACKETED.match(block.text):
            block = replace(block, kind="paragraph", level=0)
        last = joined[-1] if joined else Block("code")
        if _LABEL_ALONE.fullmatch(last.text) and last.kind != "cell" and block.kind == "paragraph":
            joined[-1] = replace(last, kind="paragraph").joined([block])
        elif _lacks_address(last, in_list) and block.kind != "cell" and _is_address(block):
            joined[-1] = last.joined([block])
        else:
            in_list = is_list_heading(block.text) or (in_list and block.kind != "heading")
            joined.append(block)
    return joined


def _lacks_address(block: Block, in_list: bool) -> bool:
    is_entry = BRACKETED.match(block.text) or (in_list and (label_of(block)[0] or is_bibliographic(block.text)))
    return bool(is_entry) and block.kind in ("paragraph", "item") and not addresses(block)


def _is_address(block: Block) -> bool:
    return is_link_alone(block) and all(each.is_bare and each.start < 20 for each in addresses(block))


def _rows_as_lines(blocks: Sequence[Block]) -> Iterator[Block]:
    """A table's row whose first cell is a reference's number. A bare number is one only under a list's heading."""
    in_list = False
    for (is_cell, *_), run in groupby(blocks, lambda block: (block.kind == "cell", block.table, block.row)):
        row = list(run)
        label = r"\[\d{1,4}\]|\d{1,4}\.?" if in_list else r"\[\d{1,4}\]"
        number = is_cell and re.fullmatch(label, row[0].text)
        line = (
            replace(row[0], kind="paragraph", level=0).joined([cell for cell in row[1:] if cell.text])
            if number
            else None
        )
        if line and (in_list or addresses(line) or is_bibliographic(line.text)):
            yield line if line.text.startswith("[") else replace(line, kind="item", label=row[0].text.rstrip("."))
            continue
        for block in row:
            in_list = in_list if is_cell else is_list_heading(block.text)
            yield block


def _by_line(block: Block) -> list[Block]:
    """Lines that are entries or headings of their own, though no empty line parts them."""
    if block.kind not in ("paragraph", "item", "quote") or not (breaks := block.breaks()):
        return [block]
    lines = [block.text[start:end].strip() for start, end in pairwise([0, *breaks, len(block.text)])]
    longest, in_list = max(map(len, lines)), False
    cuts: list[int] = []
    for offset, above, line in zip(breaks, lines, lines[1:], strict=False):
        is_titled = is_list_heading(above) and not above[0].islower() and not ends_sentence(above)
        in_list = in_list or is_titled or (not cuts and bool(AUTHORS.match(above) and YEAR.search(above)))
        is_closed = ends_sentence(above) or bool(re.search(r"https?://\S+$", above))
        is_entry = (
            (BRACKETED.match(line) and (is_closed or BRACKETED.match(above) or "http" in line))
            or (NUMBERED.match(line) and (in_list or NUMBERED.match(above)) and not YEAR.match(line))
            or (in_list and is_closed and is_bibliographic(line) and not line[0].islower())
        )
        is_title = len(above) < min(60, longest / 2) and line[:1].isupper() and above[-1:].isalnum() and not is_closed
        if is_entry or is_titled or (is_title and offset <= len(above) + 1) or (is_list_heading(line) and is_closed):
            cuts.append(offset)
    return block.split(cuts)


def _by_label(block: Block) -> list[Block]:
    """Entries on one line: "Sources: [1] URL, [2] URL"."""
    labels = list(re.finditer(r"(?<!\S)\[(\d{1,4})\]", block.text)) if block.kind == "paragraph" else []
    opening = block.text[: labels[0].start()].strip() if labels else ""
    if not labels or (opening and not is_list_heading(opening)):
        return [block]
    cuts = [each.start() for at, each in enumerate(labels) if int(each[1]) == int(labels[0][1]) + at and each.start()]
    pieces = block.split(cuts)
    entries = pieces[1:] if opening else pieces
    return pieces if all(addresses(each) or is_bibliographic(each.text) for each in entries) else [block]
