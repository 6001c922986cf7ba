"""Writes blocks as plain HTML: for the article's claim rules to read, and for a page to show."""

from collections.abc import Callable, Iterator, Sequence

from citeproof.documents.blocks import Block

_TAGS = {"paragraph": "p", "quote": "blockquote", "code": "pre", "note": "p"}


def outline(blocks: Sequence[Block], inner: Callable[[int], str], *, top: int = 1) -> Iterator[str]:
    """`inner` gives a block's content as HTML, and `top` is the level of the highest heading."""
    depth, cell, level = 0, None, top - 1
    for at, block in enumerate([*blocks, Block("code")]):
        if cell and (block.kind, block.table, block.row) != ("cell", cell.table, cell.row):
            yield "</tr><tr>" if (block.kind, block.table) == ("cell", cell.table) else "</tr></table></div>"
        wanted = min(block.level, depth + 1, 12) if block.kind == "item" else 0
        yield "</li></ul>" * (depth - wanted) + ("<ul>" if wanted > depth else "</li>" * bool(wanted))
        if at == len(blocks):
            return
        if block.kind == "cell":
            if not cell or cell.table != block.table:
                yield '<div class="table" tabindex="0"><table><tr>'
            tag = "th" if block.level and block.text else "td"
            yield f'<{tag} data-block="{at}" colspan="{block.span}">{inner(at)}</{tag}>'
        elif block.kind == "item":
            number = f' data-number="{block.label}"' * block.label.isdecimal()
            yield f'<li data-block="{at}"{number}>{inner(at)}'
        else:
            level = min(6, block.level + top - 1, level + 1 if top > 1 else 6) if block.kind == "heading" else level
            tag = _TAGS.get(block.kind, f"h{level}")
            yield f'<{tag} data-block="{at}">{inner(at)}</{tag}>'
        depth, cell = wanted, block if block.kind == "cell" else None
