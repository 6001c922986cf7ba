"""Just enough English grammar to find a sentence's subject and verb. When in doubt it finds nothing."""

import re
from dataclasses import dataclass

_AUXILIARIES = frozenset("is are was were has have had will would can could may might must should does do did".split())
_VERBS = _AUXILIARIES | frozenset(
    """became began bore bought broke brought built came caught chose cost drew drove fell felt flew fought found
    gave got grew held hit kept knew laid lay led left lost made meant met paid put ran rose said sang sank sat
    saw sent set shot sold spent spoke stood struck swam taught thought threw told took underwent went withdrew
    won wore wrote allows appears becomes begins carries comes comprises connects consists contains continues
    covers crosses depends describes employs exists follows gives goes holds includes include involves lies
    lives makes means occurs operates owns produces provides reaches receives refers remains remain represents
    requires retains runs says serves shows sits spans stands suggests takes tends weighs works writes argues
    believes""".split()
)
_ADVERB = re.compile(
    r"\w{3,}ly|also|later|then|now|still|soon|often|never|once|first|again|not|since|thus|today|always"
)
_INTRODUCTION = re.compile(
    r"(?:In|On|At|By|As|After|Before|During|Since|From|For|With|Under|Until|Between|Following|According|Although|While"
    r"|When|Despite|Because|Throughout|Unlike|Like|However|Today|Later|Meanwhile|Thus|Though|Among|Due|Upon|If|Over"
    r"|Around|Through|To|Within|Prior|[A-Z][a-z]+(?:ly|ing|ed))\b(?:[^,]|,(?= ?\d)){0,150}, "
    r"|(?:In|By|Since|From|Until) (?:[A-Z][a-z]+ )?\d{4} (?![-–]|and|to)"
)
_BEFORE_ADJECTIVE = frozenset(
    "the a an of its his her their most more in by and or with for to from this these".split()
)
_CLAUSE_WORDS = frozenset("who which that whose where when while because although".split())
_LONGEST_SUBJECT = 12


@dataclass(frozen=True)
class Clause:
    subject: str
    verb: str  # with its auxiliaries and adverbs
    rest: str


def clause_of(sentence: str) -> Clause | None:
    for _ in range(2):
        if introduction := _INTRODUCTION.match(sentence):
            sentence = sentence[introduction.end() :]
    for _ in range(2):
        sentence = re.sub(r"\s*\([^()]*\)", "", sentence)
    words = re.sub(r"^([^,]{1,80}), [^,]{1,150}, (?=(\w+))", _without_aside, sentence).split()
    if words and words[0].lower() in _CLAUSE_WORDS:
        return None
    for index, word in enumerate(words[1 : _LONGEST_SUBJECT + 1], 1):
        if word in _CLAUSE_WORDS or words[index - 1].endswith((",", ";", ":")):
            return None
        is_participle = word not in _AUXILIARIES and words[index + 1 : index + 2] == ["by"]
        if is_verb(word) and words[index - 1].lower() not in _BEFORE_ADJECTIVE and not is_participle:
            start, end = index, index + 1
            while (
                start > 1 and _ADVERB.fullmatch(words[start - 1]) and words[start - 2].lower() not in _BEFORE_ADJECTIVE
            ):
                start -= 1
            while word in _AUXILIARIES and end < len(words) and _continues_verb(words[end]):
                end += 1
            return Clause(" ".join(words[:start]), " ".join(words[start:end]).rstrip(",;:."), " ".join(words[end:]))
    return None


def is_verb(word: str) -> bool:
    word = word.rstrip(",;:.")
    return word in _VERBS or (
        bool(re.fullmatch(r"(?:(?:co|re)-)?[a-z]{2,}[^e]ed|died|used|agreed", word)) and word != "hundred"
    )


def starts_with_verb(text: str) -> bool:
    words = [word for word in text.split()[:3] if not _ADVERB.fullmatch(word)]
    return bool(words) and is_verb(words[0])


def _continues_verb(word: str) -> bool:
    return is_verb(word) or word in ("be", "been", "born", "known", "given", "written") or bool(_ADVERB.fullmatch(word))


def _without_aside(found: re.Match[str]) -> str:
    """ "The bridge, a steel arch, opened" without the words between the commas."""
    return f"{found[1]} " if is_verb(found[2]) and not any(map(is_verb, found[1].split())) else found[0]
