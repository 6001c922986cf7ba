"""The claim's words, the source's words, and where those came from."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from citeproof_core.judges.providers.catalogue import LOCAL
from citeproof_core.reports.messages import Messages
from citeproof_core.text.links import host_of, wayback_parts
from citeproof_core.values import Claim, Finding, Part, Passage, Source, Status
from citeproof_gadget.worker.state import State
from citeproof_gadget.worker.views.widgets import Html, element, link, small, text_input


def marked_claim(claim: Claim, parts: Sequence[Part], say: Messages) -> Html:
    """Each status has its own kind of underline. A part that the judge reworded is listed below the claim."""
    statuses: list[Status | None] = [None] * len(claim.claim)
    reworded, position = [], 0
    for part in parts:
        span = _find(part.text, claim.claim, position) or _find(part.text, claim.claim, 0)
        if span is None:
            reworded.append(element("li", _marked(part.text, part.status, say)))
            continue
        position = span[1]
        named = [found for words in part.unbacked if (found := _find(words, claim.claim, span[0]))]
        for start, end in named or [span]:
            statuses[start:end] = [part.status] * (end - start)
    cuts = [at for at, status in enumerate(statuses) if not at or status is not statuses[at - 1]]
    pieces = (_marked(claim.claim[a:b], statuses[a], say) for a, b in zip(cuts, [*cuts[1:], None], strict=False))
    kinds = dict.fromkeys(part.status for part in parts)
    return element(
        "div",
        element("p.claim", pieces, dir="auto"),
        element("ul", reworded, dir="auto") if reworded else None,
        element("p.legend", (element("span", say(f"part-{each}"), data_key=each) for each in kinds)) if kinds else None,
        id="citeproof-claim",
    )


def quotes(passages: Sequence[Passage], were_quoted: bool, say: Messages) -> Html | None:
    if not passages:
        return None
    heading = element("h3", say("heading-quotes" if were_quoted else "heading-closest"))
    return element("div.evidence", heading, _in_context(passages, say))


def search_box(state: State) -> Html:
    say, (count, passages) = state.say, state.found or (None, ())
    return element(
        "div",
        text_input("sought", type="search", placeholder=say("find"), aria_label=say("find"), data_input="find"),
        None if count is None else small(say("find-count", count)),
        _in_context(passages, say),
        id="citeproof-find",
    )


def provenance(finding: Finding, checked: str, say: Messages) -> Html:
    notes = [_copy_read(source, say) for source in finding.sources if source.was_read]
    if finding.judge:
        notes.append(say("judge-local") if finding.judge == LOCAL else say("judge-named", finding.judge))
    unread = [source for source in finding.sources if source.url and not source.was_read]
    return small(
        " ".join(dict.fromkeys([*notes, say("checked-on", checked)])),
        *(
            Html(f" {link(source.url or '', say('open-link', host_of(source.url or '')))}")
            for source in unread
            if re.match("https?://", source.url or "")
        ),
    )


def deep_link(passage: Passage) -> str:
    """The source's address, opened at the passage: by its page, or by a text fragment."""
    address = (passage.url or "").partition("#")[0]
    if passage.page:
        return f"{address}#page={passage.page}"
    # A fragment cannot cross the edge of a paragraph or a cell.
    words = max(re.split(r"\n| \| ", passage.text), key=len).split()
    ends = [words] if len(words) <= 10 else [words[:5], words[-5:]]
    encoded = (quote(" ".join(each).encode(errors="replace"), safe="").replace("-", "%2D") for each in ends)
    return f"{address}#:~:text={','.join(encoded)}"


def _in_context(passages: Sequence[Passage], say: Messages) -> Iterator[Html]:
    for passage in passages:
        where = say("open-page", passage.page) if passage.page else say("open-source")
        place = link(deep_link(passage), where) if passage.url else passage.page and say("page", passage.page)
        words = element("p", passage.before, element("mark", passage.text), passage.after, dir="auto")
        yield element("blockquote", words, small(place) if place else None)


def _copy_read(source: Source, say: Messages) -> str:
    url = source.read_url or source.url
    if not url:
        return say("read-given")
    if archived := wayback_parts(url):
        return say("read-archive", "-".join(filter(None, (archived[0][:4], archived[0][4:6], archived[0][6:8]))))
    via = next((step.via for step in source.steps if step.outcome == "ok" and step.via != "register"), "live")
    return say("read-live" if via == "live" else "read-copy", host_of(url))


def _marked(text: str, status: Status | None, say: Messages) -> str:
    return element("span", text, data_part=status, title=say(f"part-{status}")) if status else text


def _find(words: str, text: str, start: int) -> tuple[int, int] | None:
    found = re.compile(re.escape(words.rstrip(".")), re.I).search(text, start)
    return found.span() if found and found[0] else None
