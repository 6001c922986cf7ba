"""Writes results for people: Markdown with plots, a CSV across judges, and the comparison of two runs."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from benchmark.metrics import Answer, analyse, reliability
from citeproof.evaluation.labelled import LABELS, Record, label_of, read_rows
from citeproof.reports.markdown_escaping import markdown_table, markdown_text
from citeproof.reports.table import line
from citeproof_core.ports import Failure

Runs = dict[str, list[Record]]
_VERDICTS = (*LABELS, "inconclusive", "error")
_SPREADS = ("latency_ms", "cpu_ms", "tokens_in", "tokens_out")
_SINGLES = ("auroc", "calibration_error", "brier", "quote_fidelity")


def read_runs(paths: Sequence[Path]) -> Runs:
    """The rows of each judge in each file."""
    runs: Runs = {}
    for path in paths:
        records = [record for record in read_rows(path) if label_of(record.get("ground_truth")) in LABELS]
        if not records:
            raise Failure("bad_input", f"{path} has no results with a ground_truth.")
        for record in records:
            runs.setdefault(f"{path.name.partition('.json')[0]}: {record.get('provider')}", []).append(record)
    return runs


def summary(runs: Runs) -> str:
    sections = []
    for name, records in runs.items():
        found = analyse(records)
        rates = [
            (
                key,
                _number(value),
                "–".join(map(_number, found["intervals"].get(key, ()))),
                _number(found["majority"][key]),
            )
            for key, value in found["rates"].items()
        ]
        confusion = [(label, *(row.get(each, 0) for each in _VERDICTS)) for label, row in found["confusion"].items()]
        others = [(key, _number(found[key], 3)) for key in _SINGLES]
        for key in (each for each in _SPREADS if found[each]):
            others.append((key, ", ".join(f"{kind} {value:,.0f}" for kind, value in found[key].items())))
        sections += [
            f"## {markdown_text(name)} ({found['rows']} rows)",
            markdown_table(("Measure", "%", "95% interval", f"Always {found['majority']['verdict']}"), rates),
            markdown_table(("Label, by verdict", *_VERDICTS), confusion),
            markdown_table(("Measure", "Value"), others),
        ]
    return "\n\n".join(sections) + "\n"


def write_report(runs: Runs, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    roc, calibration = Figure((5.5, 5), layout="tight"), Figure((5.5, 5), layout="tight")
    first = roc.add_subplot(xlabel="Good citations flagged", ylabel="Bad citations flagged", title="ROC")
    second = calibration.add_subplot(xlabel="Chance of support given", ylabel="Share supported", title="Reliability")
    for name, records in runs.items():
        answers, label = [Answer.of(record) for record in records], name.replace("$", r"\$")
        if len({each.is_good for each in answers}) == 2:
            curve = roc_curve([not each.is_good for each in answers], [-each.chance for each in answers])
            first.plot(*curve[:2], label=label)
        second.plot(*list(zip(*reliability(answers), strict=True))[:2], marker="o", label=label)
    for axes, figure, name in (first, roc, "roc.png"), (second, calibration, "reliability.png"):
        axes.plot([0, 1], [0, 1], ":", color="grey", label="chance" if axes is first else "perfect")
        axes.legend(fontsize="small")
        figure.savefig(folder / name)
    head = "# Benchmark report\n\nInconclusive answers and errors count as wrong.\n\n"
    plots = "![ROC curves](roc.png) ![Reliability](reliability.png)\n\n"
    (folder / "report.md").write_text(head + plots + summary(runs), encoding="utf-8")
    return folder / "report.md"


def side_by_side(runs: Runs) -> str:
    """CSV: a line per labelled row, a column per judge."""
    rows: dict[str, dict[str, str]] = {}
    for name, records in runs.items():
        for answer in map(Answer.of, records):
            rows.setdefault(answer.id, {"entry_id": answer.id, "ground_truth": answer.label})[name] = answer.verdict
    columns = ["entry_id", "ground_truth", *runs]
    return "".join(map(line, [columns, *([row.get(column, "") for column in columns] for row in rows.values())]))


def _number(value: float | None, places: int = 1) -> str:
    return "" if value is None else f"{value:.{places}f}"
