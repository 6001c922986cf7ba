"""`citeproof source`: stage 2 alone."""

import asyncio
from typing import Annotated

import typer

from citeproof.cli.output import emit_each


def source(
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Web pages, PDFs, text files, or doi:10.x/y.")],
    robots: Annotated[
        bool, typer.Option("--robots", help="Obey robots.txt, as a run that nobody watches should.")
    ] = False,
) -> None:
    """Read sources as a check would, with every fallback, and print them as JSON lines."""
    from citeproof.checks.wiring import Wiring
    from citeproof.config.settings import Settings
    from citeproof_core.text import links
    from citeproof_core.values import Work

    wiring = Wiring(Settings.load(), obey_robots=robots)

    async def read(url: str) -> dict[str, object]:
        named = [] if "://" in url else links.identifier_urls(links.identifiers(url) or links.identifiers(f"doi:{url}"))
        found = await wiring.sources.read(Work(tuple(named or [url.strip()])))
        fields = ("cause", "complete", "title", "published", "text", "byline", "read_url", "pages", "notices", "steps")
        status = "ok" if found.readable else "unavailable"
        return {"url": url, "status": status} | {name: getattr(found, name) for name in fields}

    async def run() -> None:
        async with wiring:
            await emit_each(urls, read, "Reading")

    asyncio.run(run())
