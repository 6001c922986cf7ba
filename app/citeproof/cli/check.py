"""`citeproof verify`, `check` and `feedback`."""

import asyncio
import json
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof.cli import options
from citeproof.cli.output import progress, say

if TYPE_CHECKING:
    from citeproof.wiring import Wiring


class Format(StrEnum):
    TERMINAL = "terminal"
    JSON = "json"
    WIKITEXT = "wikitext"
    CSV = "csv"


Article = Annotated[str, typer.Argument(help="An article's URL, its title, or its saved HTML.")]
Output = Annotated[Format, typer.Option("--output", "-o", case_sensitive=False)]
Wiki = Annotated[str, typer.Option(help="For a title: a Wikipedia's id such as dewiki, or any wiki's address.")]
Log = Annotated[bool, typer.Option(help="Record the checks in this machine's store.")]


def verify(
    article: Article,
    number: Annotated[str, typer.Argument(help="The citation's number, such as 12 or 12.1.")],
    output: Output = Format.TERMINAL,
    wiki: Wiki = "enwiki",
    scope: options.Scope = options.Scopes.PARAGRAPH,
    log: Log = True,
    provider: options.Provider = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
) -> None:
    """Check one citation. The exit status is 1 if it could not be checked."""
    asyncio.run(_check(_wiring(provider, model, base_url), article, number, output, wiki, scope, log, everything=True))


def check(
    article: Article,
    output: Output = Format.TERMINAL,
    everything: Annotated[
        bool, typer.Option("--all", help="In wikitext, list every citation, not just failures.")
    ] = False,
    wiki: Wiki = "enwiki",
    scope: options.Scope = options.Scopes.PARAGRAPH,
    log: Log = True,
    provider: options.Provider = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
) -> None:
    """Check every citation of an article. The exit status is 1 if one could not be checked."""
    asyncio.run(_check(_wiring(provider, model, base_url), article, None, output, wiki, scope, log, everything))


def feedback() -> None:
    """Print the checks whose verdicts editors corrected, as a benchmark dataset."""
    from citeproof.reports.log import corrected_rows

    async def rows() -> object:
        async with _wiring("local", None, None) as wiring:
            return await corrected_rows(wiring.store, wiring.sources)

    print(json.dumps({"metadata": {"format": 1}, "rows": asyncio.run(rows())}, indent=1))


def _wiring(provider: str | None, model: str | None, base_url: str | None) -> "Wiring":
    from citeproof.settings import Settings
    from citeproof.wiring import Wiring

    return Wiring(Settings.load(provider=provider, model=model, base_url=base_url), default_provider="liftwing")


async def _check(
    wiring: "Wiring",
    source: str,
    number: str | None,
    output: Format,
    wiki: str,
    scope: options.Scopes,
    log: bool,
    everything: bool,
) -> None:
    from rich.console import Console

    from citeproof.articles import read_article
    from citeproof.reports import formats
    from citeproof.reports.log import log_quietly
    from citeproof.reports.rows import Rows
    from citeproof_core.ports import Failure

    async with wiring:
        article = await read_article(source, wiring.fetcher, scope.value, wiki)
        rows = Rows(article.revision, [article.numbered(number)] if number else article.claims)
        if number and not rows.claims:
            raise Failure("no_citation", f"[{number}] is a note, not a citation.")
        if not rows.claims:
            say(f"{source} has no citations.")
        findings = []
        with progress("Checking", len(rows.claims)) as advance:
            async for finding in wiring.verifier(interactive=True).check_all(rows.claims):
                findings.append(finding)
                if not finding.together:
                    advance()
    places = {claim.marker: at for at, claim in enumerate(rows.claims)}
    findings.sort(key=lambda each: (places[each.claim.marker] + max(0, len(each.together) - 1), bool(each.together)))
    if output is Format.TERMINAL:
        console = Console(soft_wrap=True)
        for text in formats.for_terminal(findings):
            console.print(text)
    elif output is Format.WIKITEXT:
        print(formats.as_wikitext(article.revision, rows.claims, findings, everything=everything), end="")
    else:
        print(
            formats.as_csv(rows, findings) if output is Format.CSV else formats.as_json(article.revision, findings),
            end="",
        )
    if log and (problem := log_quietly(wiring.store, article.revision, findings)):
        say(problem)
    if errors := [finding.explanation for finding in findings if finding.verdict == "error" and not finding.together]:
        raise Failure("errors", f"Citations not checked: {len(errors)}. {errors[0]}")
