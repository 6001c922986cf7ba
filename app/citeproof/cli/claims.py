"""`citeproof claims`: stage 1 alone."""

import asyncio
import re
from enum import StrEnum
from pathlib import Path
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
    from citeproof.files import read_text
    from citeproof_core.article.claims import extract_claims
    from citeproof_core.ports import Failure

    html = asyncio.run(_download(source)) if re.match(r"https?://", source, re.I) else read_text(Path(source))
    if not re.search(r"<(?:html|body|div|p|sup|section|table|ul|ol)[\s>]", html, re.I):
        raise Failure(
            "bad_input", f"{source} is {'not HTML' if html.strip() else 'empty'}. Give a wiki article's HTML or URL."
        )
    found = extract_claims(html, scope="sentence" if scope is Scope.SENTENCE else "paragraph")
    for claim in found:
        fields = ("marker", "label", "kind", "text", "claim", "citation", "urls", "pages", "group", "section", "works")
        emit({name: getattr(claim, name) for name in fields})
    if not found:
        say(f"{source} has no citation markers.")


async def _download(url: str) -> str:
    from citeproof.settings import Settings
    from citeproof.wiring import Wiring
    from citeproof_core.causes import CAUSES
    from citeproof_core.ports import Failure
    from citeproof_proxy.decoding import decode
    from citeproof_proxy.guard import Unavailable

    async with Wiring(Settings.load(provider="local")) as wiring:
        try:
            page = await wiring.fetcher.get(url)
        except Unavailable as error:
            hint = " To allow it, name its host in CITEPROOF_ALLOW_HOSTS." * (error.cause == "private_address")
            raise Failure(error.cause, f"Cannot read {url}: {CAUSES[error.cause]}{hint}") from None
    return decode(page.body, page.charset)
