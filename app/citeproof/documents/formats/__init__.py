"""Chooses a document's reader by what the file holds, and then by its name."""

import re
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import PurePath

from lxml import etree

from citeproof.documents.blocks import Block
from citeproof.documents.formats.html import read_html
from citeproof.documents.formats.markdown import read_markdown
from citeproof.documents.formats.pdf import read_rows
from citeproof.documents.formats.typeset import typeset
from citeproof.documents.formats.word import read_word
from citeproof.documents.values import MOST_CHARACTERS, File
from citeproof.documents.wiki import is_wiki_page
from citeproof_core.ports import Failure
from citeproof_proxy.extract.decoding import decode

_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*+<(?:!doctype html|html|head|body)[\s>]", re.I | re.S)
_TAGS = re.compile(r"\s*<(?:p|div|article|main|section|h1|h2|meta|title|table|ul|ol)[\s>]", re.I)


@dataclass(frozen=True)
class Contents:
    blocks: list[Block]
    title: str = ""
    notices: tuple[str, ...] = ()
    article: str | None = None  # the HTML of a wiki's article, which has its own reader


def read_contents(file: File) -> Contents:
    """A Failure's message completes "The file cannot be read: "."""
    data, suffix = file.data, PurePath(file.name.lower().removesuffix(".gz")).suffix
    if not data.strip():
        raise Failure("empty", "it is empty")
    if re.match(rb"\W{0,1000}%PDF-", data[:1024]):
        printed = read_rows(data)
        pages = ", ".join(map(str, printed.scanned[:30])) + " and more" * (len(printed.scanned) > 30)
        notices = (f"These pages are pictures without text, and were not read: {pages}.",) if pages else ()
        return Contents(typeset(printed), notices=notices)
    if data.startswith(b"PK"):
        try:
            return Contents(read_word(data))
        except RuntimeError:  # also RecursionError
            raise Failure("corrupt", "it is encrypted or corrupt") from None
        except (zipfile.BadZipFile, etree.XMLSyntaxError, zlib.error, EOFError):
            if data.startswith(b"PK\x03\x04"):
                raise Failure("corrupt", "it is a corrupt or incomplete Word file") from None
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data or suffix == ".docx":
            raise Failure("encrypted", "it is encrypted. Save a copy without its password")
        raise Failure("unsupported", "it is in Word's old format. Save it as .docx")
    if suffix in (".pdf", ".docx") and not file.url:
        raise Failure("corrupt", f"it is corrupt, or is not a {'PDF' if suffix == '.pdf' else 'Word file'}")
    return _read_text(decode(data, file.charset), suffix, file)


def _read_text(text: str, suffix: str, file: File) -> Contents:
    text = re.sub(r"\x1b\[[\d;]*m", "", text)  # a terminal's colours
    controls = sum(unicodedata.category(char) == "Cc" and not char.isspace() for char in text[:2000])
    if controls > max(2, len(text[:2000]) / 50) or text.startswith("{\\rtf"):
        raise Failure("unsupported", "its format is not supported. Give Markdown, text, HTML, PDF or .docx")
    is_markdown = suffix in (".md", ".markdown") or "markdown" in file.media_type
    is_named_html = suffix in (".html", ".htm", ".xhtml") or "html" in file.media_type
    has_tags = bool(re.search(r"</\w+>|<(?:p|br)\b", text))
    if _PAGE.match(text[:5000]) or (not is_markdown and has_tags and (is_named_html or _TAGS.match(text[:5000]))):
        if is_wiki_page(text):
            return Contents([], article=text)
        title, blocks = read_html(text, file.url or "")
        return Contents(blocks, title)
    if not is_markdown and re.search(r"<ref[ >].{0,5000}?</ref>", text[:200_000], re.S):
        raise Failure("unsupported", "it is wikitext, not HTML. Give the article's URL or its saved page")
    if len(text) > 2 * MOST_CHARACTERS:
        raise Failure("too_large", f"it has more than {MOST_CHARACTERS:,} characters")
    return Contents(read_markdown(text, is_plain=suffix == ".txt"))
