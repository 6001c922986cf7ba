"""The embedded judge's accuracy in other languages, on sets that nothing is fitted on."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from benchmark import catalogue, fit
from benchmark.datasets import Row
from benchmark.metrics import analyse
from benchmark.run import result_of, verifier_with
from citeproof.reports.markdown_escaping import markdown_table
from citeproof_core.judges.providers.catalogue import LOCAL

_RATES = ("balanced", "good_given_fix", "bad_given_none", "good_given_none")


def report(data: Path, sample: int | None) -> Iterator[str]:
    """`sample` is how many good rows, and how many bad ones, to draw for each language."""
    verifier = verifier_with(fit.RememberingJudge())
    for name in catalogue.CONVERTED:
        results = defaultdict(list)
        for row in _drawn(catalogue.load(name, data), sample):
            finding = asyncio.run(verifier.check_against(row.claim, [row.source]))
            results[row.kind].append(result_of(row, finding, LOCAL, LOCAL, None))
        results["all"] = [each for found in results.values() for each in found]
        table = []
        for kind, records in results.items():
            found = analyse(records)
            rates = [
                "{:.0f} ({:.0f}–{:.0f})".format(found["rates"][each], *found["intervals"][each]) for each in _RATES
            ]
            table.append([kind, found["rows"], f"{found['auroc']:.2f}", *rates])
        yield markdown_table([name, "rows", "auroc", *_RATES], table)


def _drawn(rows: Sequence[Row], sample: int | None) -> list[Row]:
    """A larger sample holds every row of a smaller one."""
    groups = defaultdict(list)
    for row in Random(0).sample(rows, len(rows)):
        groups[row.kind, row.label].append(row)
    return [row for _, group in sorted(groups.items()) for row in group[:sample]]
