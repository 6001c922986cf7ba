"""Finds an article on any MediaWiki, pins its revision, and gets that revision's HTML."""

import asyncio
import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from citeproof_core.causes import cause_named
from citeproof_core.ports import Failure
from citeproof_proxy.extract.decoding import decode_html
from citeproof_proxy.net.fetcher import Download, Fetcher
from citeproof_proxy.net.guard import Unavailable

_LIVING = "Category:Living people"
_LAGGED_TRIES = 12


@dataclass(frozen=True)
class Address:
    """A wiki, and perhaps a page or revision on it."""

    origin: str
    paths: tuple[str, ...]  # where its api.php may be, likeliest first
    title: str = ""
    revision: int | None = None
    page_id: int | None = None

    @classmethod
    def parse(cls, text: str) -> "Address":
        """A URL in any of its forms, a host, or a Wikipedia's id such as enwiki."""
        if code := re.fullmatch(r"([a-z_]{2,12})wiki", text):
            text = f"{code[1].replace('_', '-')}.wikipedia.org"
        try:
            url = urlsplit(text if "://" in text else f"https://{text}")
            query = dict(parse_qsl(url.query))
            revision, page_id = (int(query[name]) if query.get(name) else None for name in ("oldid", "curid"))
            if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
                raise ValueError
        except ValueError:
            raise Failure("bad_address", f"{text} is not the address of a wiki or its page.") from None
        place = re.fullmatch(r"(.*?)(?:/(wiki(?=/)|(?:index|api)\.php)/?(.*))?/?", url.path)
        folder, kind, title = place.groups("") if place else ("", "", "")
        title = query.get("title") or unquote(title)
        if permanent := re.fullmatch(r"(?i)Special:Perma(?:nent)?link/(\d+)", title):
            revision = int(permanent[1])
        host = re.sub(r"\.m\.(?=wik\w+\.org$)", ".", url.netloc.lower())
        paths = (folder,) if kind.endswith(".php") else (f"{folder}/w", folder)
        return cls(f"{url.scheme}://{host}", paths, title.replace("_", " "), revision, page_id)


@dataclass(frozen=True)
class Revision:
    title: str
    id: int | None = None  # these are None for an article that came as a plain page or a file
    page_id: int | None = None
    permalink: str | None = None
    language: str = ""
    wiki: str = ""
    redirected_from: str | None = None
    is_blp: bool | None = None  # known only on English Wikipedia


class Wiki:
    """An unattended run yields to a lagging database, as Wikimedia asks."""

    def __init__(self, address: Address, fetcher: Fetcher, *, unattended: bool = False) -> None:
        self._address = address
        self._fetcher = fetcher
        self._common = {"format": "json", "formatversion": "2"} | ({"maxlag": "5"} if unattended else {})
        self._base = ""
        self._site: dict[str, Any] = {}
        self._turn = asyncio.Lock()  # Wikimedia asks for one request at a time

    async def connect(self) -> None:
        for path in self._address.paths:
            self._base = self._address.origin + path
            try:
                self._site = (await self._ask(action="query", meta="siteinfo"))["query"]["general"]
                return
            except Failure as failure:
                if cause_named(failure.cause).is_outage:
                    raise
            except (LookupError, TypeError):
                continue
        raise Failure("no_wiki", f"No MediaWiki answered at {self._address.origin}.")

    @property
    def language(self) -> str:
        return str(self._site.get("lang", ""))

    async def pin(self, title: str = "", revision: int | None = None, page_id: int | None = None) -> Revision:
        """A title or page follows its redirect; a revision is taken as it is."""
        if revision:
            wanted: dict[str, object] = {"revids": revision}
        elif page_id:
            wanted = {"pageids": page_id, "redirects": "1"}
        elif title and "|" not in title:
            wanted = {"titles": title, "redirects": "1"}
        else:
            raise Failure("bad_address", f"{title or 'The address'} names no article.")
        found = (await self._ask(action="query", prop="info|categories", clcategories=_LIVING, **wanted)).get(
            "query", {}
        )
        page: dict[str, Any] = next(iter(found.get("pages", ())), {})
        if "lastrevid" not in page:
            raise Failure("no_article", f"{self._address.origin} has no article {revision or page_id or title}.")
        number = revision or page["lastrevid"]
        return Revision(
            page["title"],
            number,
            page["pageid"],
            f"{self._base}/index.php?curid={page['pageid']}&oldid={number}",
            page.get("pagelanguage", ""),
            self._site.get("wikiid", ""),
            title if found.get("redirects") and title else None,
            bool(page.get("categories")) if self._site.get("wikiid") == "enwiki" else None,
        )

    async def html(self, revision: Revision) -> str:
        try:
            return await self._get(f"{self._base}/rest.php/v1/revision/{revision.id}/html")
        except Failure as failure:
            if failure.cause != "not_found":
                raise
        # A wiki without the REST routes.
        return str((await self._ask(action="parse", oldid=revision.id, prop="text"))["parse"]["text"])

    async def _ask(self, **parameters: object) -> Any:
        for _ in range(_LAGGED_TRIES):
            try:
                reply = json.loads(await self._get(f"{self._base}/api.php?{urlencode(parameters | self._common)}"))
                error = reply.get("error")
            except (ValueError, AttributeError):
                raise Failure("not_json", f"{self._base}/api.php did not answer with JSON.") from None
            if not isinstance(error, dict):
                return reply
            if error.get("code") not in ("maxlag", "ratelimited"):
                break
            await asyncio.sleep(5)
        raise Failure("wiki_failed", f"The wiki refused: {error.get('info')}")

    async def _get(self, url: str) -> str:
        async with self._turn:
            return await read_page(self._fetcher, url)


async def read_page(fetcher: Fetcher, url: str) -> str:
    page = await download(fetcher, url)
    return decode_html(page.body, page.charset)


async def download(fetcher: Fetcher, url: str) -> Download:
    """A page that the user has named."""
    try:
        return await fetcher.get(url, is_page=False)
    except Unavailable as error:
        message = f"Cannot read {url.partition('?')[0]}: {cause_named(error.cause).of_source}"
        if error.cause == "private_address":
            message += " To allow it, name its host in CITEPROOF_ALLOW_HOSTS."
        raise Failure(error.cause, message) from None
