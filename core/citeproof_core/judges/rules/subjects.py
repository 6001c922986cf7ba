"""The wrong subject: the source says it, but of someone else whom it also names. English only."""

import re
from dataclasses import dataclass

from citeproof_core.judges.rules.case import Case, Objection, Sentence
from citeproof_core.text.names import Subject, agent_of, name_words, names_in, subject_of
from citeproof_core.text.sentences import sentence_spans, sentences
from citeproof_core.text.words import stem, terms
from citeproof_core.values import Claim, Status

_LOOK_BACK = 15  # sentences, for the name behind a pronoun or a surname
_SAME_STATEMENT = 0.6  # share of the predicate's terms
_CLAUSE_END = re.compile(r";|, (?:and|but|which|who|where|while|after|before)\b| (?:and|but|while) (?=[a-z]+ed\b)")
_NEW_SUBJECT = re.compile(r"(?:;|, (?:and|but|while|whereas)) (?=[A-Z])")
_SAYING = re.compile(r"said|says|told|wrote|writes|added|noted|announced|reported|confirmed|stated|recalled|explained")
_ALIAS = (
    r"[^.\n]{0,40}?(?:known|\bborn\b|\bn[ée]e?\b|\bname|renamed|called|formerly|\baka\b|\bas\b|[(“\"])[^.\n]{0,25}?"
)


@dataclass(frozen=True)
class Other:
    """Whom a sentence is about instead."""

    name: str
    subject: Subject  # as the sentence has it
    is_clear: bool  # false for a pronoun that could mean either


def wrong_subject(case: Case) -> Objection | None:
    if case.language != "en" or not case.quoted(Status.SUPPORTED):
        return None
    subject, name = subject_of(_up_to_covered(case.claim)[-1]), claimed_name(case.claim)
    agent = agent_of(case.claim.text)
    if subject and name and (objection := _objection(case, subject, name)):
        return objection
    return _objection(case, agent, agent.words) if agent else None


def _objection(case: Case, subject: Subject, name: str) -> Objection | None:
    predicate = _CLAUSE_END.split(subject.predicate)[0]
    wanted = set(terms(predicate)).intersection(terms(case.claim.text)).difference(terms(name))
    part, quoted = case.part_with(predicate), case.quoted(Status.SUPPORTED)
    best = max(quoted, key=lambda sentence: sentence.share_of(wanted))
    share = best.share_of(wanted)
    if share < _SAME_STATEMENT or part.status is not Status.SUPPORTED or not _is_on_page(name, best):
        return None
    as_good = [each for each in (*quoted, *case.nearest) if each.share_of(wanted) >= share]
    other = other_subject(best, name, subject.verb)
    if not other or not all(other_subject(each, name, subject.verb) for each in as_good):
        return None
    if set(terms(other.name)) <= set(terms(case.claim.claim)):
        return None  # a claim that names both may be the same statement, turned round
    has_same_verb = stem(other.subject.verb) == stem(subject.verb)
    if not has_same_verb and (_SAYING.fullmatch(other.subject.verb) or len(wanted & best.terms) < 2):
        return None  # the other is only the speaker, or does something else
    people = sum(_is_person(each, best.index.source.text) for each in (name, other.name))
    if people == 1 and not has_same_verb:
        return None  # "Jobs unveiled it" backs "Apple released it"
    if not other.is_clear:
        explanation = f"The source may be saying this of {other.name}, not of {name}."
        return Objection(part, part.status, name, explanation, best, sure=False)
    # A club, a firm or a capital often stands for those who belong to it, so only two named people make it sure.
    is_named = not subject.is_pronoun and other.subject.words == other.name
    is_sure = people == 2 and is_named and has_same_verb and share == 1
    explanation = f"The source says this of {other.name}, not of {name}."
    return Objection(part, Status.ABSENT, name, explanation, best, is_sure)


def claimed_name(claim: Claim) -> str | None:
    """The claim's subject. "He" or "she" is the article's, unless the sentence before names someone else."""
    *earlier, sentence = _up_to_covered(claim)
    subject = subject_of(sentence)
    if not subject or not subject.is_pronoun:
        return subject.words if subject else None
    title = claim.title.partition(" (")[0]
    if subject.words not in ("he", "she") or names_in(title) != [title]:
        return None
    for previous in earlier[-1:]:
        before = subject_of(previous)
        if not before or not (before.words == subject.words or set(name_words(before.words)) <= set(name_words(title))):
            return None
    return title


def _up_to_covered(claim: Claim) -> list[str]:
    """The sentences before the claim, and its own as far as the one in which the covered words begin."""
    own = [claim.claim[start:end] for start, end in sentence_spans(claim.claim) if start <= claim.covered[0]]
    return [*sentences(claim.context), *(own or [claim.claim])]


def other_subject(sentence: Sentence, name: str, verb: str = "") -> Other | None:
    """Whom the sentence is about, or its clause with this verb, if that is not the bearer of the name."""
    clauses = [each for each in _NEW_SUBJECT.split(sentence.text) if not each.startswith(f"{name} ")]
    doer = _doer(clauses, verb)
    subject = doer or subject_of(sentence.text)
    if not subject or _is_named_beside(subject, " ".join(clauses) if doer else sentence.text, name):
        return None
    other, is_clear = _antecedent(subject, sentence, name) if subject.is_pronoun else (subject.words, True)
    if not other or not _is_proper(other, sentence):
        return None
    if name_words(other) == name_words(name)[-1:]:
        other = _full_name(other, sentence)
    return Other(other, subject, is_clear) if _differ(name, other, sentence.index.source.text) else None


def _doer(clauses: list[str], verb: str) -> Subject | None:
    """The name that does what this verb says, in an active or a passive clause."""
    for clause in clauses:
        subject = subject_of(clause)
        doer = agent_of(clause) or subject
        if doer and verb and stem(doer.verb) == stem(verb) and not (subject and subject.is_pronoun):
            return doer
    return None


def _is_named_beside(subject: Subject, clause: str, name: str) -> bool:
    """Whether the clause has the name elsewhere than in its subject, as in "She won it with Pierre Curie"."""
    rest = clause if subject.is_pronoun else clause.replace(subject.words, "", 1)
    return not set(terms(name)).isdisjoint(terms(rest))


def _antecedent(pronoun: Subject, sentence: Sentence, name: str) -> tuple[str | None, bool]:
    """The last name that was a subject, if nothing since could have changed the topic; and whether it stood alone."""
    for earlier in sentence.earlier(_LOOK_BACK):
        subject = subject_of(earlier.text)
        if subject and subject.words == pronoun.words:
            continue
        if subject and not subject.is_pronoun:
            return subject.words, not _is_named_beside(subject, earlier.text, name)
        if pronoun.words not in ("he", "she") or not earlier.terms.isdisjoint(terms(name)):
            break
    return None, False


def _full_name(surname: str, sentence: Sentence) -> str:
    """A bare surname means the one bearer of it who has been a sentence's subject."""
    subjects = [subject.words for earlier in sentence.earlier(_LOOK_BACK) if (subject := subject_of(earlier.text))]
    bearers = {name for name in subjects if name.endswith(f" {surname}") and len(name_words(name)) > 1}
    return bearers.pop() if len(bearers) == 1 else surname


def _differ(name: str, other: str, text: str) -> bool:
    ours, theirs = name_words(name), name_words(other)
    if set(ours) <= set(theirs) or set(theirs) <= set(ours):
        return False
    if ours[0] == theirs[0] and ours[-1] == theirs[-1]:
        return False
    if _initials(name) in other.split() or _initials(other) in name.split():
        return False
    if set(ours) & set(theirs) and name not in text:
        return False  # "Bill Holm" may be "William Holm", unless the page has both
    first, second = re.escape(name.split()[-1]), re.escape(other.split()[-1])
    return not re.search(f"{first}{_ALIAS}{second}|{second}{_ALIAS}{first}", text)


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split() if word[0].isupper())


def _is_proper(name: str, sentence: Sentence) -> bool:
    """One capitalised word is a name if the page never has it in lower case, and it is no plural or abstract noun."""
    text = sentence.index.source.text
    if " " in name or re.search(rf"\w {re.escape(name)}\b", text):
        return True
    return not re.search(rf"\b{re.escape(name.lower())}\b", text) and not name.endswith(("s", "ing", "ion", "ment"))


def _is_person(name: str, text: str) -> bool:
    """Whether the page has it with a first name, and never after "the"."""
    surname = re.escape(name.split()[-1])
    return bool(re.search(rf"\b[A-Z][a-z]+ {surname}\b", text)) and not re.search(rf"[Tt]he {re.escape(name)}", text)


def _is_on_page(name: str, sentence: Sentence) -> bool:
    last_word = re.escape(name.split()[-1])
    return bool(re.search(rf"\b{last_word}\b", sentence.index.source.text)) and _is_proper(name, sentence)
