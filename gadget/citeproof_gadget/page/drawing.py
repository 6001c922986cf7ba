"""Builds elements from the worker's view trees. Text only ever becomes text nodes, so no source can inject markup."""

from browser import window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def draw(tree: "Any") -> "Any":
    if isinstance(tree, str):
        return window.document.createTextNode(tree)
    element = window.document.createElement(tree.tag)
    for name, value in tree.attributes:
        element.setAttribute(name, value)
    for child in tree.children:
        element.appendChild(draw(child))
    return element
