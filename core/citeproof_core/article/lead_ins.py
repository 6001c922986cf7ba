"""Finds the lines that belong together: a lead-in and what it introduces, a quotation and its credit."""

import re
from collections.abc import Iterator

from citeproof_core.article.lines import Container, Line
from citeproof_core.article.segments import DASHES
from citeproof_core.text.plain import has_words, tidy
from citeproof_core.text.sentences import COLONS, ends_sentence, sentence_spans

_SOURCE_LABEL = re.compile(
    r"\W*(?:(?:data )?source|ref(?:erence|érence|erencia)?|réf|citation|quelle|beleg|fuente|fonte|источники?|ссылк[аи]"
    r"|прим|出典|来源|來源|资料来源|מקור|מקורות|المصدر)"
    r"\.?(?:\(?[sn]\)?)?\.?(?: ?(?:#|n°|no\. )?\d)? ?(?:[:：].{0,300})?",
    re.I,
)
_POINTS_AHEAD = re.compile(
    r"\b(?:as follows|the following(?! (?:year|day|week|month|season|morning|decade|spring|summer|autumn|winter))"
    r"|(?:listed|shown|given|table|list) below|suivante?s|folgenden?|siguientes|следующие)\b",
    re.I,
)
_SPEECH = re.compile(
    r"\b(?:said|says|wrote|writes|stated|states|told|declared|recalled|according to|described|reads)\b", re.I
)
_LONGEST_SENTENCE = 600
_LONGEST_TITLE = 200


def is_source_label(text: str) -> bool:
    """Whether the words only say where something is from: "Ref.", "Sources" or "Source: the census"."""
    return len(text) <= _LONGEST_SENTENCE and bool(_SOURCE_LABEL.fullmatch(text.strip()))


def is_source_line(line: Line) -> bool:
    """Whether it only gives sources. Among other items, "Source: Lake Orm" is a fact like them."""
    if not has_words(line.text):
        return True
    own_list = line.closest("list")
    is_inner_item = own_list is not None and own_list.lines[-1] is not line and own_list.lines[0] is not line
    return is_source_label(line.text) and not is_inner_item


def last_sentence(line: Line) -> str:
    text = tidy(line.text[-_LONGEST_SENTENCE:])
    starts = [start for start, end in sentence_spans(text) if has_words(text[start:end])]
    return text[starts[-1] :] if starts else ""


def introduces(line: Line, container: Container) -> bool:
    """Whether the line before a list, a quotation or a table is its lead-in."""
    sentence = last_sentence(line)
    if sentence.endswith(COLONS) or line.role == "caption":
        return True
    if line.container and line.container.kind in ("item", "cell"):  # an entry, with details of its own below it
        return False
    if not ends_sentence(sentence):
        is_title = len(line.text) <= _LONGEST_TITLE and line.role != "figure"
        return is_title or sentence.endswith((",", *DASHES)) or container.kind == "quotation"
    return bool(_POINTS_AHEAD.search(sentence) or (container.kind == "quotation" and _SPEECH.search(sentence)))


def container_below(line: Line) -> Container | None:
    """The list, quotation or table that opens right after the line. A picture may float between them."""
    below = line.next
    while below and below.role == "figure" and line.role != "figure":
        below = below.next
    return _beside(line, below)


def container_above(line: Line) -> Container | None:
    return _beside(line, line.previous)


def line_above(container: Container) -> Line | None:
    """The line that the container is right below."""
    above = container.lines[0].previous
    while above and above.role == "figure" and container.lines[0].role != "figure":
        above = above.previous
    return above if above and container_below(above) is container else None


def uncited_lines(container: Container) -> Iterator[Line]:
    """Those of a list that no citation in it covers. A quotation is cited as a whole, or not at all."""
    if container.kind == "quotation" and (container.is_cited or any(each.is_cited for each in credit_of(container))):
        return
    taken: set[Line] = set()
    for line in container.lines:
        if line.is_cited:
            inner = container_below(line)
            if inner and introduces(line, inner):
                taken.update(inner.lines)
        elif line not in taken and has_words(line.text) and not is_credit(line):
            yield line


def is_credit(line: Line) -> bool:
    above = line.previous
    if line.role == "credit" or (above and above.role == "credit" and not has_words(line.text)):
        return True
    has_dash = line.text.startswith(DASHES) and len(line.text) <= _LONGEST_TITLE
    if not (has_dash and above and above.closest("quotation")):
        return False
    return not above.text.startswith(DASHES)  # or else it is a dialogue


def credit_of(quotation: Container) -> list[Line]:
    last = quotation.lines[-1]
    return [line for line in (*quotation.lines[-3:], last.next) if line and is_credit(line)]


def quotation_of(credit: Line) -> list[Line]:
    above = credit.previous
    while above and (above.role == "credit" or not has_words(above.text)):
        above = above.previous
    if above is None:
        return []
    found, quotation = [above], above.closest("quotation")
    while quotation and (above := above.previous) and quotation in above.containers() and not is_credit(above):
        found.append(above)
    return found[::-1]


def _beside(line: Line, neighbour: Line | None) -> Container | None:
    """The outermost container that holds the neighbour and not the line."""
    own = set(line.containers())
    others = list(neighbour.containers()) if neighbour else []
    if any(each.kind in ("cell", "quotation") and each not in others for each in own):
        return None
    entered = [each for each in others if each not in own]
    return entered[-1] if entered and entered[-1].kind in ("list", "quotation", "table") else None
