"""Joins a line that only gives sources to the text that it is for, and drops the links of navigation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from citeproof.documents.addresses import addresses
from citeproof.documents.blocks import Block
from citeproof.documents.entries import SOURCES
from citeproof_core.text.plain import has_words
from citeproof_core.text.sentences import ends_sentence

_CREDIT_LINE = re.compile(rf"\W*(?:{SOURCES}) ?(?:[:：]|$)", re.I)
_NAVIGATION = re.compile(
    r"\b(?:home|back|top|next|previous|more|subscribe|share|contact|about|download|sign|log|follow)\b", re.I
)


def join_source_lines(blocks: Sequence[Block]) -> list[tuple[int, Block]]:
    """The blocks with their old positions. Below a list or a table, the sources make one paragraph of their own."""
    runs: list[tuple[int, Block, list[Block]]] = []
    is_credited = is_trailing = False
    for position, block in enumerate(blocks):
        found = addresses(block) if block.kind in ("paragraph", "item", "quote") else []
        rest = block.without([(each.start, each.end) for each in found])[0].text
        opens_credit = bool(_CREDIT_LINE.match(rest)) and len(rest) < 100 and block.kind not in ("cell", "heading")
        is_links = bool(found) and not has_words(rest)
        is_sentence = len(found) == 1 and block.text.count(" ") > 5 and bool(re.search(r"[.\d]", block.text))
        above = runs[-1][1] if runs else Block("code")
        is_below_text = above.kind in ("paragraph", "quote")
        # One link on a line of its own, under a sentence, is that sentence's source.
        is_signed = len(found) == 1 and block.kind != "item" and is_below_text and ends_sentence(above.text)
        is_signed = is_signed and not is_sentence and not _NAVIGATION.search(block.text)
        is_source = is_links and (is_signed or all(each.is_bare for each in found))
        if runs and (opens_credit or is_source or (found and is_credited and len(rest) < 80)):
            if is_trailing or is_below_text:
                runs[-1][2].append(block)
            else:
                runs.append((position, Block("paragraph", block.text, block.marks, block.places), []))
            is_credited, is_trailing = (opens_credit and not found) or (is_credited and block.kind == "item"), True
        else:
            is_credited = is_trailing = False
            is_navigation = is_links and not (is_source or is_sentence)
            runs.append((position, replace(block, marks=()) if is_navigation else block, []))
    return [(position, block.joined(others)) for position, block, others in runs]
