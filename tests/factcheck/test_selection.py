import json

import pytest

from citeproof.checks.recipe import Recipe
from citeproof.checks.wiring import Wiring
from citeproof.config.settings import Settings
from citeproof.documents.claims import parse
from citeproof.documents.values import File
from citeproof.factcheck.service import FactChecks
from citeproof.judges.cached import Freshness
from citeproof.judges.choice import for_model
from tests.support.fakes import chat_reply
from tests.support.pdfs import pdf


async def select(text, cap=50, model=None, **options):
    document = parse(File("a.pdf", text) if isinstance(text, bytes) else File("a.md", text.encode()))
    async with Wiring(Settings.load()) as wiring:
        recipe = Recipe(for_model(wiring.settings, model), freshness=Freshness.REUSE)
        return await FactChecks(wiring).select(document, recipe, cap, **{"with_cited": False} | options)


def in_order(selection):
    return [fact.claim for fact in sorted(selection.facts, key=lambda fact: int(fact.id[6:]))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Acme earned $5 billion in 2023 and hired 300 people in 2024.",
            ["Acme earned $5 billion in 2023", "Acme hired 300 people in 2024."],
        ),
        (
            "Acme earned $5 billion in 2023, while Globex lost $2 billion.",
            ["Acme earned $5 billion in 2023", "Globex lost $2 billion."],
        ),
        ("Acme denied that it earned $5 billion in 2023 and hired 300 people in 2024.", None),
        ("Acme bought a firm, Beta, which earned $5 billion in 2023 and hired 300 people in 2024.", None),
        (
            "The council built a school in 1932. It holds 900 pupils.",
            ["The council built a school in 1932.", "It holds 900 pupils."],
        ),
        (
            "Acme's plants are:\n\n- Orm, with 300 staff since 2019",
            ["Acme's plants are: Orm, with 300 staff since 2019"],
        ),
        ("Acme's results were: (https://s.example/a)\n\n- Acme earned $5 billion in 2023", []),
        ("Acme grew by between 5% and 7% in 2023.", None),
        ("The market was worth $5 billion in 2023. It is expected to reach $9 billion by 2030.", None),
        ("The market was worth $5 billion in 2023 and is projected to reach $9 billion by 2030.", None),
        (
            "The Orm Bridge opened in 1932. It carries 9,000 cars a day.",
            ["The Orm Bridge opened in 1932.", "The Orm Bridge carries 9,000 cars a day."],
        ),
        (
            "Acme earned $1.2 billion in 2023. In 2023, Acme earned $1,200 million.",
            ["Acme earned $1.2 billion in 2023."],
        ),
        ("# Findings\n\nKey points:\n\n- Acme earned $5 billion in 2023\n- Growth", ["Acme earned $5 billion in 2023"]),
        ("## See also\n\n- List of 100 longest bridges in northern Europe\n- The Orm Bridge at 50, on film.", []),
        ("## See also\n\n- Acme earned $5 billion in 2023", ["Acme earned $5 billion in 2023"]),
        ("## Sales\n\n| Firm | Revenue in 2023 |\n|-|-|\n| Acme | $5 billion |", ["Acme, Revenue in 2023: $5 billion"]),
        (
            "We believe Acme is great. Will it grow by 5%? You should buy it. This report has 3 parts. It is exciting.",
            [],
        ),
        (
            "In Germany, unemployment fell to 3% and inflation rose to 7%.",
            ["In Germany, unemployment fell to 3%", "In Germany, inflation rose to 7%."],
        ),
        (
            "In 2019, Acme earned $5 billion and employed 400 people.",
            ["In 2019, Acme earned $5 billion", "In 2019, Acme employed 400 people."],
        ),
        (
            "## Rivian\n\nThe company employs 14,000 people.\n\n- Founded: 2009",
            ["Rivian: The company employs 14,000 people.", "Rivian: Founded: 2009"],
        ),
        ("# Acme earned $5 billion in 2023", ["Acme earned $5 billion in 2023"]),
        (
            "Acme bought Beta in 2020. Beta bought Acme in 2020.",
            ["Acme bought Beta in 2020.", "Beta bought Acme in 2020."],
        ),
        ("Paris is in Spain. Call 555-123-4567 for details.", ["Paris is in Spain."]),
        ("The Louvre opened in 1793 [7].", ["The Louvre opened in 1793."]),
        ("富士山は日本で最も高い山である。", None),
        ("Байкал является самым глубоким озером на планете.", None),
        ("نهر النيل هو أطول نهر في أفريقيا.", None),
    ],
)
async def test_8_claims_by_rule_in_any_script(stage, text, expected):
    selection = await select(text)
    assert in_order(selection) == ([text] if expected is None else expected)
    assert all(fact.text.rstrip(".") in text for fact in selection.facts)


@pytest.mark.parametrize(
    ("second", "is_conflict"),
    [
        ("Acme's revenue in Asia was $7 billion in 2023.", True),
        ("Acme's revenue in Africa was $5 billion in 2023.", False),
        ("Acme's revenue in Africa was $7 billion in 2023.", False),
        ("Acme's revenue in Asia was $7 billion in 2024.", False),
        ("Acme's profit in Asia was $1 billion in 2023.", False),
        ("Acme's revenue in Asia was $5.02 billion in 2023.", False),
    ],
)
async def test_7_other_figures_are_kept_and_a_conflict_is_flagged(stage, second, is_conflict):
    facts = (await select(f"Acme's revenue in Asia was $5 billion in 2023. {second}")).facts
    assert sorted(fact.conflicts_with for fact in facts) == ([["claim-1"], ["claim-2"]] if is_conflict else [[], []])


async def test_opposite_directions_conflict(stage):
    facts = (await select("Profit rose 12% in 2022. Profit fell 12% in 2022.")).facts
    assert sorted(fact.conflicts_with for fact in facts) == [["claim-1"], ["claim-2"]]


async def test_claims_are_typed_and_ranked_and_the_cap_is_stated(stage):
    text = (
        "Otters eat fish and crabs. The bridge opened in 1932. Of all voters, 41% chose Finch. According to "
        "Reuters, Acme earned $5 billion in 2023."
    )
    facts = (await select(text)).facts
    assert [fact.type for fact in facts] == ["financial", "statistical", "date", "technical"]
    assert facts[0].signals.keys() >= {"figures", "date", "attribution"}
    assert all(fact.importance_score == sum(fact.signals.values()) for fact in facts)
    capped = await select(text, cap=2)
    assert (capped.facts, capped.found, capped.notices) == (
        facts[:2],
        4,
        ["Only the 2 most material of 4 claims are checked."],
    )


async def test_cited_sentences_are_left_out_and_counted(stage):
    text = "The bridge opened in 1932 (https://s.example/a). The tolls ended in 1988."
    selection = await select(text)
    assert in_order(selection) == ["The tolls ended in 1988."]
    assert "because they cite a source: 1" in selection.notices[0]
    assert len((await select(text, with_cited=True)).facts) == 2


async def test_14_two_columns_are_read_in_order(stage):
    left = [
        "The Orm Bridge was opened in the spring",
        "of 1932 by the mayor of the town, after",
        "seven years of work on its nine piers.",
    ]
    right = [
        "The Senn Tunnel was closed in the winter",
        "of 1988 by the council of the town, after",
        "a flood had filled it up with the mud.",
    ]
    page = [(x, 700 - 12 * at, line) for at in range(3) for x, line in ((50, left[at]), (300, right[at]))]
    assert in_order(await select(pdf(page))) == [" ".join(left), " ".join(right)]


async def test_a_models_claims_must_be_traced_to_the_document(chat):
    claims = [
        {"quote": "it opened in 1932", "claim": "The Orm Bridge opened in 1932."},
        {"quote": "it opened in 1932", "claim": "The Orm Bridge opened in 1933."},
        {"quote": "Otters live under it.", "claim": "The Orm Bridge is old."},
        "not a claim",
    ]
    chat.serve("/v1/chat/completions", chat_reply(f"```json\n{json.dumps({'claims': claims})}\n```"))
    selection = await select("# The Orm Bridge\n\nThe bridge is old: it opened in 1932.")
    assert [(fact.claim, fact.text, fact.spot.line) for fact in selection.facts] == [
        ("The Orm Bridge opened in 1932.", "it opened in 1932", 3)
    ]
    assert selection.notices[0].endswith("does not say them: 3.")


async def test_15_only_whole_work_is_cached_and_the_model_is_honoured(chat):
    data = pdf([(50, 700, "The Orm Bridge was opened in 1932.")], [(50, 700, "The Senn Tunnel was closed in 1988.")])
    chat.serve(
        "/v1/chat/completions",
        lambda seen: chat_reply('{"claims": [{"quo') if b"Tunnel" in seen.body else chat.judge(seen),
    )
    first = await select(data)
    assert (len(first.facts), first.pages) == (2, 2)
    assert first.notices[0].startswith("The claims of page 2 were found by rules.")
    chat.reset()
    chat.seen.clear()
    assert (await select(data)).notices == []
    assert [b"Tunnel" in seen.body for seen in chat.seen] == [True]
    await select(data, model="other")
    assert [json.loads(seen.body)["model"] for seen in chat.seen[1:]] == ["other"] * 2
