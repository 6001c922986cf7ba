"""The Python API and Citation Verifier's routes."""

import sys
import time

import httpx
import pytest

import citeproof
from citation_verifier.fetcher import fetch_source
from citation_verifier.models import ClaimCitation, SourceContent, Verdict
from citation_verifier.pipeline import process_document
from tests.documents.conftest import OPENED
from tests.support.commands import run, serving
from tests.support.web import PROSE


async def test_verify_document(chat, report):
    first, second, *_ = results = await citeproof.verify_document(report, use_rag=False)
    assert len(results) == 4
    assert (first.verdict, first.confidence, first.source_quote) == (Verdict.SUPPORTED, 1.0, OPENED)
    assert (second.claim.claim_text, second.claim.citation_ref, second.claim.has_url) == (
        "The bridge is painted red.",
        "[2]",
        True,
    )
    assert citeproof.verify_document_sync(str(report)) == results  # even inside a running loop
    with pytest.raises(FileNotFoundError):
        await citeproof.verify_document("gone.md")
    with pytest.raises(ValueError, match="no longer exists"):
        await citeproof.verify_document(f"{chat.url}/gone")


def test_a_script_without_a_main_guard_runs_once(chat, report, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import citeproof\nopen('ran', 'a').write('x')\nprint(len(citeproof.verify_document_sync('report.md')))"
    )
    assert run(script, command=[sys.executable]).stdout == "4\n"
    assert (tmp_path / "ran").read_text() == "x"


async def test_verify_claim(chat):
    url = f"{chat.url}/history"
    for claim, source in (OPENED, url), (OPENED, PROSE), (ClaimCitation(claim_text=OPENED), await fetch_source(url)):
        assert (await citeproof.verify_claim(claim, source)).verdict == "supported"
    failed = await citeproof.verify_claim(OPENED, SourceContent(url=url, fetch_status="timeout"))
    assert (failed.verdict, failed.confidence) == ("source_unavailable", 1.0)
    with pytest.raises(ValueError, match="empty"):
        await citeproof.verify_claim(" ", url)
    assert len(chat.asked) == 3


async def test_17_fetch_source_has_a_total_deadline_and_a_streamed_cap(stage):
    def drip():
        for _ in range(100):
            time.sleep(0.1)
            yield b"a"

    expected = {
        stage.serve("/drip", lambda _: drip()): "timeout",
        stage.serve("/endless", lambda _: iter(lambda: b"a" * 65536, None)): "error: content_too_large (over 1 MB)",
        stage.serve("/403", (403, "No")): "access_denied",
        stage.serve("/500", (500, "No")): "failed_500",
        f"{stage.url}/gone": "not_found",
        "ftp://localhost/a": "error: invalid_url_scheme",
    }
    assert {url: (await fetch_source(url, timeout=1, max_size_mb=1)).fetch_status for url in expected} == expected


def test_process_document(report):
    assert [each.citation_ref for each in process_document(report)] == ["[1]", "[2]", "[3]"]


def test_routes(chat, report, tmp_path):
    with serving("serve", CITEPROOF_DOCUMENTS=str(tmp_path)) as url, httpx.Client(base_url=url, timeout=60) as client:
        assert client.get("/health").json()["status"] == "healthy"
        assert client.get("/").json().keys() >= {"message", "version", "docs", "health"}
        assert "POST /verify/document" in client.get("/docs").text
        text = report.read_text()
        ways = [{"json": {"source": "report.md"}}, {"json": {"text": text}}, {"files": {"file": ("a.md", text)}}]
        for way in [
            *ways,
            {"json": {"source": chat.serve("/report.md", (200, text, {"content-type": "text/markdown"}))}},
        ]:
            data = client.post("/verify/document", **way).json()
            assert (data["summary"]["total_citations"], data["summary"]["supported"]) == (4, 1)
            assert data["processing_time_seconds"] >= 0
        for body, status in (
            ({"source": "gone.md"}, 404),
            ({"source": "../other.md"}, 403),
            ({}, 422),
            ({"source": 1}, 422),
        ):
            reply = client.post("/verify/document", json=body)
            assert (reply.status_code, list(reply.json())) == (status, ["detail"])
            assert str(tmp_path) not in reply.text
        assert "corrupt" in client.post("/verify/document", files={"file": ("a.pdf", b"%PDF-1.4")}).json()["detail"]
        assert client.post("/verify/document", files={"file": ("a.md", bytes(31_000_000))}).status_code == 413

        def claim(**more):
            return client.post("/verify/claim", json={"claim": OPENED, "source_url": f"{chat.url}/history"} | more)

        assert (claim().json()["source_quote"], claim(model="other").json()["judge"]) == (OPENED, "openai/other")
        keyless = claim(model="claude-3-5-haiku-20241022").json()
        assert keyless["notices"] == ["claude-3-5-haiku-20241022 has no key, so the judge is openai/literal."]
        dead = claim(source_url=f"{chat.url}/gone").json()
        assert (dead["verdict"], dead["confidence"]) == ("source_unavailable", 1.0)
        assert claim(claim=" ").status_code == 422
        chat.serve("/v1/chat/completions", (401, {"error": "No"}))
        assert claim().status_code == 502


def test_18_paths_other_hosts_and_other_origins_are_opt_in(chat, report):
    with serving("serve", CITEPROOF_ONLY_HOSTS="127.0.0.1") as url, httpx.Client(base_url=url, timeout=60) as client:
        for source in (str(report), f"{chat.url}/history"):
            assert client.post("/verify/document", json={"source": source}).status_code == 403
        for origin in ("https://other.example", "https://en.wikipedia.org"):
            reply = client.post("/verify/document", json={"text": "A."}, headers={"origin": origin})
            assert (reply.status_code, reply.headers.get("access-control-allow-origin")) == (403, None)
    assert chat.seen == []
