"""Makes a piece of prose stand alone: a fragment gets its subject, and a leading pronoun its referent.

As few words as possible are added, and never another citation's facts if they can be left out: loose context makes
judges ask the source for more than the marker vouches for.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from citeproof_core.article import english

_PRONOUNS = {
    "en": {
        "he": "m",
        "his": "m",
        "she": "f",
        "her": "f",
        "it": "thing",
        "its": "thing",
        "they": "many",
        "their": "many",
    },
    "de": {"er": "m", "sie": "f"},
    "es": {"él": "m", "ella": "f"},
    "fr": {"il": "m", "elle": "f"},
    "ru": {"он": "m", "она": "f"},
}
_POSSESSIVES = frozenset({"his", "her", "its", "their"})
_EMPTY_PRONOUN = re.compile(
    r"it (?:\w+ ){1,4}(?:that|to|until|whether|if)\b|it (?:took|takes|seems|appears|rain|snow)"
    r"|il (?:y|faut|s'|existe|semble|est \w+ (?:de|que))",
    re.I,
)
_JOINER = re.compile(r"(?:and|but|or|yet|while|whereas|although|though),? ")
_NAME = re.compile(r"(?:(?:[A-ZÀ-Þ][\w.'’-]*|de|van|von|der|la|al|bin) ?){1,5}")
_NOT_NAMES = frozenset("The A An This That These Those There Some Many Most One Both Each All Such Other We I".split())
_LIST_OPENER = re.compile(r"\b(?:includ(?:ing|e[sd]?)|such as|notably|namely|like|between|among them)\b:?|:")
_GOVERNOR = re.compile(r"\b(?:as|in|on|at|by|to|from|for|with|into)\b")
_OWN_LINK = english.PREPOSITIONS | frozenset(
    "including although though because since when while where which who whose making particularly especially".split()
)
_LONGEST_OPENING = 140
_UNSPACED = "\u2e80"  # scripts from here on are written without spaces


@dataclass(frozen=True)
class Subject:
    """What the article is about."""

    name: str
    language: str
    gender: str | None  # m or f, for a biography

    @classmethod
    def of(cls, title: str, language: str, lead: str, text: str) -> "Subject":
        name = re.sub(r"\s*\([^()]*\)$", "", title)
        language = language.partition("-")[0]
        language = "en" if language == "simple" else language
        kinds = _PRONOUNS.get(language, {})
        counts = Counter(kinds[word] for word in re.findall(r"\w+", text[:200_000].lower()) if word in kinds)
        gender = max("mf", key=counts.__getitem__)
        has_dates = re.search(r"\([^)]*(\bborn\b|\*|\d{4}\s?[–—-].*\d{4})|\bnée?\b", lead[:400])
        is_person = has_dates and counts[gender] >= 2 * counts["f" if gender == "m" else "m"]
        return cls(name, language, gender if is_person else None)

    def is_named_by(self, words: str) -> bool:
        return bool(words) and set(words.removeprefix("The ").split()) <= set(self.name.split())


def complete_fragment(fragment: str, opening: str, earlier: Sequence[str], subject: Subject, *, tagged: bool) -> str:
    """`opening` is the fragment's sentence up to it, `earlier` the sentences before that.

    `tagged` says that the opening is marked as uncited, so that only its subject may be used.
    """
    clause = english.clause_of(opening) if subject.language == "en" else None
    bare = _JOINER.sub("", fragment, count=1) if _JOINER.match(fragment) else fragment
    if subject.language == "en":
        own = english.clause_of(bare) if not english.starts_with_verb(bare) else None
        first = bare.partition(" ")[0]
        is_joined = bare != fragment or opening.endswith((";", ":"))
        if own and is_joined and first not in english.PREPOSITIONS and not first.endswith("ing"):
            return resolve_pronoun(_capitalised(bare), [*earlier, opening], subject)
        if first in ("who", "which", "where", "whose") and not tagged:
            name = re.search(
                r"(?:(?:\b(?:the|an?|his|her|its) (?:[\w-]+ ){0,3}[\w-]+)|(?:[A-Z][\w.'-]* ?)+),?$", opening
            )
            if name:
                return f"{_capitalised(name[0])} {fragment}"
    if clause:
        who = resolve_pronoun(f"{_capitalised(clause.subject)} {clause.verb}", earlier, subject)
        if english.starts_with_verb(bare):
            auxiliary = clause.verb.split()[0]
            is_passive = auxiliary in ("is", "was", "are", "were") and re.match(r"\w+ed (?:by|as)\b", bare)
            return " ".join(
                filter(None, [who.removesuffix(clause.verb).strip(), auxiliary if is_passive else "", bare])
            )
        return f"{who} {'… ' * bool(clause.rest)}{bare}" if tagged else f"{who} {_link(clause.rest, fragment, bare)}"
    if tagged:
        return labelled([subject.name], fragment)
    return resolve_pronoun(f"{_shortened(opening)}{' ' * (opening[-1] < _UNSPACED)}{fragment}", earlier, subject)


def resolve_pronoun(text: str, earlier: Sequence[str], subject: Subject) -> str:
    """Replace a leading pronoun, if the sentences before leave one candidate."""
    lead = re.match(r"((?:In|By|On|From|Since|En) [\w ]{0,20}\d{4},? )?(\w+) ", text)
    kinds = _PRONOUNS.get(subject.language, {})
    if not lead or lead[2].lower() not in kinds or _EMPTY_PRONOUN.match(text, lead.start(2)):
        return text
    referent = _referent(kinds[lead[2].lower()], earlier, subject)
    if not referent:
        return text
    if lead[2].lower() in _POSSESSIVES:
        referent += "'" if referent.endswith("s") else "'s"
    if lead[1]:
        referent = re.sub(r"^The ", "the ", referent)
    return f"{lead[1] or ''}{referent if lead[1] else _capitalised(referent)}{text[lead.end(2) :]}"


def labelled(labels: Sequence[str], text: str) -> str:
    """The text after the labels that say what it is about, each given once."""
    kept: list[str] = []
    for label in (each.strip(" :") for each in labels):
        if label and label != text and not any(label == each for each in kept):
            kept.append(label)
    return f"{', '.join(kept)}: {text}" if kept else text


def _referent(kind: str, earlier: Sequence[str], subject: Subject) -> str | None:
    kinds = _PRONOUNS[subject.language]
    for sentence in reversed(earlier[-6:]):
        if subject.language != "en":
            first = sentence.partition(" ")[0]
            if kinds.get(first.lower()) == kind:
                continue
            return subject.name if subject.gender == kind and subject.is_named_by(first) else None
        clause = english.clause_of(sentence)
        if clause is None:
            return None
        head = clause.subject.partition(" ")[0].lower()
        if kind in "mf":
            if head in ("his", "her") and re.search(r"ther|wife|husband|son|daughter|sister|friend", clause.subject):
                return None
            if kinds.get(head) == kind:
                continue
            if subject.gender == kind and subject.is_named_by(clause.subject):
                return subject.name
            if subject.gender == kind:  # the article's subject, or this sentence's: either could be meant
                return None
            is_name = (
                _NAME.fullmatch(clause.subject) and clause.subject.split()[0] not in _NOT_NAMES and head not in kinds
            )
            has_rival = re.search(r"[A-Z][a-z]+ [A-Z][a-z]+|\b(?:by|with|to) [A-Z]", clause.rest)
            return clause.subject if is_name and not has_rival and not subject.is_named_by(clause.subject) else None
        # An object, or a thing named after "by", "for" or "with", could be meant just as well.
        is_passive_or_being = clause.verb.split()[0] in ("is", "was", "are", "were")
        after = clause.rest.partition(" ")[0]
        if not (is_passive_or_being or not after or after in english.PREPOSITIONS or after[0] in "0123456789$£€"):
            return None
        if kinds.get(clause.subject.lower()) == kind:
            continue
        if " ".join(clause.verb.split()[1:]) and re.search(r"\b(?:by|for|with|into) (?:an?|the) ", f" {clause.rest}"):
            return None
        is_plural = clause.verb.split()[0] in ("are", "were", "have")
        is_definite = head == "the" or (subject.is_named_by(clause.subject) and not subject.gender)
        fits = is_plural if kind == "many" else not is_plural and not re.search(r"[^su]s$", clause.subject)
        return (
            clause.subject
            if is_definite and (fits or subject.is_named_by(clause.subject)) and len(clause.subject) < 60
            else None
        )
    return subject.name if subject.gender == kind else None


def _link(between: str, fragment: str, bare: str) -> str:
    """The fragment, with what it needs of the words between it and the verb."""
    first = bare.partition(" ")[0]
    if not between:
        return fragment
    if first in _OWN_LINK or re.match(r"such as |[a-z]{3,}ing ", bare) or between.endswith(";"):
        return f"… {bare}"
    if bare == fragment and not between.endswith(","):  # the marker stands inside a phrase
        words = between.split()
        return " ".join([*(words if len(words) <= 8 else ["…", *words[-5:]]), fragment])
    openers = list(_LIST_OPENER.finditer(between)) or list(_GOVERNOR.finditer(between))
    if not openers:  # the verb itself opens the list
        return f"… {bare}"
    lead = between[: openers[-1].end()]
    is_plain = len(lead.split()) <= 8 and not re.search(r"\d", lead)
    return f"{lead} {bare}" if is_plain else " ".join(["…", *lead.split()[-3:], bare])


def _shortened(opening: str) -> str:
    """The start of a sentence, where its subject most likely is, and the words that lead into the fragment."""
    longest = _LONGEST_OPENING // (1 if opening[0] < _UNSPACED else 3)
    if len(opening) <= longest:
        return opening
    head, tail = opening[: longest * 2 // 3], opening[-longest // 4 :]
    return f"{head.rpartition(' ')[0] or head} … {tail.partition(' ')[2] or tail}"


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text
