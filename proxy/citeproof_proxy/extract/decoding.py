"""Bytes to text, as a browser does it: byte-order mark, declared charset, then detection."""

from w3lib.encoding import html_to_unicode


def decode(data: bytes, charset: str | None = None) -> str:
    return html_to_unicode(charset and f"charset={charset}", data)[1]


def encoding_of(head: bytes) -> str:
    """For a file that is too large to decode at once, by its opening lines."""
    return html_to_unicode(None, head.rpartition(b"\n")[0] or head)[0]
