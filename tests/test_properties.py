"""Seeded property tests."""

import csv
import html
import io
import json
import re
from contextlib import redirect_stderr

import lxml.html
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from citeproof.checks.checked import Checked
from citeproof.cli.output import say
from citeproof.documents.blocks import Block
from citeproof.documents.claims import parse
from citeproof.documents.values import Document, File
from citeproof.factcheck.statements import by_rules, sentences_of
from citeproof.reports.citations import CitationReport
from citeproof.reports.html.cards import citation_cards
from citeproof.reports.html.sheet import sheet
from citeproof.reports.markdown_escaping import markdown_text
from citeproof.reports.table import line
from citeproof.server.uploads import attachment
from citeproof_core.article.claims import extract_claims
from citeproof_core.evidence.passages import Index
from citeproof_core.evidence.quotes import locate
from citeproof_core.judges.reply import parse_reply
from citeproof_core.judges.verdict import decide
from citeproof_core.ports import Failure
from citeproof_core.reports import wikitext_escaping
from citeproof_core.text.quantities import find_quantities
from citeproof_core.values import Judgement, Part, Source, Status
from citeproof_gadget.worker.views.widgets import element
from tests.support.articles import CITATION_NEEDED, MARKUPS, article
from tests.support.fakes import answer, claim

TAGS = "p ul li dl dd table tr td th caption blockquote h2 i sup span div".split()
WORDS = ["It ", "and ", "She was born. ", "The bridge opened, ", "1932", ". ", "(", "“", "橋。", "—", "&amp;", "\n"]
PIECES = [*(f"<{tag}>" for tag in TAGS), *(f"</{tag}>" for tag in TAGS), *WORDS, "{1}", "{2}", "{a}", CITATION_NEEDED]
text = st.lists(st.sampled_from(WORDS) | st.text(max_size=8), max_size=60).map("".join)


@given(
    st.lists(st.sampled_from(PIECES), max_size=50), st.sampled_from(MARKUPS), st.sampled_from(["paragraph", "sentence"])
)
def test_one_claim_per_marker_in_any_tag_soup(pieces, markup, scope):
    claims = extract_claims(article("".join(pieces), markup=markup), scope=scope)
    assert [each.label for each in claims] == [piece[1] for piece in pieces if piece[0] == "{"]


@given(text, text, st.integers(0, 400))
def test_passages_are_the_sources_own_words_within_the_budget(words, source, budget):
    passages = Index(Source(text=source)).select(claim(words), budget)
    assert all(source[each.start : each.end] == each.text for each in passages)
    assert sum(len(each.text) for each in passages) <= budget
    if any(map(str.isalnum, source)) and len(source) <= budget:
        assert passages


@given(text, text)
def test_a_sentence_is_found_whatever_surrounds_it(before, after):
    source = f"{before} Ravens’ nests fill the arch {after}"
    ((start, end),) = locate("ravens' nests  fill the arch", source).spans
    assert source[start:end] == "Ravens’ nests fill the arch"


@given(st.integers(1, 10**12), st.sampled_from(["{:,}", "${:,}", "{} km", "about {:,} acres", "{}%"]))
def test_an_amount_backs_itself_but_not_its_double(number, form):
    (amount,), (double,) = (find_quantities(form.format(value)) for value in (number, 2 * number))
    assert amount.is_backed_by(amount) and not amount.is_backed_by(double)


@given(text, st.data())
def test_no_beginning_of_an_answer_is_an_answer(quote, data):
    whole = answer(("It opened", "supported", quote), ("in 1932", "absent", ""))
    assert len(parse_reply(whole)[0]) == 2
    try:
        parts = parse_reply(whole[: data.draw(st.integers(0, len(whole) - 1))])
    except Failure:
        parts = None
    assert parts is None


@given(text, st.data())
def test_a_displayed_quote_is_always_in_the_source(source, data):
    start = data.draw(st.integers(0, len(source)))
    quote = data.draw(
        st.sampled_from([source[start : start + 60], source[start:].upper(), f"{source[:20]} … {source[start:]}"])
        | text
    )
    status = data.draw(st.sampled_from([Status.SUPPORTED, Status.CONTRADICTED]))
    finding = decide(
        claim("It opened."), Judgement("j", (Part("It opened.", status, quote),)), [Source(text=source)], ()
    )
    assert all(part.quote in source for part in finding.parts)
    assert all(source[each.start : each.end] == each.text for each in finding.evidence)
    assert bool(finding.evidence) == (finding.verdict != "inconclusive")


@given(text | st.text("0123456789.,$%- kmb", max_size=40))
def test_amounts_lie_in_their_text_and_back_themselves(words):
    words += " and then 12 km"
    found = find_quantities(words)
    assert found and all(0 <= each.start < each.end <= len(words) and each.is_backed_by(each) for each in found)


@given(
    st.recursive(
        st.none() | st.integers() | text,
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["parts", "text", "status", "quote"]), inner),
    )
)
def test_any_json_is_an_answer_or_a_failure(value):
    try:
        parts = parse_reply(json.dumps({"parts": value}))[0]
    except Failure as failure:
        assert failure.cause == "bad_reply"
    else:
        assert all(part.text for part in parts)


OPENING = "The Orm Bridge was opened in 1932 (https://s.example/a). The tolls were ended in 1988.\n\nStart "
MARKDOWN = [
    "[7]",
    "[^a]",
    "\n\n",
    "\n",
    "- ",
    "> ",
    "# ",
    "| a | b |\n|-|-|\n| ",
    " | ",
    "**",
    "Sources: ",
    "(Olin, 2021)",
    "https://s.example/b ",
    "According to ",
]


@given(
    st.lists(st.sampled_from([*WORDS, *MARKDOWN, "[1]", "References\n", "1. ", "<b>", "¹"]), max_size=40),
    st.sampled_from(["a.md", "a.txt", "a.html"]),
)
def test_any_document_is_read_and_each_claim_lies_in_it(pieces, name):
    document = parse(File(name, "".join([OPENING, *pieces]).encode()))
    assert document.markers
    for each in document.markers:
        assert 0 <= each.spot.start <= each.spot.end <= len(document.blocks[each.spot.block].text)
    checked = Checked.of_document(document)
    drawn = lxml.html.fragment_fromstring(sheet(document, citation_cards(CitationReport([checked])).all), "div")
    assert len(drawn.find_class("marker")) == len(checked.ledger.entries)
    claims = [statement.claim for statement in by_rules(document, sentences_of(document, with_cited=True)[0])]
    assert claims and all(claims)


@given(st.lists(st.sampled_from([*WORDS[:-2], "\n\n", "\n", "\n- ", "{}"]), max_size=40))
def test_one_result_per_marker_in_a_document(pieces):
    body = "".join(piece.replace("{}", f"x{at}y [{at + 1}] ") for at, piece in enumerate(pieces))
    labels = [each.claim.label for each in parse(File("a.md", f"Start {body}".encode())).citations]
    assert sorted(map(int, labels)) == [at + 1 for at, piece in enumerate(pieces) if piece == "{}"]


hostile = st.lists(
    st.sampled_from([*"<>[]{}|&*_`~=+@-'\"\\#!:\n\r\t\x1b\u202e", "a", " ", "http://x.example", "lt;"])
    | st.text(max_size=3)
).map("".join)


def visible(words):
    return "".join(char for char in words if char.isprintable() and not char.isspace())


@given(hostile)
def test_text_stays_text_in_wikitext(words):
    escaped = wikitext_escaping.escape(words)
    assert re.sub(r"&#(\d+);", lambda found: chr(int(found[1])), escaped) == wikitext_escaping.one_line(words)
    assert not re.search(r"[<>\[\]{}|\n]|''|~~~|__|://|^[*#:;=!]", escaped)


@given(hostile)
def test_text_stays_text_in_markdown(words):
    rendered = MarkdownIt().enable("strikethrough").render(f"a {markdown_text(words)} a")
    assert re.findall(r"<\w+", rendered) == ["<p"]
    assert visible(html.unescape(rendered)) == f"<p>a{visible(words)}a</p>"


@given(hostile)
def test_text_stays_text_in_a_spreadsheet(words):
    ((cell, other),) = csv.reader(io.StringIO(line([words, "next"]), newline=""))
    assert other == "next"
    assert not re.match(r"\s*[=+@-]", cell)
    assert visible(words) in (visible(cell), visible(cell[1:]))


@given(hostile)
def test_text_stays_text_in_the_sidebar_the_page_and_a_terminal(words):
    page = sheet(Document("a", blocks=(Block("paragraph", words),)), [])
    for markup in (element("p", words, title=words), page):
        inner = re.fullmatch(r'<p(?: [\w-]+="[^"<>]*")*>([^<>]*)</p>', markup)
        assert html.unescape(inner[1]) == words
    with redirect_stderr(io.StringIO()) as terminal:
        say(words)
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", terminal.getvalue())


@given(hostile)
def test_any_name_makes_a_valid_header(words):
    assert re.fullmatch(
        r'attachment; filename="[\w.-]*"(; filename\*=UTF-8\'\'[\w%.~-]+)?',
        attachment(words, b"").headers["content-disposition"],
        re.A,
    )
