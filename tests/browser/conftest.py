import pytest

from tests.support.chromium import Tab, launched
from tests.support.commands import run
from tests.support.needs import program
from tests.support.wiki import PASSWORD, free_port


@pytest.fixture(scope="package")
def browser():
    program("npm")  # the proxy gets the runtimes with it
    with launched() as running:
        yield running


@pytest.fixture
def new_tab(browser):
    tabs = []

    def new_tab(site=None, **options):
        tabs.append(Tab(browser, site, **options))
        return tabs[-1]

    yield new_tab
    for tab in tabs:
        tab.context.close()


@pytest.fixture(scope="package")
def proxy_port():
    return str(free_port())


@pytest.fixture(scope="package")
def editor(wiki, proxy_port):
    """A user who has run `citeproof install`."""
    site = wiki.add_user("Editor")
    options = ("--wiki", wiki.url, "--user", "Editor", "--proxy", f"localhost:{proxy_port}", "--yes")
    done = run("install", *options, CITEPROOF_WIKI_PASSWORD=PASSWORD)
    assert done.returncode == 0, done.stderr
    return site
