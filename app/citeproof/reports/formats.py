"""An article's findings for a terminal, a program, a wiki or a spreadsheet."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from rich.text import Text

from citeproof.checks.checked import Checked
from citeproof.config.gadget_files import MESSAGES
from citeproof.reports.results import explanation_of, notices_of
from citeproof.reports.rows import COLUMNS, Rows
from citeproof.reports.table import line
from citeproof.wiki.site import Revision
from citeproof_core.reports.messages import Messages
from citeproof_core.reports.talk_page import SIGNS, Report, counted, labels_of, verdict_name
from citeproof_core.text.plain import one_line
from citeproof_core.values import Finding, Verdict

JSON_FORMAT = 1
_COLOURS = {Verdict.SUPPORTED: "green", Verdict.PARTIAL: "yellow", Verdict.NOT_SUPPORTED: "red"}


def record(finding: Finding) -> dict[str, object]:
    """The JSON form, without the sources' whole texts."""
    claim = finding.claim
    named = ("verdict", "reason", "explanation", "p_supported", "quoted", "judge", "notices", "tokens_in", "tokens_out")
    shown = ("url", "read_url", "title", "published", "cause", "complete", "notices")
    return {
        **{name: getattr(claim, name) for name in ("marker", "label", "section", "text", "claim", "citation")},
        "together": finding.together,
        **{name: getattr(finding, name) for name in named},
        "parts": [asdict(part) for part in finding.parts],
        "evidence": [asdict(passage) for passage in finding.evidence],
        "sources": [{name: getattr(source, name) for name in shown} for source in finding.sources],
    }


def as_json(revision: Revision, findings: Sequence[Finding]) -> str:
    article = {"title": revision.title, "revision": revision.id, "permalink": revision.permalink}
    summary = Counter(finding.verdict for finding in findings if not finding.together)
    report = {"format": JSON_FORMAT, "article": article, "summary": summary, "findings": list(map(record, findings))}
    return json.dumps(report, indent=2) + "\n"


def as_wikitext(revision: Revision, checked: Checked, *, everything: bool) -> str:
    say = Messages(MESSAGES, revision.language)
    templates = revision.wiki == "enwiki"
    listed = [finding for entry in checked.entries() if (finding := checked.standing(entry))]
    return (
        Report(listed, say, revision.title, revision.id, everything=everything, templates=templates).wikitext() + "\n"
    )


def as_csv(rows: Rows, findings: Sequence[Finding]) -> str:
    singles = {finding.claim.marker: finding for finding in findings if not finding.together}
    found = (
        rows.row(each, [singles[member.marker] for member in rows.members(each.claim)] if each.together else ())
        for each in findings
    )
    return "".join(map(line, [COLUMNS, *(row.values() for row in found if row)]))


def for_terminal(findings: Sequence[Finding], places: Mapping[str | None, str] = {}) -> Iterator[Text]:
    """`places` gives the line or page of a document's markers."""
    say = Messages(MESSAGES, "en")
    for finding in findings:
        head = f"{SIGNS[finding.verdict]} {labels_of(finding)}{' together' * bool(finding.together)} "
        title = (one_line(head + verdict_name(finding, say)), f"bold {_COLOURS.get(finding.verdict, '')}")
        yield Text.assemble(title, (f"  {places.get(finding.claim.marker, '')}".rstrip(), "dim"))
        fields = [("Claim", finding.claim.claim), ("Why", explanation_of(finding))]
        fields += [("Cites", finding.claim.citation)] * (not finding.claim.urls)
        fields += [("Quote" if finding.quoted else "Closest", each.text) for each in finding.evidence[:3]]
        fields += [("Source", url) for each in finding.sources if (url := each.read_url or each.url)]
        for name, value in (*fields, *(("Note", notice) for notice in notices_of(finding)), ("Judge", finding.judge)):
            if value:
                yield Text.assemble((f"  {name + ':':9}", "dim"), one_line(value))
        yield Text()
    counts = Counter(finding.verdict for finding in findings if not finding.together)
    if counts.total() > 1:
        yield Text("; ".join(counted(counts, say)), "bold")
