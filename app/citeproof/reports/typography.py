"""Sets text of any script in a PDF.

FiraGO is embedded: it has Latin, Greek, Cyrillic, Hebrew, Arabic, Devanagari, Thai and Georgian. Chinese, Japanese and
Korean use the standard fonts that PDF viewers supply.
"""

import functools
import io
import re
import unicodedata
from html import escape
from itertools import groupby
from typing import Any
from urllib.parse import quote

import arabic_reshaper
import pymupdf_fonts
from bidi import get_display
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

from citeproof_core.text.links import is_url
from citeproof_core.text.plain import encodable, one_line

REGULAR, BOLD = "FiraGO", "FiraGO-Bold"
_EASTERN = {"HeiseiKakuGo-W5": "cp932", "STSong-Light": "gbk", "HYGothic-Medium": "cp949"}  # with what each covers
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
_ARABIC = arabic_reshaper.ArabicReshaper({"use_unshaped_instead_of_isolated": True})  # FiraGO has no isolated forms
_KEPT = "%/:?=&#+,;@$()*~!"
_JOINED = re.compile("[\u0900-\u097f\u0e00-\u0e7f]")


@functools.cache
def _covered() -> frozenset[int]:
    regular, bold = (
        TTFont(name, io.BytesIO(pymupdf_fonts.myfont(code))) for name, code in ((REGULAR, "figo"), (BOLD, "figbo"))
    )
    for font in (regular, bold, *map(UnicodeCIDFont, _EASTERN)):
        pdfmetrics.registerFont(font)
    face: Any = regular.face
    return frozenset(face.charToGlyph)


def paragraph(text: str, style: ParagraphStyle, width: float, *, link: str = "") -> Paragraph:
    """`text` stays text. A character that no font has is shown by its code point."""
    _covered()
    text = unicodedata.normalize("NFC", one_line(encodable(text)))
    lines, changes = [text], dict[str, Any]()
    if _RIGHT_TO_LEFT.search(text):  # reportlab would wrap it as if it ran from the left
        is_rtl = len(_RIGHT_TO_LEFT.findall(text)) > len(re.findall("[A-Za-z]", text))
        wrapped = simpleSplit(_ARABIC.reshape(text), style.fontName, style.fontSize, width - style.leftIndent - 4)
        lines = [str(get_display(line, base_dir="R" if is_rtl else "L")) for line in wrapped]
        changes = {"alignment": TA_RIGHT} if is_rtl else {}
    elif _JOINED.search(text) and all(ord(char) in _covered() for char in text):
        changes = {"shaping": 1}
    elif re.search("[\u3040-\u9fff]", text):
        changes = {"wordWrap": "CJK"}
    markup = "<br/>".join(_with_fonts(line) for line in lines)
    if is_url(link):
        markup = f'<a href="{escape(quote(link, safe=_KEPT, errors="replace"))}">{markup}</a>'
    return Paragraph(markup, ParagraphStyle("own", style, **changes))


def _with_fonts(text: str) -> str:
    is_japanese = bool(re.search("[\u3040-\u30ff]", text))
    order = sorted(_EASTERN, key=lambda name: (name == "HeiseiKakuGo-W5") != is_japanese)

    def font_of(char: str) -> str | None:
        if ord(char) in _covered():
            return ""
        return next((name for name in order if char.encode(_EASTERN[name], "ignore")), None)

    pieces = []
    for font, run in groupby(text, font_of):
        words = "".join(char if font is not None else f"[U+{ord(char):04X}]" for char in run)
        pieces.append(f'<font face="{font}">{escape(words)}</font>' if font else escape(words))
    return "".join(pieces)
