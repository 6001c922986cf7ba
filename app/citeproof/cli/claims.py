"""`citeproof claims`: stage 1 alone."""

import asyncio
from typing import Annotated

import typer

from citeproof.cli import options
from citeproof.cli.output import emit, say


def claims(
    source: Annotated[
        str, typer.Argument(help="An article's URL, its saved HTML (.html or .html.gz), or - for stdin.")
    ],
    scope: options.Scope = options.Scopes.PARAGRAPH,
) -> None:
    """List what each citation marker vouches for, as JSON lines. No model runs."""
    from citeproof.articles import Article, read_article
    from citeproof.settings import Settings
    from citeproof.wiring import Wiring

    async def read() -> Article:
        async with Wiring(Settings.load(provider="local")) as wiring:
            return await read_article(source, wiring.fetcher, scope.value)

    found = asyncio.run(read()).claims
    for claim in found:
        fields = ("marker", "label", "kind", "text", "claim", "citation", "urls", "pages", "group", "section", "works")
        emit({name: getattr(claim, name) for name in fields})
    if not found:
        say(f"{source} has no citation markers.")
