"""Each option works for every kind of input, and no input changes another's judge."""

import json
from contextlib import closing

import pytest

from tests.support.articles import article, link
from tests.support.commands import run
from tests.support.stage import Stage
from tests.support.web import page

DECK = "The deck was replaced after a flood in 1970."
FISH = "The fish came back once the water was clean again."
FACT = "Als der Fluss wieder sauber war, kehrten die Lachse und Forellen zurück."
FILLER = [f"Der Ausschuss der Stadt hat in seiner Sitzung Nummer {n} über den Haushalt beraten." for n in range(170)]


@pytest.fixture
def sites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CITEPROOF_HOME", str(tmp_path))
    with closing(Stage()) as stage:
        yield stage


def save(folder, claim, url):
    (folder / "article.html").write_text(article(f"<p>{claim}{{1}}</p>", {"1": link(url)}))
    (folder / "notes.md").write_text(f"{claim} [1]\n\n[1] {url}")


@pytest.mark.parametrize("name", ["article.html", "notes.md"])
def test_answers_are_reused_unless_the_run_is_fresh(sites, tmp_path, name):
    save(tmp_path, DECK, sites.serve("/history", page()))
    calls = []
    for options in [], [], ["--fresh"]:
        assert run("check", name, *sites.options, *options).returncode == 0
        calls.append(len(sites.asked))
    assert calls == [1, 1, 2]


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize(("options", "is_found"), [([], True), (["--no-rag"], False)])
def test_an_articles_source_in_another_language_is_searched_by_meaning(sites, tmp_path, options, is_found):
    save(tmp_path, FISH, sites.serve("/fluss", page("\n".join([*FILLER[:70], FACT, *FILLER[70:]]), "Der Fluss")))
    report = json.loads(run("check", "article.html", "-o", "json", *sites.options, *options).stdout)
    assert (report["findings"][0]["evidence"][0]["text"] == FACT) is is_found


def test_naming_a_second_file_never_changes_the_judge(sites, tmp_path):
    """With no model at hand, each error names the judge that was asked."""
    save(tmp_path, DECK, sites.serve("/history", page()))
    both = run("check", "article.html", "notes.md", "-o", "json", CITEPROOF_LOCAL_MODEL=str(tmp_path / "none"))
    explanations = [each["explanation"] for each in json.loads(both.stdout)["results"]]
    assert [each.startswith("Lift Wing") for each in explanations] == [True, False]
