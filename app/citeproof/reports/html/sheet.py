"""Draws a document with its claims marked."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup, escape

from citeproof.documents.outline import outline
from citeproof.documents.values import Document, Spot
from citeproof_core.values import Verdict


class Look(NamedTuple):
    """How a verdict is shown."""

    name: str
    tone: Verdict  # whose colour and sign it has


@dataclass(frozen=True)
class Entry:
    """A claim on the page."""

    key: str
    label: str
    spot: Spot
    at: Sequence[int]  # the block and offset of its label
    verdict: str  # a key of the looks, or "" while it waits
    card: Markup
    type: str = ""


def sheet(document: Document, entries: Sequence[Entry], looks: Mapping[str, Look]) -> Markup:
    # For each block: at an offset, in this order, this HTML. A span closes before a label, and the next opens after it.
    inserts: dict[int, list[tuple[int, int, str]]] = defaultdict(list)
    reached: dict[int, int] = defaultdict(int)
    for entry in sorted(entries, key=lambda each: (each.spot.block, each.spot.start)):
        tone = looks[entry.verdict].tone if entry.verdict else ""
        named = Markup('data-entry="{}" data-verdict="{}"').format(entry.key, tone)
        spot, start = entry.spot, max(entry.spot.start, reached[entry.spot.block])
        if start < spot.end:
            inserts[spot.block] += [(start, 2, f'<span class="claim" {named}>'), (spot.end, 0, "</span>")]
            reached[spot.block] = spot.end
        link = Markup('<a class="marker" href="#card-{}" {}>{}</a>').format(entry.key, named, entry.label)
        inserts[entry.at[0]].append((entry.at[1], 1, link))
    for note in (each for each in document.markers if each.claim.kind == "note"):
        inserts[note.at[0]].append(
            (note.at[1], 1, Markup('<sup title="{}">{}</sup>').format(note.claim.citation, note.claim.label))
        )

    def inner(at: int) -> str:
        text, pieces, position = document.blocks[at].text, [], 0
        for offset, _, html in sorted(inserts.get(at, ()), key=lambda each: each[:2]):
            pieces += [str(escape(text[position:offset])), str(html)]
            position = offset
        return "".join([*pieces, str(escape(text[position:]))])

    return Markup("".join(outline(document.blocks, inner, top=2)).replace(" data-block=", ' dir="auto" data-block='))
