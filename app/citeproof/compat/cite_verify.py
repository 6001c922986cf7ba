"""Citation Verifier's `cite-verify`, with its flags and exit statuses."""

import traceback
from typing import Annotated

import typer

from citeproof import __version__
from citeproof.cli import options
from citeproof.cli.output import say, use_utf8
from citeproof_core.ports import Failure

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    help="Citation Verifier's commands, run by citeproof.",
)
_FORMATS = ("terminal", "json", "markdown", "csv", "html")


@app.command()
def check(
    source: Annotated[str, typer.Argument(help="A document's path or URL.")],
    output: Annotated[str, typer.Option("--output", "-o", help=f"{', '.join(_FORMATS)}.")] = "terminal",
    model: Annotated[str | None, typer.Option("--model", "-m", help="By default Claude, if it has a key.")] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show each result as it comes, and tracebacks.")
    ] = False,
    no_rag: Annotated[bool, typer.Option("--no-rag", help="Load no embedding model.")] = False,
    provider: options.Provider = None,
    base_url: options.BaseUrl = None,
) -> None:
    """Check every citation of a document."""
    from citeproof.checks.wiring import Wiring
    from citeproof.cli.documents import Options, check_documents, raise_for_errors, singles
    from citeproof.judges.choice import chosen

    try:
        if output.lower() not in _FORMATS:
            raise Failure("bad_input", f"Unknown output format {output!r}. Choose from: {', '.join(_FORMATS)}.")
        settings, choice = chosen(provider, model, base_url, preferred="claude")
        asked = Options(output.lower(), "words" if no_rag else "auto", verbose=verbose)
        checked = check_documents([source], Wiring(settings), choice, asked)
        if not any(finding.judge for finding in singles(checked)):  # otherwise the run finished, whatever its verdicts
            raise_for_errors(checked)
    except Failure as failure:
        say(traceback.format_exc() if verbose else f"cite-verify: {failure.message}")
        raise typer.Exit(2 if failure.cause == "unknown_provider" else 1) from None


@app.command()
def version() -> None:
    """Show the version."""
    print(f"Citation Verifier (citeproof) v{__version__}")


def main() -> None:
    use_utf8()
    app(prog_name="cite-verify")
