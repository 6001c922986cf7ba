"""Takes out the line breaks that only wrap plain text. Paragraphs, headings, list items and table rows keep theirs."""

import re
from collections.abc import Sequence
from itertools import pairwise

from citeproof_core.text.language import FUNCTION_WORDS
from citeproof_core.text.sentences import ends_sentence, sentence_spans
from citeproof_core.text.words import NUMBER_WORDS, STOP_WORDS

_WIDEST = 140  # nobody wraps at more characters than this
_NEARBY = 3  # lines on each side, which show how wide the text is set
_LONGEST_SENTENCE = 30  # lines
_BULLET = re.compile(r"[•◦▪‣·]|[-*+–#>]+ ")
_NUMBERED = re.compile(r"\(?(?:\d{1,2}|[a-z])[.)] ")
_LABELLED = re.compile(r"[^\s:]+(?: [^\s:]+){0,2}: ")
_COLUMN_GAP = re.compile(r" *\t *|(?<![.!?,;:]) {3,}")
_RULE = re.compile(r"[-=_+|: ]{3,}")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_COMPOUND_STARTS = {"well", "self", "non", "half", "best", "long", "short", "high", "low", "so", "year", *NUMBER_WORDS}
_LINKING_WORDS = FUNCTION_WORDS | STOP_WORDS


def unwrapped(text: str) -> str:
    """The text with one line for each paragraph, item or row. A row's cells are parted by " | "."""
    lines = [_tidy(line) for line in text.splitlines() if not ("|" in line and _RULE.fullmatch(line))]
    vocabulary = (
        set(re.findall(r"\w+(?:-\w+)*", re.sub(r"\w+-\s*\n\s*\w+", "", text.lower()))) if "-" in text else set()
    )
    pieces: list[str] = []
    last = 0  # the last line with words
    for at, line in enumerate(lines):
        if not line:
            continue
        if pieces and _is_wrap(lines, last, at):
            pieces[-1] = _ready_to_join(pieces[-1], line, vocabulary)
        elif pieces:
            pieces.append("\n" if at == last + 1 else "\n\n")
        pieces.append(line)
        last = at
    return "".join(pieces).replace("\u00ad", "")


def _tidy(line: str) -> str:
    line = line.strip()
    if not _BULLET.match(line) and not re.match(r"\(?\w{1,2}[.)]\s", line) and "|" not in line:
        line = _COLUMN_GAP.sub(" | ", re.sub(r"\s{4,}", "\t", line))
    return " ".join(line.strip("|").replace("|", " | ").split())


def _is_wrap(lines: Sequence[str], at: int, following: int) -> bool:
    """Whether the sentence or paragraph of one line runs on in the next line that has words."""
    line, after = lines[at], lines[following]
    if " | " in line or " | " in after or _starts_item(lines, at, following):
        return False
    is_open = line.endswith((",", "-", "\u00ad")) or line.rpartition(" ")[2] in _LINKING_WORDS
    if following > at + 1:  # text that was copied from a PDF may have a blank line after every line
        return not ends_sentence(line) and (is_open or len(line) > 30) and after[0].islower()
    if ends_sentence(line):
        return _is_abbreviation(line, after) or (_is_full(lines, at) and _is_among_wraps(lines, at))
    if is_open and " " in line:
        return True
    if after[0].islower():
        return line.count(" ") >= 3 or _reaches_full_stop(lines, following)
    if after.partition(" ")[0].lower() in _LINKING_WORDS and not _is_among_wraps(lines, at):
        return False  # "The" or "It" begins a sentence, so this line is a heading
    if not _reaches_full_stop(lines, following) or line.istitle() or _LABELLED.match(after):
        return _is_full(lines, at) and _is_among_wraps(lines, at)
    return _is_full(lines, at) or line[0].islower() or _stops_mid_sentence(line)


def _starts_item(lines: Sequence[str], at: int, following: int) -> bool:
    """A wrapped line may begin with "12." or a dash too, but not at the head of a list or inside one."""
    if not (_BULLET.match(lines[following]) or _NUMBERED.match(lines[following])):
        return False
    others = [*lines[max(0, at - _NEARBY) : following], *lines[following + 1 : following + 1 + _NEARBY]]
    is_in_list = any(_BULLET.match(line) or _NUMBERED.match(line) for line in others)
    return is_in_list or ends_sentence(lines[at]) or lines[at].endswith(":") or not _is_full(lines, at)


def _is_abbreviation(line: str, after: str) -> bool:
    return len(sentence_spans(f"{line.rpartition(' ')[2]} {' '.join(after.split()[:1])}")) == 1 and "." in line[-1:]


def _is_full(lines: Sequence[str], at: int) -> bool:
    """Whether the next word would hardly have fitted on this line."""
    width = max(map(len, lines[max(0, at - _NEARBY) : at + _NEARBY + 1]))
    next_word = "字" if _UNSPACED.match(lines[at + 1]) else lines[at + 1].partition(" ")[0]
    return width <= _WIDEST and len(f"{lines[at]} {next_word}") > 0.9 * width


def _is_among_wraps(lines: Sequence[str], at: int) -> bool:
    """Whether a line nearby plainly runs on in the next."""
    nearby = lines[max(0, at - _NEARBY) : at + _NEARBY + 1]
    return any(
        " " in line and not ends_sentence(line) and after[:1].islower() and _is_full(nearby, place)
        for place, (line, after) in enumerate(pairwise(nearby))
    )


def _reaches_full_stop(lines: Sequence[str], at: int) -> bool:
    """A list of names or of headings does not."""
    for line in lines[at : at + _LONGEST_SENTENCE]:
        if not line or " | " in line:
            return False
        if ends_sentence(line) or len(sentence_spans(line)) > 1:
            return True
        if " " in line and line.istitle():
            return False
    return False


def _stops_mid_sentence(line: str) -> bool:
    words = line.split()
    return len(sentence_spans(line)) > 1 or (len(words) >= 4 and words[-1].islower() and words[-1].isalpha())


def _ready_to_join(line: str, after: str, vocabulary: set[str]) -> str:
    """The line with the space that its break stood for, or without the hyphen that the break put in."""
    if line.endswith("\u00ad") or (_UNSPACED.match(line[-1]) and _UNSPACED.match(after)):
        return line
    broken = re.search(r"([\w-]*\w)[-‐]$", line[-60:])
    if not broken:
        return line if re.search(r"\w[–—/]$", line[-2:]) else f"{line} "
    head, tail = broken[1].lower(), re.split(r"[^\w-]", after)[0]
    if tail in ("and", "or"):  # "pre- and post-war"
        return f"{line} "
    is_compound = (
        not (head.isalpha() and tail.isalpha() and tail.islower())
        or f"{head}-{tail}" in vocabulary
        or head in _COMPOUND_STARTS
        or {head, tail} <= vocabulary - _LINKING_WORDS
    )
    return line if is_compound and head + tail not in vocabulary else line[:-1]
