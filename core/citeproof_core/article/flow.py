"""Walks the page in reading order and cuts it into lines: paragraphs, list items, cells, captions, headings."""

import re
from dataclasses import dataclass, field, replace

from citeproof_core.article import markup
from citeproof_core.article.dom import BLOCKS, Document, Node

_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_ATTRIBUTIONS = frozenset({"templatequotecite", "quotebox-cite", "citation-auteur", "mw-quote-author"})


@dataclass(eq=False)
class Stop:
    """A place in a line where something stands between the words: a marker, or else a "citation needed" tag."""

    offset: int
    marker: Node | None
    pages: str = ""  # the text of the {{rp}} after the marker
    tag: Node | None = None


@dataclass(eq=False)
class Line:
    block: Node
    section: str
    previous: "Line | None"
    text: str = ""
    stops: list[Stop] = field(default_factory=list)
    is_formula: bool = False


def read_lines(document: Document) -> list[Line]:
    return _Reader(document).lines


def is_attribution(node: Node) -> bool:
    is_cite = node.tag in ("cite", "footer") and "citation" not in node.classes and node.closest("blockquote")
    return bool(node.classes & _ATTRIBUTIONS or is_cite)


class _Reader:
    def __init__(self, document: Document) -> None:
        self.lines: list[Line] = []
        self._markers = {node for node in document.nodes if markup.is_marker(node)}
        self._around_markers = {node for marker in self._markers for node in marker.ancestors()}
        self._headings: dict[str, str] = {}
        self._pieces: list[str] = []
        self._stops: list[Stop] = []
        self._length = 0
        self._formula_length = 0
        self._walk(document.root, document.root)
        self._finish(document.root)

    def _walk(self, parent: Node, block: Node) -> None:
        for node in parent.children:
            if isinstance(node, str):
                self._write(node)
            elif node in self._markers:
                self._stop_at(node)
            elif node not in self._around_markers and self._read_whole(node):
                continue
            elif node.tag == "p" and block.tag == "blockquote":  # one quotation, however many paragraphs
                self._write(" ")
                self._walk(node, block)
                self._write(" ")
            elif node.tag in BLOCKS or is_attribution(node):
                self._finish(block)
                self._walk(node, node)
                self._finish(node)
                if node.tag in _HEADINGS:
                    self._headings = {tag: text for tag, text in self._headings.items() if tag < node.tag}
                    self._headings[node.tag] = markup.visible_text(node)
            else:
                self._walk(node, block)

    def _stop_at(self, marker: Node) -> None:
        # Unclosed tags can put one marker inside another.
        inner = [node for node in marker.descendants() if node.get("id").startswith("cite_ref")]
        self._stops += [Stop(self._length, node) for node in (marker, *inner)]

    def _read_whole(self, node: Node) -> bool:
        """Deal with an element whose children need no walk, if this is one."""
        if markup.is_page_tag(node):
            if self._stops and not self._stops[-1].pages:
                self._stops[-1].pages = markup.tidy(node.raw_text()).strip(" ,")
        elif markup.is_citation_needed(node):
            self._stops.append(Stop(self._length, None, tag=node))
        elif not markup.is_silent(node):
            text = markup.inline_text(node, self._pieces[-1] if self._pieces else "")
            if text is None:
                return False
            if node.tag == "math" or "mwe-math-element" in node.classes:
                self._formula_length += len(text)
            self._write(f" {text} " if node.tag in BLOCKS else text)
        return True

    def _write(self, text: str) -> None:
        text = re.sub(r"\s+", " ", text)
        if not self._pieces or self._pieces[-1].endswith(" "):
            text = text.lstrip()
        if text:
            self._pieces.append(text)
            self._length += len(text)

    def _finish(self, block: Node) -> None:
        if self._pieces or self._stops:
            previous = self.lines[-1] if self.lines else None
            line = Line(block, " > ".join(self._headings.values()), previous, "".join(self._pieces), self._stops)
            line.is_formula = self._formula_length > max(0, self._length - 6)
            if previous and _continues(previous, line):
                previous.text += " "
                previous.stops += [replace(stop, offset=stop.offset + len(previous.text)) for stop in line.stops]
                previous.text += line.text
                previous.is_formula = line.is_formula
            else:
                self.lines.append(line)
        self._pieces, self._stops, self._length, self._formula_length = [], [], 0, 0


def _continues(previous: Line, line: Line) -> bool:
    """A formula set on a line of its own is still inside its sentence."""
    if previous.block.tag != "p" or line.block.closest("td", "th", "li") or len(previous.text) > 5000:
        return False
    return line.is_formula or (previous.is_formula and line.text[:1].islower())
