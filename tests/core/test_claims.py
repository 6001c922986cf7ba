"""Which words a marker covers, and how they are made to stand alone. Every case runs in every markup."""

import pytest

from citeproof_core.article.claims import extract_claims
from tests.support.articles import CITATION_NEEDED, MARKUPS, article, link

BIOGRAPHY = "<p>Ada Varga (born 3 May 1950) is a chemist. She works in Pécs, and her field is dyes.</p>"
PAGE_TAG = '<sup class="reference nowrap"><span title="Page: 212">:&#8202;212&#8202;</span></sup>'


@pytest.fixture(params=MARKUPS)
def read(request):
    def read(body, notes=None, scope="paragraph", **options):
        return extract_claims(article(body, notes, markup=request.param, **options), scope=scope)

    return read


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ("<p>It opened in 1932.{1} It shut in 1990.{2} Uncited.</p>", ["It opened in 1932.", "It shut in 1990."]),
        ("<p>It opened in 1932{1}. It shut in 1990{2}.</p>", ["It opened in 1932", "It shut in 1990"]),
        ("<p>Before.</p><p>It is <b>very</b> <a href='/x'>long</a> &amp; low.{1}</p>", ["It is very long & low."]),
        ("<p>It opened in 1932.{1}{2} {3}</p>", ["It opened in 1932."] * 3),
        ("<p>It opened in 1932.{1}{1}</p>", ["It opened in 1932."] * 2),
        (
            '<p>It is old.{1}<sup class="noprint Inline-Template">[<i>failed\u00a0verification</i>]</sup> '
            "It is low.{2}</p>",
            ["It is old.", "It is low."],
        ),
        ("<p>It is <style>.mw-parser-output .x{color:red}</style>very low.{1}</p>", ["It is very low."]),
        ('<p>It is <span style="display: none">000123</span>very low.{1}</p>', ["It is very low."]),
        (f"<p>It is old.{{1}}{PAGE_TAG} It is low.{{2}}</p>", ["It is old.", "It is low."]),
        (f"<p>It is haunted.{CITATION_NEEDED} It opened in 1932.{{1}}</p>", ["It opened in 1932."]),
        ("<p>It is old{a} and very low.{1}</p>", ["It is old", "It is old and very low."]),
        ("<ul><li>A. Name{1} - held office. More text.</li></ul>", ["A. Name"]),
        ("<p>It weighs 5×10<sup>6</sup> kg.{1}</p>", ["It weighs 5×10^6 kg."]),
        (
            '<p>So <span class="mwe-math-element"><math><semantics><msup><mi>x</mi><mn>2</mn></msup>'
            '<annotation encoding="application/x-tex">{\\displaystyle x^2}</annotation></semantics></math>'
            '<img alt="{\\displaystyle x^2}"></span> is positive.{1}</p>',
            ["So x^2 is positive."],
        ),
        ('<h2>Traffic{1}<span class="mw-editsection">[<a href="/e">edit</a>]</span></h2>', ["Traffic"]),
        ("<p>הגשר נפתח בשנת 1932.\u200f{1} הוא נסגר.{2}</p>", ["הגשר נפתח בשנת 1932.", "הוא נסגר."]),
        ("<p>橋は1932年に開通した{1}。全長は300mである{2}。</p>", ["橋は1932年に開通した", "全長は300mである"]),
        ("<p>It is old.{1}<p>It is <i>low.{2}<li>It is red.{3}", ["It is old.", "It is low.", "It is red."]),
    ],
)
def test_text_is_the_words_between_citations(read, body, texts):
    assert [claim.text for claim in read(body, {"a": "This is disputed."})] == texts


@pytest.mark.parametrize(
    ("words", "last"),
    [
        ("It is old. It was opened by Dr. Smith in 1932.", "It was opened by Dr. Smith in 1932."),
        ("It is old. J. R. Smith of the U.S. Army built it.", "J. R. Smith of the U.S. Army built it."),
        ("Мост стар. О нём писал А. С. Пушкин в 1830 году.", "О нём писал А. С. Пушкин в 1830 году."),
        ("Sie ist alt. Sie fiel am 9. November 1989.", "Sie fiel am 9. November 1989."),
        ("It cost $1.5 million. It is No. 4 on the list.", "It is No. 4 on the list."),
        ("橋は古い。全長は300mである。", "全長は300mである。"),
    ],
)
def test_sentence_scope(read, words, last):
    assert read(f"<p>{words}{{1}}</p>", scope="sentence")[0].text == last
    assert read(f"<p>{words}{{1}}</p>")[0].text == words


@pytest.mark.parametrize(
    ("body", "standalone"),
    [
        ("<p>The bridge opened in 1932,{1} cost £4.2 million,{2}</p>", "The bridge cost £4.2 million,"),
        ("<p>The bridge opened in 1932,{1} and is listed.{2}</p>", "The bridge is listed."),
        ("<p>The bridge opened in 1932,{1} but the road came later.{2}</p>", "The road came later."),
        (f"<p>The bridge is haunted{CITATION_NEEDED} and is listed.{{2}}</p>", "The bridge is listed."),
        ("<p>The works grew to include paint on steel,{1} a ramp,{2}</p>", "The works grew to include a ramp,"),
        (
            "<p>The toll led to a rise in fares,{1} making the trip dear.{2}</p>",
            "The toll led … making the trip dear.",
        ),
        ("<p>The deck was rebuilt in 1970.{1} It is made of steel.{2}</p>", "The deck is made of steel."),
        ("<p>The town built a school.{1} It is made of steel.{2}</p>", "It is made of steel."),
        ("<p>The deck was rebuilt.{1} It is said that it sways.{2}</p>", "It is said that it sways."),
        ("<p>Its users include:</p><ul><li>Night trains{2}</li></ul>", "Its users include: Night trains"),
        ("<h2>Awards</h2><ul><li>Steel Prize, 1933{2}</li></ul>", "Orm Bridge, Awards: Steel Prize, 1933"),
        ("<p>The mayor said:</p><blockquote><p>We are joined.{2}</p></blockquote>", "The mayor said: We are joined."),
        (
            '<blockquote><p>We are joined.</p><div class="templatequotecite">— Ann Lee{2}</div></blockquote>',
            "Ann Lee: We are joined.",
        ),
        (
            '<table class="infobox"><tr><th>Conservation status</th><td>Least Concern{2}</td></tr></table>',
            "Orm Bridge, Conservation status: Least Concern",
        ),
        (
            '<table class="infobox"><tr><th colspan="2">Status</th></tr>'
            '<tr><td colspan="2">Least Concern{2}</td></tr></table>',
            "Orm Bridge, Status: Least Concern",
        ),
    ],
)
def test_claim_stands_alone(read, body, standalone):
    assert read(body)[-1].claim == standalone


@pytest.mark.parametrize(
    ("words", "standalone"),
    [
        ("She had never flown before.{1}", "Ada Varga had never flown before."),
        ("In 1990, her book won a prize.{1}", "In 1990, Ada Varga's book won a prize."),
        ("Her sister was a pilot.{2} She had never flown before.{1}", "She had never flown before."),
        ("Kahn was hired in 1990.{2} She had never flown before.{1}", "She had never flown before."),
        ("He had never flown before.{1}", "He had never flown before."),
    ],
)
def test_a_pronoun_gets_its_referent_only_where_that_is_safe(read, words, standalone):
    assert read(f"{BIOGRAPHY}<p>{words}</p>", title="Ada Varga (chemist)")[-1].claim == standalone


def test_table_cells_get_their_row_headers_and_caption(read):
    table = """<h2>Traffic<span class="mw-editsection">[edit]</span></h2>
    <table class="wikitable"><caption>Daily crossings{1}</caption>
    <tr><th rowspan="2">Year</th><th colspan="2">Vehicles</th><th rowspan="2">Ref.</th></tr>
    <tr><th>Cars</th><th>Vans</th></tr>
    <tr><th rowspan="2">1990</th><td>161,000{2}</td><td>900</td><td>{3}</td></tr>
    <tr><td>5</td><td>70{4}</td><td></td></tr></table>"""
    assert [(claim.text, claim.claim) for claim in read(table)] == [
        ("Daily crossings", "Orm Bridge, Traffic: Daily crossings"),
        ("161,000", "Orm Bridge, Daily crossings, 1990, Vehicles Cars: 161,000"),
        ("1990; 161,000; 900", "Orm Bridge, Daily crossings: Year: 1990; Vehicles Cars: 161,000; Vehicles Vans: 900"),
        ("70", "Orm Bridge, Daily crossings, 1990, Vehicles Vans: 70"),
    ]


def test_each_marker_has_a_result_and_adjacent_ones_share_a_group(read):
    claims = read("<p>It is old.{1} It is low.{2}{a}{2}{3}</p>", {"a": "This is disputed."})
    assert [(claim.label, claim.kind, claim.group) for claim in claims] == [
        ("1", "citation", None),
        ("2", "citation", 1),
        ("a", "note", None),
        ("2", "citation", 1),
        ("3", "citation", 1),
    ]
    assert [claim.marker for claim in claims if claim.label == "2"] == ["cite_ref-2-0", "cite_ref-2-1"]


def test_citations_inside_a_note_are_checked(read):
    note, inner = read("<p>It is old.{a}</p>", {"a": "An earlier bridge stood on the same site.{1}"})
    assert (note.kind, note.urls) == ("note", ())
    assert (inner.kind, inner.text) == ("citation", "An earlier bridge stood on the same site.")
    assert inner.urls == ("https://example.org/1",)


@pytest.mark.parametrize(
    ("label", "footnote", "kind"),
    [
        ("1", "The figure leaves out the ramps at either end.", "note"),
        ("1", "Lee, Ann (1990). <i>Bridges</i>. Orm Press.", "citation"),
        ("a", link("https://example.org/x"), "citation"),
        ("a", f"The figure leaves out the ramps, which are long; see {link('https://example.org/x', 'this')}.", "note"),
    ],
)
def test_content_decides_between_note_and_citation(read, label, footnote, kind):
    assert read(f"<p>It is old.{{{label}}}</p>", {label: footnote})[0].kind == kind


def test_a_marker_whose_footnote_is_missing_is_kept():
    html = '<p>It is old.<sup class="reference"><a href="#cite_note-9">[9]</a></sup></p>'
    assert [(each.marker, each.label, each.text, each.urls) for each in extract_claims(html)] == [
        (None, "9", "It is old.", ())
    ]


def test_deep_nesting_loses_no_marker(read):
    assert [claim.text for claim in read("<div>" * 3000 + "It is old.{1}")] == ["It is old."]


def test_title_language_and_section(read):
    claim = read("<h2>Bau</h2><h3>Kosten</h3><p>Sie war teuer.{1}</p>", title="Ormbrücke", language="de")[0]
    assert (claim.title, claim.language, claim.section) == ("Ormbrücke", "de", "Bau > Kosten")
