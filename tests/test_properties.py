"""Seeded property tests."""

from hypothesis import given
from hypothesis import strategies as st

from citeproof_core.article.claims import extract_claims
from citeproof_core.passages import Index
from citeproof_core.ports import Failure
from citeproof_core.quantities import find_quantities
from citeproof_core.quotes import locate
from citeproof_core.reply import parse_reply
from citeproof_core.values import Source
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
