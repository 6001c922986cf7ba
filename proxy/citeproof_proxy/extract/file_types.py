"""Says what kind of file some bytes are. Names and servers are often wrong, so what the file holds comes first."""

import re
import unicodedata
from typing import Literal

from citeproof_proxy.extract.decoding import decode_text

# A Word file is a zip archive. In the old format, and when encrypted, it is an OLE container.
FileType = Literal["pdf", "zip", "ole", "binary", "jats", "html", "markdown", "text"]

_HEAD = 100_000  # bytes
# Servers put stray words before the signature. Unlike in a text that only mentions it, a comment or an object follows.
_PDF = re.compile(rb"\A\W*%PDF-|%PDF-\d\.\d\s+(?:%|\d+ \d+ obj)")
_BINARY_TYPES = ("image/", "audio/", "video/", "font/", "application/vnd.", "application/zip", "application/msword")
_OPENS_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*+<(?:!doctype html|html|head|body)[\s>]", re.I | re.S
)
_BLOCK_TAG = re.compile(r"<(?:html|body|p|div|article|main|section|h1|h2|meta|title|table|ul|ol)[\s>]", re.I)
_MARKUP = re.compile(r"</\w+>|<(?:p|br|script|style|meta http-equiv)\b", re.I)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def file_type(data: bytes, suffix: str = "", media_type: str = "", charset: str | None = None) -> FileType:
    if _PDF.search(data[:1024]):
        return "pdf"
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip"
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return "ole"
    head = decode_text(data[:_HEAD], charset)
    if media_type.startswith(_BINARY_TYPES) or _is_binary(head[:2000]):
        return "binary"
    if "xml" in media_type and "<article-meta" in head:
        return "jats"
    if _OPENS_PAGE.match(head[:5000]):
        return "html"
    if suffix in (".md", ".markdown") or "markdown" in media_type:
        return "markdown"
    return "html" if _is_html_fragment(head, suffix, media_type) else "text"


def without_terminal_colours(text: str) -> str:
    return _TERMINAL_COLOUR.sub("", text)


def _is_binary(text: str) -> bool:
    text = without_terminal_colours(text)
    controls = sum(unicodedata.category(char) == "Cc" and not char.isspace() for char in text)
    return controls > max(2, len(text) / 40) or text.startswith("{\\rtf")


def _is_html_fragment(head: str, suffix: str, media_type: str) -> bool:
    if not _MARKUP.search(head):
        return False
    if suffix in (".html", ".htm", ".xhtml") or "html" in media_type:
        return True
    if media_type not in ("", "text/plain"):  # served under a wrong type
        return bool(_BLOCK_TAG.search(head[:5000]))
    return bool(_BLOCK_TAG.match(head.lstrip()))
