"""A plan does not back the event: "is scheduled to open" is not "opened". English only."""

import re

from citeproof_core.judges.rules.case import Case, Objection, Sentence
from citeproof_core.text.names import PAST_VERB
from citeproof_core.text.words import stem, terms
from citeproof_core.values import Status

_PLAN = re.compile(
    r"\b(?:will|shall|won['’]t|(?:is|are) (?:going |about )?to(?= )"
    r"|(?:scheduled|planned|slated|due|set|expected|proposed|projected|poised|on track|pencilled in) (?:to|for)"
    r"|(?:plans?|planning|intends?|intended|hopes?|hoped|aims?|expects?|proposes?|wants?) to)\b"
)
# A claim with one of these may itself be about a plan.
_ABOUT_THE_FUTURE = re.compile(
    r"\b(?:would|could|to be|upcoming|future|announc|plan|schedul|expect|propos|intend|agree|confirm|reveal|promis)"
)
_PAST = re.compile(rf"\b{PAST_VERB}\b")
_CLAUSE_BREAK = re.compile(r"[;,:]| (?:and|but|which|who|that|after|when) ")
_HAPPENED = re.compile(r"\b(?:and (?:it |he |she |they )?did|duly|as (?:planned|scheduled|expected)|went ahead)\b")
_VERB_REACH = 3  # terms after "will" or "is due to", among which the planned event stands


def is_plan(text: str) -> bool:
    return bool(_PLAN.search(text))


def only_planned(case: Case) -> Objection | None:
    claim = case.claim
    if case.language != "en" or is_plan(claim.claim) or _ABOUT_THE_FUTURE.search(claim.claim):
        return None
    quoted = case.quoted(Status.SUPPORTED)
    verbs = [found for found in _PAST.finditer(claim.claim, 0, claim.covered[1]) if stem(found[0])]
    for verb in verbs:
        predicate = _CLAUSE_BREAK.split(claim.claim[verb.start() :])[0]
        if not quoted or verb.start() + len(predicate) <= claim.covered[0]:
            continue
        event, wanted = stem(verb[0]), set(terms(predicate))
        best = max(quoted, key=lambda sentence: sentence.share_of(wanted))
        part = case.part_with(predicate)
        if part.status is not Status.SUPPORTED or not _plans(best, event, wanted):
            continue
        if not any(_reports(sentence, event, wanted) for sentence in (*quoted, *case.nearest)):
            explanation = "The source says only that this was planned, not that it happened."
            return Objection(part, Status.ABSENT, verb[0], explanation, best, sure=False)
    return None


def _plans(sentence: Sentence, event: str, wanted: set[str]) -> bool:
    """Whether the event is what the sentence looks forward to: "will open", or "the opening is set for"."""
    text = sentence.text
    if _HAPPENED.search(text):
        return False
    for plan in _PLAN.finditer(text):
        before, after = text[: plan.start()], text[plan.end() :]
        if event in map(stem, _PAST.findall(text)) and not re.match(rf" (?:\w+ )?be (?:\w+ )?{PAST_VERB}", after):
            continue
        if event in terms(after)[:_VERB_REACH]:
            return True
        if event in terms(_CLAUSE_BREAK.split(before)[-1]) and not set(terms(after)).isdisjoint(wanted):
            return event not in map(stem, _PAST.findall(before))
        if event not in sentence.terms and len(wanted) > 2 and wanted - {event} <= set(terms(after)):
            return True  # in other words
    return False


def _reports(sentence: Sentence, event: str, wanted: set[str]) -> bool:
    """Whether the sentence tells of the event as a fact."""
    if is_plan(sentence.text):
        return False
    is_told = event in map(stem, _PAST.findall(sentence.text))
    return (is_told and sentence.share_of(wanted) >= 0.3) or (sentence.share_of(wanted) >= 0.7 and "." in sentence.text)
