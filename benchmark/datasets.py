"""The labelled sets, as rows of one shape."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citeproof_core.values import Claim, Source

LABELS = ("supported", "partial", "not_supported", "source_unavailable")
EDITS = Path(__file__).with_name("edits.txt")
_SPELLINGS = {
    "partially supported": "partial",
    "not supported": "not_supported",
    "source unavailable": "source_unavailable",
}


@dataclass(frozen=True)
class Row:
    id: str
    claim: Claim
    source: Source
    label: str
    family: str = ""  # rows made from one original, which must share a fold
    kind: str = ""
    gold: tuple[tuple[str, ...], ...] = ()  # sets of sentences, each enough to decide


def label_of(spelling: str) -> str:
    words = spelling.strip().lower().replace("_", " ")
    return _SPELLINGS.get(words, words)


def wice(path: Path) -> list[Row]:
    rows = []
    for record in _lines(path):
        meta = record["meta"]
        # WiCE's own prefixes are no part of the page.
        lines = [line.partition(": ")[2] if line.startswith("(meta data)") else line for line in record["evidence"]]
        claim = Claim(record["claim"], record["claim"], title=meta["claim_title"], context=meta["claim_context"])
        gold = tuple(tuple(lines[at] for at in each) for each in record["supporting_sentences"] if each)
        rows.append(
            Row(meta["id"], claim, Source(text="\n".join(lines)), label_of(record["label"]), meta["id"], gold=gold)
        )
    return rows


def source_verifier(path: Path) -> list[Row]:
    """A dataset in Source Verifier's format, which `benchmark extract` writes too. Rows without text are left out."""
    return [
        Row(
            record["id"],
            Claim(
                record.get("claim") or record["claim_text"],
                record["claim_text"],
                title=record.get("article_title") or "",
                citation=record.get("citation") or "",
            ),
            Source(record.get("source_url"), record["source_text"]),
            label_of(record["ground_truth"]),
            record["id"],
        )
        for record in json_rows(path)
        if record.get("source_text") and record.get("ground_truth") and not record.get("excluded_reason")
    ]


def edits() -> list[Row]:
    """Model-written pages, each with faithful rewordings and one-word errors. The file's head gives its format."""
    rows = []
    for number, block in enumerate(EDITS.read_text(encoding="utf-8").split("\n# ")[1:], 1):
        title, *lines = block.strip().split("\n")
        source = Source(text="\n".join([title, *(line for line in lines if not line.startswith("> "))]))
        for at, line in enumerate(line for line in lines if line.startswith("> ")):
            kind, _, pattern = line[2:].partition(": ")
            before, _, rest = pattern.partition("{")
            choices, _, after = rest.partition("}")
            for words, label in zip(choices.split("|"), ("supported", "not_supported"), strict=True):
                text = " ".join(f"{before}{words}{after}".split())
                rows.append(
                    Row(
                        f"edit-{number}-{at}-{label}",
                        Claim(text, text, title=title),
                        source,
                        label,
                        f"page-{number}",
                        kind,
                    )
                )
    return rows


def json_rows(path: Path) -> list[dict[str, Any]]:
    """The rows of a bare array, or of an object with `rows`."""
    data = json.loads(_bytes(path))
    return list(data["rows"] if isinstance(data, dict) else data)


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    return (json.loads(line) for line in _bytes(path).splitlines() if line.strip())


def _bytes(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
