"""What a reader needs beside a claim's own sentences: its lead-in, its speaker and the sentence before."""

from collections.abc import Sequence

from citeproof_core.article import lead_ins
from citeproof_core.article.lines import Container, Line, joined
from citeproof_core.text.plain import has_words, tidy
from citeproof_core.text.sentences import Span

_LONGEST = 600  # characters of the sentence before


class Contexts:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._paragraph_before: dict[Line, Line] = {}
        latest: dict[Container | None, Line] = {}
        for line in lines:
            if line.role == "prose" and has_words(line.text):
                before = latest.get(line.container)
                if before and before.section == line.section:
                    self._paragraph_before[line] = before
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


def _introduction(container: Container) -> list[str]:
    pieces = []
    above = lead_ins.line_above(container)
    if above and above.role != "heading" and (container.kind != "table" or lead_ins.introduces(above, container)):
        pieces.append(lead_ins.last_sentence(above))
    if container.kind == "quotation":
        pieces.append(joined(lead_ins.credit_of(container)))
    return pieces
