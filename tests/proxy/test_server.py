"""The routes of a real `citeproof serve`."""

import httpx
import pytest

from citeproof_core.judges.providers.catalogue import PROVIDERS, endpoint
from tests.support.commands import serving
from tests.support.fakes import chat_reply
from tests.support.pdfs import pdf
from tests.support.web import PROSE, Web, page

KEY = "operator-secret"


@pytest.fixture(scope="module")
def service():
    server = Web()
    yield server
    server.close()


@pytest.fixture(scope="module")
def client(service):
    options = ("--origin", "https://wiki.example.org", "--base-url", f"{service.url}/v1", "--model", "small")
    with serving("serve", *options, OPENAI_API_KEY=KEY) as url, httpx.Client(base_url=url, timeout=60) as client:
        yield client


@pytest.mark.parametrize(
    "origin",
    [
        "https://en.wikipedia.org",
        "https://de.m.wikipedia.org",
        "https://meta.wikimedia.org",
        "https://wiki.example.org",
    ],
)
def test_wikis_may_call(client, origin):
    asked = {
        "origin": origin,
        "access-control-request-method": "POST",
        "access-control-request-headers": "content-type",
    }
    preflight = client.options("/source", headers=asked)
    assert (preflight.status_code, preflight.headers["access-control-allow-headers"]) == (204, "content-type")
    assert client.get("/", headers={"origin": origin}).headers["access-control-allow-origin"] == origin


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "https://en.wikipedia.org.evil.example"}, 403),
        ({"origin": "https://evilwikipedia.org"}, 403),
        ({"origin": "http://en.wikipedia.org"}, 403),
        ({"origin": "https://upload.wikimedia.org"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"host": "rebound.example"}, 400),
    ],
)
def test_other_pages_cause_no_fetch(client, web, headers, status):
    reply = client.get("/", params={"fetch": web.serve("/a", page())}, headers=headers)
    assert (reply.status_code, web.seen) == (status, [])
    assert "access-control-allow-origin" not in reply.headers


def test_fetch(client, web):
    def fetch(url, **more):
        reply = client.get("/", params={"fetch": url, **more})
        return reply.status_code, reply.json()["content"] or reply.json().get("errorCode")

    assert PROSE in fetch(web.serve("/a", page()))[1]
    document = web.serve("/b.pdf", pdf([(50, 700, "This is the first page.")], [(50, 700, "This is the second.")]))
    assert fetch(document, page=2) == (200, "This is the second.")
    assert fetch(document, page=3) == (400, None)
    assert fetch(f"{web.url}/gone") == (404, "not_found")
    assert fetch("https://outside.test/") == (403, "host_not_allowed")
    assert fetch("file:///etc/hostname") == (400, "invalid_url")


def test_bad_bodies(client):
    assert client.post("/source", json={"urls": 5}).status_code == 422
    assert client.post("/source", json={"title": "x" * 2_100_000}).status_code == 413
    assert client.post("/gadget/judge", json={"claim": {"claim": "x", "text": "x"}, "evidence": []}).status_code == 422
    assert client.post("/relay/openai?model=small", content="[").status_code == 400
    assert client.get("/gadget/runtimes/..%2F..%2F/sources-v1.sqlite").status_code == 404


def test_the_relay_adds_the_operators_key_and_never_returns_it(client, service):
    service.serve("/v1/chat/completions", chat_reply("Hello"))
    assert client.post("/relay/openai?model=small", json={"model": "large"}).json() == chat_reply("Hello")
    assert (service.seen[-1].headers["authorization"], service.seen[-1].body) == (
        f"Bearer {KEY}",
        b'{"model": "small"}',
    )
    service.serve("/v1/chat/completions", (429, {"error": {"message": f"Slow down, {KEY}"}}, {"retry-after": "7"}))
    refusal = client.post("/relay/openai?model=small", json={})
    assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "7")
    assert KEY not in refusal.text + client.post("/gadget/config").text


@pytest.mark.parametrize(
    ("path", "headers", "cause"),
    [
        ("/relay/openai?model=large", {}, "rejected"),
        ("/relay/groq?model=small", {}, "no_key"),
        ("/relay/elsewhere?model=small", {}, "unknown_provider"),
        ("/relay/openai?model=small", {"authorization": "Bearer mine"}, "host_not_allowed"),  # only to its issuer
    ],
)
def test_the_relay_refuses(client, service, path, headers, cause):
    service.seen.clear()
    assert client.post(path, json={}, headers=headers).headers["x-citeproof-cause"] == cause
    assert service.seen == []


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_model_id_cannot_steer_a_call_to_another_host_or_path(name):
    plain, odd = (httpx.URL(endpoint(PROVIDERS[name], model, None, "k").url) for model in ("m", "../@x.test/?a#"))
    assert (odd.host, odd.raw_path.count(b"/"), odd.query) == (plain.host, plain.raw_path.count(b"/"), b"")
