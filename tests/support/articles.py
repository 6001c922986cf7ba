"""Writes articles in each of MediaWiki's markups. In a body, {1} or {a} stands for a citation marker."""

import re
from collections import Counter

MARKUPS = ("legacy", "parsoid", "parsoid-2018")
_MARKERS = {
    "legacy": '<sup id="cite&#95;ref-{key}-{use}" class="reference"><a href="#cite_note-{key}">'
    '<span class="cite-bracket">&#91;</span>{key}<span class="cite-bracket">&#93;</span></a></sup>',
    "parsoid": '<sup about="#mwt1" class="mw-ref reference" id="cite_ref-{key}-{use}" rel="dc:references" '
    'typeof="mw:Extension/ref"><a href="./Page#cite_note-{key}"><span class="mw-reflink-text">[{key}]</span></a></sup>',
    "parsoid-2018": '<span class="mw-ref" id="cite_ref-{key}-{use}" typeof="mw:Extension/ref">'
    '<a href="./Page#cite_note-{key}"><span class="mw-reflink-text">[{key}]</span></a></span>',
}
_LEGACY_NOTE = (
    '<li id="cite&#95;note-{key}"><span class="mw-cite-backlink"><b><a href="#cite_ref-{key}-0">^</a></b></span> '
    '<span class="reference-text">{text}</span></li>'
)
_PARSOID_NOTE = (
    '<li about="#cite_note-{key}" id="cite_note-{key}"><a href="./Page#cite_ref-{key}-0" rel="mw:referencedBy">'
    '<span class="mw-linkback-text">↑ </span></a> <span class="mw-reference-text">{text}</span></li>'
)
_PLACE = re.compile(r"\{(\d+|[a-z])\}")
CITATION_NEEDED = '<sup class="noprint Inline-Template Template-Fact">[<i><a href="/x">citation needed</a></i>]</sup>'


def link(url, text="A report on the matter"):
    return f'<a rel="nofollow" class="external text" href="{url}">{text}</a>'


def article(body, notes=None, *, markup="legacy", title="Orm Bridge", language="en", after=""):
    uses = Counter()

    def marker(found):
        uses[found[1]] += 1
        return _MARKERS[markup].format(key=found[1], use=uses[found[1]] - 1)

    body = _PLACE.sub(marker, body)
    notes = {key: _PLACE.sub(marker, text) for key, text in (notes or {}).items()}
    note = _LEGACY_NOTE if markup == "legacy" else _PARSOID_NOTE
    items = [note.format(key=key, text=notes.get(key) or link(f"https://example.org/{key}")) for key in uses]
    return (
        f'<html><head><title>{title} - Wikipedia</title></head><body><div class="mw-parser-output" lang="{language}">'
        f'{body}<ol class="references">{"".join(items)}</ol>{after}</div></body></html>'
    )
