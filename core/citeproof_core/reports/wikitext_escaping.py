"""Writes text from sources and models into wikitext, where it must stay text."""

import re
from datetime import date
from urllib.parse import quote

from citeproof_core.text.links import is_url, site_of
from citeproof_core.text.plain import one_line, shortened
from citeproof_core.text.words import MONTHS
from citeproof_core.values import Lead

# Brackets and tags; doubled characters; what starts a bare link; what has a meaning at the start of a line or cell.
_LIVE = re.compile(
    r"[&<>\[\]{}|]|([~_!'])(?:(?=\1)|(?<=\1\1))|:(?=\S)|(?:(?<=ISBN)|(?<=PMID)|(?<=RFC)) |^[*#:;=!'+-]|'$"
)
_LONGEST_REASON = 250


def escape(text: str) -> str:
    """One line that a wiki shows as it is, and saves as it is."""
    return _LIVE.sub(lambda found: f"&#{ord(found[0])};", one_line(text))


def external_link(url: str, label: str) -> str:
    if not is_url(url):
        return escape(label)
    return f"[{_address(url)} {escape(label)}]"


def cite_web(lead: Lead, today: date) -> str:
    published = re.match(r"\d{4}-\d\d-\d\d", lead.published or "")
    fields = {
        "url": _address(lead.url),
        "title": escape(lead.title),
        "website": escape(lead.publisher or site_of(lead.url)),
        "date": published[0] if published else "",
        "access-date": today.isoformat(),
    }
    return "{{cite web" + "".join(f" |{name}={value}" for name, value in fields.items() if value) + "}}"


def _address(url: str) -> str:
    return quote(url.encode(errors="replace"), safe="%/:?=&#+,;@$()*").replace("~~", "%7E%7E").replace("__", "%5F%5F")


def internal_link(title: str, anchor: str | None, label: str) -> str:
    fragment = re.sub(
        r"[^\w.:-]|_(?=_)", lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), anchor or ""
    )
    target = f"{title}#{fragment}" if fragment else title
    return f"[[{target}|{escape(label)}]]"


def failed_verification(reason: str, today: date) -> str:
    """The template puts its reason into an attribute, so that may hold no straight quotation mark."""
    reason = shortened(one_line(reason).replace('"', "”"), _LONGEST_REASON)
    return f"{{{{failed verification|date={MONTHS[today.month - 1].title()} {today.year}|reason={escape(reason)}}}}}"
