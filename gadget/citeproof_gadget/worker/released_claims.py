"""Finds results that release fa73504 saved under its own wording of a claim.

That release cut a claim short at its marker, and put a subject in front of words that lacked one. A result is saved
under a hash of the wording, so the wording is guessed, and only a guess with the same hash counts.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from citeproof_core.text.sentences import sentence_spans
from citeproof_core.values import Claim

_WORD = re.compile(r"\S+")
_PRONOUN = re.compile(r"\b(?:she|he|it|they|her|his|its|their)\b", re.I)
_LONGEST_OPENING = 20  # words


def as_released(claim: Claim) -> Iterator[Claim]:
    """The forms that the claim may have had."""
    start, end = claim.covered
    rest = claim.text.partition(" ")[2]  # without a pronoun or a conjunction
    for wording in claim.text, claim.claim[:end], claim.text[:1].upper() + claim.text[1:], rest[:1].upper() + rest[1:]:
        yield replace(claim, claim=wording)
    name = claim.title.partition(" (")[0]
    for subject in name, f"the {name}", f"{name}'s":
        yield replace(claim, claim=_PRONOUN.sub(subject.replace("\\", ""), claim.text, count=1))
    for subject in dict.fromkeys(_subjects(claim, name, claim.claim[:start])):
        for joint in " ", "'s ", " … ", ", ":
            yield replace(claim, claim=subject + joint + claim.text)
            yield replace(claim, claim=subject + joint + rest)


def _subjects(claim: Claim, name: str, before: str) -> Iterator[str]:
    """The article's title, and the opening words of the sentences before."""
    yield from (name, f"The {name}", f"{claim.title}:", f"{claim.title}, {claim.section}:")
    for text in before, claim.context:
        for start, end in sentence_spans(text):
            for word in list(_WORD.finditer(text, start, end))[:_LONGEST_OPENING]:
                yield text[start : word.end()].rstrip(",")
