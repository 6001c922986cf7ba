"""Chooses the parser by what a file holds. Servers often name the wrong type."""

import re
import unicodedata

from citeproof_core.values import Source
from citeproof_proxy.extract import Extracted, walls
from citeproof_proxy.extract.decoding import decode
from citeproof_proxy.extract.html import read_html
from citeproof_proxy.extract.jats import read_jats
from citeproof_proxy.extract.pdf import read_pdf

_HTML = re.compile(r"<(?:!doctype html|html|head|body|div|p|title|meta)[\s>]", re.I)
_BINARY_TYPES = ("image/", "audio/", "video/", "font/", "application/vnd.", "application/zip", "application/msword")
_MOST_CHARACTERS = 8_000_000


def extract(body: bytes, url: str, media_type: str = "", charset: str | None = None) -> Extracted:
    extracted = _extract(body, url, media_type, charset)
    return (
        Extracted(Source.unavailable(url, "too_large")) if len(extracted.source.text) > _MOST_CHARACTERS else extracted
    )


def _extract(body: bytes, url: str, media_type: str, charset: str | None) -> Extracted:
    if re.search(rb"%PDF-\d", body[:1024]) and not body.lstrip().startswith(b"<"):
        return Extracted(read_pdf(body))
    if media_type.startswith(_BINARY_TYPES) or body.startswith((b"PK\x03\x04", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8")):
        return Extracted(Source.unavailable(url, "unsupported_type"))
    text = decode(body, charset)
    if sum(unicodedata.category(char) == "Cc" and not char.isspace() for char in text[:2000]) > 60:
        return Extracted(Source.unavailable(url, "unsupported_type"))
    if "xml" in media_type and "<article-meta" in text[:50_000]:
        return Extracted(read_jats(body))
    is_plain = media_type == "text/plain" and not text.lstrip()[:20].lower().startswith(("<!doctype html", "<html"))
    if not is_plain and ("html" in media_type or _HTML.search(text[:5000])):
        return read_html(text, url)
    if media_type == "application/pdf":
        return Extracted(Source.unavailable(url, "unreadable"))
    return Extracted(walls.screen(Source(text="\n".join(text.splitlines()).strip())))
