"""The ledger's groups, counts and staleness."""

from dataclasses import replace

import pytest

from citeproof_core.pipeline.ledger import Ledger, fingerprint, group_fingerprint, totals
from citeproof_core.values import Finding, Part, Status, Verdict
from tests.support.fakes import claim


def pair():
    ledger = Ledger([claim("It is old.", url, label=url, group=0) for url in "ab"])
    return ledger, ledger.entries[0]


def joint(entry, verdict, reason=None):
    return Finding(entry.joint_claim, verdict, reason, together=entry.labels)


def test_adjacent_citations_count_once_and_only_when_judged_together():
    ledger, entry = pair()
    for each in entry.claims:
        ledger.add(Finding(each, Verdict.PARTIAL))
    assert (totals(ledger).claims, totals(ledger).checked, ledger.due()) == (1, 0, [entry])
    ledger.add(joint(entry, Verdict.SUPPORTED))
    assert (totals(ledger).verdicts, ledger.citation_verdicts(), ledger.due()) == ({"supported": 1}, {"partial": 2}, [])


@pytest.mark.parametrize(("reason", "shown"), [("omission", "supported"), ("contradiction", "not_supported")])
def test_a_contradiction_stands_even_when_a_neighbour_supports(reason, shown):
    ledger, entry = pair()
    ledger.add(Finding(entry.claims[0], Verdict.SUPPORTED))
    ledger.add(Finding(entry.claims[1], Verdict.NOT_SUPPORTED, reason))
    ledger.add(joint(entry, Verdict.SUPPORTED))
    assert totals(ledger).verdicts == {shown: 1}


def test_a_repeated_marker_shares_its_finding_but_other_pages_of_the_work_do_not():
    first = claim("It is old.", "a", label="1", group=0, marker="x")
    repeat = replace(first, marker="y")
    other_page = replace(first, marker="z", works=(replace(first.works[0], pages="7"),))
    ledger = Ledger([first, repeat, other_page, replace(first, marker="n", kind="note")])
    ledger.add(finding := Finding(first, Verdict.SUPPORTED))
    assert (ledger.claims, ledger.own(repeat), ledger.own(other_page)) == ([first, other_page], finding, None)


@pytest.mark.parametrize(
    ("verdict", "reason", "is_due"),
    [
        (Verdict.NOT_SUPPORTED, "omission", False),
        (Verdict.SOURCE_UNAVAILABLE, "not_found", False),
        (Verdict.SOURCE_UNAVAILABLE, "timeout", True),
        (Verdict.ERROR, "bad_reply", True),
    ],
)
def test_only_a_passing_failure_is_due_again(verdict, reason, is_due):
    ledger = Ledger([claim("It is old.", "a")])
    ledger.add(Finding(ledger.claims[0], verdict, reason))
    assert bool(ledger.due()) is is_due


def test_findings_follow_their_claim_and_sources_into_another_revision():
    before, entry = pair()
    saved = {fingerprint(each): Finding(each, Verdict.PARTIAL) for each in entry.claims}
    saved[group_fingerprint(entry)] = joint(entry, Verdict.SUPPORTED)
    renumbered = [replace(each, label=f"new {each.label}", marker=each.label, group=5) for each in before.claims]
    after = Ledger([*renumbered, claim("It is older.", "a"), claim("It is old.", "c")])
    after.restore(saved)
    assert [finding.together for finding in after.standings()] == [("new a", "new b")]
    assert after.due() == after.entries[1:]


def test_forgetting_a_citation_also_drops_its_groups_finding():
    ledger, entry = pair()
    for finding in (*(Finding(each, Verdict.PARTIAL) for each in entry.claims), joint(entry, Verdict.SUPPORTED)):
        ledger.add(finding)
    ledger.forget(entry.claims[0])
    assert [finding.claim for finding in ledger.findings()] == [entry.claims[1]]


@pytest.mark.parametrize(
    ("second", "together", "action"),
    [
        ("omission", Verdict.SUPPORTED, "none"),
        ("contradiction", Verdict.SUPPORTED, "look"),
        ("contradiction", Verdict.PARTIAL, "fix"),
    ],
)
def test_adjacent_citations_have_one_action_between_them(second, together, action):
    ledger, entry = pair()
    ledger.add(Finding(entry.claims[0], together))
    assert ledger.action(entry.claims[0]) is None
    ledger.add(Finding(entry.claims[1], Verdict.NOT_SUPPORTED, second))
    ledger.add(joint(entry, together))
    assert ([ledger.action(each) for each in entry.claims], totals(ledger).actions) == ([action] * 2, {action: 1})


def test_the_order_is_by_action_and_not_by_verdict():
    ledger = Ledger([claim(words, "a") for words in ("Waiting", "Backed", "Unsure", "Failed", "Wrong")])
    _, backed, unsure, failed, wrong = ledger.claims
    ledger.add(Finding(backed, Verdict.SUPPORTED, sure=True))
    ledger.add(Finding(unsure, Verdict.NOT_SUPPORTED, "omission", sure=False))
    ledger.add(Finding(failed, Verdict.ERROR))
    ledger.add(Finding(wrong, Verdict.PARTIAL, parts=(Part("Wrong", Status.CONTRADICTED),), sure=True))
    assert [entry.claims[0].text for entry in ledger.by_urgency()] == ["Wrong", "Unsure", "Backed", "Failed", "Waiting"]
