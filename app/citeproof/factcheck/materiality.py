"""Says what type a claim is and how much it matters. Outside English, only figures and names count."""

import re

from citeproof.factcheck.values import Type
from citeproof_core.text.dates import find_dates
from citeproof_core.text.quantities import quantities_outside
from citeproof_core.text.sentences import ends_sentence
from citeproof_core.text.words import terms

FORECAST = re.compile(
    r"\b(?:will|expect(?:ed|s)|project(?:ed|s|ion)|forecasts?|predict(?:ed|s)|set to|on track to)\b", re.I
)
_FINANCE = re.compile(
    r"[$£€¥₹₽]|\b(?:revenues?|profits?|earnings|funding|valuation|invest(?:ed|ments?)"
    r"|market (?:cap|size|share)|GDP|debt"
    r"|budget|sales|dollars|euros|USD|EUR)\b|[億亿万](?:円|元|ドル|美元)|рубл|доллар",
    re.I,
)
_RANKING = re.compile(
    r"\b(?:first|only|most|least|record|leading|top|(?:larg|bigg|small|high|low|long|fast|old|tall|b)est)\b", re.I
)
_WORDED = {
    "attribution": (
        12,
        re.compile(r"\b(?:according to|reported|announced|said|survey|study|census|published)\b", re.I),
    ),
    "ranking": (12, _RANKING),
    "finance": (8, _FINANCE),
    "rules or benchmarks": (
        6,
        re.compile(r"\b(?:law|act|regulat\w+|ban(?:ned)?|court|benchmark|approved|standard)\b", re.I),
    ),
    "event": (
        6,
        re.compile(
            r"\b(?:launched|acquired|founded|opened|signed|won|died|born|released|rose|fell|grew|reached)\b", re.I
        ),
    ),
    "supporting detail": (-12, re.compile(r"^(?:for (?:example|instance)|e\.g\.|such as|note)\b", re.I)),
    "unnamed subject": (-18, re.compile(r"^(?:it|they|this|these|that|he|she|the (?:company|firm|figure))\b", re.I)),
}
_KEY_SECTION = re.compile(r"summary|abstract|findings|highlights|results|conclusion|overview", re.I)
_NAME = re.compile(r"(?<=[^.:!?] )[^\W\d_a-zß-ÿа-яё][\w&’'-]+|^[A-Z]\w*[A-Z]\w*")


def names_in(claim: str) -> set[str]:
    return {found[0] for found in _NAME.finditer(claim) if found[0][0].isupper()}


def figures_in(claim: str) -> tuple[set[tuple[str, float]], set[int]]:
    """Its amounts, each with what it measures; and its years."""
    dates = find_dates(claim)
    amounts = quantities_outside(claim, dates)
    years = {date.year for date in dates if date.year} | {int(each.number) for each in amounts if each.kind == "year"}
    counted = (
        each
        for each in amounts
        if each.kind not in ("year", "ordinal") and claim[each.start : each.end].lower() != "one"
    )
    return {(each.kind, float(f"{each.value:.9g}")) for each in counted}, years


def type_of(claim: str) -> Type:
    amounts, years = figures_in(claim)
    if _FINANCE.search(claim):
        return "financial"
    if any(kind in ("", "percent") for kind, _ in amounts):
        return "statistical"
    return "date" if years and not amounts else "technical"


def signals_of(claim: str, section: str, *, in_table: bool = False) -> dict[str, int]:
    """Points, whose sum within 0 and 100 is the claim's materiality."""
    amounts, years = figures_in(claim)
    names = names_in(claim)
    is_fragment = len(terms(claim)) < 4 and not ends_sentence(claim)
    worded = {name: (points, bool(pattern.search(claim))) for name, (points, pattern) in _WORDED.items()}
    signals = {  # each with its points, and whether it applies
        "base": (20, True),
        "figures": (min(26, 18 * len(amounts)), bool(amounts)),
        "date": (12, bool(years)),
        "names": (min(14, 8 * len(names)), bool(names)),
        "key section": (8, bool(_KEY_SECTION.search(section))),
        **worded,
        "table cell": (-12, in_table),
        "fragment": (-15, is_fragment),
        "forecast": (-4 if worded["attribution"][1] else -16, bool(FORECAST.search(claim))),
    }
    return {name: points for name, (points, applies) in signals.items() if applies}
