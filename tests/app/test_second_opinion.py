"""The embedded judge doubts a chat model, wherever an editor is waiting."""

import json
from contextlib import closing

import pytest

from tests.gadget.tab import Tab
from tests.support.articles import article, link
from tests.support.commands import run, serving
from tests.support.stage import Stage
from tests.support.web import PROSE, page

# The stand-in backs only what is in the source word for word.
REWORDED, INVENTED = "After a flood in 1970, the deck was replaced.", "The deck was sold to a museum in Spain."
DOUBT = "The embedded judge disagrees with this verdict."


@pytest.fixture
def sites():
    with closing(Stage()) as stage:
        yield stage


def outcomes(sites, **settings):
    lines = "".join(json.dumps({"claim": each, "source_text": PROSE}) + "\n" for each in (REWORDED, INVENTED))
    done = run("judge", *sites.options, stdin=lines, **settings)
    return [(each["verdict"], each["action"], each["notices"]) for each in map(json.loads, done.stdout.splitlines())]


@pytest.mark.usefixtures("model")
def test_a_flag_that_the_embedded_judge_would_pass_is_only_worth_a_look(sites):
    assert outcomes(sites, CITEPROOF_SECOND_OPINION="on") == [
        ("not_supported", "look", [DOUBT]),
        ("not_supported", "fix", []),
    ]
    assert outcomes(sites, CITEPROOF_SECOND_OPINION="off") == [("not_supported", "fix", [])] * 2


@pytest.mark.usefixtures("model")
async def test_the_sidebar_asks_its_proxy(sites):
    html = article(f"<p>{REWORDED}{{1}} {INVENTED}{{1}}</p>", {"1": link(sites.serve("/history", page()))})
    with serving("serve", *sites.options, CITEPROOF_SECOND_OPINION="on") as proxy:
        tab = await Tab(proxy).open(html)
        await tab.verify_all()
    assert tab.texts(".citeproof-chip") == ["✗Problem 1", "?Worth a look 1"]
