"""The HTTP API of a real `citeproof serve`."""

import json
from contextlib import contextmanager

import httpx
import pytest

from citeproof.server.rationing import RateLimit
from tests.support.commands import run, serving
from tests.support.fakes import chat_reply
from tests.support.web import PROSE

WORDS = "The deck was replaced after a flood in 1970."
ASKED = {"claim": WORDS, "source_content": PROSE}


@contextmanager
def client_of(stage, **variables):
    with serving("serve", *stage.options, **variables) as url, httpx.Client(base_url=url, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def client(_stage):
    with client_of(_stage, CITEPROOF_TOTAL_CHECKS="500") as client:
        yield client


def test_a_verdict(client, stage):
    for asked in (
        ASKED | {"source_url": f"{stage.url}/gone"},
        {"claim": WORDS, "source_content": " ", "source_url": f"{stage.url}/history"},
    ):
        reply = client.post("/v1/verify", json=asked)
        old = {"verdict": "SUPPORTED", "support_score": 100, "comments": "Parts: supported.", "reason_type": None}
        assert reply.json().items() >= (old | {"quote_status": "exact", "verified_text": WORDS}).items()
        assert reply.json()["evidence"][0]["text"] == WORDS and reply.headers["ratelimit-limit"] == "500"
    stub = client.post(
        "/v1/verify", json={"claim": "It is red.", "source_content": f"{PROSE}\nSubscribe to continue reading."}
    )
    assert (stub.json()["verdict"], stub.json()["result"]) == ("SOURCE UNAVAILABLE", "inconclusive")


@pytest.mark.parametrize(
    "body",
    [
        ASKED | {"model": "x"},
        ASKED | {"claim": " "},
        ASKED | {"claim": "x" * 10_001},
        ASKED | {"page": 0},
        ASKED | {"page": "1"},
        {"claim": WORDS},
        {"claim": WORDS, "source_url": "file:///etc/hostname"},
        [],
    ],
    ids=range(8),
)
def test_invalid_requests(client, body):
    reply = client.post("/v1/verify", json=body)
    assert (reply.status_code, list(reply.json())) == (400, ["error"])


def test_other_errors_and_the_metrics(client, stage):
    assert client.post("/v1/verify", data=ASKED).status_code == 415
    assert client.post("/v1/verify", json={"claim": "x" * 400_000}).status_code == 413
    assert (client.get("/v1/verify").status_code, list(client.get("/nowhere").json())) == (404, ["error"])
    gone = client.post("/v1/verify", json={"claim": WORDS, "source_url": f"{stage.url}/gone?secret"})
    assert (gone.status_code, gone.json()["stage"], gone.json()["source_status"]) == (422, "source", 404)
    for reply, place in ((402, {}), "provider"), (chat_reply("No."), "parse"):
        stage.serve("/v1/chat/completions", reply)
        failed = client.post("/v1/verify", json=ASKED)
        assert (failed.status_code, failed.json()["stage"]) == (502, place)
    metrics = client.get("/metrics.json").json()
    assert metrics["windows"]["15m"]["failed_stages"] == {"source": 1, "provider": 1, "parse": 1}
    assert metrics["recent"][2]["source"] == "localhost" and "secret" not in json.dumps(metrics)
    assert "upstream error" in client.get("/status").text
    assert "/v1/verify" in client.get("/openapi.json").json()["paths"] and client.get("/").json()["verify"]


def test_a_correction_becomes_a_benchmark_row(client, stage):
    check = {
        "check_id": "ab12cd34",
        "claim_text": WORDS,
        "source_url": f"{stage.url}/history",
        "verdict": "NOT SUPPORTED",
    }
    assert client.post("/log", json=check).text == "ok"
    assert client.post("/feedback", json={"rating": 1}).status_code == 400
    for verdict in ("PARTIALLY SUPPORTED", "SUPPORTED"):
        client.post("/feedback", json={"check_id": "ab12cd34", "rating": None, "corrected_verdict": verdict})
    (found,) = [row for row in json.loads(run("feedback").stdout)["rows"] if row["id"] == "check_ab12cd34"]
    assert (found["ground_truth"], found["needs_manual_review"]) == ("supported", False) and PROSE in found[
        "source_text"
    ]


def test_each_client_and_all_together():
    limit = RateLimit(each=2, total=3)
    assert [limit.take(client).granted for client in "aaabb"] == [True, True, False, True, False]


def test_in_public(stage, tmp_path):
    public = {
        "CITEPROOF_SERVER_NAMES": "cite.example",
        "OPENAI_API_KEY": "sk-operator",
        "CITEPROOF_HOME": str(tmp_path),
    }
    limits = {"CITEPROOF_CLIENT_CHECKS": "2", "CITEPROOF_CLIENT_REQUESTS": "4", "CITEPROOF_DAILY_TOKENS": "15000"}
    with client_of(stage, **public, **limits, CITEPROOF_MODELS="second") as client:
        replies = [client.post("/v1/verify", json=ASKED) for _ in range(3)]
        assert [(each.status_code, each.headers["ratelimit-remaining"]) for each in replies] == [
            (200, "1"),
            (200, "0"),
            (429, "0"),
        ]
        assert int(replies[2].headers["retry-after"]) > 0

        def relay(path, **body):
            reply = client.post(f"/relay/{path}", json={"messages": [], "max_completion_tokens": 8000} | body)
            return reply.headers.get("x-citeproof-cause", reply.status_code)

        stage.serve("/v1/chat/completions", chat_reply("") | {"usage": {"prompt_tokens": 9000}})
        assert (relay("ollama?model=big"), relay("openai?model=second", n=99)) == ("rejected", "rejected")
        assert [relay("openai?model=second") for _ in range(3)] == [200, "out_of_credit", 429]
    with client_of(stage, **public, **limits) as client:
        assert "used its tokens for today" in client.post("/v1/verify", json=ASKED).json()["error"]
