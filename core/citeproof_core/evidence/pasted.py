"""Reads plain text that a person supplies, or a text file, so that it is judged like the text of a web page."""

import re
from dataclasses import replace

from citeproof_core.text.language import FUNCTION_WORDS
from citeproof_core.text.line_breaks import unwrapped
from citeproof_core.text.sentences import ends_sentence, sentences
from citeproof_core.text.words import terms
from citeproof_core.values import Source

_SAMPLE = 100_000
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_FILLER = re.compile(r"lorem ipsum|dolor sit amet", re.IGNORECASE)
_CODE = re.compile(r"%PDF-\d|#!/|#include <|(?:def|function) \w+\(")
_SEPARATOR = re.compile(r"[\s|/–—-]+")
_PUNCTUATION = ".,;:!?¿¡…\"'“”‘’„«»()[]*•"
_LATIN_WORD = re.compile(r"[A-Za-z\u00c0-\u024f\u1e00-\u1eff.'’&]{1,40}")
_FIGURE = re.compile(r"[A-Z]{0,3}[$£€¥₹#+−~]?\d[\d.,:]*(?:[%°²]|[A-Za-z]{0,4})")
_OTHER_SCRIPT = re.compile(r"[^\W\d_A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
_UNSPEAKABLE = re.compile(
    r"^([a-z])\1\1|([a-z])\2{3}|^[b-df-hj-np-tv-xz]{6,}$|asdf|sdfg|dfgh|ghjk|hjkl|jkl$|qwer[^i]|zxcv|xcvb|uiop"
)
_MIXED_CASE = re.compile(r"[a-z][A-Z].*[a-z][A-Z]")


def read_pasted(source: Source) -> Source:
    """The source without its wrapping. Junk is marked as such, so that nothing counts as missing from it."""
    text = unwrapped(source.text)
    if text and _is_junk(text[:_SAMPLE]):
        return replace(source, text=text, cause="junk", complete=False)
    return replace(source, text=text)


def _is_junk(text: str) -> bool:
    """Whether the text cannot state anything: it is filler, code, stray keys, a bare link, or a word or two."""
    if _CODE.match(text):
        return True
    if _FILLER.search(text[:100]) and not {"the", "is", "of"} & set(text.split()):
        return True
    text = _ADDRESS.sub(" ", text).strip()
    if any(map(_is_prose, sentences(text))):
        return False
    tokens = _tokens(text)
    words = [token for token in tokens if _is_word(token)]
    if sum(map(len, words)) <= 0.6 * sum(map(len, tokens)):
        return True
    if len(words) > 1 and len({word.lower() for word in words}) == 1:
        return True
    if all(len(word) == 1 and word.isascii() for word in words) and "|" not in text:
        return True
    if figures := list(filter(_FIGURE.fullmatch, words)):
        others = [word.lower() for word in words if word not in figures]
        is_one_word_repeated = len(others) > 1 and len(set(others)) == 1
        return is_one_word_repeated or not (others or "|" in text)
    if _OTHER_SCRIPT.search(text):
        return len(set(terms(text))) < 2
    if text.islower() and FUNCTION_WORDS.isdisjoint(words) and not {":", "|"} & set(text):
        return True
    if ends_sentence(text) or ":" in text or " | " in text:
        return len(words) < 2
    return len(words) < 3


def _is_prose(sentence: str) -> bool:
    """One real sentence saves a page, whatever stands around it."""
    tokens = _tokens(sentence)
    return len(FUNCTION_WORDS.intersection(tokens)) > 2 and ends_sentence(sentence) and all(map(_is_word, tokens))


def _tokens(text: str) -> list[str]:
    return [bare for token in _SEPARATOR.split(text) if (bare := token.strip(_PUNCTUATION))]


def _is_word(token: str) -> bool:
    if _FIGURE.fullmatch(token) or _OTHER_SCRIPT.search(token):
        return True
    if token.isalnum() and token.isupper() and len(token) <= 6:
        return True  # an abbreviation
    return bool(_LATIN_WORD.fullmatch(token)) and not (_UNSPEAKABLE.search(token.lower()) or _MIXED_CASE.search(token))
