"""`citeproof verify`, `check` and `feedback`."""

import asyncio
import json
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof.cli import options
from citeproof_core.ports import Failure

if TYPE_CHECKING:
    from citeproof.checks.articles import Article
    from citeproof.config.settings import Settings
    from citeproof.documents.values import File


class Format(StrEnum):
    TERMINAL = "terminal"
    JSON = "json"
    MARKDOWN = "markdown"
    CSV = "csv"
    HTML = "html"
    WIKITEXT = "wikitext"


Output = Annotated[Format, typer.Option("--output", "-o", case_sensitive=False, help="wikitext is for articles.")]
Log = Annotated[bool, typer.Option(help="Record an article's checks in this machine's store.")]


def verify(
    article: Annotated[str, typer.Argument(help="An article's URL, its title, or its saved HTML.")],
    number: Annotated[str, typer.Argument(help="The citation's number, such as 12 or 12.1.")],
    output: Output = Format.TERMINAL,
    wiki: options.Wiki = "enwiki",
    scope: options.Scope = options.Scopes.PARAGRAPH,
    log: Log = True,
    provider: options.Provider = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
) -> None:
    """Check one citation of an article. The exit status is 1 if it could not be checked."""
    from citeproof.checks.articles import Article, read_article
    from citeproof.checks.wiring import Wiring
    from citeproof.cli.articles import check_article
    from citeproof.cli.documents import raise_for_errors
    from citeproof.config.settings import Settings

    settings = Settings.load(provider=provider, model=model, base_url=base_url)

    async def read() -> Article:
        async with Wiring(settings, default_provider="liftwing") as wiring:
            return await read_article(article, wiring.fetcher, scope.value, wiki)

    found = asyncio.run(read())
    claim = found.numbered(number)
    if claim.kind == "note":
        raise Failure("no_citation", f"[{number}] is a note, not a citation.")
    raise_for_errors(
        [check_article(article, Article(found.revision, [claim]), settings, output, everything=True, log=log)]
    )


def check(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help=(
                "Documents (Markdown, text, HTML, PDF, .docx), folders, URLs, or - for stdin; or "
                "one article's URL or title."
            ),
        ),
    ],
    output: Output = Format.TERMINAL,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="VERDICT", help="Exit with 1 if a claim has this verdict. It may be repeated."),
    ] = None,
    rag: options.Rag = None,
    fresh: options.Fresh = False,
    everything: Annotated[
        bool, typer.Option("--all", help="In wikitext, list every citation, not just failures.")
    ] = False,
    wiki: options.Wiki = "enwiki",
    scope: options.AnyScope = None,
    log: Log = True,
    provider: options.Provider = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
) -> None:
    """Check every citation of documents or an article. The exit status is 1 if one could not be checked."""
    from citeproof.checks.articles import Article
    from citeproof.checks.inputs import expanded
    from citeproof.checks.wiring import Wiring
    from citeproof.cli import articles, documents
    from citeproof.config.settings import Settings
    from citeproof.judges.choice import Choice, configured

    verdicts = options.verdicts(fail_on or [])
    settings = Settings.load(provider=provider, model=model, base_url=base_url)
    choice, named = Choice(configured(settings)), expanded(sources)
    found = identified(named[0], settings, scope, wiki) if len(named) == 1 else None
    if isinstance(found, Article):
        checked = [articles.check_article(named[0], found, settings, output, everything=everything, log=log)]
    elif output is Format.WIKITEXT:
        raise Failure("usage", "wikitext is for one wiki article. For documents, choose markdown, html, csv or json.")
    else:
        chosen = documents.Options(output, options.retrieval(rag), scope.value if scope else None, fresh)
        checked = documents.check_documents([found] if found else named, Wiring(settings), choice, chosen)
    documents.raise_for_errors(checked)
    documents.raise_for_verdicts(checked, verdicts)


def identified(source: str, settings: "Settings", scope: options.Scopes | None, wiki: str | None) -> "Article | File":
    from citeproof.checks.articles import identify
    from citeproof.checks.wiring import Wiring

    async def read() -> "Article | File":
        async with Wiring(settings) as wiring:
            return await identify(source, wiring.fetcher, scope.value if scope else "paragraph", wiki)

    return asyncio.run(read())


def feedback() -> None:
    """Print the checks whose verdicts editors corrected, as a benchmark dataset."""
    from citeproof.checks.wiring import Wiring
    from citeproof.config.settings import Settings
    from citeproof.reports.log import corrected_rows

    async def rows() -> object:
        async with Wiring(Settings.load(provider="local")) as wiring:
            return await corrected_rows(wiring.store, wiring.sources)

    print(json.dumps({"metadata": {"format": 1}, "rows": asyncio.run(rows())}, indent=1))
