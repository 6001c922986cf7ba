"""What MediaWiki's elements mean, and the words that a reader sees in them."""

import re
from urllib.parse import unquote

from citeproof_core.article.dom import BLOCKS, Node
from citeproof_core.article.formula import formula_text
from citeproof_core.text.plain import tidy

_SILENT_TAGS = frozenset("style script head noscript template audio video button select textarea rt rp svg".split())
_SILENT_CLASSES = frozenset(
    """mw-editsection mw-editsection-like editsection noprint mw-cite-backlink mw-linkback-text Z3988 sortkey sr-only
    Inline-Template Template-Fact need_ref_tag cs1-maint cs1-hidden-error cs1-visible-error citation-comment error
    mw-ext-cite-error cite-accessibility-label ext-phonos-attribution mw-tmh-player mw-valign-text-top navbar
    mw-collapsible-toggle cachelinks indicateur-langue ref-info wikidata-linkback mw-empty-elt geo-nondefault
    geo-multi-punct magnify hatnote ambox mw-indicators mw-jump-link""".split()
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_CITATION_NEEDED = re.compile(
    r"citation[ _]needed|r[ée]f(\.|érence)[ _](nécessaire|souhaitée)|cita[ _]requerida|senza[ _]fonte|carece de fontes"
    r"|источник не указан|источник\?|нет источника|джерело\?|potrzebny przypis|bron\?|källa behövs|zdroj\?"
    r"|kaynak belirtilmeli"
    r"|来源请求|來源請求|要出典|출처 필요|דרוש מקור|بحاجة لمصدر|نیازمند منبع|cần dẫn nguồn|butuh rujukan"
    r"|Beleg(e)? (fehlt|benötigt)",
    re.I,
)


def is_marker(node: Node) -> bool:
    if node.get("id").startswith("cite_ref"):
        return True
    return _is_reference(node) and note_id(node).startswith("cite_note")


def note_id(marker: Node) -> str:
    link = marker if marker.tag == "a" else marker.find(lambda node: node.tag == "a")
    return link.get("href").partition("#")[2] if link else ""


def is_page_tag(node: Node) -> bool:
    """{{rp}} and its kin: the pages of the citation just before."""
    return node.tag == "sup" and _is_reference(node) and not is_marker(node)


def is_citation_needed(node: Node) -> bool:
    if node.tag != "sup" and not node.classes & {"noprint", "Template-Fact", "need_ref_tag"}:
        return False
    text = " ".join(node.raw_text().split())
    return "Template-Fact" in node.classes or (len(text) < 80 and bool(_CITATION_NEEDED.search(text)))


def is_silent(node: Node) -> bool:
    """Whether the element is no part of the article's words."""
    if node.tag in _SILENT_TAGS or node.classes & _SILENT_CLASSES or "hidden" in node.attrs:
        return True
    if node.tag == "sup":  # markers, and maintenance tags in any language
        text = node.raw_text().strip()
        return _is_reference(node) or text.startswith("[") or bool(node.find(_is_note_link))
    return bool(_HIDDEN.search(node.get("style")))


def inline_text(node: Node, before: str) -> str | None:
    """The words of an element that is not read child by child; None for any other."""
    if node.tag == "math" or "mwe-math-element" in node.classes:
        return formula_text(node)
    if node.tag == "img":
        return formula_text(node) if "tex" in node.classes else ""
    if node.tag == "br":
        return " "
    if node.tag == "sup" and before[-1:].isdigit() and re.fullmatch(r"[-−+]?\d+", power := node.raw_text().strip()):
        return f"^{power}"
    if "frac" in node.classes or "sfrac" in node.classes:  # its hidden parts hold the "+" and "/"
        return re.sub(r"\+(?=\d)", " ", node.raw_text()) if not node.find(lambda n: n.tag == "style") else None
    return None


def visible_text(node: Node, without: tuple[Node, ...] = ()) -> str:
    pieces: list[str] = []

    def walk(parent: Node) -> None:
        for child in parent.children:
            if isinstance(child, str):
                pieces.append(child)
            elif child in without or is_silent(child) or is_marker(child):
                continue
            elif (text := inline_text(child, pieces[-1] if pieces else "")) is not None:
                pieces.append(text)
            else:
                gap = " " if child.tag in BLOCKS else ""
                pieces.append(gap)
                walk(child)
                pieces.append(gap)

    walk(node)
    return tidy("".join(pieces))


def target_of(fragment: str, ids: dict[str, Node]) -> Node | None:
    return ids.get(fragment) or ids.get(unquote(fragment)) or ids.get(unquote(fragment).replace(" ", "_"))


def _is_reference(node: Node) -> bool:
    return "reference" in node.classes or "mw-ref" in node.classes


def _is_note_link(node: Node) -> bool:
    return node.tag == "a" and bool(re.search(r"#(endnote|cnote|ref|FN)_", node.get("href")))
