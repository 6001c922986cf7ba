"""Which words a marker covers, and the sentences and context that they come with. Every case runs in every markup."""

import pytest

from citeproof_core.article.claims import extract_claims
from tests.support.articles import CITATION_NEEDED, MARKUPS, article, link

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


def marked(claim):
    start, end = claim.covered
    return f"{claim.claim[:start]}«{claim.claim[start:end]}»{claim.claim[end:]}"


@pytest.mark.parametrize(
    ("body", "claims"),
    [
        (
            "It is old. It opened in 1932,{1} cost £4 million,{2} and shut. It fell.",
            [
                "«It is old. It opened in 1932,» cost £4 million, and shut.",
                "It opened in 1932, «cost £4 million,» and shut.",
            ],
        ),
        ("The deck was rebuilt.{1} It is steel.{2}", ["«The deck was rebuilt.»", "«It is steel.»"]),
        ("It opened in 1932{1}. It shut{2}.", ["«It opened in 1932»", "«It shut»"]),
        ("It won{1} and It won again.", ["«It won» and It won again."]),
        ("Red,{1} blue,{2} and blue, too.", ["«Red,» blue, and blue, too.", "Red, «blue,» and blue, too."]),
        (f"It is haunted{CITATION_NEEDED} and is listed.{{1}}", ["It is haunted «and is listed.»"]),
        ("It is in the U.S.{1} Berg built it.{2}", ["«It is in the U.S.»", "«Berg built it.»"]),
        ("It is old.{1}It is low.{2}", ["«It is old.»", "«It is low.»"]),
        ("It is old (very old{1}).", ["«It is old (very old»)."]),
        ("They were:{1} Berg and Lund. It fell.", ["«They were: Berg and Lund.»"]),
        ("橋は古く{1}、長い{2}。川は深い。", ["«橋は古く»、長い。", "橋は古く、«長い»"]),
        ("Sie ist alt{1} und lang. Sie fiel.", ["«Sie ist alt» und lang."]),
        ("Berg{1}<br>Lund{2}", ["«Berg»", "«Lund»"]),
        ("Berg built it,{1}<br>and Lund paid.", ["«Berg built it,» and Lund paid."]),
    ],
)
def test_a_claim_is_the_pages_own_whole_sentences(read, body, claims):
    found = read(f"<p>{body}</p>")
    assert list(map(marked, found)) == claims
    assert [each.claim[slice(*each.covered)] for each in found] == [each.text for each in found]


@pytest.mark.parametrize(
    ("body", "claim", "context"),
    [
        ("<p>It is old. Ada came.{2} She left.{1}</p>", "She left.", "Ada came."),
        (
            "<p>Ada came.</p><figure><figcaption>A dam</figcaption></figure><p>She left.{1}</p>",
            "She left.",
            "Ada came.",
        ),
        ("<div>From the free encyclopedia</div><p>She left.{1}</p>", "She left.", ""),
        ("<p>Lee said:</p><blockquote>It stands.</blockquote><p>She left.{1}</p>", "She left.", ""),
        ("<p>Il dit : « Oui.{2} » Elle part.{1}</p>", "Elle part.", "Il dit : « Oui. »"),
        ("<p>Il dit : « Oui. ».</p><p>Elle part.{1}</p>", "Elle part.", "Il dit : « Oui. »."),
        ("<p>Ada came.</p><h2>Later</h2><p>She left.{1}</p>", "She left.", ""),
        ("<p>It is old. Users include:</p><ul><li>Cars</li><li>Trains{1}</li></ul>", "Trains", "Users include:"),
        ("<p>Users:</p><ul><li>Trains<ul><li>At night{1}</li></ul></li></ul>", "At night", "Users: Trains"),
        ("<dl><dt>Deck</dt><dd>Steel{1}</dd></dl>", "Steel", "Deck"),
        (
            "<p>The mayor said:</p><blockquote><p>We are joined.{1}</p></blockquote>",
            "We are joined.",
            "The mayor said:",
        ),
        ("<blockquote>We are joined.{1}<cite>Ann Lee</cite></blockquote>", "We are joined.", "Ann Lee"),
        ("<blockquote>I read <cite>Dams</cite> twice.{1}</blockquote>", "I read Dams twice.", ""),
    ],
)
def test_the_lead_in_speaker_and_previous_sentence_are_context(read, body, claim, context):
    last = read(body)[-1]
    assert (last.claim, last.text, last.context) == (claim, claim, context)


@pytest.mark.parametrize("scope", ["paragraph", "sentence"])
@pytest.mark.parametrize(
    "body",
    [
        '<blockquote><p>%s</p><div class="templatequotecite">— Ann Lee{1}</div></blockquote>',
        '<blockquote><p>%s</p><div class="templatequotecite">— <cite>Ann Lee{1}</cite></div></blockquote>',
        '<blockquote><p>%s</p></blockquote><div class="templatequotecite"><p>— <cite>Ann Lee</cite>{1}</p></div>',
        '<blockquote><p>%s</p><p class="templatequotecite">— <cite>Ann Lee{1}</cite></p></blockquote>',
        "<blockquote><p>%s</p><cite>Ann Lee{1}</cite></blockquote>",
        "<blockquote><p>%s</p><p>— <cite>Ann Lee</cite>{1}</p></blockquote>",
        "<blockquote><p>%s</p><footer>— <cite>Ann Lee</cite>, 1932{1}</footer></blockquote>",
        "<blockquote>%s</blockquote><p><cite>Ann Lee{1}</cite></p>",
        "<blockquote>%s</blockquote><p>— Ann Lee{1}</p>",
        "<figure><blockquote>%s</blockquote><figcaption>Ann Lee{1}</figcaption></figure>",
        '<table class="cquote" role="presentation"><tr><td>“</td><td>%s</td><td>”</td></tr>'
        '<tr><td colspan="3" class="cquotecite"><cite>— Ann Lee{1}</cite></td></tr></table>',
    ],
)
def test_a_marker_in_a_credit_line_covers_the_quotation(read, body, scope):
    (claim,) = read(body % "It stands. We are joined.", scope=scope)
    assert (claim.claim, claim.text) == ("It stands. We are joined.",) * 2
    assert "Ann Lee" in claim.context


LIST = "<ul><li>Berg</li><li>Lund</li></ul>"
ROWS = "<tr><th>Year</th><th>Cars</th></tr><tr><td>1990</td><td>5</td></tr><tr><td>1991</td><td>7</td></tr>"
STATED = ("Year: 1990; Cars: 5", "Year: 1991; Cars: 7")


@pytest.mark.parametrize(
    ("body", "opening", "items"),
    [
        (f"<p>They were:{{1}}</p>{LIST}", "They were:", ("Berg", "Lund")),
        (f"<p>They were{{1}}:</p><div>{LIST}{LIST}</div>", "They were:", ("Berg", "Lund") * 2),
        (f"<p>By one list,{{1}} they were:</p>{LIST}", "By one list, they were:", ("Berg", "Lund")),
        (f"<p>They were as follows.{{1}}</p>{LIST}", "They were as follows.", ("Berg", "Lund")),
        (
            f"<p>They were:{{1}}</p><figure><figcaption>A dam</figcaption></figure>{LIST}",
            "They were:",
            ("Berg", "Lund"),
        ),
        (f"<h2>Engineers{{1}}</h2>{LIST}", "Engineers", ("Berg", "Lund")),
        (f"<ul><li>Chiefs:{{1}}{LIST}</li><li>Others</li></ul>", "Chiefs:", ("Berg", "Lund")),
        ("<dl><dt>Chief{1}</dt><dd>Berg</dd><dt>Clerk</dt><dd>Lund</dd></dl>", "Chief", ("Berg",)),
        (f"<p>They were:{{1}}</p><ul><li>Aas</li><li>Later:{{2}}{LIST}</li></ul>", "They were:", ("Aas",)),
        (f"<p>They were:{{1}}</p><ul><li>Aas</li><li>Moe{CITATION_NEEDED}</li></ul>", "They were:", ("Aas",)),
        ("<p>Lee said:{1}</p><blockquote><p>It stands.</p><cite>Lee</cite></blockquote>", "Lee said:", ("It stands.",)),
        ("<p>Lee said:{1}</p><p>“It stands.”</p><p>It fell.</p>", "Lee said:", ("“It stands.”",)),
        ("<p>Lee said:{1}</p><p>It stands.</p><p>It fell.</p>", "Lee said:", ("It stands.",)),
        ("<p>They were:{1}</p><p>• Berg</p><p>• Lund</p><p>It fell.</p>", "They were:", ("• Berg", "• Lund")),
        (f"<p>They were:{{1}}</p><p><b>Chiefs</b></p>{LIST}", "They were:", ("Chiefs", "Berg", "Lund")),
        (f"<p>Traffic grew:{{1}}</p><table>{ROWS}</table>", "Traffic grew:", STATED),
        (f"<table><caption>Traffic{{1}}</caption>{ROWS}</table>", "Traffic", STATED),
        (
            f"<table><caption>Traffic{{1}}</caption>{ROWS}<tr><td>1992</td><td>9{{2}}</td></tr></table>",
            "Traffic",
            STATED,
        ),
        (f"{LIST}<p>{{1}}</p>", "", ("Berg", "Lund")),
        (f"{LIST}<p>Source:{{1}}</p>", "", ("Berg", "Lund")),
        (f"{LIST}<dl><dd>Source: the council{{1}}</dd></dl>", "", ("Berg", "Lund")),
        (f"<table>{ROWS}</table><dl><dd>Source: the council{{1}}</dd></dl>", "", STATED),
        (f"<table>{ROWS}<tr><td></tr><tr><td>1992<td>9<tr><td>{{1}}</table>", "", (*STATED, "Year: 1992; Cars: 9")),
        (f"<h2>Chiefs</h2><p>Source: the council{{1}}</p>{LIST}", "", ("Berg", "Lund")),
        (f"<table>{ROWS}</table><p>Sources:{{1}}</p>", "", STATED),
        (f'<table>{ROWS}<tr><td colspan="2">Source:{{1}}</td></tr></table>', "", STATED),
        (f'<table>{ROWS}<tr><th colspan="2">Source 1: the council{{1}}</th></tr></table>', "", STATED),
        (f'<table><tr><td colspan="2">Source:{{1}}</td></tr>{ROWS}</table>', "", STATED),
        (f'<table><tr><th colspan="2">Traffic{{1}}</th></tr>{ROWS}</table>', "", STATED),
        (f"<table>{ROWS.replace('Cars', 'Cars{1}')}</table>", "", STATED),
        (
            '<table><tr><th>Year</th><th>Cars</th><th>Ref.</th></tr><tr><td>1990</td><td>5</td><td rowspan="2">{1}</td>'
            "</tr><tr><td>1991</td><td>7</td></tr><tr><td>1992</td><td>9</td><td></td></tr></table>",
            "",
            STATED,
        ),
        (
            '<table><tr><th>Pier</th><th>Builder</th></tr><tr><td>North</td><td rowspan="2">Berg{1}</td></tr>'
            "<tr><td>South</td></tr></table>",
            "",
            ("North, Builder: Berg", "South, Builder: Berg"),
        ),
    ],
)
def test_a_marker_covers_the_uncited_items_that_it_belongs_to(read, body, opening, items):
    claim = read(body)[0]
    assert (claim.items, claim.text) == (items, "\n".join([opening, *items]).strip())
    assert claim.claim[slice(*claim.covered)] == claim.text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (f"<p>It shut the following year.{{1}}</p>{LIST}", "It shut the following year."),
        (f"<p>It is old.{{1}} They were:</p>{LIST}", "It is old."),
        (f"<p>They were:{{1}}</p><h2>Others</h2>{LIST}", "They were:"),
        (f"<ul><li>Aas{{1}}{LIST}</li></ul>", "Aas"),
        ("<ul><li>Length: 9 km<li>Source: Lake Orm{1}<li>Mouth: the sea</ul>", "Source: Lake Orm"),
        ("<p>Lee said:{1}</p><blockquote>It stands.{2}</blockquote>", "Lee said:"),
        ('<p>It is old{1}</p><ul class="gallery"><li>A dam</li></ul>', "It is old"),
        (
            '<table class="infobox"><tr><th>Length<td>9 km<tr><th>Source<td>Lake Orm{1}</table>',
            "Lake Orm",
        ),
    ],
)
def test_a_marker_covers_nothing_that_it_does_not_introduce(read, body, text):
    claim = read(body)[0]
    assert (claim.text, claim.items) == (text, ())


def test_no_item_of_a_long_list_is_dropped(read):
    items = tuple(f"Engineer number {number}" for number in range(2000))
    assert read(f"<p>They were:{{1}}</p><ul><li>{'<li>'.join(items)}</ul>")[0].items == items


@pytest.mark.parametrize(
    ("cell", "claims"),
    [
        ("Berg{1}", ["Orm Bridge, Built by: «Berg»"]),
        ("Berg{1} (1932)", ["Orm Bridge, Built by: «Berg»"]),
        ("Berg{1} (1932)<br>Lund{2}", ["Orm Bridge, Built by: «Berg»", "Orm Bridge, Built by: «Lund»"]),
        ("Ann Berg<br>of Orm{1}", ["Orm Bridge, Built by: «Ann Berg of Orm»"]),
        ("Berg drew it,{1} and left.", ["Orm Bridge, Built by: «Berg drew it,» and left."]),
    ],
)
def test_an_infobox_value_has_its_label(read, cell, claims):
    found = read(f'<table class="infobox"><tr><th>Built by</th><td>{cell}</td></tr></table>')
    assert list(map(marked, found)) == claims


def test_table_cells_get_their_row_headers_and_caption(read):
    table = """<h2>Traffic<span class="mw-editsection">[edit]</span></h2>
    <table class="wikitable"><caption>Daily crossings{1}</caption>
    <tr><th rowspan="2">Year</th><th colspan="2">Vehicles</th><th rowspan="2">Ref.</th></tr>
    <tr><th>Cars</th><th>Vans</th></tr>
    <tr><th rowspan="2">1990</th><td>161,000{2}</td><td>900</td><td>{3}</td></tr>
    <tr><td>5</td><td>70{4}</td><td></td></tr></table>"""
    assert [(claim.text, claim.claim) for claim in read(table)] == [
        ("Daily crossings\nYear: 1990; Vehicles Cars: 5",) * 2,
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
