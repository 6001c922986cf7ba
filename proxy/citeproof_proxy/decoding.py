"""Bytes to text, as a browser does it: byte-order mark, declared charset, then detection."""

from w3lib.encoding import html_to_unicode


def decode(data: bytes, charset: str | None = None) -> str:
    return html_to_unicode(charset and f"charset={charset}", data)[1]
