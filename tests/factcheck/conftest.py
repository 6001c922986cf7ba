import pytest

from citeproof.checks.recipe import Recipe
from citeproof.checks.wiring import Wiring
from citeproof.config.settings import Settings
from citeproof.documents.values import Document
from citeproof.factcheck.service import FactChecks
from citeproof.factcheck.values import Fact
from citeproof.judges.choice import configured
from tests.documents.conftest import browser, chat, stage, tab
from tests.support.searching import fixture

__all__ = ["browser", "chat", "stage", "tab"]
REUTERS, BBC = "https://www.reuters.com/a", "https://www.bbc.co.uk/b"  # never fetched, so their snippets are read


@pytest.fixture
def finds(stage, tmp_path, monkeypatch):
    """Sets what a search for a claim finds."""
    monkeypatch.setenv("SEARCH_FIXTURES_DIR", str(tmp_path / "fixtures"))
    return lambda query, *hits: fixture(tmp_path / "fixtures", query, *hits)


async def check(claim, document=None):
    async with Wiring(Settings.load()) as wiring:
        checker = await FactChecks(wiring).checker(Recipe(configured(wiring.settings)), document or Document(""))
        return await checker.check(Fact(id="claim-1", claim=claim, type="technical"))
