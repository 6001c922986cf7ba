"""One citation's card: the claim, the verdict, and the passage behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from citeproof_core.causes import CAUSES
from citeproof_core.links import host_of
from citeproof_core.providers.catalogue import LOCAL
from citeproof_core.values import Claim, Finding, Part, Passage, Status, Verdict
from citeproof_gadget.worker.messages import Messages
from citeproof_gadget.worker.tree import Element, element, link


@dataclass(eq=False)
class Card:
    claim: Claim
    waiting: str | None = None  # the message for what is being waited for
    passages: tuple[Passage, ...] = ()  # the closest ones, known before the verdict
    finding: Finding | None = None
    together: Finding | None = None


def draw_card(card: Card, say: Messages) -> Element:
    claim, finding = card.claim, card.finding
    is_note = claim.kind == "note"
    return element(
        "div",
        element("h3", f"{say('heading-claim')} [{claim.label}]"),
        element("p.claim", *_claim(claim, finding.parts if finding else (), say), dir="auto"),
        element("p.quiet", say("note")) if is_note else None,
        *(_outcome(finding, say) if finding else ()),
        *(_outcome(card.together, say) if card.together else ()),
        element("p.quiet", say(card.waiting)) if card.waiting else None,
        *(_evidence(card.passages, "heading-closest", say) if not finding else ()),
        *(_remedies(finding, say) if finding and not card.waiting else ()),
        element("h3", say("heading-note" if is_note else "heading-citation")),
        element("p.small", claim.citation, dir="auto"),
        _provenance(finding, say) if finding else None,
    )


def _claim(claim: Claim, parts: Sequence[Part], say: Messages) -> Iterator[Element | str]:
    """The claim, with the words at fault underlined."""
    position = 0
    for part in parts:
        start = claim.claim.find(part.text, position)
        if start < 0 or part.status is Status.SUPPORTED:
            continue
        yield claim.claim[position:start]
        yield element("span", part.text, data_part=part.status, title=say(f"part-{part.status}"))
        position = start + len(part.text)
    yield claim.claim[position:]


def _outcome(finding: Finding, say: Messages) -> Iterator[Element]:
    name = say(f"verdict-{finding.reason if finding.verdict is Verdict.NOT_SUPPORTED else finding.verdict}")
    if finding.together:
        yield element("h3", say("together", "".join(f"[{label}]" for label in finding.together)))
    explanation = element("p", finding.explanation, dir="auto")
    yield element("div.verdict", element("p", element("strong", name)), explanation, data_verdict=finding.verdict)
    warnings = [
        say(f"notice-{notice}") for source in finding.sources for notice in source.notices if f"notice-{notice}" in say
    ]
    if finding.verdict is not Verdict.SOURCE_UNAVAILABLE:
        warnings += [CAUSES[source.cause] for source in finding.sources if source.cause in CAUSES and source.cause]
    for warning in dict.fromkeys([*warnings, *finding.notices]):
        yield element("div.warning", element("p", warning))
    yield from _evidence(finding.evidence, "heading-quotes" if finding.quoted else "heading-closest", say)


def _evidence(passages: Sequence[Passage], heading: str, say: Messages) -> Iterator[Element]:
    if passages:
        yield element("h3", say(heading))
    for passage in passages:
        where = say("open-source") + (f", {say('page', passage.page)}" if passage.page else "")
        footer = element("footer", link(_deep_link(passage), where)) if passage.url else None
        yield element("blockquote", passage.before, element("mark", passage.text), passage.after, footer, dir="auto")


def _deep_link(passage: Passage) -> str:
    """The source's address, opened at the passage."""
    opening = quote(" ".join(passage.text.split(" | ")[0].split("\n")[0].split()[:8]), safe="").replace("-", "%2D")
    return f"{(passage.url or '').partition('#')[0]}#{f'page={passage.page}' if passage.page else f':~:text={opening}'}"


def _remedies(finding: Finding, say: Messages) -> Iterator[Element]:
    if finding.verdict is Verdict.ERROR or finding.reason in ("timeout", "unreachable", "rate_limited", "http_error"):
        yield element("p", element("button.button", say("retry"), data_action="retry"))
    if finding.verdict is Verdict.SOURCE_UNAVAILABLE or finding.reason == "incomplete_source":
        yield element("label", say("paste-label"), element("textarea", dir="auto"))
        yield element("button.button", say("paste-check"), data_action="paste")


def _provenance(finding: Finding, say: Messages) -> Element:
    readable = [source for source in finding.sources if source.readable]
    notes = [
        say("read-copy", host_of(url)) if (url := each.read_url or each.url) else say("read-pasted")
        for each in readable
    ]
    if finding.judge:
        notes.append(say("judge-local") if finding.judge == LOCAL else say("judge-named", finding.judge))
    return element("p.small", " ".join(dict.fromkeys(notes)))
