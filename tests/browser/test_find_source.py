import json

from playwright.sync_api import expect

from tests.support.web import PROSE, page

TAGGED = "The Orm Bridge was painted green in 1999."
TAG = "<sup class=\"noprint Inline-Template Template-Fact\">[''[[Help:Citation needed|citation needed]]'']</sup>"


def test_find_a_source(new_tab, editor, wiki, stage):
    def search(seen):
        claim = json.loads(seen.body)["query"]
        urls = [
            "https://en.wikipedia.org/wiki/Orm",
            "https://www.wikiwand.com/en/Orm",
            stage.serve("/mirror", page(f"From Wikipedia, the free encyclopedia. {PROSE}\n{claim}")),
            stage.serve(f"/{len(claim)}|s", page(f"{PROSE}\n{claim}", "Paint | News }}")),
        ]
        return {"results": [{"title": "A page", "url": url, "content": claim} for url in urls]}

    stage.serve("/search", search)
    text = (
        f"It is long. {TAGGED}{TAG} Otters live under the Orm Bridge.<ref>[{stage.url}/gone Dead]</ref>\n<references/>"
    )
    editor.pages["Tagged Orm"].edit(text)
    tab = new_tab(editor).open(f"{wiki.url}/index.php?title=Tagged_Orm").ready()
    tab.page.get_by_role("link", name="citation needed").click()
    expect(tab.sidebar.locator("#citeproof-claim")).to_have_text(TAGGED)
    assert "/search" not in stage.paths
    tab.press("Find a source")
    expect(tab.sidebar.locator("#citeproof-leads mark")).to_have_text([TAGGED])
    tab.press("Copy {{cite web}}")
    expect(tab.sidebar.locator("#citeproof-copied")).to_contain_text("Copied")
    template = tab.page.evaluate("navigator.clipboard.readText()")
    assert template.startswith(
        f"{{{{cite web |url={stage.url}/{len(TAGGED)}%7Cs |title=Paint &#124; News &#125;&#125; |website="
    )

    assert tab.check(0) == "source_unavailable"
    tab.press("Find a source")
    expect(tab.sidebar.locator("#citeproof-leads mark")).to_have_text(["Otters live under the Orm Bridge."])
    stage.serve("/search", (432, {}))
    editor.pages["Tagged Orm"].edit(f"The Orm Bridge is the oldest.{TAG}")
    tab = new_tab(editor).open(f"{wiki.url}/index.php?title=Tagged_Orm").ready()
    tab.page.get_by_role("link", name="citation needed").click()
    tab.press("Find a source")
    expect(tab.sidebar.locator("#citeproof-leads .citeproof-warning")).to_contain_text("Tavily is out of quota")
