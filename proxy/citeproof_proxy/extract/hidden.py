"""Evidence that a page holds outside its visible words: in labels, linked data and its scripts' data."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from typing import Any

from citeproof_core.text.plain import encodable
from citeproof_proxy.extract.elements import FURNITURE, Element

_RATING = re.compile(
    r"\b(?:\d(?:[.,]\d)?|one|two|three|four|five|half)[\s-]*(?:(?:out of|/|of|von|sur|de)\s*(?:\d+|five|ten)\s*)?"
    r"(?:stars?|sterne?n?|étoiles?|estrellas?)|\b(?:rat(?:ed|ing)|score|verdict|ruling)\b:?\s+\w"
    r"|\b\d+(?:\.\d)? out of \d+\b"
    r"|^(?:(?:mostly|half)[ -])?(?:true|false)$|^pants on fire",
    re.I,
)
_LONG_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


def find_ratings(tree: Element, records: list[dict[str, Any]]) -> list[str]:
    """A review's stars, or a fact check's ruling, may be only in a picture's label or in linked data."""
    labels = tree.xpath(
        f"(//body//@aria-label | //img/@alt | //body//*[not(self::a)]/@title | //svg/title/text())[not({FURNITURE})]"
    )
    found = [" ".join(label.split()) for label in labels if len(label) < 120 and _RATING.search(label)]
    for rating in (record["reviewRating"] for record in records if isinstance(record.get("reviewRating"), dict)):
        if rating.get("alternateName"):
            found.append(f"Rating: {rating['alternateName']}")
        elif rating.get("ratingValue"):
            scale = f" out of {rating['bestRating']}" if rating.get("bestRating") else ""
            found.append(f"Rating: {rating['ratingValue']}{scale}")
    return list(dict.fromkeys(found))[:10]


def linked_data(tree: Element) -> Iterator[dict[str, Any]]:
    pending: list[Any] = []
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(ValueError, RecursionError):
            pending.append(json.loads(script, strict=False))
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            yield item
            pending += [item.get(name) for name in ("@graph", "mainEntity", "hasPart", "review")]
        elif isinstance(item, list):
            pending += item


def prose_in(scripts: list[str]) -> str:
    """The strings of whole sentences in a page's JSON data. Interface messages are too short to count."""
    lines: list[str] = []
    for found in (each for script in scripts for each in _LONG_STRING.finditer(script) if len(each[0]) > 150):
        with suppress(ValueError):
            lines += [line for line in plain_lines(json.loads(found[0], strict=False)) if line.count(" ") >= 8]
    return "\n".join(dict.fromkeys(line for line in lines if not re.search(r"[{}]|cookie", line, re.I)))


def plain_lines(body: object) -> list[str]:
    if not isinstance(body, str):
        return []
    body = re.sub(r"</?[a-z][^<>]*>", "", re.sub(r"</p>|<br ?/?>", "\n", unescape(body)))
    return [" ".join(line.split()) for line in encodable(body).split("\n")]
