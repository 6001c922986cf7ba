"""The reviewer's file: a findings CSV without the rows that would be false alarms, and narrower tiers of it."""

from collections.abc import Sequence
from pathlib import Path

from citeproof.config.files import writing
from citeproof.reports.rows import Row
from citeproof.reports.table import Table, is_true, line
from citeproof.reports.vocabulary import NOT, PARTIAL, SUPPORTED, UNAVAILABLE
from citeproof_core.ports import Failure
from citeproof_core.text.links import is_on, original_of

TIERS = ("flagged", "not-supported", "contradiction", "verified-contradiction")
# What these sites show a visitor is not in the text that can be fetched.
_TEXTLESS = (
    "youtube.com",
    "youtu.be",
    "imdb.com",
    "worldcat.org",
    "instagram.com",
    "facebook.com",
    "x.com",
    "twitter.com",
)


def clean(source: Path, target: Path, tier: str | None = None, hosts: Sequence[str] = ()) -> tuple[int, int]:
    """The numbers of rows kept and read."""
    table = Table(source)
    if target.exists() and target.samefile(source):
        raise Failure("usage", "The clean file must not replace the findings.")
    collective, unread = set(), set()
    for _, row in table:
        if group := _group(row):
            if is_true(row.get("is_collective", "")):
                collective.add(group)
            if verdict_of(row) == UNAVAILABLE:
                unread.add(group)
    if table.malformed:
        raise Failure("bad_input", f"{source}, record {table.malformed[0]}, has the wrong number of fields.")
    kept = read = 0
    with writing(target) as file:
        file.write(line(table.columns))
        for read, row in table:  # noqa: B007
            group, is_firm = _group(row), verdict_of(row) == SUPPORTED or _is_contradiction(row)
            is_dropped = (
                (is_true(row.get("source_truncated", "")) and not is_firm)
                or (group in collective and not is_true(row.get("is_collective", "")))
                or (group in unread and verdict_of(row) in (PARTIAL, NOT) and not is_firm)
                or is_true(row.get("lead_demoted", ""))
                or _is_from(row, hosts)
            )
            if not is_dropped and (tier is None or _reaches(row, tier)):
                file.write(line(row.values()))
                kept += 1
    return kept, read


def verdict_of(row: Row) -> str:
    return row["verdict"].strip().upper()


def is_table_like(claim: str) -> bool:
    return sum(map(str.isalpha, claim[:200])) < 0.3 * len(claim[:200])


def _reaches(row: Row, tier: str) -> bool:
    tests = (
        verdict_of(row) in (PARTIAL, NOT)
        and not _is_from(row, _TEXTLESS)
        and not is_table_like(row.get("claim_text", "")),
        verdict_of(row) == NOT,
        _is_contradiction(row),
        row.get("quote_status") in ("exact", "normalized"),
    )
    return all(tests[: TIERS.index(tier) + 1])


def _is_contradiction(row: Row) -> bool:
    return verdict_of(row) == NOT and row.get("reason_type", "").strip().lower() == "contradiction"


def _is_from(row: Row, hosts: Sequence[str]) -> bool:
    return bool(hosts) and any(is_on(original_of(url) or url, *hosts) for url in row.get("source_url", "").split())


def _group(row: Row) -> tuple[str, ...] | None:
    names = ("page_id", "revision_id", "page_title", "group_id")
    return tuple(row.get(name, "") for name in names) if row.get("group_id") else None
