"""Writes a document's blocks as plain HTML."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from citeproof.documents.blocks import Block

_TAGS = {"paragraph": "p", "quote": "blockquote", "code": "pre", "note": "p"}
_DEEPEST = 12  # levels of a list
Inner = Callable[[int], str]


def outline(blocks: Sequence[Block], inner: Inner) -> Iterator[str]:
    """`inner` gives a block's content as HTML. Headings start at <h2>, below the page's own, and skip no level."""
    level = 1
    for (kind, _), run in groupby(range(len(blocks)), lambda at: (blocks[at].kind, blocks[at].table)):
        if kind == "cell":
            yield from _table(blocks, list(run), inner)
        elif kind == "item":
            yield from _list(blocks, list(run), inner)
        else:
            for at in run:
                if kind == "heading":
                    level = min(6, blocks[at].level + 1, level + 1)
                tag = _TAGS.get(kind, f"h{level}")
                yield f"<{tag} {_named(at)}>{inner(at)}</{tag}>"


def _table(blocks: Sequence[Block], cells: list[int], inner: Inner) -> Iterator[str]:
    yield '<div class="table" tabindex="0"><table>'
    for _, row in groupby(cells, lambda at: blocks[at].row):
        yield "<tr>"
        for at in row:
            cell = blocks[at]
            tag = "th" if cell.level and cell.text else "td"
            yield f'<{tag} {_named(at)} colspan="{cell.span}" rowspan="{cell.row_span}">{inner(at)}</{tag}>'
        yield "</tr>"
    yield "</table></div>"


def _list(blocks: Sequence[Block], items: list[int], inner: Inner) -> Iterator[str]:
    depth = 0
    for at in items:
        wanted = max(1, min(blocks[at].level, depth + 1, _DEEPEST))
        yield "<ul>" if wanted > depth else "</li></ul>" * (depth - wanted) + "</li>"
        number = f' data-number="{blocks[at].label}"' if blocks[at].label.isdecimal() else ""
        yield f"<li {_named(at)}{number}>{inner(at)}"
        depth = wanted
    yield "</li></ul>" * depth


def _named(at: int) -> str:
    return f'dir="auto" data-block="{at}"'
