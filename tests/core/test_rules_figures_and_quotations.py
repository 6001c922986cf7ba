"""Wrong figures and altered quotations that a judge has passed, and the sound ones that look like them."""

import pytest

from citeproof_core.article.claims import extract_claims
from citeproof_core.judges.action import action_of
from citeproof_core.judges.verdict import decide
from citeproof_core.values import Claim, Judgement, Part, Source, Status

MARKER = '<sup id="cite_ref-1" class="reference"><a href="#cite_note-1">[1]</a></sup>'
NOTES = '<ol class="references"><li id="cite_note-1"><span class="reference-text">A history.</span></li></ol>'
SPEECH = (
    'The Orm Bridge opened in 1932. The mayor said: "This bridge is a fine thing for the town. We all paid for it."'
)
CARS = "Traffic on the Orm Bridge\nYear | Cars\n1990 | 100\n2000 | 250"
CENSUS = "The town had 5,400 inhabitants in 2001 and 7,900 inhabitants in 2011."
FIRE = "The fire killed 40 people and injured 12."


def passed(claim, text, *quotes):
    """The finding when a judge that is sure passes the claim on these quotes, or else on the whole text."""
    checked = Claim(claim, claim) if isinstance(claim, str) else claim
    first, *others = quotes or [text]
    part = Part(checked.text, Status.SUPPORTED, first, other_quotes=tuple(others))
    return decide(checked, Judgement("test", (part,), "So it says."), [Source(text=text)], ())


def cited(html):
    (claim,) = extract_claims(html.replace("[1]", MARKER) + NOTES, title="Orm Bridge", language="en")
    return claim


@pytest.mark.parametrize(
    ("claim", "first", "second"),
    [
        ("Berg scored 30 goals.", "Berg scored 12 goals for Halby.", "She added 18 for Orm."),
        ("Berg scored 30 goals.", "Berg scored 12 goals.", "Her next season brought 18."),
        ("Berg had three children.", "Berg had two children with Lund.", "She later had a daughter with Holm."),
        ("Berg had three children.", "Berg had two children.", "She later had a daughter."),
        ("Berg had three children.", "Berg had two children and a stepson.", "She died young."),
        ("The fire killed 14 people.", "The fire killed 12 people.", "The toll has since risen by two."),
        ("The work cost $5 million.", "The work cost $3 million.", "Repairs took $2 million."),
    ],
)
def test_a_sum_is_never_a_problem(claim, first, second):
    text = f"{first} {second}"
    assert {action_of(passed(claim, text, first, second)), action_of(passed(claim, text, first))} <= {"none", "look"}


def test_a_difference_is_never_a_problem():
    assert action_of(passed("The line has 10 stations.", "The line had 12 stations. Two closed.")) == "look"


@pytest.mark.parametrize(
    ("claim", "text", "figures"),
    [
        (
            "The film grossed $300 million.",
            "The film grossed $30 million against a budget of $12 million.",
            "$30 million, not $300 million",
        ),
        ("Turnout was 65%.", "Turnout was 56%, compared with 49% in the north.", "56%, not 65%"),
        ("Twelve workers died during construction.", "Seven workers died during construction.", "seven, not twelve"),
        ("Three people were killed in the fire.", "Seven people were killed in the fire.", "seven, not three"),
        ("The town had 5,400 inhabitants in 2011.", CENSUS, "7,900, not 5,400"),
        ("The town had 7,900 inhabitants in 2001.", CENSUS, "5,400, not 7,900"),
        ("The fire killed 12 people and injured 40.", FIRE, "40, not 12"),
        ("It has 30 pupils and 4 teachers.", "It has 4 pupils and 30 teachers.", "4, not 30"),
        ("She died in June 2001.", "She died in July 2001.", "July 2001, not June 2001"),
    ],
)
def test_a_wrong_figure_is_shown_beside_the_right_one(claim, text, figures):
    found = passed(claim, text)
    assert (action_of(found), found.explanation) == ("fix", f"The source gives {figures}.")


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("The town had 7,900 inhabitants in 2011.", CENSUS),
        ("The town had 5,400 inhabitants in 2001.", CENSUS),
        ("The town had 7,900 inhabitants in 2011.", "The town had 5,400 and 7,900 in 2001 and 2011 respectively."),
        ("The town had 7,900 inhabitants in 2011.", "The town, founded in 1850, had 7,900 inhabitants."),
        ("The fire injured 12 people and killed 40.", FIRE),
        ("The fire left 40 dead and 12 hurt.", FIRE),
        ("The film had a budget of $12 million.", "The film grossed $30 million against a budget of $12 million."),
        ('She called it "unsafe for traffic".', "She said it was un-safe for traffic."),
        ('She called it "legal".', "What was once illegal is now legal, she said."),
        ('She found the bridge "rather plain".', "She found the bridge rather plain."),
    ],
)
def test_what_the_source_does_say_is_left_alone(claim, text):
    assert action_of(passed(claim, text)) == "none"


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("The fire killed 12 people.", FIRE),
        ('The report called the bridge "safe for traffic".', "The report said the bridge was unsafe for traffic."),
        ('The court called it "legal".', "The court called it illegal."),
        ('The court called it "binding".', "The court called it non-binding."),
        ('The critic found the bridge "utterly hideous".', "The critic found the bridge rather plain."),
    ],
)
def test_a_likely_fault_is_worth_a_look(claim, text):
    assert action_of(passed(claim, text)) == "look"


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("The bridge is 240 metres long.", "fix"),
        ("The bridge is 420 metres long.", "none"),
        ("The ramp to the bridge is 240 metres long.", "look"),
    ],
)
def test_an_infobox_label_is_matched_to_prose(text, action):
    claim = cited('<table class="infobox"><tr><th>Length</th><td>420 metres[1]</td></tr></table>')
    assert action_of(passed(claim, text)) == action


@pytest.mark.parametrize(
    ("caption", "cell", "explanation"),
    [
        ("Cars[1]", "900", "The source gives 250, not 900."),
        ("Cars[1]", "100", "The source gives 250, not 100."),
        ("Cars", "700[1]", "The source gives 250, not 700."),
        ("Cars[1]", "250", "So it says."),
        ("Cars", "250[1]", "So it says."),
    ],
)
def test_a_row_is_found_by_its_year(caption, cell, explanation):
    rows = f"<tr><th>Year<th>Cars<tr><td>1990<td>100<tr><td>2000<td>{cell}</td></tr>"
    claim = cited(f'<table class="wikitable"><caption>{caption}</caption>{rows}</table>')
    found = passed(claim, CARS, "1990 | 100", "2000 | 250")
    assert (found.explanation, found.sure) == (explanation, True)


@pytest.mark.parametrize(
    "html",
    [
        "<p>The mayor said:[1]</p><blockquote><p>{}</p></blockquote>",
        "<blockquote><p>{}</p><cite>The mayor[1]</cite></blockquote>",
        "<p>The mayor said:</p><blockquote><p>{}[1]</p></blockquote>",
        "<p>The mayor said:</p><blockquote><p>{}</p></blockquote><p>[1]</p>",
    ],
)
@pytest.mark.parametrize(
    ("words", "action"),
    [
        ("This bridge is a monstrous folly that will ruin the town.", "fix"),
        ("This bridge is a fine thing for the town. Nobody wanted the ugly ferry.", "fix"),
        ("This bridge is a fine thing for the town.", "none"),
        ("[The Orm crossing] is a fine thing ... We all paid for it.", "none"),
        ("This bridge is a fine thing for the town. — Anna Berg, speaking at the opening", "none"),
    ],
)
def test_a_block_quotation_must_be_in_the_source(html, words, action):
    assert action_of(passed(cited(html.format(words)), SPEECH)) == action


def test_a_list_is_no_quotation():
    claim = cited("<p>The mayor made two points:[1]</p><ul><li>The crossing benefits local people</li></ul>")
    assert action_of(passed(claim, SPEECH)) == "none"
