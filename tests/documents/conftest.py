import pytest

from tests.support.chromium import Tab, launched
from tests.support.stage import Stage
from tests.support.web import page

OPENED = "The deck was replaced after a flood in 1970."


@pytest.fixture
def stage(tmp_path, monkeypatch):
    """Sources and a chat service, and a new home and folder to work in."""
    monkeypatch.setenv("CITEPROOF_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    stage = Stage()
    stage.serve("/history*", page())
    stage.serve("/paint", page("The tolls ended in 1988.\nDenied: The bridge is painted red. It is grey."))
    yield stage
    stage.close()


@pytest.fixture
def report(stage, tmp_path):
    """One citation each that is supported, contradicted, dead and unresolved."""
    text = f"# The Orm\n\n{OPENED}[^1] The bridge is painted red.[^2]\n\nOtters live there.[^3] It is long.[^4]\n\n"
    path = tmp_path / "report.md"
    path.write_text(
        text + "".join(f"[^{n}]: {stage.url}/{name}\n" for n, name in enumerate(["history", "paint", "gone"], 1))
    )
    return path


@pytest.fixture
def chat(stage, monkeypatch):
    """The stage's chat service is the configured judge."""
    monkeypatch.setenv("CITEPROOF_BASE_URL", f"{stage.url}/v1")
    monkeypatch.setenv("CITEPROOF_MODEL", "literal")
    return stage


@pytest.fixture
def browser():
    with launched() as running:
        yield running


@pytest.fixture
def tab(browser):
    return Tab(browser)
