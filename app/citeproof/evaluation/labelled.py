"""Reads benchmark datasets and results, ours and Source Verifier's, and says when an answer counts as right."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from citeproof.config.files import read_text
from citeproof_core.ports import Failure

Record = dict[str, Any]
LABELS = ("supported", "partial", "not_supported", "source_unavailable")
_BACKED = {"supported", "partial"}
# Each takes the answer and the label. "inconclusive" and "error" are right under none.
MEASURES: dict[str, Callable[[str, str], bool]] = {
    "exact": lambda answer, label: answer == label,
    "lenient": lambda answer, label: answer == label or {answer, label} == _BACKED,
    "binary": lambda answer, label: answer in LABELS and (answer in _BACKED) == (label in _BACKED),
    "supported_vs_rest": lambda answer, label: answer in LABELS and (answer == "supported") == (label == "supported"),
}


def label_of(spelling: object) -> str:
    """Our name for a verdict, however it is spelled."""
    name = "_".join(str(spelling or "").lower().split())
    return {"partially_supported": "partial", "unavailable": "source_unavailable"}.get(name, name)


def read_rows(path: Path) -> list[Record]:
    return read_file(path)[1]


def read_file(path: Path) -> tuple[Record, list[Record]]:
    """The metadata and rows of `{metadata, rows}`, of a bare array, or of JSON lines (.jsonl)."""
    text = read_text(path)
    try:
        is_lines = ".jsonl" in path.name.lower()
        data = [json.loads(line) for line in text.split("\n") if line.strip()] if is_lines else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Failure("bad_input", f"{path} is not valid JSON: {error}.") from None
    metadata, rows = (data.get("metadata"), data.get("rows")) if isinstance(data, dict) else ({}, data)
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise Failure("bad_input", f'{path} must hold a list of rows, or an object with "rows".')
    return metadata if isinstance(metadata, dict) else {}, rows
