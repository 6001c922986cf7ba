"""Reads a PDF's text page by page, with the numbers printed on the pages."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import Any

import pypdfium2 as pdfium

from citeproof_core.values import Page, Source
from citeproof_proxy.extract import walls
from citeproof_proxy.extract.layout import Fragment, page_text

_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")  # pdfium's marks for a hyphen at a line's end
_FOLIO = re.compile(r"^\W*(\d{1,4})\b|\b(\d{1,4})(?: (?:of|/) \d+)?\W*$")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_NO_TITLE = re.compile(r"^$|^untitled$|^\(anonymous\)$|\.(docx?|dvi|indd|pdf|qxd)$", re.I)
_FEWEST_LETTERS = 20  # on a page that is more than a picture with a stamp


def read_pdf(body: bytes) -> Source:
    try:
        document = pdfium.PdfDocument(body)
    except pdfium.PdfiumError as error:
        return Source.unavailable(None, "encrypted" if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD else "unreadable")
    with document:
        texts, scans = [], 0
        for page in document:
            texts.append(page_text(fragments_of(page.get_textpage())))
            if is_scan(page, texts[-1]):
                scans += 1
            page.close()
        labels = [document.get_page_label(index) for index in range(len(texts))]
        title = document.get_metadata_value("Title").strip()
    if scans == len(texts) or not any(texts):
        return Source.unavailable(None, "scanned")
    if walls.is_garbled("".join(texts)):
        return Source.unavailable(None, "undecodable")
    labels = _printed_numbers(texts) or labels
    pages, start = [], 0
    for text, label in zip(texts, labels, strict=True):
        pages.append(Page(start, label or None))
        start += len(text) + 1
    complete = scans <= len(texts) / 4  # covers and plates aside
    return Source(
        text="\n".join(texts),
        complete=complete,
        cause=None if complete else "partly_scanned",
        title=None if _NO_TITLE.search(title) else title,
        pages=tuple(pages),
    )


def fragments_of(characters: Any, annotate: Callable[[Fragment, int, int], None] | None = None) -> list[Fragment]:
    """Runs of words on one line with no wide gap, in the order that the file draws them.

    `annotate` may change each word, given the indexes of its first and last character.
    """
    text = characters.get_text_range()
    index_of = pdfium.raw.FPDFText_GetCharIndexFromTextIndex
    fragments: list[Fragment] = []
    surrogates = 0  # pdfium counts in UTF-16
    for word in _WORD.finditer(text):
        first = index_of(characters.raw, word.start() + surrogates)
        if not word[0].isascii():
            surrogates += sum(char > "\uffff" for char in word[0])
        last = index_of(characters.raw, word.end() - 1 + surrogates)
        if min(first, last) < 0:
            continue
        one, other = characters.get_charbox(first, loose=True), characters.get_charbox(last, loose=True)
        spelled = re.sub("[\x02\ufffe]", "\u00ad", word[0])
        piece = Fragment(spelled, min(one[0], other[0]), max(one[2], other[2]), one[1], one[3])
        if annotate:
            annotate(piece, first, last)
        piece.text = piece.text.translate(_LIGATURES)
        if not (fragments and fragments[-1].absorb(piece)):
            fragments.append(piece)
    return fragments


def is_scan(page: Any, text: str) -> bool:
    letters = sum(char.isalpha() for char in text[:1000])
    if letters >= 5 * _FEWEST_LETTERS:
        return False
    width, height = page.get_size()
    for picture in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        if letters < _FEWEST_LETTERS or (right - left) * (top - bottom) > 0.8 * width * height:
            return True
    return False


def _printed_numbers(texts: list[str]) -> list[str]:
    """If the numbers at the heads or feet of the pages rise with the pages, they are the page numbers."""
    votes: Counter[int] = Counter()
    for index, text in enumerate(texts):
        lines = text.split("\n")
        edges = [piece for line in (*lines[:2], *lines[-2:]) if len(line) < 150 for piece in line.split(" | ")]
        votes.update({int(found[1] or found[2]) - index for edge in edges for found in _FOLIO.finditer(edge)})
    if not votes:
        return []
    first, count = votes.most_common(1)[0]
    if count < max(2, len(texts) / 3):
        return []
    return [str(number) if number > 0 else "" for number in range(first, first + len(texts))]
