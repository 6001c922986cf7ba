"""The page's mode that checks a document's uncited claims."""

from collections.abc import AsyncGenerator, Collection, Iterable, Mapping
from contextlib import aclosing

from citeproof.checks.wiring import compute
from citeproof.factcheck.selection import DEFAULT_CAP
from citeproof.factcheck.service import FactChecks, report_of
from citeproof.factcheck.values import Fact, Report, Result, Selection
from citeproof.reports.facts import file_name
from citeproof.reports.html.facts import LOOKS, entries_of, written
from citeproof.reports.html.sheet import Entry, Look
from citeproof.server.web.modes import PLAN, judge_of
from citeproof.server.web.runs import Run


class Facts:
    title = "Fact-check the rest"
    summary = "Searches the web for the claims that have no citation."
    looks: Mapping[str, Look] = LOOKS
    formats: tuple[str, ...] = ("pdf", "html", "md", "json")

    def __init__(self, checks: FactChecks) -> None:
        self._checks = checks

    @property
    def warning(self) -> str:
        return self._checks.search.warning

    async def work(self, run: Run, only: str | None = None) -> AsyncGenerator[tuple[str, str], None]:
        choice, document = judge_of(run, self._checks.wiring), await compute(lambda: run.document)
        if PLAN in run.results or only:
            selection = _selection(run)
        else:  # not cached: deleting the run must delete its claims
            selection = await self._checks.select(
                document, choice, DEFAULT_CAP, with_cited=run.options["cited"], cached=False
            )
            yield PLAN, selection.model_dump_json()
        facts = [fact for fact in selection.facts if (fact.id == only if only else fact.id not in run.results)]
        checker = await self._checks.checker(choice, document, run.options["retrieval"])
        async with aclosing(checker.check_all(facts)) as news:
            async for result in news:
                if isinstance(result, Result):
                    yield result.claim_id, result.model_dump_json()

    def entries(self, run: Run, keys: Collection[str] | None = None) -> list[Entry]:
        facts = [fact for fact in _selection(run).facts if keys is None or fact.id in keys]
        return entries_of(facts, _results(run, facts), is_live=True)

    def remarks(self, run: Run) -> list[str]:
        if PLAN not in run.results:
            return []
        report = _report(run, _selection(run), is_live=True)
        score = [f"Score: {report.score} of 100."] * (report.score is not None and run.state == "done")
        return [*score, *report.notices]

    def report(self, run: Run, extension: str) -> tuple[str, bytes]:
        selection, form = _selection(run), "markdown" if extension == "md" else extension
        return file_name(run.name, extension), written(_report(run, selection), form, run.document, selection)


def _selection(run: Run) -> Selection:
    return Selection.model_validate_json(run.results[PLAN]) if PLAN in run.results else Selection(facts=[], found=0)


def _results(run: Run, facts: Iterable[Fact]) -> dict[str, Result]:
    return {fact.id: Result.model_validate_json(run.results[fact.id]) for fact in facts if fact.id in run.results}


def _report(run: Run, selection: Selection, *, is_live: bool = False) -> Report:
    return report_of(run.name, run.options["judge"], selection, _results(run, selection.facts), is_live=is_live)
