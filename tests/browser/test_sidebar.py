"""The sidebar's flows on a real MediaWiki, with a stand-in for the chat service."""

import os
import re
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import lxml.html
from playwright.sync_api import expect

from tests.browser.conftest import HOSTILE, VERDICTS
from tests.support.pdfs import pdf


def clipboard(tab):
    expect(tab.sidebar.locator("#citeproof-copied")).to_contain_text("Copied")
    return tab.page.evaluate("navigator.clipboard.readText()")


def lines(tab):
    return tab.sidebar.locator("#citeproof-list bdi")


def logged(sql, *values):
    with closing(sqlite3.connect(Path(os.environ["CITEPROOF_HOME"]) / "store.sqlite")) as database:
        return database.execute(sql, values).fetchall()


def test_one_citation(new_tab, editor, publish, stage):
    article = publish()
    tab = new_tab(editor).open(article.url).ready()
    assert (tab.check(2), tab.highlighted()) == ("partial", "It is busy. The tolls ended in 1988.")
    expect(tab.sidebar.locator("[data-part=absent]")).to_have_text("It is busy")
    expect(tab.sidebar.locator("[data-part=supported]")).to_have_text("The tolls ended in 1988")
    expect(tab.sidebar).to_contain_text("Read from the live page at localhost. Judged by openai/literal.")
    link = tab.sidebar.get_by_role("link", name="Open the source here")
    expect(link).to_have_attribute("href", f"{stage.url}/paint#:~:text=The%20tolls%20ended%20in%201988.")

    tab.press("Copy {{failed verification}}")
    assert clipboard(tab) == f"{{{{failed verification|date={date.today():%B %Y}|reason=Parts: absent, supported.}}}}"
    with tab.context.expect_page() as opened:
        tab.sidebar.get_by_role("link", name="Edit this section").click()
    expect(opened.value.locator("#wpTextbox1")).to_have_value(re.compile("^== Use ==[^=]*name="))
    expect(opened.value.locator("#wpSummary")).to_have_value(re.compile(r"Checked citation 2 .*\(Partly supported\)"))
    opened.value.close()

    tab.sidebar.get_by_role("button", name="No", exact=True).click()
    tab.sidebar.locator("#citeproof-rating").get_by_role("button", name="Supported", exact=True).click()
    expect(tab.sidebar.locator("#citeproof-rating")).to_contain_text("Your rating is recorded")
    query = "SELECT verdict, rating, corrected_verdict FROM checks JOIN feedback USING (check_id) WHERE article_title=?"
    assert logged(query, article.name) == [("partial", -1, None), ("partial", None, "supported")]

    assert tab.check(3) == "not_supported"
    expect(tab.sidebar).to_contain_text("Closest passages")
    tab.sidebar.get_by_role("searchbox").press_sequentially("steel  ARCH")
    expect(tab.sidebar.locator("#citeproof-find mark")).to_have_text("steel arch")

    assert tab.check(4) == "source_unavailable"
    scan = {"name": "a.pdf", "mimeType": "application/pdf", "buffer": pdf([(50, 700, "Otters live under the bridge.")])}
    tab.sidebar.locator("input[type=file]").set_input_files(scan)
    expect(tab.marker(4)).to_have_attribute("data-citeproof", "supported")
    expect(tab.sidebar.locator("blockquote")).to_contain_text("Page 1")

    tab.marker(5).click()
    expect(tab.sidebar).to_contain_text("This is an explanatory note")
    assert tab.check(6) == "partial"
    expect(tab.sidebar.locator(".citeproof-together summary")).to_contain_text("[2][1] together: Supported")
    assert tab.errors == [] and len(list(article.revisions())) == 1


def test_verify_all_and_its_report(new_tab, editor, publish, wiki):
    article = publish()
    tab = new_tab(editor).open(article.url).ready()
    assert tab.verify_all() == VERDICTS
    assert tab.marker(1).evaluate("(each) => getComputedStyle(each, '::after').content").startswith('"✗"')
    expect(lines(tab)).to_have_text(["[2]", "[1]", "[2]", "[3]", "[1]", "[2][1]"])
    tab.sidebar.get_by_label("Order").select_option("article")
    tab.page.click("#citeproof-filter-supported")
    expect(lines(tab)).to_have_text(["[2]", "[2]", "[1]", "[3]"])
    for key, words in ("n", "painted red"), ("n", "It is busy"), ("p", "painted red"), ("p", "Otters"):
        tab.page.keyboard.press(key)
        expect(tab.sidebar.locator(".citeproof-claim")).to_contain_text(words)
    tab.page.keyboard.press("Escape")
    expect(tab.sidebar.locator("#citeproof-list button").last).to_be_focused()

    tab.press("Copy wiki report")
    editor.pages[f"Talk:{article.name}"].edit(clipboard(tab))
    shown = lxml.html.fromstring(editor.parse(page=f"Talk:{article.name}")["text"]["*"])
    rows = [[cell.text_content().strip() for cell in row] for row in shown.iter("tr")]
    assert rows[0] == ["#", "Verdict", "Source", "Quote", "Comments"] and [len(row) for row in rows] == [5] * 4
    assert rows[1][3] == f"Denied: The bridge is painted red. {HOSTILE}"
    assert not shown.xpath("//td[4]//a | //td[4]//i//i | //*[@class='references']")
    revision = next(article.revisions())["revid"]
    assert shown.xpath("//td[1]/a/@href")[0].endswith(f"Special:PermanentLink/{revision}#cite_ref-b_2-0")

    tab.sidebar.get_by_label("Include citations that did not fail").check()
    tab.press("As plain text")
    expect(tab.sidebar.locator("textarea")).to_have_value(re.compile(r"\[2\]\[1\] Supported"))
    assert f"oldid={revision}" in clipboard(tab) and tab.errors == []


def test_stop_resume_reload_and_edit(new_tab, editor, publish, stage):
    article = publish()
    tab = new_tab(editor).open(article.url).ready()
    stage.model_seconds = 3
    tab.page.click("#citeproof-verify-all")
    assert tab.verdict(4) == "source_unavailable"
    expect(tab.sidebar).to_contain_text("1 of 7 checked")
    tab.press("Stop")
    expect(tab.page.locator("#citeproof-verify-all")).to_have_text("Verify the rest (6)")
    tab.page.wait_for_timeout(4000)
    assert tab.marks().count(None) == 7
    stage.model_seconds = 0
    assert tab.verify_all() == VERDICTS

    stage.asked.clear()
    assert tab.open(article.url).ready().marks() == VERDICTS
    tab.marker(3).click()
    tab.sidebar.get_by_role("searchbox").fill("mayor")
    expect(tab.sidebar.locator("#citeproof-find mark")).to_have_text("mayor")

    # As the visual editor does after a save. The new first citation renumbers the rest.
    article.edit("It is new.<ref>A letter, 1990.</ref> " + editor.pages[article.name].text().replace("Ghosts", "Monks"))
    replace = """(html) => mw.hook('wikipage.content').fire($('#mw-content-text').html(html))"""
    tab.page.evaluate(replace, editor.parse(page=article.name)["text"]["*"])
    expect(tab.page.locator("#citeproof-verify-all")).to_have_text("Verify the rest (2)")
    assert tab.verify_all() == ["source_unavailable", *VERDICTS]
    assert stage.asked == ["Monks walk on it."] and tab.errors == []

    stage.model_seconds = 3
    tab.press("Verify all again")
    expect(tab.marker(1)).not_to_have_attribute("data-citeproof", "supported")
    assert tab.verdict(1) == "supported"


def test_a_dead_worker_is_replaced_once(new_tab, editor, publish):
    tab = new_tab(editor).open(publish().url).ready()
    assert tab.check(0) == "supported"
    tab.page.wait_for_timeout(300)
    tab.page.workers[-1].evaluate("setTimeout(close)")
    expect(tab.sidebar).to_contain_text("was started again")
    expect(tab.ready().sidebar).to_contain_text("1 of 7 checked")
    tab.page.workers[-1].evaluate("setTimeout(close)")
    expect(tab.sidebar).to_contain_text("keeps stopping")


def test_without_webassembly(new_tab, editor, publish):
    tab = new_tab(editor)
    tab.context.add_init_script("delete window.WebAssembly")
    expect(tab.open(publish().url).sidebar).to_contain_text("WebAssembly is turned off")
