"""The main job, on a real MediaWiki."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.commands import serving
from tests.support.fakes import answer, chat_reply
from tests.support.web import PROSE, Web, page

QUOTE = "The Orm Bridge was opened to traffic in 1932 by the mayor of Sandvik."
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def sites():
    server = Web()
    yield server
    server.close()


@pytest.fixture(scope="module")
def article(wiki, editor, sites):
    editor.pages["Orm Bridge"].edit(
        f"""The '''Orm Bridge''' opened in 1932.<ref name="a">[{sites.serve("/history", page())} A history]</ref>
The bridge carries six lanes across the river.<ref name="a" />
The deck was replaced in 1970.<ref>[{sites.url}/gone A dead link]</ref>\n\n<references />"""
    )
    return f"{wiki.url}/index.php?title=Orm_Bridge"


@pytest.fixture
def proxy(wiki, proxy_port):
    return lambda *options, **variables: serving(
        "serve", "--port", proxy_port, "--origin", wiki.url, *options, **variables
    )


def test_with_the_sidebar_closed_only_the_loader_is_loaded(new_tab, editor, article, wiki):
    tab = new_tab(editor)
    policy = tab.page.goto(article, wait_until="networkidle").headers["content-security-policy"]
    assert "http://localhost:*" in policy and "127.0.0.1" not in policy and "object-src 'none'" in policy
    expect(tab.page.locator("#citeproof-toggle")).to_be_visible()
    (loader,) = [url for url in tab.requests if "citeproof" in url or not url.startswith((wiki.url, "data:"))]
    assert "citeproof.js" in loader and len(tab.context.request.get(loader).body()) <= 10_000


def test_verdicts_from_the_embedded_judge(new_tab, editor, article, proxy, model):
    with proxy():
        tab = new_tab(editor).open(article)
        tab.marker(0).click()  # while it starts
        assert tab.verdict(0) == "supported"
        expect(tab.sidebar.locator("blockquote mark")).to_have_text(QUOTE)
        expect(tab.sidebar).to_contain_text("The embedded judge answered instead.")
        assert tab.highlighted() == "The Orm Bridge opened in 1932."
        assert tab.check(1) == "not_supported"
        expect(tab.sidebar.locator("blockquote mark").first).to_contain_text("two lanes")
        assert tab.check(2) == "source_unavailable"
        expect(tab.sidebar).to_contain_text("The page no longer exists.")
        tab.sidebar.locator("textarea").fill(PROSE)
        tab.sidebar.get_by_role("button", name="Check against this text").click()
        expect(tab.marker(2)).to_have_attribute("data-citeproof", "supported", timeout=60_000)
    assert tab.errors == []


def test_a_verdict_through_the_relay(new_tab, editor, article, proxy, sites):
    reply = answer(("The Orm Bridge opened in 1932", "supported", QUOTE), explanation=MARKUP)
    sites.serve("/v1/chat/completions", chat_reply(reply))
    with proxy("--provider", "openai", "--base-url", f"{sites.url}/v1", "--model", "tiny", OPENAI_API_KEY="secret"):
        tab = new_tab(editor).open(article).ready()
        assert tab.check(0) == "supported"
        expect(tab.sidebar).to_contain_text("openai/tiny")
        expect(tab.sidebar).to_contain_text(MARKUP)
    call = sites.seen[-1]
    assert call.headers["authorization"] == "Bearer secret" and QUOTE in json.loads(call.body)["messages"][1]["content"]
    assert tab.errors == []


def test_an_unreachable_proxy_is_explained_and_can_be_started_afterwards(new_tab, editor, article, proxy, proxy_port):
    tab = new_tab(editor).open(article)
    expect(tab.sidebar).to_contain_text(f"citeproof serve --port {proxy_port}", timeout=60_000)
    expect(tab.sidebar).to_contain_text("local network")
    tab.page.wait_for_selector("#citeproof-sidebar[data-state=failed]")  # jsDelivr is out of reach too
    with proxy():
        tab.sidebar.get_by_role("button", name="Try again").click()
        assert tab.ready().check(2) == "source_unavailable"
