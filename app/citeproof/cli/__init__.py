"""The `citeproof` command. Each subcommand imports what it needs when it runs, so that `--help` starts at once."""

import io
import sys
from typing import Annotated

import typer

from citeproof import __version__
from citeproof.cli import claims, install, judge, serve, source
from citeproof.cli.output import say
from citeproof_core.ports import Failure

_USAGE = frozenset({"unknown_provider", "no_key", "bad_key"})

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (serve.demo, serve.serve, install.install, serve.precompile, claims.claims, source.source, judge.judge):
    app.command()(command)


def _version(asked: bool) -> None:
    if asked:
        print(f"citeproof {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check whether a cited source really says what an article claims."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        app(prog_name="citeproof")
    except Failure as failure:
        say(f"citeproof: {failure.message}")
        sys.exit(2 if failure.cause in _USAGE else 1)
