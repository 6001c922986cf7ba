"""Divides a claim into what is judged one at a time: its sentences, and the lines of its list or table."""

from collections.abc import Iterator

from citeproof.judges.embedded.comparison import Comparison
from citeproof.judges.embedded.reading import Reading
from citeproof_core.text.sentences import sentence_spans, sentences
from citeproof_core.values import Claim


def statements(claim: Claim, reading: Reading) -> list[Comparison]:
    """A comparison for each that has covered words to check."""
    listed = "\n".join(claim.items)
    prose = claim.claim.removesuffix(listed).rstrip()
    found = list(_sentences(claim, prose, reading))
    if listed and claim.claim.endswith(listed):
        lead_in = "".join(sentences(prose)[-1:])
        # "The engineers were:" says nothing by itself.
        found = [each for each in found if not each.sentence.endswith(":") or any(i.is_figure for i in each.needed)]
        for item in claim.items:
            line = f"{lead_in} {item}".lstrip()
            found.append(Comparison(claim, line, (len(line) - len(item), len(line)), reading, is_item=True))
    return [each for each in found if each.needed] or found[:1]


def _sentences(claim: Claim, prose: str, reading: Reading) -> Iterator[Comparison]:
    first, last = claim.covered
    for start, end in sentence_spans(prose):
        if first < end and start < last:
            covered = max(first, start) - start, min(last, end) - start
            yield Comparison(claim, prose[start:end], covered, reading)
