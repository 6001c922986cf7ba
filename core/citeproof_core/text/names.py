"""Finds names in English text, and whom or what a sentence is about."""

import re
from dataclasses import dataclass

from citeproof_core.text.dates import WEEKDAYS
from citeproof_core.text.words import MONTHS, STOP_WORDS, fold

_CAPITALISED = r"(?:[A-Z]\.|[A-ZÀ-ÖØ-ÞĀ-Ž](?:[\w&-]|['’](?!s\b)(?=\w))*)"
_NAME = rf"{_CAPITALISED}(?: ?(?<=[ .])(?:(?:van|von|der|de|da|di|du|la|le|bin|al|of) )*{_CAPITALISED}){{0,6}}"
_NAMES = re.compile(rf"\b{_NAME}")
_IRREGULAR_PAST = """was were had became began bought broke brought built came chose drew drove fell flew fought found
    gave got grew held hit kept led left lost made met paid put quit ran rose said sang sank sat saw sent set shot sold
    spent spoke stood struck swam taught threw told took went won wrote beat shut underwent"""
PAST_VERB = rf"(?:[a-z-]{{2,}}ed|{'|'.join(_IRREGULAR_PAST.split())})"
_OPENING_PHRASE = (
    r"(?:(?:In|On|At|By|After|Before|During|From|Since|Following|Between|Under|As|Later|However|That|Born|Also)\b"
    r"(?:[^,]|, (?=\d{4})){0,80}, |(?:In|By) (?:\w+ )?\d{4} |On \d+ \w+ \d{4} |(?:Later|Then|But|And) "
    r"|(?:In|On|At|After|During|From) [^,]{1,50}? (?=s?he ))"
)
_PREPOSITIONS = """about above across after against aged along alongside among around as at before behind below beside
    between by despite during for from in inside into like near of off on outside over since through to towards under
    unlike until versus via with without""".split()
_LINKING_WORD = "|".join(sorted({*STOP_WORDS, *_PREPOSITIONS}))
_NOUN = rf"(?!(?:{_LINKING_WORD}|{PAST_VERB}|[a-z]{{2,}}ing|say) )[a-z][a-z-]+"
# What stands before a name to say who it is: "the French physicist", "Curie's former colleague".
_DESCRIPTION = rf"(?:[Tt]he )?(?:{_CAPITALISED}(?:['’]s)? ){{0,3}}(?:{_NOUN} ){{1,3}}(?<![^s]s )"
_SUBJECT = re.compile(
    rf"{_OPENING_PHRASE}?(?:(?P<pronoun>[Hh]e|[Ss]he|[Ii]t|[Tt]hey)"
    rf"|(?:{_DESCRIPTION}|[Tt]he (?:[a-z]+ )?)?(?:(?:Dr|Mrs?|Ms|Prof|St)\. )?"
    rf"(?P<name>{_NAME})(?:['’]s (?P<owned>[a-z]+))?)(?: \([^)]{{1,80}}\)|, [^,]{{1,80}},)?"
    r"(?: (?:also|later|then|first|never|still|now|[a-z]+ly|has|have|had|(?P<be>was|were|is|are|been))\b)*"
    rf" (?P<verb>{PAST_VERB}|is|are|has|have|[a-z]+[nt](?= (?:in|on|by|at|to)\b)|[a-z]{{2,}}s)\b"
)
_OBJECT = re.compile(rf" (?!(?:{'|'.join(_PREPOSITIONS)}|and|but|[a-z]+ly)\b)\w")
_AGENT = re.compile(rf"\b(?P<verb>{PAST_VERB}|[a-z]+[ew]n)(?: in \d{{4}})? by (?:the )?(?P<name>{_NAME})")
_TITLES = frozenset(
    """mr mrs ms miss dr prof professor sir dame lord lady president senator governor mayor minister prime general
    colonel captain judge justice coach chief king queen prince princess bishop father saint jr sr""".split()
)
_NO_NAMES = STOP_WORDS | _TITLES | {*MONTHS, *map(str.lower, WEEKDAYS), "after", "before", "during", "since", "de"}


@dataclass(frozen=True)
class Subject:
    words: str  # a name, or a pronoun in lower case
    verb: str
    predicate: str
    is_passive: bool = False  # "Berg was hired"
    has_object: bool = False  # "Berg hired Lund", or "Lund was hired by Berg"

    @property
    def is_pronoun(self) -> bool:
        return self.words.islower()


def subject_of(sentence: str) -> Subject | None:
    """The name or pronoun that a sentence opens with, when a verb follows it."""
    found = _SUBJECT.match(sentence)
    if not found or not (found["pronoun"] or name_words(found["name"])):
        return None
    predicate = sentence[found.start("owned" if found["owned"] else "verb") :]
    is_passive = bool(found["be"])
    has_object = not is_passive and bool(_OBJECT.match(sentence, found.end()))
    return Subject(found["name"] or found["pronoun"].lower(), found["verb"], predicate, is_passive, has_object)


def agent_of(sentence: str) -> Subject | None:
    """Who acts in a passive sentence: "The film was directed by Mia Cole"."""
    found = _AGENT.search(sentence)
    if not found or not name_words(found["name"]):
        return None
    return Subject(found["name"], found["verb"], sentence[found.start() : found.start("name")], has_object=True)


def names_in(text: str) -> list[str]:
    """Runs of capitalised words. One that opens a sentence may be an ordinary word."""
    return [name for name in _NAMES.findall(text) if name_words(name)]


def name_words(name: str) -> list[str]:
    """A name without titles, initials, case or accents."""
    return [word for word in re.findall(r"\w{2,}", fold(name)) if word not in _NO_NAMES]


def initials(name: str) -> str:
    return "".join(word[0] for word in name.split() if word[0].isupper())
