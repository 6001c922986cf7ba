"""`citeproof doctor`."""

import asyncio
from typing import Annotated

import typer

from citeproof.cli import options
from citeproof.config.gadget_files import DEFAULT_PORT
from citeproof_core.ports import Failure


def doctor(
    proxy: Annotated[str, typer.Option(help="Where `citeproof serve` should be.")] = f"http://localhost:{DEFAULT_PORT}",
    wiki: options.Wiki = "enwiki",
    provider: options.Provider = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
) -> None:
    """Check the model, keys, proxy, runtimes and wiki, and say how to mend each. The exit status is 1 for a fault."""
    from citeproof.config.settings import Settings
    from citeproof.setup.diagnosis import diagnose
    from citeproof_core.text.links import proxy_address
    from citeproof_core.text.plain import one_line

    if not (address := proxy_address(proxy)):
        raise Failure("usage", "The proxy's address should look like http://localhost:8765.")
    found = asyncio.run(diagnose(Settings.load(provider=provider, model=model, base_url=base_url), address, wiki))
    for each in found:
        print(f"{each.state:6}{each.subject:10}{one_line(each.finding)}")
        if each.fix:
            print(f"{'':16}Fix: {each.fix}")
    raise typer.Exit(any(each.state == "fault" for each in found))
