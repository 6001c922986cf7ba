"""References without a link, and DOIs, against stand-ins for Crossref, OpenAlex and doi.org."""

import pytest

import citeproof
from citeproof.checks.lookup import Record, is_close
from tests.documents.conftest import OPENED

TITLE = "Flood damage to steel arch bridges"
REFERENCE = f"Olin, M., & Senn, P. (2021). {TITLE}. Journal of Bridges, 4(2), 1-9."
ITEM = {"DOI": "10.1234/a", "title": [TITLE], "author": [{"family": "Olin"}], "issued": {"date-parts": [[2021]]}}


@pytest.fixture
def check(chat, monkeypatch, tmp_path):
    for name in ("crossref", "openalex", "doi"):
        monkeypatch.setenv(f"CITEPROOF_{name.upper()}_URL", f"{chat.url}/{name}")
    chat.serve("/crossref/works", {"message": {"items": []}})
    chat.serve("/openalex/works", {"results": []})
    chat.serve("/openalex/works/doi:10.1234/a", {"best_oa_location": {"pdf_url": f"{chat.url}/history"}})
    chat.serve("/crossref/works/10.1234/a", {"message": ITEM})

    def check(reference):
        (tmp_path / "a.md").write_text(f"{OPENED} [1]\n\n## References\n\n1. {reference}")
        return citeproof.verify_document_sync("a.md")[0]

    return check


def test_a_reference_is_found_in_crossref(chat, check):
    chat.serve(
        "/crossref/works", {"message": {"items": [ITEM | {"DOI": "10.1234/b", "title": ["Flood damage"]}, ITEM]}}
    )
    result = check(REFERENCE)
    assert (result.verdict, result.claim.citation_url) == ("supported", "https://doi.org/10.1234/a")
    assert result.notices == [f"The reference was matched to the record “{TITLE}”."]


def test_a_reference_is_found_in_openalex(chat, check):
    work = {"title": TITLE, "publication_year": 2020, "authorships": [{"author": {"display_name": "Marta Olin"}}]}
    chat.serve(
        "/openalex/works", {"results": [work | {"doi": None, "best_oa_location": {"pdf_url": f"{chat.url}/history"}}]}
    )
    assert check(REFERENCE).verdict == "supported"
    assert "/openalex/works?search=Flood+damage+to+steel+arch+bridges&per-page=5" in chat.paths


@pytest.mark.parametrize(
    ("title", "surname", "year", "expected"),
    [
        (TITLE.upper(), "Olin", 2020, True),
        ("Flood dam-age to steel-arch bridges", "Olin", None, True),
        ("Flood damage to steel", "Olin", 2021, False),
        ("Flood damage to stone arch bridges", "Olin", 2021, False),
        (f"Correction to: {TITLE}", "Olin", 2021, False),
        (TITLE, "Berg", 2021, False),
        (TITLE, "Olin", 2011, False),
    ],
)
def test_only_a_close_match_is_accepted(title, surname, year, expected):
    assert is_close(Record(title, (surname,), year, "", ()), REFERENCE) is expected


def test_no_match_and_a_failed_lookup_are_told_apart(chat, check):
    assert check(REFERENCE).reason == "no_match"
    chat.serve("/crossref/works", (500, "Down"))
    result = check(f"{REFERENCE} Second edition.")
    assert (result.verdict, result.reason, result.notices) == ("source_unavailable", "lookup_failed", [])


def test_a_doi_that_does_not_exist_is_called_out_but_a_failed_lookup_is_not(chat, check):
    assert check(f"{REFERENCE} doi:10.1234/none").notices == ["The DOI does not exist."]
    chat.serve("/crossref/works/10.1234/busy", (500, "Down"))
    assert check(f"{REFERENCE} doi:10.1234/busy").notices == []


def test_a_doi_of_another_title_is_called_out_and_its_paper_is_not_judged(chat, check):
    result = check("Berg, A. (2019). Otters of northern rivers and lakes. Mammals, 1, 2-3. https://doi.org/10.1234/a")
    assert (result.verdict, result.reason) == ("source_unavailable", "doi_mismatch")
    assert result.notices == [f"The DOI belongs to a different title: “{TITLE}”."]
    assert chat.asked == []


@pytest.mark.parametrize("reference", [REFERENCE, "M. Olin and P. Senn, Phys. Rev. Lett. 4, 12 (2021).", ""])
def test_a_doi_with_its_own_title_or_with_none_is_read(check, reference):
    result = check(f"{reference} doi:10.1234/a")
    assert (result.verdict, result.notices) == ("supported", [])
