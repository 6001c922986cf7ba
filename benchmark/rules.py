"""How often the checks on a judge's answer object to good citations, which is how often they raise a false alarm."""

from collections import Counter
from collections.abc import Sequence

from benchmark.datasets import Row
from citeproof_core.evidence.passages import Index
from citeproof_core.judges.rules.case import Case
from citeproof_core.judges.rules.topic import is_off_topic
from citeproof_core.judges.verdict import RULES
from citeproof_core.values import Part, Status


def objections(name: str, rows: Sequence[Row]) -> str:
    """Each good row is passed on its gold evidence, or else its two closest passages, and then called absent."""
    good = [row for row in rows if row.label == "supported"]
    counts = Counter[str]()
    for row in good:
        index = Index(row.source)
        first, *others = row.gold[0] if row.gold else [passage.text for passage in index.closest(row.claim, 2)]
        passed = Part(row.claim.text, Status.SUPPORTED, first, other_quotes=tuple(filter(None, others)))
        cases = [Case(row.claim, [part], [index]) for part in (passed, Part(row.claim.text, Status.ABSENT))]
        for rule in (*RULES, is_off_topic):
            counts[rule.__name__] += any(map(rule, cases))
    return f"{name}, {len(good)} good rows: " + ", ".join(f"{rule} {count}" for rule, count in counts.items())
