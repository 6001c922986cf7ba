"""Tells a document's reference lists and notes from its body, and reads the works that each entry names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from urllib.parse import unquote

from citeproof.documents.addresses import addresses, work_at
from citeproof.documents.blocks import Block
from citeproof_core import links
from citeproof_core.article.pages import access_date
from citeproof_core.sentences import ends_sentence
from citeproof_core.values import Work

SOURCES = r"(?:main |key |data )?sources?|quellen?|fuentes?|fontes?|fonti|bronnen|источники?|来源|來源|资料来源|出典"
_HEADING = re.compile(
    r"\W*(?:(?:\d{1,2}|[IVX]+|[一二三四五六七八九十]+)[.)、]? ?)?(?:(?:key|main|selected"
    rf"|cited|list of) )?(?:{SOURCES}"
    r"|references?(?: list)?|bibliograph(?:y|ie)|bibliograf[ií]a|works cited|literature"
    r"(?: cited)?|citations?|(?:foot|end)?notes"
    r"|further reading|références|referencias|referências|literatur(?:verzeichnis)?|einzelnachweise|quellenverzeichnis"
    r"|(?:список )?литератур[аы]|参考(?:文献|资料|来源|链接)?|參考(?:文獻|資料)|引用(?:来源)?|참고 ?문헌|المراجع)"
    r"(?: (?:and|&) (?:references|notes|sources|citations|further reading)| cited| used| consulted)?\W*",
    re.I,
)
_BRACKETED = re.compile(r"[\[【［]\^?(\d{1,4}|[A-Z][A-Za-z+]{1,8}\d{2}[a-z]?)[\]】］]:? ?")
_NUMBERED = re.compile(r"\(?(\d{1,4})[.)、:](?: |(?=[^\d\s]))|(\d{1,3}) (?=[A-Z]|http)|([⁰¹²³⁴-⁹]+) ?")
YEAR = re.compile(r"(?<![\d/.-])(?:1[6-9]|20)\d\d(?![\d/])[a-z]?\b|\bn\.d\.")
_AUTHORS = re.compile(
    r"(?:[a-z]{2,3} )*[^\W\da-z][\w'’-]+(?: [^\W\d][\w'’-]+){0,3}(?:,? (?:[A-Z]\."
    r"|[A-Z]{1,3}\b[,.])|,? et al| \((?:19|20)\d\d)"
    r"|(?:[A-Z]\.[ -]?){1,3} ?[A-Z][\w'’-]+"
)
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|will|would|can|may|we|rose|fell|grew|found|said)\b")
_QUOTED = re.compile(r"[\"“‘«《][^\"”’»》]{8,}[\"”’»》]")
_NOTE_LABEL = re.compile(r"\[?(?:\d{1,4}|[a-z]|[*†‡]+)\]?")
_BACK = re.compile(r"^[\^↑] ?| ?↩\ufe0e?\ufe0f?")
PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒", "0123456789-,")


@dataclass(eq=False)
class Entry:
    """A reference or a note."""

    text: str
    works: tuple[Work, ...]
    position: int  # how many blocks of the body precede it
    label: str = ""
    is_note: bool = False  # it explains, and names no work
    anchors: tuple[str, ...] = ()
    is_cited: bool = False


@dataclass
class Parted:
    body: list[Block] = field(default_factory=list)
    listed: list[Entry] = field(default_factory=list)
    notes: dict[str, Entry] = field(default_factory=dict)  # by a note's key, or "#" and an anchor


def is_list_heading(text: str) -> bool:
    return len(text) < 60 and bool(_HEADING.fullmatch(text))


def part(blocks: Sequence[Block]) -> Parted:
    blocks = [piece for block in blocks for piece in _by_entry(block)]
    targets = _note_targets(blocks)
    listed = _listed(blocks)
    parted = Parted()
    for at, block in enumerate(blocks):
        keys = [block.label] if block.kind == "note" else [f"#{each}" for each in block.anchors if each in targets]
        if at in listed and is_list_heading(block.text):
            continue
        if at not in listed and not keys:
            parted.body.append(block)
            continue
        entry = _entry(block, len(parted.body), is_listed=at in listed and block.kind != "note")
        parted.notes.update(dict.fromkeys(keys, entry))
        if at in listed and block.kind != "note":
            parted.listed.append(entry)
        if entry.is_note:  # it may have citations of its own
            parted.body.append(replace(block, kind="note"))
    return parted


def _by_entry(block: Block) -> list[Block]:
    """Lines that are entries or headings of their own, though no empty line parts them."""
    if block.kind not in ("paragraph", "item", "quote") or not (breaks := block.breaks()):
        return [block]
    edges = [0, *breaks, len(block.text)]
    lines = [block.text[start:end].strip() for start, end in pairwise(edges)]
    longest, in_list = max(map(len, lines)), False
    cuts: list[int] = []
    for offset, above, line in zip(breaks, lines, lines[1:], strict=False):
        is_titled = is_list_heading(above) and not above[0].islower() and not ends_sentence(above)
        in_list = in_list or is_titled or (not cuts and bool(_AUTHORS.match(above) and YEAR.search(above)))
        is_closed = ends_sentence(above) or bool(re.search(r"https?://\S+$", above))
        is_entry = bool(_BRACKETED.match(line)) and (is_closed or bool(_BRACKETED.match(above)) or "http" in line)
        is_entry = is_entry or bool(
            _NUMBERED.match(line) and (in_list or _NUMBERED.match(above)) and not YEAR.match(line)
        )
        is_entry = is_entry or (in_list and is_closed and _is_bibliographic(line) and not line[0].islower())
        is_title = len(above) < min(60, longest / 2) and line[:1].isupper() and above[-1:].isalnum() and not is_closed
        if is_entry or is_titled or (is_title and offset <= len(above) + 1) or (is_list_heading(line) and is_closed):
            cuts.append(offset)
    return block.split(cuts)


def _note_targets(blocks: Sequence[Block]) -> set[str]:
    """Anchors that a marker before them links to. A link back up is no marker."""
    wanted: set[str] = set()
    found: set[str] = set()
    for block in blocks:
        if block.kind != "heading":
            found.update(wanted.intersection(block.anchors))
        for mark in block.marks:
            if (
                mark.kind == "link"
                and mark.target.startswith("#")
                and _NOTE_LABEL.fullmatch(block.text[mark.start : mark.end])
            ):
                wanted.add(unquote(mark.target[1:]))
    return found


def _listed(blocks: Sequence[Block]) -> set[int]:
    """The entries of reference lists, and the lists' headings."""
    found = {at for at, block in enumerate(blocks) if block.kind != "code" and _is_labelled_entry(block)}
    for at, block in enumerate(blocks):
        if block.kind in ("heading", "paragraph") and is_list_heading(block.text):
            entries = list(_under(blocks, at))
            # A plain "Sources:" over bare links cites the paragraph before it.
            is_local = block.kind != "heading" and re.search(rf"\b(?:{SOURCES})\W*$", block.text, re.I)
            if entries and not (is_local and all(_is_link_alone(blocks[each]) for each in entries)):
                found.update([at, *entries])
    if not any(_label(blocks[at])[0] for at in found) and any(_has_marker(block) for block in blocks):
        runs = [
            list(run) for is_item, run in groupby(range(len(blocks)), lambda at: bool(_label(blocks[at])[0])) if is_item
        ]
        for run in runs:  # a numbered list with no heading
            if all(
                not _has_marker(blocks[at]) and (addresses(blocks[at]) or _is_bibliographic(blocks[at].text))
                for at in run
            ):
                found.update(run)
    return found


def _under(blocks: Sequence[Block], heading: int) -> Iterator[int]:
    for at in range(heading + 1, len(blocks)):
        block = blocks[at]
        if block.kind == "heading" and not 0 < blocks[heading].level < block.level:
            return
        if blocks[heading].kind != "heading" and is_list_heading(block.text):
            return
        if block.kind in ("heading", "code", "cell") or is_list_heading(block.text):
            continue
        names_work = bool(addresses(block) or YEAR.search(block.text))
        is_prose = _VERB.search(block.text[:200]) and not _is_bibliographic(block.text)
        if block.kind == "note" or (_label(block)[0] and (names_work or not is_prose)) or (names_work and not is_prose):
            yield at
        elif blocks[heading].kind != "heading":
            return


def _has_marker(block: Block) -> bool:
    return bool(re.search(r".[\[【]\d{1,3}[\],–】-]|[¹²³]", block.text)) or any(m.kind == "raised" for m in block.marks)


def _is_link_alone(block: Block) -> bool:
    found = addresses(block)
    rest = block.without([(each.start, each.end) for each in found])[0].text
    return bool(found) and len(rest) < 80 and not _label(block)[0] and not _is_bibliographic(rest)


def _is_labelled_entry(block: Block) -> bool:
    if not (label := _BRACKETED.match(block.text)) or block.kind in ("cell", "heading"):
        return False
    rest = block.text[label.end() :]
    has_link = any(each.start >= label.end() - 1 for each in addresses(block))
    return (
        not rest[:1].islower() or rest.startswith(("http", "www", "doi", "arXiv"))
        if has_link
        else ":" in label[0] or _is_bibliographic(rest)
    )


def _label(block: Block) -> tuple[str, int]:
    """An entry's number, and how many characters it takes."""
    if found := _BRACKETED.match(block.text):
        return found[1], found.end()
    if block.kind == "item" and block.label:
        return block.label, 0
    raised = next((mark for mark in block.marks if mark.kind == "raised" and not mark.start), None)
    if raised and block.text[: raised.end].isdecimal():
        return block.text[: raised.end], raised.end
    found = _NUMBERED.match(block.text) if block.kind in ("paragraph", "item") else None
    if found and not YEAR.match(block.text):
        return (found[1] or found[2] or found[3]).translate(PLAIN_DIGITS), found.end()
    return "", 0


def _is_bibliographic(text: str) -> bool:
    text = re.sub(r"^(?:See(?: also)?|Cf\.|Source:)(?:,? e\.g\.,?)? ", "", text[:1500])
    opening = re.split(r"[.(“\"‘]", text, maxsplit=1)[0]
    is_shaped = _AUTHORS.match(text) or _QUOTED.search(text) or len(re.findall(r"[.,:] ", text)) > len(text) / 45 + 1
    return bool(YEAR.search(text) and is_shaped and not _VERB.search(opening))


def _entry(block: Block, position: int, *, is_listed: bool) -> Entry:
    label, length = _label(block) if block.kind != "note" else ("", 0)
    found = [each for each in addresses(block) if each.end > length]
    text = _BACK.sub("", block.text[length:]).strip()
    details = _BACK.sub("", block.without([(0, length), *((a.start, a.end) for a in found if a.is_bare)])[0].text)
    details = details.strip(" .,;:-–<>()")[:1000]
    pages = [work_at(url) for url in dict.fromkeys(each.url for each in found if not links.link_identifiers(each.url))]
    named = list(dict.fromkeys(each.url for each in found if links.link_identifiers(each.url)))
    kinds = [name for url in named for name in links.link_identifiers(url)]
    if len(pages) <= 1 and len(kinds) == len(set(kinds)) and found:  # copies of one work
        ids = {name: value for url in named for name, value in links.link_identifiers(url).items()}
        urls = (*(url for page in pages for url in page.urls), *named)
        works = [
            replace(pages[0] if pages else Work(), urls=urls, title=details or None, accessed=access_date(text), **ids)
        ]
    else:
        works = [*pages, *map(work_at, named)]
    if not works and (_is_bibliographic(text) or (is_listed and (YEAR.search(text) or not _VERB.search(text)))):
        works = [Work(title=details, isbn=links.identifiers(text).get("isbn"))]
    return Entry(text, tuple(works), position, label, is_note=not works, anchors=block.anchors)
