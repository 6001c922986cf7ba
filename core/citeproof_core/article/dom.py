"""A small HTML tree, built with the standard library's parser."""

from collections import Counter
from collections.abc import Callable, Iterator
from html.parser import HTMLParser

BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt figcaption figure footer form h1 h2 h3
    h4 h5 h6 header hr html li main nav ol p pre section summary table tbody td tfoot th thead tr ul""".split()
)
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
# Opening one of these closes an open sibling, but never one outside the nearest container.
_SIBLINGS = {
    "li": ({"li"}, {"ul", "ol", "td", "th"}),
    **dict.fromkeys(("dd", "dt"), ({"dd", "dt"}, {"dl", "td", "th"})),
    **dict.fromkeys(("td", "th"), ({"td", "th"}, {"table"})),
    "tr": ({"tr"}, {"table"}),
}
_DEEPEST = 150  # deeper elements become siblings, which keeps their text and bounds every recursion
_NO_CLASSES: frozenset[str] = frozenset()


class Node:
    __slots__ = ("attrs", "children", "classes", "index", "parent", "tag")

    def __init__(self, tag: str, attrs: dict[str, str], parent: "Node | None") -> None:
        self.tag = tag
        self.attrs = attrs
        self.classes = frozenset(attrs["class"].split()) if "class" in attrs else _NO_CLASSES
        self.parent = parent
        self.index = len(parent.children) if parent else 0
        self.children: list[Node | str] = []

    def get(self, name: str) -> str:
        return self.attrs.get(name, "")

    def elements(self) -> "list[Node]":
        return [child for child in self.children if isinstance(child, Node)]

    def descendants(self, enter: "Callable[[Node], bool] | None" = None) -> "Iterator[Node]":
        """In document order. An element that `enter` refuses is yielded, but not what is in it."""
        stack = self.elements()[::-1]
        while stack:
            node = stack.pop()
            yield node
            if enter is None or enter(node):
                stack += node.elements()[::-1]

    def find(self, wanted: "Callable[[Node], object]") -> "Node | None":
        return next((node for node in self.descendants() if wanted(node)), None)

    def ancestors(self) -> "Iterator[Node]":
        """Itself first."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def closest(self, *tags: str) -> "Node | None":
        return next((node for node in self.ancestors() if node.tag in tags), None)

    def next_element(self) -> "Node | None":
        siblings = self.parent.children[self.index + 1 : self.index + 6] if self.parent else []
        return next((each for each in siblings if isinstance(each, Node) and each.tag not in ("style", "link")), None)

    def raw_text(self) -> str:
        return "".join(child if isinstance(child, str) else child.raw_text() for child in self.children)


class Document(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.root = Node("", {}, None)
        self.ids: dict[str, Node] = {}
        self.nodes: list[Node] = []
        self._open = [self.root]
        self._open_tags: Counter[str] = Counter()
        self.feed(html.replace("<![", "<!-["))  # the parser raises on an unknown marked section
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in BLOCKS and self._open[-1].tag == "p":
            self._close_from(len(self._open) - 1)
        if tag in _SIBLINGS:
            siblings, containers = _SIBLINGS[tag]
            for depth in range(len(self._open) - 1, 0, -1):
                if self._open[depth].tag in containers:
                    break
                if self._open[depth].tag in siblings:
                    self._close_from(depth)
                    break
        deepest = _DEEPEST if tag in BLOCKS else _DEEPEST + 4  # a marker's few inner elements still fit
        if len(self._open) > deepest:
            self._close_from(_DEEPEST)
        node = Node(tag, {name: value or "" for name, value in attrs if name != "data-mw"}, self._open[-1])
        self._open[-1].children.append(node)
        self.nodes.append(node)
        if "id" in node.attrs:
            self.ids.setdefault(node.attrs["id"], node)
        if tag not in _VOID:
            self._open.append(node)
            self._open_tags[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if self._open_tags[tag]:
            depth = len(self._open) - 1
            while self._open[depth].tag != tag:
                depth -= 1
            self._close_from(depth)

    def handle_data(self, data: str) -> None:
        self._open[-1].children.append(data)

    def _close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            self._open_tags[self._open.pop().tag] -= 1
