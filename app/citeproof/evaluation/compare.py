"""Compares two benchmark runs cell by cell, in the shape of Source Verifier's `ccs compare`."""

import json
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path

from markdown_it import MarkdownIt

from citeproof.config.files import writing
from citeproof.evaluation.labelled import LABELS, MEASURES, Record, label_of, read_file
from citeproof.reports.markdown_escaping import markdown_table
from citeproof_core.ports import Failure

FLIPS = ("improvement", "regression", "lateral")
_SPELLED = {"partial": "Partially supported"}


def compare_runs(
    control: Path,
    treatment: Path,
    dataset: Sequence[Record],
    *,
    filters: Sequence[str] = (),
    change_axes: Sequence[str] = (),
    truth_version: str | None = None,
) -> Record:
    """Only cells answered in both runs count, and the dataset's labels are the truth. A filter is `name=value`."""
    only = _parse_filters(filters)
    (first_time, first), (second_time, second) = _answers(control), _answers(treatment)
    valid = {str(row.get("id")): row for row in dataset if _is_valid(row)}
    both = [key for key in first if key in second]
    cells = [_cell(key, first[key], second[key], valid[key[0]]) for key in both if key[0] in valid]
    if not cells:
        raise Failure("bad_input", "The runs share no answered row of this dataset under the same provider.")
    cells = [
        cell
        for cell in cells
        if only.items() <= {**cell, "version": valid[cell["entryId"]].get("dataset_version")}.items()
    ]
    providers = dict.fromkeys(cell["provider"] for cell in cells)
    return {
        "metadata": {
            "controlRunAt": first_time,
            "treatmentRunAt": second_time,
            "changeAxes": list(change_axes),
            "groundTruthVersion": truth_version,
            "generatedAt": datetime.now(UTC).isoformat(timespec="seconds"),
        },
        "coverage": {
            "datasetTotal": len(dataset),
            "datasetValid": len(valid),
            "controlOnlyCells": len(first) - len(both),
            "treatmentOnlyCells": len(second) - len(both),
            "intersectionCells": len(both),
            "comparedCells": len(cells),
        },
        "perProvider": {name: _summary([cell for cell in cells if cell["provider"] == name]) for name in providers},
        "cells": cells,
        "flips": [cell for cell in cells if cell["direction"] in FLIPS],
    }


def write_comparison(comparison: Record, report: Path | None, noise_floor: float) -> None:
    """To the file, in the format that its name says; or else as JSON to stdout."""
    text = _as_text(comparison, report.suffix.lower() if report else ".json", noise_floor)
    with writing(report) if report else nullcontext(sys.stdout) as file:
        file.write(text)


def _as_text(comparison: Record, suffix: str, noise_floor: float) -> str:
    if suffix == ".json":
        return json.dumps(comparison, indent=2) + "\n"
    if suffix not in (".md", ".markdown", ".html"):
        raise Failure("bad_input", "The report's name must end in .html, .md, .markdown or .json.")
    changes = [
        (
            *(provider, found["n"], measure),
            *(f"{found[measure][key]:.1f}" for key in ("controlPct", "treatmentPct")),
            _change(found[measure]["delta"], noise_floor),
        )
        for provider, found in comparison["perProvider"].items()
        for measure in ("exact", "lenient", "binary")
    ]
    columns = ("direction", "entryId", "provider", "controlVerdict", "treatmentVerdict", "groundTruth", "claimText")
    flips = markdown_table(columns, ([flip[column] for column in columns] for flip in comparison["flips"]))
    table = markdown_table(("Provider", "Rows", "Measure", "Control", "Treatment", "Change"), changes)
    text = f"# Comparison\n\n{table}\n\n## Flips\n\n{flips}\n"
    if suffix != ".html":
        return text
    return f'<!doctype html><meta charset="utf-8"><title>Comparison</title>\n{MarkdownIt("js-default").render(text)}'


def _change(delta: float, noise_floor: float) -> str:
    return f"{delta:+.1f} (noise)" if abs(delta) < noise_floor else f"{delta:+.1f}"


def _parse_filters(filters: Sequence[str]) -> Mapping[str, str]:
    only = {name: value for name, _, value in (each.partition("=") for each in filters)}
    if only.keys() - {"version", "provider", "direction"} or not all(only.values()):
        raise Failure("bad_input", "A filter is version=…, provider=… or direction=….")
    return only


def _answers(path: Path) -> tuple[str | None, dict[tuple[str, str], str]]:
    """When the run was made, and its verdict for each row and provider."""
    metadata, rows = read_file(path)
    verdicts = {
        (str(row.get("entry_id")), str(row.get("provider"))): verdict
        for row in rows
        if (verdict := label_of(row.get("predicted_verdict"))) in (*LABELS, "inconclusive") and not row.get("error")
    }
    return metadata.get("run_at") or (rows[0].get("timestamp") if rows else None), verdicts


def _is_valid(row: Record) -> bool:
    is_usable = row.get("extraction_status", "complete") == "complete" and not row.get("needs_manual_review")
    return is_usable and label_of(row.get("ground_truth")) in LABELS


def _cell(key: tuple[str, str], before: str, after: str, row: Record) -> Record:
    truth = label_of(row["ground_truth"])
    if before == after:
        direction = "unchanged-correct" if after == truth else "unchanged-wrong-same"
    elif truth in (before, after):
        direction = "improvement" if after == truth else "regression"
    else:
        direction = "lateral"
    verdicts = {"controlVerdict": before, "treatmentVerdict": after, "groundTruth": truth}
    return {
        "entryId": key[0],
        "provider": key[1],
        **{name: _SPELLED.get(each, each.replace("_", " ").capitalize()) for name, each in verdicts.items()},
        "direction": direction,
        "claimText": row.get("claim_text"),
        "sourceUrl": row.get("source_url"),
    }


def _summary(cells: Sequence[Record]) -> Record:
    directions = Counter(cell["direction"] for cell in cells)
    kinds = (*FLIPS, "unchanged-correct", "unchanged-wrong-same")
    summary: Record = {"n": len(cells), "flips": {name: directions[name] for name in kinds}}
    for name in ("exact", "lenient", "binary"):
        before, after = (
            sum(MEASURES[name](label_of(cell[side]), label_of(cell["groundTruth"])) for cell in cells)
            for side in ("controlVerdict", "treatmentVerdict")
        )
        first, second = 100 * before / len(cells), 100 * after / len(cells)
        shares = {"controlPct": first, "treatmentPct": second, "delta": second - first}
        summary[name] = {"control": before, "treatment": after, **shares}
    return summary
