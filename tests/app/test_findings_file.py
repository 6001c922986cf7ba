"""`clean` and `audit`, on files of any age and from any program."""

import csv
import io
import itertools
import json

import pytest

from citeproof.reports.rows import COLUMNS
from citeproof.reports.table import Table, line
from citeproof.sweep.audit import audit
from citeproof.sweep.clean import clean
from tests.support.commands import run

_numbers = itertools.count()
NOT = {"verdict": "NOT SUPPORTED", "support_score": "20", "reason_type": "omission", "severity_tier": "T2"}
WRONG = NOT | {"reason_type": "contradiction", "source_quote": "It is blue.", "quote_status": "exact"}
DEAD = {"verdict": "SOURCE UNAVAILABLE", "reason_type": "fetch_failed", "model": "", "fetch_error": "HTTP 404"}


def row(**values):
    number = next(_numbers)
    usual = {"page_title": "Café", "page_id": "1", "revision_id": "2", "permalink": "https://en.wikipedia.org/x"}
    usual |= {"claim_text": f"Claim, “number” {number}", "source_url": f"https://{number}.example/", "model": "m"}
    usual |= {"verdict": "SUPPORTED", "support_score": "90", "rationale": f"The source says so of item {number}."}
    return dict.fromkeys(COLUMNS, "") | usual | values


def save(path, rows):
    path.write_text("".join(map(line, [rows[0], *(each.values() for each in rows)])), encoding="utf-8")
    return path


def kept(path, **options):
    clean(path, path.with_name("kept.csv"), **options)
    return [each["check_id"] for _, each in Table(path.with_name("kept.csv"))]


MIXED = [
    row(check_id="cut", source_truncated="1", **NOT),
    row(check_id="cut but firm", source_truncated="1", **WRONG),
    row(check_id="member", group_id="a"),
    row(check_id="collective", group_id="a", is_collective="1"),
    row(check_id="beside a dead one", group_id="b", **NOT),
    row(check_id="dead", group_id="b", **DEAD),
    row(check_id="another page's", group_id="b", page_id="9", **NOT),
    row(check_id="demoted", lead_demoted="1", **NOT),
    row(check_id="=video", source_url="https://www.youtube.com/x", **WRONG),
]
KEPT = ["cut but firm", "collective", "dead", "another page's", "=video"]


def test_cleaning_and_its_tiers(tmp_path):
    path = save(tmp_path / "in.csv", MIXED)
    assert kept(path) == KEPT and "'=video" in (tmp_path / "kept.csv").read_text()
    assert kept(path, tier="flagged") == ["cut but firm", "another page's"]
    assert kept(path, tier="verified-contradiction") == ["cut but firm"]
    assert kept(path, hosts=["youtube.com"]) == KEPT[:-1]


@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ";"), ("utf-16", "\t"), ("cp1252", ",")])
def test_a_file_that_went_through_a_spreadsheet(tmp_path, encoding, separator):
    clean(save(tmp_path / "in.csv", MIXED), tmp_path / "expected.csv")
    text = io.StringIO()
    rows = [
        ["My findings"],
        [],
        [name.upper() for name in COLUMNS],
        *(list(each.values()) for each in MIXED),
        [""] * 42,
    ]
    csv.writer(text, delimiter=separator).writerows(rows)
    (tmp_path / "saved.csv").write_bytes(text.getvalue().encode(encoding))
    assert run("clean", tmp_path / "saved.csv").returncode == 0
    assert (tmp_path / "saved-clean.csv").read_bytes() == (tmp_path / "expected.csv").read_bytes()


def test_stray_spaces_and_numbers_in_other_forms(tmp_path):
    path = tmp_path / "in.csv"
    lines = ["page_title, verdict, group_id, source_truncated, check_id", "  ", "A, SOURCE UNAVAILABLE, , 0, dead"]
    path.write_text("\n".join([*lines, "A, NOT SUPPORTED, , 0, alone", "A, NOT SUPPORTED, , 1.00E+00, cut"]))
    assert kept(path) == ["dead", "alone"]


def test_cells_come_back_as_they_were_and_none_is_a_formula(tmp_path):
    cells = ["=1+1", "+1", "-1", "@a", " =1", "'=1", "\t=1", "'tis", 'a "b",\nc']
    path = save(tmp_path / "in.csv", [row(claim_text=cell) for cell in cells])
    assert [each["claim_text"] for _, each in Table(path)] == cells
    with path.open(newline="", encoding="utf-8") as file:
        assert {each["claim_text"][0] for each in csv.DictReader(file)} == {"'", "a"}


def levels(path, language="en", titles=None):
    audit(path, titles, language)
    checks = json.loads(path.with_name("in-checks.json").read_text())["checks"]
    return {each["id"]: each["level"] for each in checks if each["level"] in ("warn", "fail")}


@pytest.mark.parametrize(
    ("count", "values", "expected"),
    [
        (0, {}, {}),
        (3, {"verdict": "ERROR"}, {}),
        (4, {"verdict": "ERROR"}, {"errors": "warn"}),
        (6, {"verdict": "ERROR"}, {"errors": "fail"}),
        (20, {"verdict": "ERROR", "reason_type": "source_too_large"}, {"source_too_large": "warn"}),
        (1, {"verdict": "PARSE_ERROR"}, {"unknown_verdict": "fail"}),
        (2, {"claim_text": "The same", "source_url": "https://a.example/"}, {"structure": "fail"}),
        (1, {"model": "other"}, {"provenance": "warn"}),
        (1, {"permalink": ""}, {"identity": "warn"}),
        (1, DEAD | {"fetch_error": "stub fetcher"}, {"stub_fetch": "fail"}),
        (2, DEAD | {"fetch_error": "Fetcher returned 502"}, {"fetch_ours": "warn"}),
        (41, DEAD, {"fetch_all": "warn"}),
        (100, DEAD, {"fetch_all": "warn", "fetch_bursts": "warn"}),
        (21, {"source_truncated": "TRUE"}, {"truncation": "warn"}),
        (3, {"support_score": "50"}, {"format": "warn"}),
        (10, {"rationale": "The same."}, {"repeated_rationale": "warn"}),
        (6, {"rationale": "Источник прямо подтверждает это утверждение."}, {"rationale_language": "warn"}),
        (3, {"claim_text": "word " * 130}, {"claim_length": "warn"}),
        (1, {"claim_text": "It is old.[12] And low."}, {"junk_in_claim": "warn"}),
        (50, {"claim_text": "1990; 161,000"}, {"table_like_articles": "warn"}),
        (1, {"check_kind": "uncited", "verdict": "ERROR"}, {"uncited_check": "fail"}),
        (1, {"check_kind": "lead_body", "verdict": "ERROR"}, {"lead_check": "fail"}),
    ],
)
def test_each_check_at_its_threshold(tmp_path, count, values, expected):
    assert levels(save(tmp_path / "in.csv", [row(**values if at < count else {}) for at in range(100)])) == expected


def test_older_and_killed_files(tmp_path):
    path = save(tmp_path / "in.csv", [dict(list(row(claim_text=f"a\nb{n}").items())[:24]) for n in range(3)])
    path.write_bytes(path.read_bytes().rpartition(b"b2")[0])
    assert levels(path, titles=["café"]) == {"structure": "warn"}
    done = run("audit", path, "--seed", "2")
    assert done.returncode == 0 and "2 rows, 1 articles, language en" in done.stdout and "cut off" in done.stdout
    assert path.with_name("in-review.csv").read_text().startswith("review_reason,review_detail,record,page_title")
    path.write_text("page_title,verdict\n")
    assert (run("audit", path).returncode, run("audit", tmp_path / "none.csv").returncode) == (1, 2)
