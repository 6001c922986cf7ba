"""The page's mode that checks a document's citations."""

import json
from collections.abc import AsyncGenerator, Collection, Iterable, Mapping
from contextlib import aclosing
from dataclasses import replace

from citeproof.checks.checked import Checked, key_of, verifier_for
from citeproof.checks.wiring import Wiring, compute
from citeproof.reports.documents import Report
from citeproof.reports.html.citations import LOOKS, entry_of, written
from citeproof.reports.html.sheet import Entry, Look
from citeproof.server.web.modes import judge_of
from citeproof.server.web.runs import Run
from citeproof_core.text import serial
from citeproof_core.values import Finding


class Citations:
    title = "Check its citations"
    summary = "Reads each cited source, and shows whether it backs the claim."
    looks: Mapping[str, Look] = LOOKS
    formats: tuple[str, ...] = ("html", "md", "csv", "json")

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    async def work(self, run: Run, only: str | None = None) -> AsyncGenerator[tuple[str, str], None]:
        checked: Checked = await compute(lambda: _checked(run, run.results))
        if only:
            members = next((entry for entry in checked.entries() if entry[0].claim.marker == only), [])
            sources = [source for finding in filter(None, map(checked.own, members)) for source in finding.sources]
            for url in {step.url for source in sources for step in source.steps if not source.complete}:
                await self._wiring.copies.forget(url)
            checked = Checked(replace(run.document, markers=tuple(members)))
        judge = self._wiring.judge_at(judge_of(run, self._wiring).endpoint)
        async with aclosing(checked.run(verifier_for(self._wiring, judge, run.options["retrieval"]))) as findings:
            async for finding in findings:
                yield key_of(finding), serial.dumps(finding)

    def entries(self, run: Run, keys: Collection[str] | None = None) -> list[Entry]:
        found = []
        for members in Checked(run.document).entries():
            own = [f"group-{members[0].claim.group}", *(each.claim.marker or "" for each in members)]
            if keys is None or any(key in keys for key in own):
                found.append(entry_of(_checked(run, own), members, is_live=True))
        return found

    def remarks(self, run: Run) -> list[str]:
        return list(Report([_checked(run, run.results)]).remarks(is_live=True))

    def report(self, run: Run, extension: str) -> tuple[str, bytes]:
        report = Report([_checked(run, run.results)])
        return f"verification_results.{extension}", written(
            report, "markdown" if extension == "md" else extension
        ).encode("utf-8-sig" if extension == "csv" else "utf-8")


def _checked(run: Run, keys: Iterable[str]) -> Checked:
    return Checked(
        run.document,
        {key: serial.from_json(Finding, json.loads(run.results[key])) for key in keys if key in run.results},
    )
