"""The post-run checks: does a sweep's file look like a sound run?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from citeproof.reports.rows import FORMAT_1
from citeproof.reports.table import Table
from citeproof.sweep.tally import Tally

LEVELS = ("fail", "warn", "pass", "info")
_ANY, _NEVER = 0.0, 2.0


@dataclass(frozen=True)
class Check:
    id: str
    level: str
    title: str
    summary: str
    details: Sequence[str] = ()
    suspects: str = ""  # the kind of suspect row that goes with it


def run_checks(table: Table, tally: Tally, titles: Sequence[str] | None) -> list[Check]:
    found = [*_shape(table, tally, titles), *_fetching(tally), *_answers(tally), *_claims(tally)]
    return sorted(found, key=lambda check: LEVELS.index(check.level))


def own_failures(tally: Tally) -> int:
    return sum(tally.of["fetchFailureKinds"][kind] for kind in ("fetcher_down", "fetcher_timeout"))


def _level(*, fails: bool, warns: bool) -> str | None:
    if fails:
        return "fail"
    return "warn" if warns else None


def _share(
    name: str, title: str, count: int, total: int, limits: tuple[float, float], *details: str, **more: str
) -> Check:
    """A share strictly above the first limit warns, and above the second fails."""
    share = count / total if total else 0
    level = _level(fails=share > limits[1], warns=share > limits[0]) or more.get("otherwise", "pass")
    return Check(name, level, title, f"{count:,} of {total:,} ({share:.1%})", details[:20], more.get("suspects", ""))


def _suspects(tally: Tally, name: str, title: str, kind: str, total: int, limits: tuple[float, float]) -> Check:
    return _share(name, title, tally.counts[f"suspect:{kind}"], total, limits, suspects=kind)


def _shape(table: Table, tally: Tally, titles: Sequence[str] | None) -> Iterator[Check]:
    rows, missing = tally.counts["rows"], [name for name in FORMAT_1 if name not in table.columns]
    grave = [f"record {number} has the wrong number of fields" for number in table.malformed[:20]]
    if duplicates := tally.counts["suspect:duplicate"]:
        grave.append(f"{duplicates} duplicate rows")
    mild = [f"missing columns: {', '.join(missing)}"] if missing else []
    if table.is_cut_off:
        mild.append("the last record is cut off")
    level = _level(fails=bool(grave), warns=bool(mild)) or "pass"
    yield Check("structure", level, "File structure", [*grave, *mild, "sound"][0], [*grave, *mild][1:], "duplicate")
    yield Check("rows", "pass" if rows else "fail", "Data rows", f"{rows:,}")
    if titles is None:
        yield Check("coverage", "info", "Coverage", "no list of titles was given")
    else:
        covered = {_plain(title) for title in (*tally.of["articles"], *tally.of["redirects"])}
        lost = [title for title in titles if _plain(title) not in covered]
        yield _share("coverage", "Titles without rows", len(lost), len(titles), (_ANY, 0.05), *lost)
    mixed = [
        f"{name}: {', '.join(each)}"
        for name in ("model", "provider", "prompt_version")
        if len(each := tally.of[name]) > 1
    ]
    mixed += [f"several revisions of {title}" for title, found in tally.revisions.items() if len(found) > 1]
    yield Check("provenance", "warn" if mixed else "pass", "Provenance", "mixed" if mixed else "uniform", mixed[:20])
    yield _suspects(tally, "identity", "Rows without a permalink", "missing_permalink", rows, (_ANY, _NEVER))
    yield _suspects(tally, "unknown_verdict", "Unknown verdicts", "unknown_verdict", rows, (_ANY, _ANY))


def _fetching(tally: Tally) -> Iterator[Check]:
    kinds, tried, fetched = tally.of["fetchFailureKinds"], tally.counts["citationsWithUrl"], tally.counts["fetched"]
    causes = (f"{kind}: {count}" for kind, count in kinds.most_common())
    yield _share("stub_fetch", "Stub fetches", kinds["stub"], tried, (_ANY, _ANY))
    yield _share("fetch_ours", "Fetch failures on our side", own_failures(tally), tried, (0.01, 0.05))
    yield _share("fetch_all", "All fetch failures", kinds.total(), tried, (0.4, _NEVER), *causes, otherwise="info")
    bursts = tally.counts["bursts"]
    yield Check("fetch_bursts", "warn" if bursts else "pass", "Bursts of fetch failures", str(bursts))
    yield _share("truncation", "Incomplete sources", tally.counts["truncated"], fetched, (0.2, _NEVER))
    too_large = tally.of["errorReasons"]["source_too_large"]
    yield _share("source_too_large", "Sources too large", too_large, fetched, (0.15, _NEVER), otherwise="info")


def _answers(tally: Tally) -> Iterator[Check]:
    rows, answered, errors = tally.counts["rows"], tally.counts["modelRows"], tally.of["errorReasons"]
    yield _share("errors", "Errors", errors.total() - errors["source_too_large"], rows, (0.03, 0.05))
    yield _suspects(tally, "format", "Ill-formed answers", "format", answered, (0.02, 0.1))
    most = max(tally.rationales.values(), default=0)
    yield _share("repeated_rationale", "One rationale repeated", most if most >= 10 else 0, answered, (0.02, _NEVER))
    yield _suspects(
        tally, "rationale_language", "Rationale in another script", "rationale_language", answered, (0.05, 0.25)
    )
    if tally.of["severity_tier"].keys() - {""}:
        yield _suspects(tally, "severity", "Flags without severity", "severity_missing", answered, (_ANY, _NEVER))
    if lead := tally.of["leadOutcomes"].total():
        yield _share("lead_check", "Lead rows without a verdict", tally.counts["leadUnanswered"], lead, (0.05, 0.2))
    if tally.of["uncitedConfidences"]:
        failed = len(tally.of["uncitedErrors"])
        yield _share("uncited_check", "Uncited checks that failed", failed, len(tally.of["articles"]), (0.05, 0.2))


def _claims(tally: Tally) -> Iterator[Check]:
    rows, articles = tally.counts["rows"], tally.of["articles"]
    yield _suspects(tally, "claim_length", "Claims over 600 characters", "claim_too_long", rows, (0.02, 0.1))
    yield _suspects(tally, "junk_in_claim", "Markup in claims", "junk_in_claim", rows, (_ANY, 0.01))
    tables = [title for title, count in tally.of["table_like"].items() if 10 <= articles[title] <= 2 * count]
    limits = (_ANY, _NEVER)
    yield _share(
        "table_like_articles",
        "Table-like articles",
        len(tables),
        len(articles),
        limits,
        *tables,
        suspects="table_like_claim",
    )


def _plain(title: str) -> str:
    title = " ".join(title.partition("#")[0].replace("_", " ").split())
    return title[:1].upper() + title[1:]
