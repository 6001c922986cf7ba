"""Search queries for a claim, by rule."""

import re

from citeproof.factcheck.materiality import names_in
from citeproof_core.text.quantities import find_quantities
from citeproof_core.text.words import terms

_LONGEST = 380  # characters; Tavily takes 400
_SPEAKER = re.compile(r"[Aa]ccording to (?:the )?((?:[A-Z][\w&.-]* ?)+)")


def literal(claim: str) -> str:
    claim = " ".join(claim.split())
    return claim if len(claim) <= _LONGEST else claim[:_LONGEST].rpartition(" ")[0] or claim[:_LONGEST]


def reworded(claim: str) -> list[str]:
    """Its key words; the same without its amounts, in case they are wrong; and the source that it names."""
    topic = _keywords(_without_amounts(claim))
    speaker = _SPEAKER.search(claim)
    queries = [_keywords(claim), topic, [*speaker[1].split(), "official", *topic[-4:]] if speaker else []]
    return _distinct(queries, but=literal(claim))


def for_wikipedia(claim: str) -> list[str]:
    """Its search wants every word on the page, so each query has fewer."""
    topic, named = _keywords(_without_amounts(claim)), names_in(claim)
    names = [word for word in topic if word in named or (word == topic[0] and word[0].isupper())]
    return _distinct([topic[:8], names[:4] or topic[:3]], but="")


def _without_amounts(claim: str) -> str:
    for amount in reversed(find_quantities(claim)):
        if amount.kind not in ("year", "ordinal"):
            claim = claim[: amount.start] + claim[amount.end :]
    return claim


def _keywords(text: str) -> list[str]:
    words = (re.sub(r"['’]s$", "", word.strip('.,;:!?()[]"“”‘’…。、，-')) for word in text.split())
    return list(dict.fromkeys(word for word in words if terms(word)))[:16]


def _distinct(queries: list[list[str]], but: str) -> list[str]:
    return [query for query in dict.fromkeys(literal(" ".join(words)) for words in queries) if query not in ("", but)]
