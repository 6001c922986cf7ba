"""Runs the post-run checks on a findings CSV, and writes their three files."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from citeproof.config.files import writing
from citeproof.reports.markdown_escaping import markdown_table, markdown_text
from citeproof.reports.percentiles import percentiles
from citeproof.reports.table import Table, beside, line
from citeproof.sweep.audit_rules import Check, own_failures, run_checks
from citeproof.sweep.tally import Tally


def audit(path: Path, titles: Sequence[str] | None, language: str, seed: int = 1) -> tuple[str, str]:
    """The status (pass, warn or fail) and the report."""
    table, tally = Table(path), Tally(language, seed)
    for number, row in table:
        tally.add(number, row)
    for number in table.malformed:
        tally.suspect("malformed_record", number, {})
    if not tally.of["severity_tier"].keys() - {""}:  # that pass did not run
        del tally.counts["suspect:severity_missing"]
        tally.picked.pop("suspect:severity_missing", None)
    checks = run_checks(table, tally, titles)
    status = checks[0].level if checks[0].level in ("fail", "warn") else "pass"
    report = _report(path, status, checks, tally)
    with writing(beside(path, "checks.md")) as file:
        file.write(report)
    with writing(beside(path, "checks.json")) as file:
        json.dump(_summary(path, status, checks, tally), file, indent=2)
    with writing(beside(path, "review.csv")) as file:
        file.writelines(map(line, _review(table, tally)))
    return status, report


def _report(path: Path, status: str, checks: Sequence[Check], tally: Tally) -> str:
    facts = f"{tally.counts['rows']:,} rows, {len(tally.of['articles']):,} articles, language {tally.language}"
    lines = [f"# Sweep checks: {status.upper()}", "", markdown_text(f"{path.name}: {facts}"), "", "```"]
    lines += [*(f"{each.level.upper():4}  {each.title:28} {each.summary}" for each in checks), "```", ""]
    lines += [f"- {check.title}: {markdown_text(detail)}" for check in checks for detail in check.details]
    lines += ["", "## Verdicts", "", markdown_table(("Verdict", "Rows"), tally.of["verdicts"].most_common())]
    lines += ["", "## Suspect rows", ""]
    for reason, picked in tally.picked.items():
        if reason.startswith("suspect:"):
            lines.append(f"- {reason.partition(':')[2]}: {tally.counts[reason]:,}")
            for number, detail, row in picked[:3]:
                example = f"record {number}, {row.get('page_title', '')}: {detail or row.get('claim_text', '')[:100]}"
                lines.append(f"  - {markdown_text(example)}")
    return "\n".join(lines) + "\n"


def _summary(path: Path, status: str, checks: Sequence[Check], tally: Tally) -> dict[str, object]:
    counts, of = tally.counts, tally.of
    renamed = {"quoteStatuses": "quote_status", "severityTiers": "severity_tier"}
    listed = """verdicts errorReasons skippedReasons fetchFailureKinds quoteStatuses severityTiers leadOutcomes
        uncitedConfidences hostsWhereModelSaidUnavailable""".split()
    metrics = {
        **{name: counts[name] for name in ("rows", "citationsWithUrl", "fetched", "truncated", "modelRows")},
        **{name: {key: n for key, n in of[renamed.get(name, name)].most_common(50) if key} for name in listed},
        "articles": len(of["articles"]),
        "wikiLang": tally.language,
        "fetchFailed": of["fetchFailureKinds"].total(),
        "ourFetchFailed": own_failures(tally),
        "leadRows": of["leadOutcomes"].total(),
        "leadDemoted": counts["sample:lead_demoted"],
        "uncitedRows": of["uncitedConfidences"].total(),
        "uncitedUnanswered": len(of["uncitedErrors"]),
        "tokensIn": percentiles(tally.tokens),
        "rowsPerArticle": percentiles(of["articles"].values()),
    }
    return {
        "format": 1,
        "file": str(path),
        "checkedAt": datetime.now(UTC).isoformat(timespec="seconds"),
        "status": status,
        "checks": [
            {name: getattr(check, name) for name in ("id", "level", "title", "summary", "details")}
            | {"suspectRows": counts[f"suspect:{check.suspects}"]}
            for check in checks
        ],
        "suspectCounts": {key.partition(":")[2]: n for key, n in counts.items() if key.startswith("suspect:")},
        "metrics": metrics,
    }


def _review(table: Table, tally: Tally) -> list[list[str]]:
    """Each picked row once, with all its reasons."""
    picked: dict[int, list[str]] = {}
    for reason, rows in tally.picked.items():
        for number, detail, row in rows:
            cells = picked.setdefault(number, ["", "", str(number), *(row.get(name, "") for name in table.columns)])
            cells[:2] = f"{cells[0]} {reason}".strip(), "; ".join(filter(None, [cells[1], detail]))
    return [["review_reason", "review_detail", "record", *table.columns], *(picked[at] for at in sorted(picked))]
