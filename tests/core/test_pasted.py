"""Pasted text is read like any other."""

import textwrap

import pytest

from citeproof_core.evidence.as_given import as_given
from citeproof_core.evidence.pasted import read_pasted
from citeproof_core.judges.action import action_of
from citeproof_core.judges.verdict import decide
from citeproof_core.text.sentences import sentences
from citeproof_core.values import Judgement, Part, Source, Status
from tests.support.fakes import claim

PROSE = (
    "It is often said, though wrongly, that Paul Rennick based the design on a tower at Cape Orm. The Times and "
    "Dr. Ida Marsh both deny it. Work began on 4 May 1850 and cost 12,000 pounds, which Lord Holm paid."
)


def read(text):
    return read_pasted(Source(text=text))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \r"])
@pytest.mark.parametrize("width", [20, 24, 30, 38, 45, 60, 72, 80])
def test_wrapping_changes_no_sentence(width, line_end):
    assert sentences(read(line_end.join(textwrap.wrap(PROSE, width))).text) == sentences(PROSE) != []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Historians deny\nRennick built it.", "Historians deny Rennick built it."),
        ("Nobody believes\nThe Times printed it.", "Nobody believes The Times printed it."),
        ("> It is not true that\n> Rennick built it.", "It is not true that Rennick built it."),
        ("It is not true that\n\nthe tower fell.", "It is not true that the tower fell."),
        (
            "It is often said, though wrongly, that\n\nRennick built it.",
            "It is often said, though wrongly, that Rennick built it.",
        ),
        ("A suspen-\nsion bridge, well-\nknown in Baden-\nBaden.", "A suspension bridge, well-known in Baden-Baden."),
        ("Es stimmt nicht, dass die\nBrücke fiel.", "Es stimmt nicht, dass die Brücke fiel."),
        ("这座桥并没有在\n1932年开通，而是\n在后来开通。", "这座桥并没有在1932年开通，而是在后来开通。"),
        ("Needs:\n- eggs and\n  milk\n- flour", "Needs:\n- eggs and milk\n- flour"),
        ("Name\tYear\nBerg\t1990", "Name | Year\nBerg | 1990"),
        ("Name    Year\nBerg    1990", "Name | Year\nBerg | 1990"),
        ("| Name | Year |\n|---|---|\n| Berg | 1990 |", "Name | Year\nBerg | 1990"),
        ("The bridge   opened    in 1932.", "The bridge opened in 1932."),
    ],
)
def test_wraps_are_joined_and_rows_are_marked(text, expected):
    assert read(text).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "The bridge opened in 1932.\n\nIt closed in 1970.",
        "Early life\nRennick was born in Leeds in 1850, the son of a mason.",
        "Winners\nAlice Berg\nTom Lund\nThe prize ended in 1990.",
        "Review: the album Slate\n3 out of 5 stars\nA fine album.",
        "Born: 1950\nDied: 2001",
        "1. Stone the plums\n2. Boil them",
    ],
)
def test_paragraphs_headings_and_lists_stay_apart(text):
    assert read(text).text == text


@pytest.mark.parametrize(
    "text",
    [
        "lorem 8f7 ;; qqq zz",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit.",
        "asdf asdf asdf",
        "sdkjfh skdjfh wkejrh",
        "???",
        "test test 123",
        "12345 67890",
        "jfkdl ajfie woeir nvmxc.",
        "%PDF-1.4 1 0 obj stream endobj",
        "hello world",
        "https://example.org/a/b",
        "aGVsbG8gd29ybGQgdGhpcyBpcyBiYXNlNjQ=",
        "function(a,b){return a+b;};var x=f(1,2);",
    ],
)
def test_junk_is_inconclusive(text):
    words = "The bridge opened in 1932."
    for part in Part(words, Status.ABSENT), Part(words, Status.SUPPORTED, text):
        found = decide(claim(words), Judgement("test", (part,), p_supported=0.01), [read(text)], ())
        assert (found.verdict, found.reason, found.p_supported) == ("inconclusive", "junk", None)
        assert action_of(found) == "unchecked"


@pytest.mark.parametrize(
    "text",
    [
        "He died.",
        "Opened 1932",
        "Ireland | 64",
        "1932 | 450 | 12",
        "Born: Leeds",
        "the bridge is red",
        "橋は1932年に開通した。",
        "Мост открыт.",
        "הגשר נפתח בשנת 1932",
        "पुल 1932 में खुला।",
        "Strč prst skrz krk.",
    ],
)
def test_short_real_text_is_no_junk(text):
    assert read(text) == Source(text=text)


def test_quotes_and_offsets_are_given_back_in_the_callers_text():
    given = "  Name\tYear\r\n\r\nIt is old.  “The suspen-\r\nsion bridge opened in\r\n1932.” It is red."
    parts = (Part("x", Status.SUPPORTED, "“The suspension bridge opened in 1932.”"), Part("y", Status.ABSENT))
    found = as_given(decide(claim("x"), Judgement("test", parts), [read(given)], ()), given)
    (passage,) = found.evidence
    assert passage.text == given[passage.start : passage.end] == "“The suspen-\r\nsion bridge opened in\r\n1932.”"
    assert [part.quote for part in found.parts] == [passage.text, ""]
