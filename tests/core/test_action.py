"""Red and green mean sure."""

import json

import pytest

from citeproof_core.judges.action import action_of
from citeproof_core.judges.verdict import decide
from citeproof_core.text import serial
from citeproof_core.values import Finding, Judgement, Part, Source, Status, Verdict
from tests.support.fakes import claim

TEXT = "The bridge opened in 1932. It is painted grey."
CLAIM = claim("The bridge opened in 1932, is red and is haunted.")
BACKED = Part("The bridge opened in 1932", Status.SUPPORTED, "The bridge opened in 1932")
ABSENT = Part("is haunted", Status.ABSENT)
ABSENT_DETAIL = Part("is haunted", Status.ABSENT, central=False)
WRONG_DETAIL = Part("is red", Status.CONTRADICTED, "It is painted grey", central=False)
INVENTED = Part("is haunted", Status.SUPPORTED, "Ghosts walk the bridge")


@pytest.mark.parametrize(
    ("parts", "sure", "unsure", "half_read"),
    [
        ([BACKED], "none", "look", "none"),
        ([BACKED, ABSENT_DETAIL], "look", "look", "look"),
        ([BACKED, ABSENT], "fix", "look", "look"),
        ([BACKED, WRONG_DETAIL], "fix", "look", "look"),
        ([ABSENT], "fix", "look", "unchecked"),
        ([BACKED, INVENTED], "look", "look", "look"),
        ([INVENTED], "unchecked", "unchecked", "unchecked"),
    ],
)
def test_action(parts, sure, unsure, half_read):
    def action(is_sure, complete):
        judgement = Judgement("test", tuple(parts), sure=is_sure)
        return action_of(decide(CLAIM, judgement, [Source(text=TEXT, complete=complete)], ()))

    assert [action(True, True), action(False, True), action(True, False)] == [sure, unsure, half_read]


@pytest.mark.parametrize("verdict", [Verdict.ERROR, Verdict.SOURCE_UNAVAILABLE, Verdict.INCONCLUSIVE])
def test_what_was_not_judged_is_unchecked(verdict):
    assert action_of(Finding(CLAIM, verdict)) == "unchecked"


@pytest.mark.parametrize(
    ("verdict", "p_supported", "action"),
    [
        ("supported", None, "none"),
        ("supported", 0.8, "none"),
        ("supported", 0.79, "look"),
        ("not_supported", None, "fix"),
        ("not_supported", 0.1, "look"),
        ("not_supported", 0.09, "fix"),
    ],
)
def test_a_finding_stored_without_sure(verdict, p_supported, action):
    stored = {"claim": json.loads(serial.dumps(CLAIM)), "verdict": verdict, "p_supported": p_supported}
    assert action_of(serial.from_json(Finding, stored)) == action
