"""Reads, from the English words around a figure, what it measures."""

import re
from collections.abc import Set

from citeproof_core.text.figures import Figure, find_figures
from citeproof_core.text.names import PAST_VERB
from citeproof_core.text.words import stem, terms

_CLAUSE_BREAK = re.compile(
    r"\n|[;.!?] (?=\D)|, (?=(?:and|but|which|who|while|with|[a-z]+ing)\b)|"
    r" (?:and|but) (?=[a-z]{3})|(?<=[a-z]) (?:and (?=[$£€]?\d)|when )|"
    r"(?<=in \d{4})(?:,|,? and) (?=(?!\d{4}\b)[$£€]?\d[^;]{0,40}? in \d{4})|"
    r" (?=(?:against|on|from) an? (?:\S+ ){0,3}(?:budget|target|cost)\b|"
    r"compared (?:to|with) |versus |(?:up|down) from )"
)
_ASIDE = re.compile(r", (?:[a-z]+ed|built|an?|which|who)\b[^,\d]*,")
# With one of these on only one side, two figures measure different things.
_QUALIFYING = re.compile(
    r"\b(?:another|further|additional|extra|other|each|per(?! ?cent)|average|of (?:them|these|those|whom|which)"
    r"|originally|initially|previous(?:ly)?|former(?:ly)?|earlier|ago|again|once|now|today|currently|since|until|before"
    r"|last|next|first|second|final|alone|remaining|including|excluding|so far|not|never|daily|weekly|monthly|can|could"
    r"|updated|retrieved|accessed|an? (?:hour|day|week|month|year|head|share)"
    r"|this (?:year|season|month|week)|annual(?:ly)?|quarter(?:ly)?|net|domestic|overseas|between|by(?= \W?\d))\b",
    re.IGNORECASE,
)
_RANK = re.compile(r"(?:\bnumber|\bno\.?|#)[ -]?$", re.IGNORECASE)
_PART_OF = re.compile(r"^(?:The|An?) (?:[a-z]+ )?([a-z]+) of (?:the )?(\w+)")
_SCOPE = re.compile(r" (?:in|during|on|at|from|among|(?:for|with|against)(?= [A-Z])) ([^,.]+)")
_ADDITION = re.compile(
    r"\b(?:another|further|additional|more(?! than)|add(?:s|ed|ing)|plus|(?:later|also|then) had|risen)\b"
    r"|^(?: \w+){1,3},? (?:and|as well as) an? ",
    re.IGNORECASE,
)
_SYNONYMS = [
    frozenset(terms(words))
    for words in "length long|height tall high|width wide|depth deep|weight weighs|population inhabitants".split("|")
]
# Any of these may stand for another.
_EMPTY_WORDS = frozenset(terms("hold stand reach peak contain total measure number no age aged old some year"))


def clause_of(text: str, figure: Figure) -> str:
    """The clause that the figure stands in, without asides."""
    plain = _ASIDE.sub(lambda aside: " " * len(aside[0]), text)
    if plain[figure.start : figure.end] != figure.text:
        plain = text
    start = max((found.end() for found in _CLAUSE_BREAK.finditer(plain) if found.end() <= figure.start), default=0)
    end = _CLAUSE_BREAK.search(plain, figure.end)
    return plain[start : end.start() if end else len(plain)]


def measure_terms(clause: str) -> set[str]:
    """The terms other than figures and their units."""
    return set(terms(clause)).difference(_EMPTY_WORDS, *(terms(figure.text) for figure in find_figures(clause)))


def with_synonyms(said: Set[str]) -> set[str]:
    """What is 240 metres "long" has that "length"."""
    return set(said).union(*(group for group in _SYNONYMS if not group.isdisjoint(said)))


def shared_opening(text: str, figure: Figure) -> str:
    """The words that a later clause leaves out: "The town had" in "The town had 90 in 2001 and 120 in 2011"."""
    clause = clause_of(text, figure)
    return text[: find_figures(text)[0].start] if clause.startswith(figure.text) and years_in(clause) else ""


def adds_more(text: str) -> bool:
    """Whether the words after a count add to it: "children and a stepson", "she later had a daughter"."""
    return bool(_ADDITION.search(text))


def is_for_another_year(text: str, figure: Figure, other_text: str, other: Figure) -> bool:
    years, other_years = years_in(clause_of(text, figure)), years_in(clause_of(other_text, other))
    return bool(years and other_years) and years.isdisjoint(other_years)


def is_for_another_thing(text: str, figure: Figure, other_text: str, other: Figure) -> bool:
    """Whether the two count different nouns, or their clauses have different verbs or no word in common."""
    clauses = clause_of(text, figure), clause_of(other_text, other)
    pairs = [
        [set(_next_terms(text, figure)), set(_next_terms(other_text, other))],
        [event_terms(clause) for clause in clauses],
        [measure_terms(clause) for clause in clauses],
    ]
    return any(ours and theirs and with_synonyms(ours).isdisjoint(theirs) for ours, theirs in pairs)


def event_terms(clause: str) -> set[str]:
    """Of the verbs that say what happened."""
    return set(terms(" ".join(re.findall(rf"\b{PAST_VERB}\b", clause)))) - _EMPTY_WORDS


def years_in(text: str) -> set[str]:
    return set(re.findall(r"\b(?:1\d|20)\d\d\b", text))


def count_same(text: str, figure: Figure, other_text: str, other: Figure) -> bool:
    """Bare numbers must both be ranks, or count the same noun, or follow the same word."""
    before, other_before = text[: figure.start], other_text[: other.start]
    if figure.kind not in ("", "ordinal") or (_RANK.search(before) and _RANK.search(other_before)):
        return True
    counted, other_counted = _next_terms(text, figure), _next_terms(other_text, other)
    if counted and other_counted:
        return counted[0] in other_counted or other_counted[0] in counted
    leading, other_leading = set(terms(before)[-2:]), set(terms(other_before)[-2:])
    return leading == other_leading or not leading.isdisjoint(other_leading)


def qualify_alike(clause: str, figure: Figure, other_clause: str, other: Figure) -> bool:
    """Whether the other clause adds no year, and neither has a word like "another" or "average" alone."""
    clause, other_clause = clause.replace(figure.text, ""), other_clause.replace(other.text, "")
    qualifiers = [set(_QUALIFYING.findall(each.lower())) for each in (clause, other_clause)]
    return qualifiers[0] == qualifiers[1] and years_in(other_clause) <= years_in(clause)


def is_narrower(clause: str, figure: Figure, claimed: Figure, known: set[str]) -> bool:
    """Whether the clause is about a part or a kind of what the `known` terms name: "the junior prize", "the museum's
    east wing", or a smaller amount "in Canada".
    """
    before, _, after = clause.partition(figure.text)
    modifiers = re.findall(r"\b(?:[Tt]he|[Aa]n?|[Ii]ts|[Hh]is|[Hh]er) ([a-z]+) (?=(\w+))", before)
    if any(stem(word) not in known and stem(noun) in known and not noun.endswith("ed") for word, noun in modifiers):
        return True
    if any(stem(owned) not in known for owned in re.findall(r"\w['’]s (\w+)", before)):
        return True
    if any(stem(part) not in known and stem(whole) in known for part, whole in _PART_OF.findall(before)):
        return True
    scope = _SCOPE.search(after)
    return bool(scope and figure.is_less_than(claimed) and not known.issuperset(terms(scope[1])))


def _next_terms(text: str, figure: Figure) -> list[str]:
    """Of the noun that follows the figure, with its adjective."""
    following = re.match(r"[ -]([^\W\d]+)(?:-[^\W\d]+)?(?: [^\W\d]+)?", text[figure.end :])
    return terms(following[0]) if following and stem(following[1]) else []
