"""Judges, keys and logging."""

import json

import pytest

from tests.gadget.conftest import ABSENT, BACKED, PARTLY
from tests.support.stage import literal_answer
from tests.support.wiki import free_port


def keys_sent(tab):
    return {request.headers.get("authorization") for request in tab.requests} - {None}


async def test_source_verifiers_key_and_pasted_text_need_no_proxy(open_tab):
    def claude(request):
        keys.append(request.headers["x-api-key"])
        text = literal_answer("Ghosts walk on it.", request.body)
        return {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}

    keys, old = [], {"source_verifier_provider": "claude", "claude_api_key": "sk-mine"}
    tab = await open_tab(storage=old, services={"https://api.anthropic.com/v1/messages": claude})
    tab.tell("settings")
    assert "goes straight to Claude" in tab.text and "sk-mine" not in tab.html
    tab.press("Save", proxy="no such address")
    assert "should look like" in tab.text
    tab.press("Save", proxy=f"127.0.0.1:{free_port()}")
    assert await tab.check(ABSENT) == "error"
    assert "The proxy did not answer." in tab.text
    tab.press("Check against this text", pasted="Ghosts walk on it. So they say.")
    await tab.until(lambda: tab.marks[ABSENT] == "supported")
    assert keys == ["sk-mine"]


async def test_a_key_goes_to_the_relay_only_after_the_sidebar_has_said_so(open_tab, stage):
    old = {"source_verifier_provider": "huggingface", "hf_api_key": "hf_mine"}
    tab = await open_tab(storage=old | {"source_verifier_liftwing_default_v1": "true"})
    tab.click("#citeproof-verify-all")
    await tab.shows("Nothing was sent")
    assert (keys_sent(tab), set(tab.marks)) == (set(), {None})
    tab.tell("settings")
    assert f"your key will pass through the proxy at {stage.proxy}" in tab.text
    tab.press("Save")
    assert await tab.check(BACKED) == "error"  # the proxy may call no outside host
    assert keys_sent(tab) == {"Bearer hf_mine"}


async def test_settings_are_kept_and_take_effect(open_tab, stage):
    tab = await open_tab()
    tab.tell("settings")
    tab.change(provider="groq")
    tab.change(provider="openai", key="gsk-mine")
    assert tab.find("[name=model]")[0].get("placeholder") == "gpt-5.4-mini"
    tab.press("Save", scope="sentence", logging=False)
    await tab.shows("Logging is off")
    saved = json.loads(tab.storage["citeproof-settings"])
    assert (saved["format"], saved["provider"], saved["keys"]) == (1, "openai", {"groq": "gsk-mine"})

    tab = await open_tab(storage=tab.storage)
    assert await tab.check(PARTLY) == "supported" and stage.asked == ["The tolls ended in 1988."]
    await tab.check(BACKED)
    assert {"source", "log"} & {request.url.rpartition("/")[2] for request in tab.requests} == {"source"}


async def test_a_key_can_be_forgotten_and_a_missing_one_is_asked_for(open_tab):
    tab = await open_tab(storage={"source_verifier_provider": "claude", "claude_api_key": "sk-mine"})
    tab.tell("settings")
    tab.click("[data-action=forget-key]")
    tab.press("Save")
    assert json.loads(tab.storage["citeproof-settings"])["keys"] == {}
    assert await tab.check(BACKED) == "error"
    assert "This service needs a key." in tab.text and tab.find("[data-action=settings]")


@pytest.mark.parametrize(
    ("ours", "notice"), [({"version": "0.0.9"}, "a newer gadget"), ({"build": "other"}, "another build")]
)
async def test_another_gadget_at_the_proxy_is_announced(open_tab, ours, notice):
    tab = await open_tab(**ours)
    await tab.until(lambda: tab.find("#citeproof-update"))
    assert notice in tab.texts("#citeproof-update")[0]
