import pytest

from tests.support.stage import Stage
from tests.support.web import page

ARTICLE = """The deck was replaced after a flood in 1970.<ref name="a">[{url}/history?{n} History]</ref><ref name="a" />
The bridge is painted red.<ref name="b">[{url}/paint Paint]</ref>
== Use ==
=SUM(1) is carved on pier {n}.<ref name="a" /> Otters live under the bridge.<ref>[{url}/gone A dead link]</ref>
The tolls ended in 1988.<ref name="a" /><ref name="b" /> Lee wrote a book about it.<ref>Lee, A. (1990). ''Orm''.</ref>
{{{{Failed verification}}}}[[Category:Bridges]]<references />"""


@pytest.fixture(scope="session")
def site(wiki):
    return wiki.log_in("Admin")


@pytest.fixture(scope="session")
def _stage(site):
    """Six articles, "Span 0" to "Span 5", with their sources and a chat service."""
    stage = Stage()
    stage.serve("/history", page())
    stage.serve("/paint", page("The tolls ended in 1988.\nDenied: The bridge is painted red. It is grey."))
    for number in range(6):
        site.pages[f"Span {number}"].edit(ARTICLE.format(url=stage.url, n=number))
    site.pages["Old span"].edit("#REDIRECT [[Span 1]]")
    yield stage
    stage.close()


@pytest.fixture
def stage(_stage):
    _stage.reset()
    return _stage
