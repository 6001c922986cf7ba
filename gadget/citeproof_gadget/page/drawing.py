"""Brings the sidebar's elements up to date with the worker's HTML, in which all text is already escaped.

Only what differs is touched, so that focus, scrolling, typed text and a click in progress survive a redraw.
"""

from browser import window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ELEMENT = 1


def draw(root: "Any", html: str) -> None:
    template = window.document.createElement("template")
    template.innerHTML = html
    _match_children(root, template.content)


def closest(element: "Any", selector: str) -> "Any":
    """Brython's `closest` raises when there is none."""
    return element.closest(selector) if element.matches(f"{selector}, :is({selector}) *") else None


def _match_children(old: "Any", new: "Any") -> None:
    """Children with an id are paired by it, and the others by their order."""
    wanted = list(new.childNodes)
    ids = {_id(node) for node in wanted}
    named = {}
    for node in list(old.children):
        if node.id in ids:
            named[node.id] = node
        elif node.id:
            node.remove()
    cursor = old.firstChild
    for node in wanted:
        match = None
        if _id(node):
            match = named.get(node.id)
        elif cursor and not _id(cursor) and cursor.nodeName == node.nodeName:
            match = cursor
        if match is None:
            old.insertBefore(node, cursor)
            continue
        if match.isSameNode(cursor):
            cursor = cursor.nextSibling
        else:
            old.insertBefore(match, cursor)
        if not match.isEqualNode(node):
            _match(match, node)
    while cursor:
        extra, cursor = cursor, cursor.nextSibling
        extra.remove()


def _match(old: "Any", new: "Any") -> None:
    if old.nodeType != _ELEMENT:
        old.nodeValue = new.nodeValue
        return
    for name in {*old.getAttributeNames(), *new.getAttributeNames()} - {"open"}:  # the reader opens and closes
        if not new.hasAttribute(name):
            old.removeAttribute(name)
        elif old.getAttribute(name) != new.getAttribute(name):
            old.setAttribute(name, new.getAttribute(name))
    _match_children(old, new)


def _id(node: "Any") -> str:
    return str(node.id) if node.nodeType == _ELEMENT else ""
