"""Gets a wiki article from a URL, a title or a saved file."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from citeproof.files import read_text
from citeproof.wikis import Address, Revision, Wiki, read_page
from citeproof_core.article.claims import Scope, extract_claims
from citeproof_core.ports import Failure
from citeproof_core.values import Claim
from citeproof_proxy.fetcher import Fetcher


@dataclass(frozen=True)
class Article:
    revision: Revision
    claims: list[Claim]

    def numbered(self, number: str) -> Claim:
        """The first marker with this label. 10.10 is not 10.1."""
        if claim := next((each for each in self.claims if each.label == number.strip("[] ")), None):
            return claim
        raise Failure("no_citation", f"{self.revision.title or 'The article'} has no citation [{number}].")


async def read_article(source: str, fetcher: Fetcher, scope: Scope = "paragraph", wiki: str | None = None) -> Article:
    """With a `wiki`, a source that is neither a URL nor a file's name is a title there."""
    if re.match(r"https?://", source, re.I):
        try:
            revision, html = await _from_wiki(Address.parse(source), fetcher)
        except Failure as failure:
            if failure.cause != "no_wiki":
                raise
            revision, html = Revision(""), await read_page(fetcher, source)
    elif wiki and not _is_file(source):
        revision, html = await _from_wiki(replace(Address.parse(wiki), title=source), fetcher)
    else:
        revision, html = Revision(""), read_text(Path(source))
    if not re.search(r"<(?:html|body|div|p|sup|section|table|ul|ol)[\s>]", html, re.I):
        problem = "not HTML" if html.strip() else "empty"
        raise Failure("bad_input", f"{source} is {problem}. Give a wiki article's HTML or URL.")
    claims = claims_of(html, revision, scope)
    return Article(replace(revision, title=revision.title or (claims[0].title if claims else "")), claims)


def claims_of(html: str, revision: Revision, scope: Scope) -> list[Claim]:
    return extract_claims(html, scope=scope, title=revision.title, language=revision.language)


def _is_file(source: str) -> bool:
    return bool(re.search(r"^-$|\.(html?|gz)$", source, re.I)) or os.path.isfile(source)  # noqa: PTH113


async def _from_wiki(address: Address, fetcher: Fetcher) -> tuple[Revision, str]:
    wiki = Wiki(address, fetcher)
    await wiki.connect()
    revision = await wiki.pin(address.title, address.revision, address.page_id)
    return revision, await wiki.html(revision)
