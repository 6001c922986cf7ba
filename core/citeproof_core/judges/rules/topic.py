"""A source about something else: it names nothing that the claim is about, and shares few of its words."""

from urllib.parse import urlsplit

from citeproof_core.judges.rules.case import Case
from citeproof_core.judges.rules.subjects import claimed_name
from citeproof_core.text.names import initials, names_in, subject_of
from citeproof_core.text.words import terms
from citeproof_core.values import Claim, Source, Status

_FEW = 0.4  # share of the claim's terms in any one sentence
_RECURRING = 0.05  # share of a page's sentences that have a term, if the page is about it
_PAGE = 4  # sentences; fewer may be an excerpt that leaves its subject unnamed
_OPENING = 1500  # characters, in which a page has its own title


def is_off_topic(case: Case) -> bool:
    claim = case.claim
    wanted = {term for term in terms(claim.claim) if not term[0].isdigit()}
    if case.language == "en" and _lacks_every_name(case, wanted):
        return True
    if case.language is None or len(wanted) < 2 or any(each.share_of(wanted) >= _FEW for each in case.nearest):
        return False
    if case.language != "en" and any(part.quote for part in case.parts):
        return False  # kindred languages are not told apart, and the judge may have read across them
    subjects = [claim.title.partition(" (")[0], claimed_name(claim) or ""]
    names = names_in(claim.claim[1:])
    if any(_is_named(case, name) for name in subjects) or 2 * sum(_is_named(case, name) for name in names) > len(names):
        return False
    if any(_recurs(case, term) for term in terms(claim.title)):
        return False
    shared = {term for term in wanted if _recurs(case, term)}
    if len(shared) >= min(2, 0.2 * len(wanted)):
        return False
    if all(part.status is Status.SUPPORTED for part in case.parts):
        # The judge may have seen through a paraphrase, so overruling it takes more.
        return len(wanted) > 3 and bool(names) and sum(map(case.mentions, wanted)) <= 0.15 * len(wanted)
    return True


def _lacks_every_name(case: Case, wanted: set[str]) -> bool:
    """Whether the claim names something, the page has no word of any name, and no sentence has two of its words."""
    claim = case.claim
    title = claim.title.partition(" (")[0]
    names = names_in(claim.claim[1:])  # the first word has a capital whether it is a name or not
    if not names and not (title and (title in claim.claim or title == claimed_name(claim))):
        return False
    names = [title, *names, *names_in(claim.claim)]
    words = set(terms(" ".join(names)))
    words.update(term for name in names if len(initials(name)) > 1 for term in terms(initials(name)))
    for index in case.indexes:
        if len(index.spans) < _PAGE or not words.isdisjoint(terms(index.source.title or "")):
            return False
        if (opening := subject_of(index.sentence(0))) and opening.is_pronoun:
            return False  # an excerpt
    return not any(map(case.mentions, words)) and all(len(wanted & each.terms) < 2 for each in case.nearest)


def _is_named(case: Case, name: str) -> bool:
    """In full; or, if it could be a person's, by a surname that is no ordinary word."""
    if not (words := terms(name)):
        return False
    if any(frozenset.intersection(*map(index.holders, words)) for index in case.indexes):
        return True
    surname = name.split()[-1]
    is_ordinary = any(f" {surname.lower()}" in index.source.text for index in case.indexes)
    return len(words) <= 3 and surname.istitle() and case.mentions(words[-1]) and not is_ordinary


def _recurs(case: Case, term: str) -> bool:
    return any(len(index.holders(term)) > _RECURRING * len(index.spans) for index in case.indexes)


def may_be_wrong_page(claim: Claim, source: Source) -> bool:
    """Whether the link may no longer lead to the work that was cited, so that the citation itself could be sound."""
    if source.url is None:
        return False
    titles = [set(terms(work.title)) for work in claim.works if work.title and source.url in work.urls]
    if titles:
        opening = set(terms(f"{source.title or ''} {source.text[:_OPENING]}"))
        return not any(len(title & opening) >= 0.6 * len(title) for title in titles)
    path = urlsplit(source.url).path.rstrip("/")
    return source.read_url is not None and path not in source.read_url
