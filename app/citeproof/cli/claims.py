"""`citeproof claims`: stage 1 alone."""

import asyncio
from enum import StrEnum
from typing import Annotated

import typer

from citeproof.cli.output import emit, say


class Scope(StrEnum):
    PARAGRAPH = "paragraph"
    SENTENCE = "sentence"


def claims(
    source: Annotated[
        str, typer.Argument(help="An article's URL, its saved HTML (.html or .html.gz), or - for stdin.")
    ],
    scope: Annotated[
        Scope,
        typer.Option(case_sensitive=False, help="All the words since the last citation, or only their last sentence."),
    ] = Scope.PARAGRAPH,
) -> None:
    """List what each citation marker vouches for, as JSON lines. No model runs."""
    from citeproof.articles import read_article
    from citeproof_core.article.claims import extract_claims

    html = asyncio.run(read_article(source))
    found = extract_claims(html, scope="sentence" if scope is Scope.SENTENCE else "paragraph")
    for claim in found:
        fields = ("marker", "label", "kind", "text", "claim", "citation", "urls", "pages", "group", "section", "works")
        emit({name: getattr(claim, name) for name in fields})
    if not found:
        say(f"{source} has no citation markers.")
