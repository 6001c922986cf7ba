"""Reads and marks the article."""

from browser import window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHOW_TEXT = 4
_BLOCKS = "tr, blockquote, p, li, dd, dt, figcaption, caption, div"
_NOT_WORDS = ".reference, .mw-ref, .noprint, .mw-editsection, style"


class Article:
    def __init__(self, marker_selector: str) -> None:
        self.marker_selector = marker_selector
        self.current: Any = None

    def describe(self) -> "dict[str, str]":
        document = window.document
        for number, marker in enumerate(document.querySelectorAll(f":is({self.marker_selector}):not([id])")):
            marker.id = f"cite_ref-citeproof-{number}"
        config = window.mw.config if hasattr(window, "mw") else None
        return {
            "html": document.getElementById("mw-content-text").outerHTML,
            "title": config.get("wgTitle") if config else document.getElementById("firstHeading").textContent,
            "language": config.get("wgPageContentLanguage") if config else "",
        }

    def point_at(self, marker: "Any") -> None:
        if self.current is not None:
            self.current.classList.remove("citeproof-current")
        self.current = marker
        marker.classList.add("citeproof-current")

    def mark(self, marker_id: str, verdict: str) -> None:
        window.document.getElementById(marker_id).setAttribute("data-citeproof", verdict)

    def highlight(self, marker_id: str, text: str) -> None:
        """Paint the claim's words, without changing the article's elements."""
        if not hasattr(window, "Highlight"):
            return
        window.CSS.highlights.delete("citeproof-claim")
        letters, places = _letters_before(window.document.getElementById(marker_id))
        wanted = "".join(filter(_counts, text))
        start = letters.rfind(wanted)
        if wanted and start >= 0:
            last, offset = places[start + len(wanted) - 1]
            words = window.document.createRange()
            words.setStart(*places[start])
            words.setEnd(last, offset + 1)
            window.CSS.highlights.set("citeproof-claim", window.Highlight.new(words))


def _letters_before(marker: "Any") -> "tuple[str, list[tuple[Any, int]]]":
    """The letters of the marker's block up to it, and each one's text node and offset."""
    letters: list[str] = []
    places = []
    walker = window.document.createTreeWalker(marker.closest(_BLOCKS), _SHOW_TEXT)
    while walker.nextNode() and not marker.contains(walker.currentNode):
        node = walker.currentNode
        if node.parentElement.matches(f":is({_NOT_WORDS}), :is({_NOT_WORDS}) *"):
            continue
        offset = 0  # in UTF-16 units, as the DOM counts
        for char in node.data:
            if _counts(char):
                letters.append(char)
                places.append((node, offset))
            offset += 2 if ord(char) > 0xFFFF else 1
    return "".join(letters), places


def _counts(char: str) -> bool:
    """Spacing and separators differ between the page and the claim."""
    return char not in " \t\n\u00a0\u00ad\u2009\u200b\u200e\u200f\u202f\u2060;^"
