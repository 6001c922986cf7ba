"""Whether the right passages are chosen and the right words named, and how soon passages can be shown."""

import asyncio
import re
import time
from collections.abc import Sequence
from statistics import fmean, median

from benchmark.datasets import Row
from benchmark.run import verifier_with
from citeproof_core.evidence.passages import Index
from citeproof_core.ports import Judge
from citeproof_core.text.words import WORD, stem
from citeproof_core.values import Passage, Source, Verdict


def retrieval(rows: Sequence[Row], budget: int = 4000) -> str:
    labelled = [row for row in rows if row.gold and row.label != "not_supported"]
    hits = sum(has_gold(row, Index(row.source).select(row.claim, budget)) for row in labelled)
    return f"A whole set of gold evidence inside {budget:,} characters: {hits / len(labelled):.1%} of {len(labelled)}"


def has_gold(row: Row, passages: Sequence[Passage]) -> bool:
    shown = _squeezed("".join(passage.text for passage in passages))
    return any(all(_squeezed(sentence) in shown for sentence in gold) for gold in row.gold)


def first_passages(rows: Sequence[Row]) -> str:
    """Each claim against a text of 50 KB that no other has read."""
    text = "\n".join(row.source.text for row in rows)
    times = []
    for at, row in enumerate(rows[:30]):
        stem.cache_clear()
        started = time.process_time()
        Index(Source(text=text[at * 50_000 : (at + 1) * 50_000])).closest(row.claim)
        times.append(1000 * (time.process_time() - started))
    return f"Closest passages of a 50 KB source: median {median(times):.0f} ms, most {max(times):.0f} ms"


def quotes_shown(rows: Sequence[Row], judge: Judge) -> str:
    """Of the good claims that the judge passes."""
    verifier = verifier_with(judge)
    good = [row for row in rows if row.label == "supported"]
    findings = [(row, asyncio.run(verifier.check_against(row.claim, [row.source]))) for row in good]
    passed = [(row, finding.evidence) for row, finding in findings if finding.verdict is Verdict.SUPPORTED]
    share = fmean(has_gold(row, quotes) for row, quotes in passed)
    size = median(sum(len(quote.text) for quote in quotes) for _, quotes in passed)
    return f"Quotes that hold a whole set of gold evidence: {share:.1%} of {len(passed)}; median {size:.0f} characters"


def named_words(rows: Sequence[Row], judge: Judge) -> str:
    """Over the words that carry meaning."""

    verifier = verifier_with(judge)

    async def named(row: Row) -> list[str]:
        finding = await verifier.check_against(row.claim, [row.source])
        return [words for part in finding.parts for words in part.unbacked]

    right = given = wanted = 0
    for row in rows:
        spans = [
            found.span() for each in asyncio.run(named(row)) for found in re.finditer(re.escape(each), row.claim.claim)
        ]
        for word in (each for each in WORD.finditer(row.claim.claim) if stem(each[0])):
            is_named, is_wanted = any(a <= word.start() < b for a, b in spans), word.start() in row.unbacked
            if is_named:
                given += 1
            if is_wanted:
                wanted += 1
            if is_named and is_wanted:
                right += 1
    return f"Unbacked words in {len(rows)} claims: precision {right / given:.1%}, recall {right / wanted:.1%}"


def _squeezed(text: str) -> str:
    return "".join(text.split())
