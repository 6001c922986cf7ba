import pytest

from tests.gadget.tab import Tab
from tests.support.articles import article, link
from tests.support.commands import serving
from tests.support.stage import Stage
from tests.support.web import PROSE, page

BODY = """<p>The deck was replaced after a flood in 1970.{1} The bridge is painted red.{2}</p>
<h2>Use</h2><p>It is busy. The tolls ended in 1988.{2} Ghosts walk on it.{1} Otters live under the bridge.{3}{a}</p>
<h2>Later</h2><p>The tolls ended in 1988. The deck was replaced after a flood in 1970.{2}{1}</p>"""
VERDICTS = ["supported", "not_supported", "partial", "not_supported", "source_unavailable", None, "partial", "partial"]
BACKED, DENIED, PARTLY, ABSENT, DEAD, NOTE, ADJACENT = range(7)  # the markers of BODY


@pytest.fixture(scope="package")
def _stage(tmp_path_factory):
    stage = Stage()
    stage.home = tmp_path_factory.mktemp("proxy")
    stage.serve("/history", page())
    paint = f"{PROSE[:70]}\nThe tolls ended in 1988.\nDenied: The bridge is painted red. It is grey."
    stage.serve("/paint", (200, paint, {"content-type": "text/plain"}))
    variables = {"CITEPROOF_HOME": str(stage.home), "CITEPROOF_TAVILY_URL": stage.url}
    with serving("serve", *stage.options, **variables) as stage.proxy:
        yield stage
    stage.close()


@pytest.fixture
def stage(_stage):
    """The sources of BODY, and a running proxy whose judge is the stand-in."""
    _stage.reset()
    _stage.seen.clear()
    return _stage


@pytest.fixture
def write(stage):
    """Gives an article's HTML."""
    notes = {key: link(f"{stage.url}/{path}") for key, path in {"1": "history", "2": "paint", "3": "gone"}.items()}
    return lambda body=BODY: article(body, notes | {"a": "The count is from a survey.", "4": "A letter, 1990."})


@pytest.fixture
def open_tab(stage, write):
    return lambda body=BODY, **options: Tab(stage.proxy, **options).open(write(body))
