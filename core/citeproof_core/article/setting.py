"""Turns a marker's words into a claim according to where they stand: in a table, a list, a quotation or a heading."""

import re

from citeproof_core.article import markup
from citeproof_core.article.dom import Node
from citeproof_core.article.flow import Line, is_attribution
from citeproof_core.article.standalone import Subject, labelled, resolve_pronoun
from citeproof_core.article.tables import Table
from citeproof_core.text.sentences import ends_sentence, sentences

_LISTS = ("ul", "ol", "dl")
_SPEECH = re.compile(
    r"\b(?:said|says|wrote|writes|stated|states|told|declared|recalled|according to|described)\b", re.I
)
_LONGEST_LEAD_IN = 300
_LONGEST_BORROWED = 1500


class Settings:
    def __init__(self, subject: Subject, lines: list[Line]) -> None:
        self._subject = subject
        self._tables: dict[Node, Table] = {}
        self._first_line: dict[Node, Line] = {}
        for line in lines:
            for node in line.block.ancestors():
                if node in self._first_line:
                    break
                self._first_line[node] = line

    def claim(self, line: Line, text: str, prose: str) -> tuple[str, str]:
        """The text and the claim, given the marker's words and their stand-alone form as prose."""
        block = line.block
        is_attributed = any(map(is_attribution, block.ancestors()))
        if is_attributed and line.previous and not line.previous.stops:
            quotation = markup.tidy(line.previous.text)
            return f"{quotation} {text}".strip(), labelled([text], quotation)
        if quote := block.closest("blockquote"):
            return text, labelled([self._attribution(quote)], prose)
        if (cell := block.closest("td", "th")) and (table := self._table(cell)) and not _is_layout(cell):
            return self._in_cell(line, table, cell, text, prose)
        if not text:
            text = prose = self._borrowed(line, None)
        if any("references" in node.classes for node in block.ancestors()):
            return text, prose if len(prose) > 60 else labelled([self._subject.name], prose)
        if item := block.closest("li", "dd"):
            return text, labelled(self._lead_ins(item, line), prose)
        if block.tag in ("caption", "dt", "h1", "h2", "h3", "h4", "h5", "h6") or (
            len(prose.encode()) < 24 and not ends_sentence(prose)
        ):
            return text, labelled([self._subject.name, _heading(line) if block.tag == "caption" else ""], prose)
        return text, prose

    def _in_cell(self, line: Line, table: Table, cell: Node, text: str, prose: str) -> tuple[str, str]:
        caption = "" if table.is_infobox else table.caption or _heading(line)
        if not text:
            text = prose = self._borrowed(line, cell)
        if not text or table.is_label(cell):
            values = table.row_values(cell)
            statement = "; ".join(f"{header}: {value}" if header else value for header, value in values)
            if statement:
                band = table.band(cell) if not table.is_infobox or text.startswith("•") else ""
                words = "; ".join(value for _, value in values)
                return f"{text} {words}".strip("• "), labelled(
                    [self._subject.name, caption, band, text.strip("• ")], statement
                )
        if not text:  # a row of its own, as in "Source: [1]", which vouches for the table
            text = prose = table.band(cell) or caption
        place = table.place(cell)
        return text, labelled([self._subject.name, caption, *place.labels, place.header], prose)

    def _borrowed(self, line: Line, within: Node | None) -> str:
        """A marker with no words before it stands for the uncited lines above, or else for the rest of its own line."""
        pieces: list[str] = []
        above = line.previous
        container = within or (above and above.block.closest(*_LISTS, "blockquote", "table"))
        while above and sum(map(len, pieces)) < _LONGEST_BORROWED and (within or not markup.has_words(line.text)):
            if container and container not in above.block.ancestors():
                break
            pieces.append(above.text[above.stops[-1].offset :] if above.stops else above.text)
            if not markup.has_words("".join(pieces)):
                pieces = [above.text]
            if above.stops or not container:
                break
            above = above.previous
        return markup.tidy(" ".join(reversed(pieces))) or markup.tidy(line.text).lstrip(".,;: ")

    def _lead_ins(self, item: Node, line: Line) -> list[str]:
        """From the outside in: the sentence or heading before the list, then the items that this one is nested in."""
        labels: list[str] = []
        outermost = item
        for node in item.ancestors():
            if node.tag in _LISTS:
                outermost = node
            elif node.tag in ("li", "dd") and node is not item and (own := self._first_line[node]).block is node:
                labels.insert(0, _last_sentence(own))
            if node.tag == "dd" and (term := self._first_line[node].previous) and term.block.tag == "dt":
                labels.insert(0, _last_sentence(term))
        before = self._first_line[outermost].previous
        if before and before.section == line.section and before.block.tag in ("p", "dt", "div"):
            lead_in = _last_sentence(before)
            if lead_in and (not ends_sentence(lead_in) or re.search(r"follow|below|suivant|folgend", lead_in)):
                return [resolve_pronoun(lead_in, sentences(before.text)[:-1], self._subject), *labels]
        is_sentence = ends_sentence(line.text) and len(line.text) > 80
        return labels if is_sentence else [self._subject.name, _heading(line), *labels]

    def _attribution(self, quote: Node) -> str:
        after = quote.next_element()
        credit = quote.find(is_attribution) or (after if after and is_attribution(after) else None)
        if credit:
            return markup.visible_text(credit).lstrip("—–- ")
        before = self._first_line[quote].previous
        lead_in = _last_sentence(before) if before and before.block.tag in ("p", "li", "dd") else ""
        if before and lead_in and (not ends_sentence(lead_in) or _SPEECH.search(lead_in)):
            return resolve_pronoun(lead_in, sentences(before.text)[:-1], self._subject)
        return ""

    def _table(self, cell: Node) -> Table | None:
        node = cell.closest("table")
        if node and node not in self._tables:
            self._tables[node] = Table(node)
        return self._tables[node] if node else None


def _is_layout(cell: Node) -> bool:
    table = cell.closest("table")
    return table is not None and (
        table.get("role") == "presentation" or bool(table.classes & {"multicol", "col-begin"})
    )


def _heading(line: Line) -> str:
    return line.section.rpartition(" > ")[2]


def _last_sentence(line: Line) -> str:
    found = sentences(markup.tidy(line.text[-2 * _LONGEST_LEAD_IN :]))
    return found[-1].rstrip(":：, ") if found and len(found[-1]) <= _LONGEST_LEAD_IN else ""
