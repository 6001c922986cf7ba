"""Page numbers and access dates, as footnotes spell them."""

import re

_NUMBER = r"(?:[A-Za-z]?\d{1,5}(?!\d)|(?-i:[ivxlc]{1,7}\b))"
_RANGE = rf"{_NUMBER}(?:\s?[-–—‑~〜]\s?{_NUMBER})?"
# After a comma, a year is no page.
_LIST = rf"{_RANGE}(?:(?:,|\s(?:and|et|und|и|y|&))\s?(?!(?:1[5-9]|20)\d\d\b|\d+\.? [^\W\d]+ \d{{4}}){_RANGE})*"
_BEFORE = (
    r"pp?\.|pp?(?= \d)|pgs?\.?|pages?|(?-i:S\.|SS\.|s\.|ss\.)|Seiten?|págs?\.?|páginas?|pagg?\.|pagin[ae]|blz\.|str\."
    r"|sid\.|hlm\.|tr\."
    r"|(?-i:С\.|с\.|C\.)|стр\.?|страниц[аы]|стор\.|σελ\.|עמ['׳]|עמודים|עמוד|ص\.?|صفحة|صص\.?|页码?|頁"
)
_PAGES = re.compile(rf"(?<![\w.])(?:{_BEFORE})\s*:?\s*({_LIST})|({_RANGE})\s?(?:页|頁|ページ|쪽|면|\. o\.)", re.I)
# "12 (3): 45–67" in a journal citation, "Smith 2003: 45" in a short one.
_AFTER_COLON = re.compile(rf"(?:\d\)|\b\d{{1,4}}[a-z]?): ?({_RANGE})(?=[.,;]|$)(?<!\d:\d\d)")

_ACCESSED = re.compile(
    r"(?:retrieved|accessed|consult[ée]e? le|consultado|abgerufen|zugriff|дата обращения|проверено|URL consultato"
    r"|acessado|geraadpleegd|dostęp|hämtad|процитовано|נבדק ב|اطلع عليه)(.{4,40})|(\d{4}年\d+月\d+日)閲覧"
    r"|\[(\d{4}-\d\d-\d\d)\]",
    re.I,
)
_ARCHIVED = re.compile(r"archived|archiviert|memento|archivé|архивировано|アーカイブ|存档", re.I)
_YEAR = re.compile(r"(?<![\d/-])(?:1[5-9]|20)\d\d(?!\d)")
_MONTHS = [
    re.compile(rf"\b(?:{names})", re.I)
    for names in (
        "jan|jän|ene|genn|янв",
        "feb|fév|fev|фев",
        "mar|mär|maa|мар",
        "apr|avr|abr|апр",
        "may|mai|magg|mei|мая",
        "jun|juin|giu|июн",
        "jul|juil|lug|июл",
        "aug|aoû|ago|авг",
        "sep|set|сен",
        "oct|okt|ott|out|окт",
        "nov|ноя",
        "dec|déc|dez|dic|дек",
    )
]


def find_pages(text: str) -> str | None:
    for found in _PAGES.finditer(text):
        if not re.match(r"[SC]\. ?[A-Za-z]", found[0]):  # an author's initial
            return found[1] or found[2]
    found_after = _AFTER_COLON.search(text)
    return found_after[1] if found_after else None


def tag_pages(text: str) -> str | None:
    """The pages in an {{rp}} tag: ": 212", "(p212)"."""
    found = re.fullmatch(rf"[:(\s]*(?:pp?\.?\s*)?({_RANGE}(?:,\s?{_RANGE})*)\W*", text)
    return found[1] if found else find_pages(text)


def access_date(text: str) -> str | None:
    found = _ACCESSED.search(text)
    return _first_date(next((group for group in found.groups() if group), "")) if found else None


def publication_date(text: str) -> str | None:
    """The first date before those of access and archiving."""
    text = _ARCHIVED.split(_ACCESSED.split(text)[0])[0]
    year = _YEAR.search(text)
    if not year:
        return None
    lead = re.search(
        r"(?:\d\d?\.\d\d?\.|(?:\d\d?(?:er|\.)? )?[^\W\d]{3,10} (?:\d\d?, )?)?$",
        text[max(0, year.start() - 24) : year.start()],
    )
    return _first_date((lead[0] if lead else "") + text[year.start() : year.end() + 7], needs_day=True)


def _first_date(words: str, *, needs_day: bool = False) -> str | None:
    if numeric := re.search(r"(\d{4})[-年](\d\d?)[-月](\d\d?)", words):
        return "{}-{:0>2}-{:0>2}".format(*numeric.groups())
    if numeric := re.search(r"(\d\d?)\.(\d\d?)\.(\d{4})", words):
        return "{2}-{1:0>2}-{0:0>2}".format(*numeric.groups())
    if not (year := _YEAR.search(words)):
        return None
    words = words[: year.start()]
    month = next((number for number, pattern in enumerate(_MONTHS, 1) if pattern.search(words)), None)
    day = re.search(r"\d\d?", words)
    if needs_day and not day:  # "Marburg 1977" is a place and a year
        month = None
    return "-".join([year[0], *([f"{month:02}"] if month else []), *([f"{day[0]:0>2}"] if month and day else [])])
