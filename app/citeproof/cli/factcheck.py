"""`citeproof factcheck` and `evaluate`."""

import asyncio
import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof.cli import options
from citeproof.cli.output import emit, progress, say
from citeproof_core.ports import Failure

if TYPE_CHECKING:
    from citeproof.documents.values import Document
    from citeproof.factcheck.values import Report, Selection


class Format(StrEnum):
    TERMINAL = "terminal"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"
    PDF = "pdf"


def factcheck(
    source: Annotated[str, typer.Argument(help="A document's path or URL, or - for stdin.")],
    output: Annotated[Format, typer.Option("--output", "-o", case_sensitive=False)] = Format.TERMINAL,
    out: Annotated[
        Path | None, typer.Option(help="Write the report to this file, in the format of its ending.")
    ] = None,
    max_claims: Annotated[int, typer.Option(min=1, max=1000, help="Check this many, the most material first.")] = 50,
    cited: Annotated[bool, typer.Option("--cited", help="Also check the sentences that have a citation.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the claims as JSON lines, and search for none.")
    ] = False,
    rag: options.Rag = None,
    fresh: options.Fresh = False,
    provider: options.Provider = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
) -> None:
    """Check a document's uncited claims against the open web. The exit status is 1 if one could not be checked."""
    from citeproof.checks.inputs import get_file
    from citeproof.checks.recipe import Recipe
    from citeproof.checks.wiring import Wiring
    from citeproof.config.settings import Settings
    from citeproof.documents.isolation import read_document
    from citeproof.factcheck.service import FactChecks, report_of
    from citeproof.factcheck.values import Result
    from citeproof.judges.choice import configured

    form = _form(output, out)
    if out and out.exists() and Path(source).is_file() and out.samefile(source):
        raise Failure("usage", f"The report would overwrite {source}. Name another file.")
    wiring = Wiring(Settings.load(provider=provider, model=model, base_url=base_url))
    checks, choice = FactChecks(wiring), configured(wiring.settings)
    recipe = Recipe(choice, options.retrieval(rag), options.freshness(fresh))
    results: dict[str, Result] = {}

    async def check(document: "Document", selection: "Selection") -> None:
        checker = await checks.checker(recipe, document)
        say(checks.search.warning)
        with progress("Checking", len(selection.facts)) as advance:
            async for result in checker.check_all(selection.facts):
                if isinstance(result, Result):
                    results[result.claim_id] = result
                    advance()

    async def work() -> None:
        async with wiring:
            document = await read_document(await get_file(source, wiring.fetcher))
            selection = await checks.select(document, recipe, max_claims, with_cited=cited)
            if dry_run:
                return _list(selection)
            try:
                if selection.facts:
                    await check(document, selection)
            finally:  # also after Ctrl-C
                report = report_of(document.name, choice.name, selection, results, choice.notices)
                _show(report, form, out, document, selection)

    asyncio.run(work())
    if failed := [result for result in results.values() if result.has_failed]:
        raise Failure("errors", f"Claims not checked: {len(failed)}. {failed[0].explanation}")


def evaluate(
    gold: Annotated[Path, typer.Argument(help="The expected verdicts, in 2see's golden-file format.")],
    report: Annotated[Path, typer.Argument(help="A fact check's JSON report, ours or 2see's.")],
) -> None:
    """Score a fact check against expected verdicts. The exit status is 1 if any differs."""
    from citeproof.evaluation import golden

    scores = golden.evaluate(gold, report)
    print(json.dumps(scores, indent=2))
    raise typer.Exit(bool(scores["failures"]))


def _form(output: Format, out: Path | None) -> Format:
    """Bad usage is refused before anything is searched."""
    from citeproof.reports.formats import format_of

    ending = format_of(out.suffix.lower()[1:]) if out else ""
    if out and output is Format.TERMINAL and ending not in list(Format):
        raise Failure("usage", "The file's name must end in .json, .md, .html or .pdf; or give the format with -o.")
    if out and not out.parent.is_dir():
        raise Failure("usage", f"There is no folder {out.parent}.")
    if output is Format.PDF and not out and sys.stdout.isatty():
        raise Failure("usage", "A PDF cannot be shown in a terminal. Name a file with --out.")
    return Format(ending) if out and output is Format.TERMINAL else output


def _list(selection: "Selection") -> None:
    for fact in selection.facts:
        emit(fact.plain())
    for notice in selection.notices:
        say(notice)


def _show(report: "Report", form: Format, out: Path | None, document: "Document", selection: "Selection") -> None:
    from rich.console import Console

    from citeproof.config.files import write_whole
    from citeproof.reports import terminal
    from citeproof.reports.formats import write_facts

    if form is Format.TERMINAL:
        Console(soft_wrap=True).print(*terminal.of_facts(report), sep="\n")
        return
    content = write_facts(report, form, document, selection)
    if out:
        write_whole(out, content)
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    for notice in report.notices:
        say(notice)
    if out:
        say(f"Saved {out}")
