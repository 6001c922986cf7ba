"""`citeproof install`."""

import sys
from typing import Annotated

import typer

from citeproof.cli.output import say
from citeproof.config.gadget_files import DEFAULT_PORT, LOADER
from citeproof_core.ports import Failure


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
    publish: Annotated[
        bool, typer.Option("--publish", help="Save a copy for others to import, and leave your common.js alone.")
    ] = False,
    maintainer: Annotated[
        str | None, typer.Option("--from", help="Import this user's copy, and get its updates, instead of saving one.")
    ] = None,
    print_only: Annotated[bool, typer.Option("--print", help="Print the pages to paste; do not log in.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Save without asking.")] = False,
) -> None:
    """Save the gadget to your user pages, and add one line to your common.js.

    Run it again to update the pages. The password is asked for, or read from CITEPROOF_WIKI_PASSWORD.
    """
    from citeproof.config.settings import Settings
    from citeproof.setup.installer import Edit, Wiki, copy_edits, import_edit, user_page
    from citeproof_core.text.links import proxy_address

    def edits_for(name: str) -> list[Edit]:
        copy = [] if maintainer else copy_edits(name, proxy)
        return copy if publish else [*copy, import_edit(name, maintainer or name)]

    if publish and maintainer:
        raise typer.BadParameter("Give either --publish or --from.")
    settings = Settings.load(wiki_user=user)
    if not (proxy := proxy_address(proxy) or ""):
        raise Failure("bad_input", "The proxy's address should look like http://localhost:8765.")
    user = settings.wiki_user or _ask("User name", "Give your user name with --user.")
    if print_only:
        for edit in edits_for(user):
            print(f"===== {'Add this line to' if edit.append else 'Paste this as'} {edit.title} =====\n{edit.text}\n")
        return
    password = settings.wiki_password or _ask(f"Password for {user}", "Set CITEPROOF_WIKI_PASSWORD.", secret=True)
    site = Wiki(wiki, user, password, settings)
    if maintainer and not site.has(user_page(maintainer, LOADER)):
        raise Failure("bad_input", f"{user_page(maintainer, LOADER)} does not exist on {wiki}.")
    edits = [edit for edit in edits_for(site.user) if site.is_needed(edit)]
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
    if publish:
        say(f"Others can now add this line to their common.js: {import_edit(site.user, site.user).text}")
    else:
        say("Open an article and choose “Verify sources”. Unless you use a shared proxy, run `citeproof serve` first.")


def _ask(question: str, otherwise: str, *, secret: bool = False) -> str:
    try:
        return str(typer.prompt(question, hide_input=secret, err=True))
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        raise Failure("bad_input", otherwise) from None
