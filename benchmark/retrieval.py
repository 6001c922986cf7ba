"""What embedding retrieval adds to word matching, within one language and across two."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmark.datasets import Row, edits
from benchmark.evidence import has_gold
from citeproof.judges.embedded.embeddings import Embeddings
from citeproof.reports.markdown_escaping import markdown_table
from citeproof_core.evidence.passages import Index
from citeproof_core.values import Claim, Source

_BUDGETS = (4000, 8000)


def report(wice: Sequence[Row]) -> str:
    english = [
        row for row in wice if row.gold and row.label != "not_supported" and len(row.source.text) > min(_BUDGETS)
    ]
    lines = [
        line
        for name, rows in (("WiCE", english), ("Translated", list(_translated(wice))))
        for line in _measure(name, rows)
    ]
    columns = [f"Gold inside {budget:,} characters" for budget in _BUDGETS]
    return markdown_table(["Set", "Retrieval", *columns, "Gold among the 3 closest", "CPU s a claim"], lines)


def _translated(wice: Sequence[Row]) -> Iterator[Row]:
    """Each claim's page is set in the middle of 60,000 characters of other English text."""
    pages, filler = dict.fromkeys(row.source.text for row in edits()), "\n".join(row.source.text for row in wice)
    source = Source(text="\n".join([filler[:30_000], *pages, filler[30_000:60_000]]))
    for line in Path(__file__).with_name("translated.txt").read_text(encoding="utf-8").split("\n\n")[1].splitlines():
        claim, gold = line.split(" | ")
        yield Row(claim, Claim(claim, claim), source, "supported", gold=((gold,),))


def _measure(name: str, rows: Sequence[Row]) -> Iterator[list[str]]:
    embeddings = Embeddings()
    for retrieval in ("Words", "Words and embeddings"):
        started, hits = time.process_time(), []
        for row in rows:
            index = Index(row.source)
            index = index if retrieval == "Words" else index.guided(embeddings.nearest(index, row.claim))
            any_sentence = replace(row, gold=tuple((sentence,) for gold in row.gold for sentence in gold))
            within = [has_gold(row, index.select(row.claim, budget)) for budget in _BUDGETS]
            hits.append([*within, has_gold(any_sentence, index.closest(row.claim))])
        shares = [f"{sum(column) / len(rows):.1%}" for column in zip(*hits, strict=True)]
        yield [f"{name} ({len(rows)})", retrieval, *shares, f"{(time.process_time() - started) / len(rows):.2f}"]
