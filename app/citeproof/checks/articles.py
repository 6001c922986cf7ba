"""Tells a wiki's article from a document, and gets an article from its URL, its title or a saved file."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import PurePath

from citeproof.checks.inputs import get_file
from citeproof.documents.values import File
from citeproof.documents.wiki import wiki_html
from citeproof.wiki.site import Address, Revision, Wiki
from citeproof_core.article.claims import Scope, extract_claims
from citeproof_core.ports import Failure
from citeproof_core.text.links import is_url
from citeproof_core.values import Claim
from citeproof_proxy.net.fetcher import Fetcher

# "Robots.txt" is an article, but "notes.txt" is a file that was mistyped.
_FILE_NAME = re.compile(
    r"^-$|^[.~]?\.?[/\\]|(?i:\.(?:html?|gz|pdf|docx?|markdown|rtf|odt|tex|rst|epub|xlsx|pptx))$|(?:^[^A-Z]|[/\\]).*\.(?:md|txt)$"
)


@dataclass(frozen=True)
class Article:
    revision: Revision
    claims: list[Claim]

    def numbered(self, number: str) -> list[Claim]:
        """Every use of the footnote with this label. 10.10 is not 10.1."""
        if claims := [each for each in self.claims if each.label == number.strip("[] ")]:
            return claims
        raise Failure("no_citation", f"{self.revision.title or 'The article'} has no citation [{number}].")


async def identify(
    source: str, fetcher: Fetcher, scope: Scope = "paragraph", wiki: str | None = None
) -> Article | File:
    """With a `wiki`, a source that is neither a URL nor a file's name is a title there."""
    if is_url(source):
        address = Address.parse(source)
        if address.title or address.revision or address.page_id:
            try:
                return await _from_wiki(address, fetcher, scope)
            except Failure as failure:
                if failure.cause != "no_wiki":
                    raise
    elif wiki and not _is_file(source):
        try:
            return await _from_wiki(replace(Address.parse(wiki), title=source), fetcher, scope)
        except Failure as failure:
            if PurePath(source).suffix not in (".md", ".txt"):
                raise
            raise Failure(failure.cause, f"There is no file {source}. As an article's title: {failure}") from None
    file = await get_file(source, fetcher)
    html = wiki_html(file)
    return _article(html, Revision(""), scope) if html else file


async def read_article(source: str, fetcher: Fetcher, scope: Scope = "paragraph", wiki: str | None = None) -> Article:
    found = await identify(source, fetcher, scope, wiki)
    if isinstance(found, Article):
        return found
    if found.type != "html":
        problem = "not HTML" if found.text().strip() else "empty"
        raise Failure("bad_input", f"{source} is {problem}. Give a wiki article's HTML or URL.")
    return _article(found.text(), Revision(""), scope)


def claims_of(html: str, revision: Revision, scope: Scope) -> list[Claim]:
    return extract_claims(html, scope=scope, title=revision.title, language=revision.language)


def _is_file(source: str) -> bool:
    return bool(_FILE_NAME.search(source)) or os.path.isfile(source)  # noqa: PTH113


def _article(html: str, revision: Revision, scope: Scope) -> Article:
    claims = claims_of(html, revision, scope)
    return Article(replace(revision, title=revision.title or (claims[0].title if claims else "")), claims)


async def _from_wiki(address: Address, fetcher: Fetcher, scope: Scope) -> Article:
    wiki = Wiki(address, fetcher)
    await wiki.connect()
    revision = await wiki.pin(address.title, address.revision, address.page_id)
    return _article(await wiki.html(revision), revision, scope)
