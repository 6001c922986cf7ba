"""The fact check's PDF, as a viewer reads it."""

import json

import pypdfium2
import pytest

from citeproof.factcheck.values import Report
from citeproof.reports.facts_pdf import as_pdf
from tests.support.needs import ROOT

SENTENCES = {
    "Latin": "Łódź <b> & **two** {nb} [a](b)",
    "Cyrillic": "Байкал глубок",
    "Hebrew": "תל אביב נוסדה בשנת 1909",
    "Arabic": "نهر النيل هو أطول نهر",
    "Devanagari": "भारत की राजधानी",
    "Thai": "กรุงเทพมหานครเป็นเมืองหลวง",
    "Chinese": "北京是中华人民共和国的首都",
    "Japanese": "富士山は高い",
    "Korean": "서울은 대한민국의 수도이다",
}


def text_pages(*changes):
    report = json.loads((ROOT / "tests/formats/fact-check-1.json").read_bytes())
    results = [report["results"][0] | change for change in changes]
    document = pypdfium2.PdfDocument(as_pdf(Report.model_validate(report | {"results": results})))
    return [page.get_textpage() for page in document]


@pytest.fixture(scope="module")
def pages():
    return text_pages(*({"claim": sentence} for sentence in SENTENCES.values()))


@pytest.mark.parametrize("script", SENTENCES)
def test_a_script_is_drawn_in_its_direction_and_can_be_copied(pages, script):
    sentence = SENTENCES[script]
    (page,) = [page for page in pages if sentence in page.get_text_range()]
    start = page.get_text_range().index(sentence)
    left, bottom, right, top = page.get_charbox(start)
    is_right_to_left = script in ("Hebrew", "Arabic")
    assert (left > 400, page.get_charbox(start + 4)[0] < left) == (is_right_to_left, is_right_to_left)
    height = page.page.get_height()
    darkest, _ = (
        page.page.render().to_pil().convert("L").crop((left, height - top, right, height - bottom)).getextrema()
    )
    assert darkest < 150


def test_a_long_text_goes_on_over_the_page_in_its_own_font():
    pages = text_pages({"explanation": "x" * 300 + " 서울은 Seoul 이다." * 300})
    text = "".join(page.get_text_range() for page in pages)
    assert len(pages) > 1 and f"citeproof · {len(pages)}" in text
    assert (text.count("서울은"), text.count("Seoul")) == (300, 300) and "x" * 300 in "".join(text.split())
