"""Each search service's contract, against a stand-in; and Wikipedia's, against a real MediaWiki."""

import json
import os
import tomllib
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qsl, urlsplit

import pytest

from citeproof.checks.wiring import Wiring
from citeproof.config.settings import Settings
from citeproof.factcheck import authority
from citeproof.factcheck.authority import Authority
from citeproof.factcheck.engines import Hit, engines_of
from citeproof.factcheck.service import FactChecks
from citeproof_core.ports import Failure
from tests.factcheck.conftest import check

KEY, URL = "secret-key", "https://s.example/a"
HIT = Hit("A & B", URL, "It opened.")
KEYS = {"tavily": "TAVILY_API_KEY", "serper": "SERPER_API_KEY", "mojeek": "MOJEEK_API_KEY"}


def settings_of(variables):
    with mock.patch.dict(os.environ, variables):
        settings = Settings.load()
    return settings.model_copy(update={name.lower(): value for name, value in variables.items()})


async def search(web, tmp_path, *names, keyed=True):
    values = {"CITEPROOF_HOME": str(tmp_path), "CITEPROOF_ONLY_HOSTS": "localhost"}
    values |= {f"CITEPROOF_{name.upper()}_URL": f"{web.url}/{name}" for name in names}
    values |= {KEYS[name]: KEY for name in names if keyed and name in KEYS}
    async with Wiring(settings_of(values)) as wiring:
        return await FactChecks(wiring).search.web("Orm & bridge")


@pytest.mark.parametrize(
    ("name", "reply", "asked", "headers"),
    [
        (
            "tavily",
            {"results": [{"title": "A & B", "url": URL, "content": "It opened."}]},
            {"query": "Orm & bridge", "max_results": 6, "search_depth": "basic"},
            {"authorization": f"Bearer {KEY}"},
        ),
        (
            "serper",
            {"organic": [{"title": "A & B", "link": URL, "snippet": "It opened."}, {"link": "javascript:x"}]},
            {"q": "Orm & bridge", "num": 6},
            {"x-api-key": KEY},
        ),
        (
            "mojeek",
            {
                "response": {
                    "status": "OK",
                    "results": [{"title": "A &amp; B", "url": URL, "desc": "It <b>opened</b>."}],
                }
            },
            {"api_key": KEY, "q": "Orm & bridge", "t": "6", "fmt": "json"},
            {},
        ),
        (
            "searxng",
            {"results": [{"title": "A & B", "url": URL, "content": "It opened."}], "unresponsive_engines": []},
            {"q": "Orm & bridge", "format": "json"},
            {},
        ),
    ],
)
async def test_a_service_is_asked_and_read_and_cached(web, tmp_path, name, reply, asked, headers):
    web.serve(f"/{name}/search", reply)
    for _ in range(2):
        assert (await search(web, tmp_path, name)).hits == [HIT]
    (seen,) = web.seen
    assert (json.loads(seen.body) if seen.body else dict(parse_qsl(urlsplit(seen.path).query))) == asked
    assert seen.headers.items() >= headers.items()
    assert KEY.encode() not in b"".join(path.read_bytes() for path in tmp_path.rglob("*.sqlite"))


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("tavily", (401, {"detail": {"error": f"Invalid key {KEY}"}}), "bad_key"),
        ("tavily", (432, {"detail": {"error": "Plan limit"}}), "out_of_credit"),
        (
            "tavily",
            (429, {"error": {"code": "cap", "message": "Daily cap", "retry_after_seconds": 4000}}),
            "out_of_credit",
        ),
        ("tavily", (429, {}, {"retry-after": "600"}), "rate_limited"),
        ("tavily", "<html>A proxy's page", "provider_down"),
        ("serper", (400, {"message": "Not enough credits", "statusCode": 400}), "out_of_credit"),
        ("serper", (403, {"message": "Unauthorized.", "statusCode": 403}), "bad_key"),
        ("mojeek", {"response": {"status": "ERROR: Daily Limit Reached"}}, "out_of_credit"),
        ("searxng", (403, "Forbidden"), "bad_key"),
        ("searxng", {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}, "provider_down"),
    ],
)
async def test_a_refusal_is_never_an_empty_answer(web, tmp_path, name, reply, cause):
    web.serve(f"/{name}/search", reply)
    found = await search(web, tmp_path, name)
    assert (found.answered, [failure.cause for failure in found.failures]) == (False, [cause])
    assert KEY not in found.failures[0].message


async def test_keyless_tavily_and_a_short_wait(web, tmp_path):
    replies = [{"results": []}, (429, {}, {"retry-after": "0.1"})]
    web.serve("/tavily/search", lambda _: replies.pop())
    found = await search(web, tmp_path, "tavily", keyed=False)
    assert (found.answered, found.hits, found.failures) == (True, [], [])
    assert (web.seen[0].headers["x-tavily-access-mode"], "authorization" in web.seen[0].headers) == ("keyless", False)


async def test_the_next_service_is_asked_until_one_has_hits(web, tmp_path):
    web.serve("/tavily/search", (500, "Down"))
    web.serve("/serper/search", {"organic": []})
    web.serve("/mojeek/search", {"response": {"status": "OK", "results": [{"url": URL}]}})
    assert [hit.url for hit in (await search(web, tmp_path, "tavily", "serper", "mojeek", "searxng")).hits] == [URL]
    assert [path.split("/")[1] for path in web.paths] == ["tavily", "serper", "mojeek"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({}, ["tavily", "wikipedia"]),
        ({"SEARXNG_URL": "localhost:1"}, ["searxng", "wikipedia"]),
        ({"SERPER_API_KEY": KEY, "CITEPROOF_SEARCH": "Tavily, serper"}, ["tavily", "serper"]),
    ],
)
def test_which_services_get_the_claims(values, expected):
    assert [engine.id for engine in engines_of(settings_of(values))] == expected


async def test_wikipedia_search_on_a_real_wiki(chat, wiki, monkeypatch):
    claim = "The Quillon Viaduct was opened in 1874."
    wiki.log_in("Admin").pages["Quillon Viaduct"].edit(
        f"It has '''nine''' arches of brick, and crosses the Senn.\n\n{claim}"
    )
    monkeypatch.setenv("CITEPROOF_SEARCH", "wikipedia")
    monkeypatch.setenv("CITEPROOF_WIKIPEDIA_URL", f"{wiki.url}/api.php")
    result = await check(claim)
    assert (result.verdict, result.retrieval_status) == ("Verified", "fallback_searched")
    assert [(each.url, each.read) for each in result.sources] == [
        (f"{wiki.url}/index.php?title=Quillon_Viaduct", "page")
    ]


@pytest.mark.parametrize(
    ("address", "tier"),
    {
        "www.ons.gov.uk/a": "official",
        "e-stat.go.jp": "official",
        "ox.ac.uk": "academic",
        "nejm.org": "academic",
        "BMJ.com.": "academic",
        "unsw.edu.au": "academic",
        "vox.com": "trade",
        "x.com": "social",
        "github.com/a": "social",
        "sites.google.com": "social",
        "academia.edu": "social",
        "cs.ox.ac.uk/~ann/": "social",
        "community.openai.com": "social",
        "forbes.com/sites/ann/a": "social",
        "en.wikipedia.org/wiki/User:Ann": "social",
        "web.archive.org/web/2020/https://reuters.com/a": "news",
        "notreuters.com": "unrated",
        "reuters.com.evil.example": "unrated",
        "gov.uk.example/reuters.com": "unrated",
        "go.com": "unrated",
    }.items(),
)
def test_9_domains_match_by_whole_labels(address, tier, tmp_path):
    assert Authority(Settings.load(home=str(tmp_path))).tier_of(f"https://{address}").name == tier


def test_the_list_has_six_tiers_and_no_domain_twice():
    lists = tomllib.loads(Path(authority.__file__).with_name("authority.toml").read_text(encoding="utf-8"))
    entries = [entry for tier in authority.TIERS for entry in lists[tier]]
    assert (len(authority.TIERS), len(set(entries))) == (6, len(entries))
    assert len(entries) >= 250


def test_users_extend_the_list(tmp_path):
    own, settings = tmp_path / "authority.toml", Settings.load(home=str(tmp_path))
    own.write_text('Official = ["https://www.Town.example/"]\r\nsocial = ["reuters.com"]', encoding="utf-8-sig")
    assert [Authority(settings).tier_of(f"http://{host}/").name for host in ("a.town.example", "reuters.com")] == [
        "official",
        "social",
    ]
    own.write_text('best = ["a.example"]')
    with pytest.raises(Failure, match="best must be one of official"):
        Authority(settings)
