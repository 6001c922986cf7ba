"""The words in lxml's elements."""

from copy import deepcopy
from typing import Any

Element = Any
FURNITURE = "ancestor::nav or ancestor::footer[not(ancestor::article)] or ancestor::*[@role='navigation']"
_BLOCKS = """p div li dd dt h1 h2 h3 h4 h5 h6 tr br section article header footer blockquote pre figcaption caption
    label button""".split()


def text_of(node: Element) -> str:
    return "" if node is None else " ".join(node.text_content().split())


def lines_of(root: Element) -> list[str]:
    if root is None:
        return []
    root = deepcopy(root)
    root.tail = None
    for node in root.iter(*_BLOCKS, "td", "th"):
        node.text, node.tail = "\x85" + (node.text or ""), "\x85" + (node.tail or "")
    return [line for piece in root.text_content().split("\x85") if (line := " ".join(piece.split()))]
