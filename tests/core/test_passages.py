import pytest

from citeproof_core.evidence.passages import Index
from citeproof_core.values import Page, Source
from tests.support.fakes import claim

FILLER = "".join(f"Committee {number} discussed routine matters at some length.\n" for number in range(1000, 1600))


def chosen(words, source, budget=600, seen=()):
    passages = Index(source).select(claim(words), budget, seen)
    assert sum(len(passage.text) for passage in passages) <= budget
    assert all(source.text[passage.start : passage.end] == passage.text for passage in passages)
    return passages


def joined(passages):
    return "\n".join(passage.text for passage in passages)


def test_a_short_source_is_shown_whole():
    assert joined(chosen("Anything", Source(text="One. Two."))) == "One. Two."


def test_every_part_of_the_claim_is_looked_for_in_the_whole_source():
    text = "The bridge opened in 1932.\n" * 40 + FILLER + "Ravens nest under its deck."
    shown = joined(chosen("The bridge opened in 1932 and ravens nest there.", Source(text=text)))
    assert "opened in 1932" in shown and "Ravens nest" in shown


def test_a_row_deep_in_a_table_comes_with_its_header():
    rows = [f"{place} | Runner {place * 7} | 2:{place}" for place in range(1, 400)]
    rows[61] = "62 | Tomas Reil | 2:41"
    shown = joined(chosen("Tomas Reil finished 62nd.", Source(text=FILLER + "\n".join(["Place | Name | Time", *rows]))))
    assert "62 | Tomas Reil | 2:41" in shown and "Place | Name | Time" in shown


@pytest.mark.parametrize(("cited", "page"), [("43", 3), ("2", 2), ("42–43", 2), (None, 1)])
def test_the_cited_page_is_preferred_by_printed_number_then_by_position(cited, page):
    line = "The lens was made in Paris.\n"
    pages = tuple(Page(len(line) * index, str(41 + index)) for index in range(3))
    source = Source(text=line * 3, pages=pages, cited_pages=cited)
    assert Index(source).closest(claim("The lens was made in Paris."))[0].page == page


def test_a_second_look_shows_other_passages():
    source = Source(text=FILLER)
    first = chosen("Committee 1200 met.", source)
    second = chosen("Committee 1200 met.", source, seen=first)
    assert second and set(joined(first).split("\n")).isdisjoint(joined(second).split("\n"))


def test_with_no_word_in_common_the_passages_span_the_source():
    passages = chosen("Мост открыт.", Source(text=FILLER), 3000)
    assert passages[0].start < len(FILLER) * 0.1 and passages[-1].end > len(FILLER) * 0.85


def test_unspaced_scripts_are_matched():
    source = Source(text="委員会は会議を開いた。" * 300 + "大橋は昭和七年に開通した。")
    assert Index(source).closest(claim("大橋が開通"))[0].text == "大橋は昭和七年に開通した。"
