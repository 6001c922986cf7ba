"""The passages that are shown can be understood alone."""

import pytest

from citeproof_core.evidence.passages import Index
from citeproof_core.evidence.telling import most_telling
from citeproof_core.judges.verdict import decide
from citeproof_core.values import Claim, Judgement, Part, Source, Status
from tests.support.fakes import claim

PAGE = "Orm Bridge\n4 May 1932\nThe bridge was painted grey. Crowds crossed it on 4 May 1932, the day that it opened."
TABLE = "Charts\nChart | Peak\nUK | 3\nIreland | 64\nOpened | 1932\n\nLength | 450\nWidth | 20"


def finding(words, text, *parts):
    source, checked = Source(text=text), claim(words)
    return decide(checked, Judgement("test", parts), [source], Index(source).closest(checked))


@pytest.mark.parametrize(
    ("words", "row", "header"),
    [("Ireland loved it.", "Ireland | 64", "Chart | Peak"), ("Its width is great.", "Width | 20", "")],
)
@pytest.mark.parametrize("status", [Status.SUPPORTED, Status.ABSENT])
def test_a_row_comes_with_its_header(words, row, header, status):
    passage = finding(words, TABLE, Part(words, status, row)).evidence[0]
    assert (passage.text, passage.header) == (row, header) and TABLE[passage.start : passage.end] == row


def test_the_contradicting_quote_comes_first():
    opened = Part("The bridge opened on 4 May 1932", Status.SUPPORTED, "4 May 1932, the day that it opened")
    red = Part("in red", Status.CONTRADICTED, "The bridge was painted grey.")
    assert most_telling(finding("The bridge opened on 4 May 1932 in red.", PAGE, opened, red)).text == red.quote


def test_a_bare_date_or_heading_is_passed_over():
    words = "The Orm Bridge was blessed on 4 May 1932."
    assert most_telling(finding(words, PAGE, Part(words, Status.ABSENT))).text.startswith("Crowds crossed")
    assert most_telling(finding(words, "Leave a comment on the bridge below.", Part(words, Status.ABSENT))) is None
    assert most_telling(finding(words, "Orm Bridge\n4 May 1932", Part(words, Status.ABSENT))) is None


def test_a_scrap_is_widened_to_its_line():
    text = "Crowds first crossed the bridge on 14 October 1932."
    passage = most_telling(finding("It opened in 1932.", text, Part("in 1932", Status.SUPPORTED, "14 October 1932")))
    assert passage.text == text[passage.start : passage.end] == text


def test_the_covered_words_count_most_and_the_sentence_before_a_little():
    source = Source(text="The mill burned. The tower burned. The tower was built of Orm granite by Holm.")
    words = "It was built of Orm granite and burned."
    checked = Claim(words, "burned", context="A tower stood there.")
    assert Index(source).closest(checked)[0].text.endswith("burned.")
    assert Index(source).closest(claim("It burned.", context="A tower stood there."))[0].text == "The tower burned."
