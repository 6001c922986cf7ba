"""Reads a paper in JATS XML, as Europe PMC serves it."""

from typing import Any

from lxml import etree

from citeproof_core.values import Source

_BLOCKS = (
    "(front//abstract | body | floats-group)//*[self::p or self::title or self::tr][not(ancestor::p or ancestor::tr)]"
)


def read_jats(body: bytes) -> Source:
    root: Any = etree.fromstring(body, etree.XMLParser(resolve_entities=False, recover=True))
    article = root if root.tag == "article" else root.find(".//article")
    title = _text(article.find("front//article-title"))
    lines = [" | ".join(map(_text, node)) if node.tag == "tr" else _text(node) for node in article.xpath(_BLOCKS)]
    complete = article.find("body") is not None
    return Source(
        text="\n".join(filter(None, [title, *lines])),
        complete=complete,
        cause=None if complete else "abstract_only",
        title=title or None,
        published=_text(article.find("front//pub-date/year")) or None,
    )


def _text(node: Any) -> str:
    return "" if node is None else " ".join("".join(node.itertext()).split())
