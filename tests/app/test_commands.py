"""`claims`, `source` and `judge`, as a user runs them."""

import gzip
import json

import pytest

from tests.support.articles import article
from tests.support.commands import records, run
from tests.support.fakes import answer, chat_reply
from tests.support.web import PROSE, page

HTML = article("<p>Café Orm is old. It opened in 1932.{1}</p>")
WORDS = "The deck was replaced after a flood in 1970."
ROW = {"id": "é", "claim": WORDS, "source_text": PROSE}


@pytest.fixture
def chat(web):
    web.serve("/v1/chat/completions", chat_reply(answer((WORDS, "supported", WORDS), explanation="Yes\x1b[2J\x9b.")))
    return ("--provider", "openai", "--base-url", f"{web.url}/v1")


def test_claims_from_a_file_a_url_or_stdin(tmp_path, web):
    (tmp_path / "a.html.gz").write_bytes(gzip.compress(HTML.encode()))
    (tmp_path / "b.HTM").write_bytes(HTML.encode("utf-16"))
    (first,) = records(run("claims", "-", stdin=HTML))
    expected = {"marker": "cite_ref-1-0", "label": "1", "kind": "citation", "pages": None}
    assert first.items() >= (expected | {"urls": ["https://example.org/1"]}).items()
    assert first["text"] == "Café Orm is old. It opened in 1932."
    for source in (tmp_path / "a.html.gz", tmp_path / "b.HTM", web.serve("/wiki/Orm", HTML)):
        assert records(run("claims", source)) == [first]
    assert records(run("claims", "-", "--scope", "sentence", stdin=HTML))[0]["text"] == "It opened in 1932."


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "words"),
    [
        (["claims", "nowhere.html"], "", 1, "Cannot read nowhere.html"),
        (["claims", "-"], "", 1, "is empty"),
        (["claims", "-"], "It opened.<ref>Lee</ref>", 1, "not HTML"),
        (["claims", "https://outside.test/wiki/A"], "", 1, "CITEPROOF_ONLY_HOSTS"),
        (["judge", "--provider", "groq"], "", 2, "GROQ_API_KEY"),
        (["judge", "--provider", "other"], "", 2, "Choose from: local, liftwing"),
    ],
)
def test_bad_input_is_explained(arguments, stdin, status, words):
    done = run(*arguments, stdin=stdin)
    assert (done.returncode, done.stdout) == (status, "") and words in done.stderr and "Traceback" not in done.stderr


def test_a_taken_port_is_explained(web):
    assert "Choose another with --port" in run("serve", "--port", web.port).stderr


def test_source_gives_a_line_per_url_in_order(web):
    urls = [web.serve("/a", page()), f"{web.url}/gone", "nonsense"]
    rows = records(run("source", *urls, CITEPROOF_CONTACT="me@example.org"))
    assert [(row["url"], row["status"], row["cause"], row["complete"]) for row in rows] == [
        (urls[0], "ok", None, True),
        (urls[1], "unavailable", "not_found", False),
        (urls[2], "unavailable", "invalid_url", False),
    ]
    assert PROSE in rows[0]["text"] and "me@example.org" in web.seen[0].headers["user-agent"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_judge_reads_files_as_people_save_them(tmp_path, chat, encoding):
    (tmp_path / "in.jsonl").write_bytes(f"\r\n{json.dumps(ROW, ensure_ascii=False)}\r\n\r\n".encode(encoding))
    done = run("judge", tmp_path / "in.jsonl", *chat)
    assert [(row["id"], row["verdict"]) for row in records(done)] == [("é", "supported")]
    assert "\x1b" not in done.stdout and "\x9b" not in done.stdout


def test_a_bad_line_costs_only_itself(chat):
    done = run("judge", *chat, stdin="\n".join(["{oops", json.dumps({"id": 2, "claim": WORDS}), json.dumps(ROW)]))
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["id"], row["verdict"]) for row in rows] == [(None, "error"), (2, "error"), ("é", "supported")]
    assert done.returncode == 1 and 'Line 2: "source_text" is missing' in done.stderr


def test_settings_come_from_dotenv_and_the_environment_wins(tmp_path, monkeypatch, web, chat):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_bytes('OPENAI_API_KEY="from-file"\r\nCITEPROOF_MODEL=old\r\n'.encode("utf-8-sig"))
    done = run("judge", *chat, stdin=json.dumps(ROW), CITEPROOF_MODEL="new")
    assert records(done)[0]["judge"] == "openai/new" and "from-file" not in done.stdout + done.stderr
    assert web.seen[0].headers["authorization"] == "Bearer from-file"


def test_only_hosts_binds_providers_too():
    (row,) = records(run("judge", "--provider", "liftwing", stdin=json.dumps(ROW)))
    assert (row["verdict"], row["reason"]) == ("error", "host_not_allowed")
