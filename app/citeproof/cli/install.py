"""`citeproof install`."""

import sys
from typing import Annotated

import typer

from citeproof.cli.output import say
from citeproof_core.ports import Failure
from citeproof_gadget.scripts import DEFAULT_PORT


def install(
    user: Annotated[
        str | None, typer.Option(help="Your user name, or Name@bot for a bot password. [env: CITEPROOF_WIKI_USER]")
    ] = None,
    wiki: Annotated[
        str, typer.Option(help="The wiki's host, or the address of any of its pages.")
    ] = "en.wikipedia.org",
    proxy: Annotated[
        str, typer.Option(help="Where the gadget finds `citeproof serve`.")
    ] = f"http://localhost:{DEFAULT_PORT}",
    print_only: Annotated[bool, typer.Option("--print", help="Print the pages to paste; do not log in.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Save without asking.")] = False,
) -> None:
    """Save the gadget to your user pages, and add one line to your common.js.

    The password is asked for, or read from CITEPROOF_WIKI_PASSWORD.
    """
    from citeproof.installer import Wiki, gadget_edits, proxy_address
    from citeproof.settings import Settings

    settings = Settings.load(wiki_user=user)
    proxy = proxy_address(proxy)
    user = settings.get("CITEPROOF_WIKI_USER") or _ask("User name", "Give your user name with --user.")
    if print_only:
        for edit in gadget_edits(user, proxy):
            print(f"===== {'Add this line to' if edit.append else 'Paste this as'} {edit.title} =====\n{edit.text}\n")
        return
    password = settings.get("CITEPROOF_WIKI_PASSWORD") or _ask(
        f"Password for {user}", "Set CITEPROOF_WIKI_PASSWORD.", secret=True
    )
    site = Wiki(wiki, user, password, settings)
    edits = [edit for edit in gadget_edits(site.user, proxy) if site.is_needed(edit)]
    if not edits:
        say("citeproof is already installed and up to date.")
        return
    say(f"This will save, on {wiki}:")
    for edit in edits:
        say(
            f"  {edit.title}: " + (f"add the line {edit.text}" if edit.append else f"{len(edit.text.encode()):,} bytes")
        )
    if not (yes or typer.confirm("Save these pages?", err=True)):
        raise Failure("declined", "Nothing was saved.")
    for edit in edits:
        site.save(edit)
        say(f"Saved {edit.title}")
    say(f"Run `citeproof serve` so that it answers at {proxy}, open an article, and choose “Verify sources”.")


def _ask(question: str, otherwise: str, *, secret: bool = False) -> str:
    try:
        return str(typer.prompt(question, hide_input=secret, err=True))
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        raise Failure("bad_input", otherwise) from None
