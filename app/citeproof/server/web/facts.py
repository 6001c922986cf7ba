"""The page's mode that checks a document's uncited claims."""

from collections.abc import AsyncGenerator, Collection, Mapping
from contextlib import aclosing

from citeproof.factcheck.selection import DEFAULT_CAP
from citeproof.factcheck.service import FactChecks, report_of
from citeproof.factcheck.values import Report, Result, Selection
from citeproof.pages.facts import LOOKS, entries_of, written
from citeproof.pages.sheet import Entry, Look
from citeproof.reports.facts import file_name
from citeproof.server.web.modes import PLAN, judge_of
from citeproof.server.web.runs import Run
from citeproof.wiring import compute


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
        return entries_of(facts, _results(run), is_live=True)

    def remarks(self, run: Run) -> list[str]:
        report = _report(run)
        score = [f"Score: {report.score} of 100."] * (report.score is not None and run.state == "done")
        return [each for each in (*score, *report.notices) if PLAN in run.results and "not yet checked" not in each]

    def report(self, run: Run, extension: str) -> tuple[str, bytes]:
        content = written(_report(run), "markdown" if extension == "md" else extension, run.document, _selection(run))
        return file_name(run.name, extension), content


def _selection(run: Run) -> Selection:
    return Selection.model_validate_json(run.results[PLAN]) if PLAN in run.results else Selection(facts=[], found=0)


def _results(run: Run) -> dict[str, Result]:
    return {key: Result.model_validate_json(value) for key, value in run.results.items() if key != PLAN}


def _report(run: Run) -> Report:
    return report_of(run.name, run.options["judge"], _selection(run), _results(run))
