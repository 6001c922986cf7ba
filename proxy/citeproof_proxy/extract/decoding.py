"""Bytes to text, as a browser does it. Only in HTML does a <meta> tag name the encoding."""

from frostwork import encoding
from w3lib.encoding import html_to_unicode


def decode_html(data: bytes, charset: str | None = None) -> str:
    return html_to_unicode(charset and f"charset={charset}", data)[1]


def decode_text(data: bytes, charset: str | None = None) -> str:
    return encoding.decode(data, _text_encoding(data, charset)).removeprefix("\ufeff")


def encoding_of(head: bytes) -> str:
    """Python's codec for a text that is too large to decode at once, by its opening lines."""
    return str(encoding.codec_name(_text_encoding(head.rpartition(b"\n")[0] or head)))


def _text_encoding(data: bytes, charset: str | None = None) -> str:
    return encoding.detect_encoding(data, encoding.resolve_label(charset or "") or encoding.autodetect_encoding(data))
