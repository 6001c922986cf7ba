"""A number in a test's name or id is that of a 2see fault."""

import json

import pytest

from citeproof.checks.recipe import Recipe
from citeproof.checks.wiring import Wiring
from citeproof.config.settings import Settings
from citeproof.documents.claims import parse
from citeproof.documents.values import File
from citeproof.factcheck.service import FactChecks
from citeproof.factcheck.values import Fact
from citeproof.judges.choice import Embedded
from tests.factcheck.conftest import BBC, REUTERS, check
from tests.support.fakes import answer, chat_reply
from tests.support.web import PROSE, page

CLAIM = "The bridge was painted red in 1990."
DENIAL = f"Denied: {CLAIM} It was grey."
EMBEDDED = {
    "1 a digit more": ("Acme's revenue was $5 billion in 2023.", "Acme's revenue was $25 billion in 2023.", "False"),
    "1 another scale": ("Acme's revenue was $5 billion in 2023.", "Acme's revenue was $5 million in 2023.", "False"),
    "2 the other way": ("Acme's sales rose 12% in 2023.", "Acme's sales fell 12% in 2023.", "False"),
    "2 a denial": ("Acme's sales rose 12% in 2023.", "Reports that Acme's sales rose 12% in 2023 are false.", "False"),
    "3 another unit": ("Acme raised $1.2 billion in 2023.", "Acme raised $1,200 million in 2023.", "Verified"),
    "3 rounded": ("Acme's revenue was $4.2 billion in 2023.", "Acme's revenue was $4.19 billion in 2023.", "Verified"),
    "4 a paraphrase": (
        "Apollo 11 made the first crewed Moon landing in 1969.",
        "In July 1969, Apollo 11 put astronauts on the Moon, where no human had walked before.",
        "Verified",
    ),
    "4 silence": ("Acme's revenue was $5 billion in 2023.", "Acme's revenue was $25 billion in 2021.", "Unverifiable"),
    "5 another's rank": (
        "Tesla became the largest company by revenue in 2023.",
        "Walmart was the largest company by revenue in 2023; Tesla ranked 110th.",
        "False",
    ),
}


async def test_the_embedded_judge_on_2sees_mistakes(finds, model):
    verdicts = {}
    async with Wiring(Settings.load()) as wiring:
        checker = await FactChecks(wiring).checker(Recipe(Embedded()))
        for name, (claim, evidence, _) in EMBEDDED.items():
            finds(claim, (REUTERS, evidence))
            result = await checker.check(Fact(id=name, claim=claim, type="financial"))
            verdicts[name] = result.verdict
            assert result.corrected_fact == (evidence if result.verdict == "False" else "")
    assert verdicts == {name: verdict for name, (_, _, verdict) in EMBEDDED.items()}


async def test_a_verified_claim_has_2sees_fields(chat, finds):
    finds(CLAIM, (REUTERS, f"A report. {CLAIM}"))
    result = (await check(CLAIM)).plain()
    decision = {
        "decision_path": "llm",
        "evidence_status": "direct",
        "retrieval_status": "searched",
        "search_query_count": 1,
    }
    assert result.items() >= {"claim_id": "claim-1", "verdict": "Verified", "corrected_fact": "", **decision}.items()
    assert result["sources"][0].items() >= {"snippet": CLAIM, "domain": "reuters.com", "credibility": "High"}.items()
    assert result["verified_at"].endswith("Z")
    assert "page_number" not in result


async def test_14_the_whole_page_is_read_not_its_snippet(chat, finds):
    finds(CLAIM, (chat.serve("/long", page("\n".join([*[PROSE] * 200, CLAIM]))), "About a bridge."))
    result = await check(CLAIM)
    assert (result.verdict, result.sources[0].read, result.reason_codes) == ("Verified", "page", ["low_authority_only"])


@pytest.mark.parametrize(
    ("hits", "verdict", "status"),
    [
        ([(REUTERS, DENIAL)], "False", "direct"),
        ([(REUTERS, PROSE)], "Unverifiable", "weak"),
        ([(REUTERS, CLAIM), (BBC, DENIAL)], "Unverifiable", "conflicting"),
        ([(REUTERS, CLAIM), ("https://some.example/", DENIAL)], "Verified", "conflicting"),
        ([(REUTERS, DENIAL), ("https://some.example/", CLAIM)], "Unverifiable", "conflicting"),
        ([("https://x.com/a", CLAIM), ("https://a.github.io/", CLAIM)], "Unverifiable", "weak"),
        ([("https://reddit.com/a", DENIAL)], "Unverifiable", "weak"),
        ([(REUTERS, CLAIM), ("https://reddit.com/a", DENIAL)], "Verified", "direct"),
    ],
)
async def test_sources_are_weighed(chat, finds, hits, verdict, status):
    finds(CLAIM, *hits)
    result = await check(CLAIM)
    assert (result.verdict, result.evidence_status) == (verdict, status)
    assert {source.url for source in result.sources} == {url for url, _ in hits}
    assert result.corrected_fact == (DENIAL if verdict == "False" else "")


@pytest.mark.parametrize(
    ("texts", "action"), [([CLAIM], "none"), ([DENIAL], "fix"), ([CLAIM, DENIAL], "look"), (["It is long."], "look")]
)
async def test_a_result_is_red_or_green_only_if_its_pages_agree(chat, finds, texts, action):
    finds(CLAIM, *((chat.serve(f"/{at}", page(f"{PROSE}\n{text}")), "A bridge.") for at, text in enumerate(texts)))
    assert (await check(CLAIM)).action == action


async def test_an_unrated_domain_only_lowers_confidence(chat, finds):
    results = []
    for url in (REUTERS, "https://some.example/"):
        finds(CLAIM, (url, CLAIM))
        results.append(await check(CLAIM))
    assert [result.verdict for result in results] == ["Verified"] * 2
    assert results[0].confidence > results[1].confidence + 20


async def test_a_wrong_detail_is_inaccurate(chat, finds):
    quote = "The bridge was painted red in 1991."
    parts = [{"text": "The bridge was painted red", "quote": quote, "central": True, "status": "supported"}]
    parts.append({"text": "in 1990", "quote": quote, "central": False, "status": "contradicted"})
    chat.serve("/v1/chat/completions", chat_reply(json.dumps({"parts": parts, "explanation": "It was 1991."})))
    finds(CLAIM, (REUTERS, quote))
    result = await check(CLAIM)
    assert (result.verdict, result.corrected_fact) == ("Inaccurate", quote)


async def test_pages_may_back_a_claim_between_them(chat, finds):
    finds(f"{CLAIM} The tolls ended in 1988.", (REUTERS, CLAIM), (BBC, "The tolls ended in 1988."))
    result = await check(f"{CLAIM} The tolls ended in 1988.")
    assert (result.verdict, {source.snippet for source in result.sources}) == (
        "Verified",
        {CLAIM, "The tolls ended in 1988."},
    )


async def test_6_only_retrieved_sources_and_real_quotes_are_shown(chat, finds):
    invented = answer(
        (CLAIM, "supported", "Nature says that it was red."), explanation="See https://nature.com/made-up"
    )
    chat.serve("/v1/chat/completions", chat_reply(invented))
    finds(CLAIM, (REUTERS, PROSE))
    result = await check(CLAIM)
    assert (result.verdict, [source.url for source in result.sources]) == ("Unverifiable", [REUTERS])
    assert "ature" not in json.dumps(result.plain())


async def test_weak_evidence_brings_further_queries(chat, finds, monkeypatch):
    finds(CLAIM, (BBC, PROSE))
    chat.recalled = {"queries": ["colour of the bridge"]}
    finds("colour of the bridge", (REUTERS, CLAIM))
    monkeypatch.setenv("CITEPROOF_TAVILY_URL", chat.url)
    chat.serve("/search", {"results": []})
    result = await check(CLAIM)
    assert result.queries == [CLAIM, "bridge painted red 1990", "colour of the bridge"]
    assert (result.verdict, result.retrieval_status) == ("Verified", "fallback_searched")


async def test_a_copy_of_the_document_is_no_evidence(chat, finds):
    finds(CLAIM, (chat.serve("/copy", page(f"{PROSE}\n{CLAIM}")), CLAIM))
    result = await check(CLAIM, parse(File("a.md", f"{PROSE} {CLAIM}".encode())))
    assert (result.verdict, result.sources, result.reason_codes) == (
        "Unverifiable",
        [],
        ["no_sources", "document_copy_ignored"],
    )
    assert (await check(CLAIM, parse(File("a.md", CLAIM.encode())))).verdict == "Verified"


async def test_memory_answers_only_a_search_that_found_nothing(chat, finds):
    chat.recalled = {"explanation": "It was, says https://nature.com/x", "verdict": "VERIFIED", "confidence": 99}
    finds(CLAIM)
    result = await check(CLAIM)
    assert (result.verdict, result.confidence, result.sources) == ("Verified", 65, [])
    assert (result.decision_path, result.evidence_status, result.retrieval_status) == (
        "knowledge",
        "absent",
        "exhausted",
    )
    assert result.explanation.startswith("No evidence")
    assert "nature.com" not in result.explanation


@pytest.mark.parametrize(("status", "retrieval"), [(500, "technical_failure"), (432, "quota_limited")])
async def test_13_a_search_outage_is_a_failure_not_a_verdict(chat, monkeypatch, status, retrieval):
    chat.recalled = {"explanation": "", "verdict": "False", "confidence": 99}
    monkeypatch.setenv("CITEPROOF_TAVILY_URL", chat.url)
    monkeypatch.setenv("CITEPROOF_WIKIPEDIA_URL", chat.url)
    chat.serve("/search", (status, {"detail": {"error": "No"}}))
    chat.serve("/api.php", {"query": {"search": []}})
    result = await check(CLAIM)
    assert (result.verdict, result.confidence, result.evidence_status) == ("Unverifiable", 0, "technical_failure")
    assert (result.retrieval_status, "Tavily" in result.explanation) == (retrieval, True)
    assert "/v1/chat/completions" not in chat.paths


async def test_10_a_per_minute_limit_is_waited_out(chat, finds):
    replies = [(429, {"error": {"message": "Rate limit reached"}}, {"retry-after": "0.2"})]
    chat.serve("/v1/chat/completions", lambda seen: replies.pop() if replies else chat.judge(seen))
    finds(CLAIM, (REUTERS, CLAIM))
    result = await check(CLAIM)
    assert (result.verdict, result.decision_path) == ("Verified", "llm")


async def test_10_when_the_model_fails_the_embedded_judge_decides_and_says_so(chat, finds, model, monkeypatch):
    chat.serve("/v1/chat/completions", (404, {"error": {"code": "model_not_found"}}))
    finds(CLAIM, (REUTERS, CLAIM))
    result = await check(CLAIM)
    assert (result.verdict, result.decision_path, result.judge) == ("Verified", "fallback", "local")
    assert "does not know this model" in result.explanation
    assert "The embedded judge answered instead." in result.explanation
    monkeypatch.setenv("CITEPROOF_LOCAL_MODEL", "./nowhere")
    result = await check(CLAIM)
    assert (result.evidence_status, [source.url for source in result.sources]) == ("technical_failure", [REUTERS])
