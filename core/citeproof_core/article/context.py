"""What a reader needs beside a claim's own sentences: its lead-in, its speaker and the sentence before."""

from collections.abc import Sequence

from citeproof_core.article import lead_ins
from citeproof_core.article.lines import Container, Line, Table, joined
from citeproof_core.text.plain import has_words, tidy
from citeproof_core.text.sentences import COLONS, Span, ends_sentence

_LONGEST = 600  # characters of the sentence before
_LONGEST_LABEL = 100


class Contexts:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._paragraph_before: dict[Line, Line] = {}
        latest: dict[Container | None, Line] = {}
        for line in lines:
            if line.role == "prose" and has_words(line.text):
                before = latest.get(line.container)
                if before and before.section == line.section and not _leads_elsewhere(before, line):
                    self._paragraph_before[line] = before
                if _is_paragraph(line):
                    latest[line.container] = line

    def of(self, line: Line, before: Span = (0, 0)) -> str:
        """`before` is the previous sentence, if the line has one."""
        pieces = [piece for container in reversed(list(line.containers())) for piece in _introduction(container)]
        start, end = before
        if start < end:
            pieces.append(tidy(line.text[max(start, end - _LONGEST) : end]))
        elif paragraph := self._paragraph_before.get(line):
            pieces.append(lead_ins.last_sentence(paragraph))
        return " ".join(dict.fromkeys(filter(None, pieces)))


def _is_paragraph(line: Line) -> bool:
    """Not a label, or the site's own words above the article."""
    text = line.text.rstrip()
    return ends_sentence(text) or text.endswith(COLONS) or line.is_cited or len(text) > _LONGEST_LABEL


def _leads_elsewhere(paragraph: Line, line: Line) -> bool:
    return paragraph.next is not line and paragraph.text.rstrip().endswith(COLONS)


def _introduces_table(line: Line, table: Container) -> bool:
    is_infobox = isinstance(table, Table) and table.is_infobox
    return not is_infobox and lead_ins.introduces(line, table)


def _introduction(container: Container) -> list[str]:
    pieces = []
    above = lead_ins.line_above(container)
    if above and above.role != "heading" and (container.kind != "table" or _introduces_table(above, container)):
        pieces.append(lead_ins.last_sentence(above))
    if container.kind == "quotation":
        pieces.append(joined(lead_ins.credit_of(container)))
    return pieces
