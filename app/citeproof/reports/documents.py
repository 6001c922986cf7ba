"""The report on documents' citations: JSON and Markdown as Citation Verifier has them, CSV, and text."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.text import Text

from citeproof.api import results_of
from citeproof.checks.checked import Checked
from citeproof.reports.formats import for_terminal
from citeproof.reports.markdown import markdown_text
from citeproof.reports.results import VerificationResult
from citeproof.reports.table import line
from citeproof_core.text.plain import one_line
from citeproof_core.values import Finding, Verdict

FORMAT = 1
_MARKS = dict(zip(Verdict, "+!X?-E", strict=True))
_COLUMNS = """document line page citation_ref claim reference source_url verdict reason together confidence explanation
    source_quote closest_passage notices judge""".split()


def record(result: VerificationResult) -> dict[str, Any]:
    claim, fields = result.claim, result.model_dump(mode="json", exclude={"claim"})
    place = claim.model_dump(include={"citation_ref", "reference", "line", "page"})
    return {"claim": claim.claim_text, "source_url": claim.citation_url, **fields, **place}


@dataclass(frozen=True)
class Report:
    documents: Sequence[Checked]
    notices: Sequence[str] = ()

    @property
    def tokens(self) -> dict[str, int]:
        findings = [finding for checked in self.documents for finding in checked.findings.values()]
        return {"input": sum(each.tokens_in for each in findings), "output": sum(each.tokens_out for each in findings)}

    def data(self) -> dict[str, Any]:
        results = [
            record(each) | {"document": checked.document.name}
            for checked in self.documents
            for each in results_of(checked)
        ]
        documents = [
            {
                "name": checked.document.name,
                "title": checked.document.title,
                "error": checked.problem,
                "unchecked": _unchecked(checked),
                "notes": [
                    {
                        "label": each.claim.label,
                        "text": each.claim.citation,
                        "line": each.spot.line,
                        "page": each.spot.page,
                    }
                    for each in checked.document.markers
                    if each.claim.kind == "note"
                ],
                "uncited_references": checked.document.uncited,
                "notices": checked.document.notices,
            }
            for checked in self.documents
        ]
        summary = {"total_citations": len(results), **Counter(each["verdict"] for each in results)}
        return {
            "format": FORMAT,
            "summary": summary,
            "results": results,
            "documents": documents,
            "tokens": self.tokens,
            "notices": self.notices,
        }

    def json(self) -> str:
        return json.dumps(self.data(), indent=2) + "\n"

    def csv(self) -> str:
        def cells(result: dict[str, Any]) -> Iterator[str]:
            closest = result["evidence"][0]["text"] if result["evidence"] and not result["source_quote"] else ""
            shown = result | {"closest_passage": closest, "notices": " ".join(result["notices"])}
            return ("" if shown[name] is None else str(shown[name]) for name in _COLUMNS)

        return "".join(map(line, [_COLUMNS, *map(cells, self.data()["results"])]))

    def markdown(self) -> str:
        data = self.data()
        lines = ["# Citation Verification Report", "", "## Summary", ""]
        lines += [f"- **{_name(name)}:** {count}" for name, count in data["summary"].items()]
        lines += [f"- {markdown_text(remark)}" for remark in self.remarks()]
        lines += ["", "## Results"]
        for number, result in enumerate(data["results"], 1):
            place = [
                result["document"] * (len(self.documents) > 1),
                *(f"{n} {result[n]}" for n in ("page", "line") if result[n]),
            ]
            closest = [] if result["source_quote"] else result["evidence"]
            fields = [
                ("Confidence", f"{result['confidence']:.0%}"),
                ("Claim", result["claim"]),
                ("Place", ", ".join(filter(None, [*place, result["citation_ref"]]))),
                ("Source", result["source_url"] or result["reference"]),
                ("Explanation", result["explanation"]),
                ("Quote", result["source_quote"]),
                *(("Closest passage", each["text"]) for each in closest),
                ("With its neighbouring citations", result["together"] and _name(result["together"])),
                *(("Note", notice) for notice in result["notices"]),
            ]
            lines += ["", f"### {number}. [{_MARKS[result['verdict']]}] {_name(result['verdict']).upper()}", ""]
            lines += [f"- **{name}:** {markdown_text(value)}" for name, value in fields if value]
        return "\n".join(lines) + "\n"

    def terminal(self) -> Iterator[Text]:
        for checked in self.documents:
            if len(self.documents) > 1:
                yield Text(one_line(checked.document.name), "bold underline")
            findings: list[Finding] = []
            places: dict[str | None, str] = {}
            for entry in checked.entries():
                findings += filter(None, [*map(checked.own, entry), checked.together(entry[0])])
                places |= {each.claim.marker: str(each.spot) for each in entry}
            yield from for_terminal(findings, places)
        for remark in self.remarks():
            yield Text(one_line(remark), "dim")

    def remarks(self, *, is_live: bool = False) -> Iterator[str]:
        """Whatever has no result of its own. A live page counts the unchecked citations itself."""
        yield from self.notices
        for checked in self.documents:
            document, name = checked.document, f"{checked.document.name}: " * (len(self.documents) > 1)
            counts = {
                "Citations not yet checked": 0 if is_live else _unchecked(checked),
                "Explanatory notes, which name no source": len(document.markers) - len(document.citations),
                "References that no sentence cites": len(document.uncited),
            }
            if checked.problem or not document.citations:
                yield checked.problem or f"{document.name} has no citations."
            yield from (name + notice for notice in document.notices)
            yield from (f"{name}{what}: {count}." for what, count in counts.items() if count)
        if any((tokens := self.tokens).values()):
            yield f"Tokens used: {tokens['input']:,} in, {tokens['output']:,} out."


def _unchecked(checked: Checked) -> int:
    return sum(checked.own(each) is None for each in checked.document.citations)


def _name(word: str) -> str:
    return word.replace("_", " ").capitalize()
