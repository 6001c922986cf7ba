"""From a chat model's parts to a verdict and an action."""

import json

import pytest

from citeproof_core.judges.action import action_of
from citeproof_core.judges.chat_judge import ChatJudge
from citeproof_core.judges.providers.catalogue import PROVIDERS, Endpoint
from citeproof_core.judges.providers.wire import Completion
from citeproof_core.pipeline.verifier import Verifier
from tests.support.fakes import Library, claim

OPENED = "The bridge opened in spring"
SOURCE = f"{OPENED}. It is made of steel, and carries two lanes across the river."


class Scripted:
    endpoint = Endpoint(PROVIDERS["openai"], "scripted", "http://localhost")

    def __init__(self, **answer):
        self.answer = answer

    async def complete(self, *_):
        return Completion(json.dumps(self.answer), "done")


async def found(rest, *, central=False, trifle=False, sure=True, explanation="Because."):
    """The first part is backed, and the rest is absent."""
    parts = [
        {"text": OPENED, "quotes": [f"{OPENED}."], "central": not central, "status": "supported"},
        {"text": rest, "quotes": [], "central": central, "trifle": trifle, "status": "absent"},
    ]
    judge = ChatJudge(Scripted(parts=parts, explanation=explanation, sure=sure))
    return await Verifier(Library(a=SOURCE), judge).check(claim(f"{OPENED} {rest}.", "a"))


@pytest.mark.parametrize(
    ("rest", "options", "verdict", "action"),
    [
        ("after all", {"trifle": True}, "supported", "look"),
        ("of 1932", {"trifle": True}, "partial", "look"),
        ("to a large crowd", {}, "partial", "look"),
        ("and then collapsed", {"central": True}, "not_supported", "fix"),
        ("and then collapsed", {"central": True, "trifle": True}, "not_supported", "fix"),
        ("and then collapsed", {"central": True, "sure": False}, "not_supported", "look"),
    ],
)
async def test_what_is_missing_decides(rest, options, verdict, action):
    finding = await found(rest, **options)
    assert (finding.verdict, action_of(finding)) == (verdict, action)


async def test_a_missing_trifle_is_named():
    assert (await found("after all", trifle=True)).notices == ("The source does not have “after all”.",)


async def test_a_flag_has_a_reason_even_if_the_model_gave_none():
    assert (
        await found("to a large crowd", explanation=" ")
    ).explanation == "The source does not say “to a large crowd”."
