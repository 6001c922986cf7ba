"""An article's findings for a terminal, a program, a wiki or a spreadsheet."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from rich.text import Text

from citeproof.reports.rows import COLUMNS, Rows
from citeproof.reports.table import line
from citeproof.wikis import Revision
from citeproof_core.report import SIGNS, Report, comment_on, counted, labels_of, verdict_name
from citeproof_core.values import Claim, Finding, Verdict
from citeproof_core.wikitext import one_line
from citeproof_gadget.scripts import messages
from citeproof_gadget.worker.messages import Messages
from citeproof_gadget.worker.results import Results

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


def as_wikitext(revision: Revision, claims: Sequence[Claim], findings: Sequence[Finding], *, everything: bool) -> str:
    say = Messages(messages(), revision.language)
    templates = revision.wiki == "enwiki"
    listed = _by_entry(claims, findings)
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


def for_terminal(findings: Sequence[Finding]) -> Iterator[Text]:
    say = Messages(messages(), "en")
    for finding in findings:
        head = f"{SIGNS[finding.verdict]} {labels_of(finding)}{' together' * bool(finding.together)} "
        yield Text(one_line(head + verdict_name(finding, say)), f"bold {_COLOURS.get(finding.verdict, '')}")
        fields = [("Claim", finding.claim.claim), ("Why", comment_on(finding, say))]
        fields += [("Quote" if finding.quoted else "Closest", each.text) for each in finding.evidence[:3]]
        fields += [("Source", url) for each in finding.sources if (url := each.read_url or each.url)]
        fields += [("Note", say(f"notice-{notice}")) for each in finding.sources for notice in each.notices]
        for name, value in (*fields, *(("Note", notice) for notice in finding.notices), ("Judge", finding.judge)):
            if value:
                yield Text.assemble((f"  {name + ':':9}", "dim"), one_line(value))
        yield Text()
    counts = Counter(finding.verdict for finding in findings if not finding.together)
    if counts.total() > 1:
        yield Text("; ".join(counted(counts, say)), "bold")


def _by_entry(claims: Sequence[Claim], findings: Sequence[Finding]) -> list[Finding]:
    """One for each lone citation or group, chosen as the sidebar chooses."""
    results = Results(claims, None)
    for finding in findings:
        results.card_for(finding).finding = finding
    return [chosen for entry in results.entries if (chosen := entry.finding)]
