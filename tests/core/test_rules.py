"""What a person catches at a glance is caught whatever the judge says. The cases are data, in cases/rules.txt."""

import re
from pathlib import Path

import pytest

from citeproof_core.judges.action import action_of
from citeproof_core.judges.verdict import decide
from citeproof_core.text.sentences import sentences
from citeproof_core.values import Claim, Judgement, Part, Source, Status, Work
from tests.support.fakes import claim

SAID = "The judge said so."


def cases(heading):
    text = (Path(__file__).parent / "cases" / "rules.txt").read_text(encoding="utf-8")
    _, found, rest = text.partition(f"\n# {heading}\n")
    assert found
    return rest.partition("\n\n")[0].splitlines()


def judged(line, status=Status.SUPPORTED):
    """The finding when a judge that is sure gives the claim this status, quoting the marked sentence."""
    words, text = line.replace("\\n", "\n").split(" || ")
    covered = re.search(r"\{(.*)\}", words)
    words = re.sub("[{}]", "", words)
    checked = Claim(words, covered[1] if covered else words)
    part = Part(checked.text, status, sentences(text.partition(">")[2])[0])
    return decide(checked, Judgement("test", (part,), SAID), [Source(text=text.replace(">", ""))], ())


@pytest.mark.parametrize(
    ("line", "opening"),
    [
        *((line, "The source says this of") for line in cases("wrong subject")),
        *((line, "The source gives") for line in cases("wrong figure")),
        *((line, "The source does not have the words") for line in cases("misquotation")),
        *((line, "The source says only that this was planned") for line in cases("plan")),
    ],
)
def test_a_pass_is_overruled_in_one_sentence(line, opening):
    found = judged(line)
    assert found.verdict == "not_supported" and found.evidence
    assert found.explanation.startswith(opening) and len(sentences(re.sub("“.*”", "", found.explanation))) == 1


@pytest.mark.parametrize("line", cases("wrong figure"))
def test_an_absent_figure_becomes_a_contradiction(line):
    found = judged(line, Status.ABSENT)
    assert (found.reason, action_of(found)) == ("contradiction", "fix")
    assert found.parts[0].quote == sentences(line.partition(">")[2])[0]


@pytest.mark.parametrize("line", cases("sound"))
def test_a_near_miss_is_left_alone(line):
    found = judged(line)
    assert (action_of(found), found.explanation) == ("none", SAID)


@pytest.mark.parametrize("line", cases("another time or measure"))
def test_a_figure_for_something_else_is_no_contradiction(line):
    assert judged(line, Status.ABSENT).reason == "omission"
    assert judged(line).reason != "contradiction"


@pytest.mark.parametrize("line", cases("doubtful"))
def test_a_rule_that_cannot_be_sure_asks_for_a_look(line):
    assert action_of(judged(line)) == "look"


@pytest.mark.parametrize("status", [Status.SUPPORTED, Status.ABSENT, Status.CONTRADICTED])
def test_both_figures_are_shown(status):
    found = judged("It peaked at number {1} in Ireland. || >In Ireland it peaked at number 64.", status)
    assert (found.explanation, found.parts[0].unbacked) == ("The source gives 64, not 1.", ("1",))


def test_a_pronoun_in_the_claim_is_the_articles_subject():
    text = "Marie Curie worked with Henri Becquerel. Curie died in 1934."
    judgement = Judgement("test", (Part("He died in 1934.", Status.SUPPORTED, "Curie died in 1934."),))

    def verdict(context):
        checked = claim("He died in 1934.", title="Henri Becquerel", context=context)
        return decide(checked, judgement, [Source(text=text)], ()).verdict

    assert [verdict("Becquerel retired early."), verdict("Curie took over.")] == ["not_supported", "supported"]


@pytest.mark.parametrize("words", ["Henri Becquerel died in 1934.", "French physicist Henri Becquerel died in 1934."])
def test_the_wrong_person_is_a_problem_where_the_page_tells_the_two_apart(words):
    found = judged(f"{words} || Marie Curie was a physicist. She won with Henri Becquerel. >Curie died in 1934.")
    assert (action_of(found), found.explanation) == ("fix", "The source says this of Curie, not of Henri Becquerel.")


@pytest.mark.parametrize("words", ["The bridge was designed by Karl Lund.", "Karl Lund designed the bridge."])
def test_a_doer_is_compared_with_the_doer(words):
    found = judged(f"{words} || The Orm Bridge crosses the Lune. >It was designed by Anna Berg. Karl Lund was mayor.")
    assert found.explanation.startswith("The source says this of Anna Berg, not of Karl Lund")


def test_a_date_after_publication_is_a_plan():
    words, text = "The show premiered on 2 May 2023.", "The show premieres on 2 May 2023."
    judgement = Judgement("test", (Part(words, Status.SUPPORTED, text),))
    sources = [Source(text=text, published=day) for day in ("2023-01-10", "2023-05-02")]
    assert [action_of(decide(claim(words), judgement, [each], ())) for each in sources] == ["look", "none"]


URL = "https://example.org/news/orm-bridge"
RECIPE = "Plum jam\nStone the plums and boil them with sugar. The shop opened in 1932. Pour the jam into warm jars."
BRIDGE = "The Orm Bridge, a steel arch designed by Ida Marsh, opened to traffic in 1932."
HALF = (Part("opened to traffic in 1932", Status.SUPPORTED, "opened in 1932"), Part("a steel arch", Status.ABSENT))


@pytest.mark.parametrize(
    ("title", "read_url", "reason", "action"),
    [
        (None, URL, "omission", "fix"),
        (None, f"https://web.archive.org/web/2020/{URL}", "omission", "fix"),
        ("Plum jam", URL, "omission", "fix"),
        ("New bridge spans the Orm", URL, "wrong_page", "look"),
        (None, "https://example.org/recipes", "wrong_page", "look"),
    ],
)
def test_a_page_about_something_else_backs_nothing(title, read_url, reason, action):
    checked = Claim(BRIDGE, BRIDGE, works=(Work((URL,), title),))
    found = decide(checked, Judgement("test", HALF), [Source(URL, RECIPE, read_url=read_url)], ())
    assert (found.reason, action_of(found), found.explanation) == (reason, action, "This page is about something else.")
    assert [(part.status, part.quote) for part in found.parts] == [("absent", "")] * 2


@pytest.mark.parametrize(
    "text",
    [
        "Ida Marsh kept bees. Her shop opened in 1932.",
        "Die Brücke ist aus Stahl und wurde von der Stadt gebaut, mit dem Schild: opened in 1932.",
    ],
)
def test_a_page_on_the_subject_or_in_another_language_is_not_about_something_else(text):
    assert decide(claim(BRIDGE), Judgement("test", HALF, SAID), [Source(text=text)], ()).explanation == SAID


@pytest.mark.parametrize(
    "words", ["The Orm Bridge opened in 1932.", "Marie Curie died in 1934.", "The Orm Bridge opened and cost £4m."]
)
def test_a_page_with_none_of_a_short_claims_names_backs_nothing(words):
    found = judged(f"{words} || {RECIPE.replace('The shop', '>The shop')}")
    assert (action_of(found), found.explanation) == ("look", "This page is about something else.")
    assert [part.status for part in found.parts] == ["absent"]


def test_a_quote_in_a_kindred_language_still_counts():
    words, text = "Железная дорога закрылась осенью и была разобрана.", "Залізниця припинила роботу восени."
    parts = (Part("закрылась осенью", Status.SUPPORTED, text), Part("была разобрана", Status.ABSENT))
    assert decide(claim(words), Judgement("test", parts), [Source(text=text)], ()).verdict == "partial"
