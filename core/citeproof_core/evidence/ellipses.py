"""Says whether an ellipsis in a quote is fair. It may skip any distance, but may not make a sentence out of scraps of
others, or leave out a "not".
"""

import re

from citeproof_core.text.sentences import Span, sentence_spans
from citeproof_core.text.words import NEGATION, terms

_CLAUSE_BREAK = re.compile(r"[.,;:!?](?!\w)|[\n|()\"“”«»–—。，、；：！？।،]| - |\b(?:and|but|while)\b")
_NEAR = 40  # characters beside a cut, in which a negation bears on the piece
_LONGEST_SENTENCE = 1500
_SELF_CONTAINED = 4  # terms: a piece with fewer is a scrap


def is_fair_join(text: str, first: Span, second: Span) -> bool:
    """Whether a quote may go on from the first piece to the second."""
    cut_after = _CLAUSE_BREAK.split(text[first[1] : first[1] + _NEAR])[0]
    cut_before = _CLAUSE_BREAK.split(text[max(0, second[0] - _NEAR) : second[0]])[-1]
    if NEGATION.search(f"{cut_after} {cut_before}"):
        return False
    if _in_one_sentence(text, first, second):
        return first[1] <= second[0] or "|" in text[second[1] : first[0]]
    is_cut_mid_clause = bool(cut_after.strip() and cut_before.strip())
    fewest_terms = min(len(terms(text[start:end])) for start, end in (first, second))
    return not is_cut_mid_clause or fewest_terms >= _SELF_CONTAINED


def _in_one_sentence(text: str, first: Span, second: Span) -> bool:
    (start, gap_start), (gap_end, end) = sorted((first, second))
    if gap_end - gap_start > _LONGEST_SENTENCE:
        return False
    ends = [start + each for _, each in sentence_spans(text[start:end])]
    return not any(gap_start <= each <= gap_end for each in ends)
