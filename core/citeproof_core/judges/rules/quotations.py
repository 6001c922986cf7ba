"""Words in quotation marks must be in the source as quoted, unless they are a title or a translation."""

import html
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from citeproof_core.judges.rules.case import Case, Objection, Sentence
from citeproof_core.text.plain import shortened
from citeproof_core.text.words import STOP_WORDS, WORD, fold, stem, terms
from citeproof_core.values import Status

_QUOTATION = re.compile(
    r"(?<![\w\"])\"(\S[^\"]*)\"|„([^“”]+)[“”]|“([^“”]+)”|«([^«»]+)»|「([^「」]+)」|(?<!\S)['‘](\w.{1,400}?\S)['’](?!\w)"
)
_EDITORIAL = re.compile(r"\[[^\]]*\]\w*|\. ?\. ?\.|…")
_NAMING = re.compile(
    r"\b(?:titled|entitled|named|song|single|track|episode|article|essay|paper|poem|story|chapter|meaning|means"
    r"|translate[sd]|translation|literally|lit\.|for)\W{1,4}(?:as |to )?$|\($"
)
_DESCRIBING = re.compile(
    r"(?<!so-)\b(?:call(?:s|ed|ing)|describ(?:es|ed|ing)|said|wrote|praised|dubbed|deemed|termed|ruled|declared|labell?ed|branded)\b[^.\"“]{0,40}$"
)
_CONTRACTIONS = {"can['’]t|cannot": "can not", "won['’]t": "will not", "n['’]t": " not", "['’]ll": " will"}
_TRIFLES = frozenset("a an the that and s re m ve d is are am has have had".split())
_FEWEST_TERMS = 2
_FEWEST_WORDS = 3
_ALIKE = 0.5  # share of the quotation's terms, at which a sentence is taken for its original


def misquotation(case: Case) -> Objection | None:
    if case.language is None:
        return None
    pieces = list(_quoted_pieces(case))
    sources = [_letters(index.source.text) for index in case.indexes] if pieces else []
    for piece in pieces:
        part = case.part_with(piece)
        if part.status is not Status.SUPPORTED or any(_letters(piece) in source for source in sources):
            continue
        wanted = terms(piece)
        original = max(case.nearest, key=lambda sentence: sentence.share_of(wanted), default=None)
        has_original = original is not None and original.share_of(wanted) >= _ALIKE
        if case.language != "en" and not has_original:
            continue  # a translation or a title cannot be told from an invention
        if original and _differs_in_trifles(piece, original):
            continue
        explanation = f"The source does not have the words “{shortened(piece, 120)}” as quoted."
        is_sure = case.language == "en" and len(piece.split()) > 4 and _new_terms(wanted, original) > 1
        return Objection(part, Status.ABSENT, piece, explanation, original, is_sure)
    return None


def _quoted_pieces(case: Case) -> Iterator[str]:
    """The covered words that stand in quotation marks, cut where the editor has left out or put in something."""
    text = case.claim.claim
    start, end = case.claim.covered
    for found in _QUOTATION.finditer(text):
        first, last = found.span(found.lastindex or 0)
        is_reported = bool(_DESCRIBING.search(text[: found.start()]))
        if _is_title(text[first:last]) or (_NAMING.search(text[: found.start()]) and not is_reported):
            continue
        for piece in _EDITORIAL.split(text[max(first, start) : min(last, end)]):
            count = len(terms(piece))
            is_phrase = count >= _FEWEST_TERMS and max(len(piece.split()), count) >= _FEWEST_WORDS
            if is_phrase or (count and is_reported):  # a word or two may only be a term, or in scare quotes
                yield piece.strip(" ,.;:")


def _is_title(words: str) -> bool:
    main = [word for word in re.findall(r"[^\W\d_]{4,}", words) if word not in STOP_WORDS]
    return sum(word[0].isupper() for word in main) > 0.7 * len(main)


def _letters(text: str) -> str:
    """Without case, accents, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", fold(html.unescape(text).replace("&", "and")))


def _differs_in_trifles(piece: str, original: Sentence) -> bool:
    """Spelling, an ending, an article, or "he said" in the middle."""
    following = [original.index.sentence(at) for at in range(original.number, len(original.index.spans))[:4]]
    around = " ".join([*(each.text for each in reversed(original.earlier(3))), *following])
    ours, theirs = (
        _spoken(piece),
        _spoken(re.sub(r"[\"”][^\"“”]{1,60}\b(?:said|says|added)\b[^\"“”]{0,60}[\"“]", " ", around)),
    )
    return SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match().size == len(ours)


def _spoken(text: str) -> list[str]:
    for short, long in _CONTRACTIONS.items():
        text = re.sub(rf"{short}\b", long, text)
    return [stem(word) or word.lower() for word in WORD.findall(text) if word.lower() not in _TRIFLES]


def _new_terms(wanted: list[str], original: Sentence | None) -> int:
    return len(set(wanted) - original.terms) if original else len(set(wanted))
