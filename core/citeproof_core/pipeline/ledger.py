"""A run's findings."""

from collections.abc import Sequence

from citeproof_core.values import Finding


def standing(singles: Sequence[Finding | None], together: Finding | None) -> Finding | None:
    """What stands for a citation or a group: the group's own, unless a source contradicts, which no other mends."""
    conflict = next((each for each in singles if each and each.reason == "contradiction"), None)
    return conflict or (together if len(singles) > 1 else singles[0])
