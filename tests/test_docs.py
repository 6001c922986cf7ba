"""The docs' links lead somewhere, and their commands, options and variables exist."""

import re

import pytest
import typer.main

from citeproof.cli import app
from tests.support.needs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_commands(page):
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"
    for name, rest in re.findall(
        r"(?:^|`|\| )citeproof ([a-z]+)( [^`\n]*)", re.sub(r"(?m)^citeproof (?:tells|has).*", "", text), re.M
    ):
        known = {option for each in COMMANDS[name].params for option in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"(?<= )--?[a-z][\w-]*", rest)) <= known, f"{name}{rest}"


def test_the_readme_lists_every_page_and_the_docs_name_every_command_and_variable():
    docs = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text(encoding="utf-8")] == []
    assert [name for name in COMMANDS if not re.search(rf"`(?:citeproof )?{name}\b", docs)] == []
    code = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "app").rglob("*.py"))
    variables = set(re.findall(r'"CITEPROOF(_[A-Z_]+)"', code))
    assert [name for name in variables if name not in docs] == []
