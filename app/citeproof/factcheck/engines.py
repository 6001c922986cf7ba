"""The search services: how each is asked, and how its answer is read. A new one is a row and two functions."""

import html
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote, urlencode

from citeproof.config.settings import Settings
from citeproof_core.ports import Failure, Request, Response
from citeproof_core.text.plain import encodable

HITS = 6  # asked for in one search
_JSON = {"content-type": "application/json"}


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str


@dataclass(frozen=True)
class Engine:
    id: str
    name: str
    url: str  # "{language}" stands for a language's code
    request: Callable[["Engine", str], Request]  # without a body, it is a GET
    hits: Callable[["Engine", Any], list[Hit]]
    variable: str | None = None  # which sets it up
    account: str | None = None  # a path that checks the key at no cost
    at_once: int = 8
    key: str | None = field(default=None, repr=False)

    @property
    def label(self) -> str:
        return f"{self.name} (keyless)" if self.variable and not self.key else self.name


def _tavily(engine: Engine, query: str) -> Request:
    access = {"authorization": f"Bearer {engine.key}"} if engine.key else {"x-tavily-access-mode": "keyless"}
    body = {"query": query, "max_results": HITS, "search_depth": "basic"}
    return Request(f"{engine.url}/search", json.dumps(body), _JSON | access)


def _serper(engine: Engine, query: str) -> Request:
    return Request(
        f"{engine.url}/search", json.dumps({"q": query, "num": HITS}), _JSON | {"x-api-key": engine.key or ""}
    )


def _mojeek(engine: Engine, query: str) -> Request:
    return Request(
        f"{engine.url}/search?{urlencode({'api_key': engine.key, 'q': query, 't': HITS, 'fmt': 'json'})}", ""
    )


def _searxng(engine: Engine, query: str) -> Request:
    # "!" and ":" at the start of a word would choose engines or a language.
    words = re.sub(r"(?<!\S)[!:<]+", "", query)
    return Request(f"{engine.url.removesuffix('/search')}/search?{urlencode({'q': words, 'format': 'json'})}", "")


def _wikipedia(engine: Engine, query: str) -> Request:
    words = " ".join(re.findall(r"\w[\w.'’-]*", query))[:290]  # none of its operators
    asked = {"action": "query", "list": "search", "srsearch": words, "srwhat": "text", "srlimit": 3, "format": "json"}
    return Request(f"{engine.url}/api.php?{urlencode(asked)}", "")


def listed(items: Any, url: str = "url", snippet: str = "snippet") -> list[Hit]:
    def text(value: object) -> str:
        plain = html.unescape(re.sub(r"</?(?:b|em|span|strong)\b[^<>]*>", "", value)) if isinstance(value, str) else ""
        return " ".join(encodable(plain).split())

    if not isinstance(items, list):
        raise TypeError
    found = [
        Hit(text(each.get("title"))[:500], str(each.get(url) or "").strip(), text(each.get(snippet))[:5000])
        for each in items
    ]
    return [hit for hit in found if re.fullmatch(r"(?i)https?://[^\x00-\x20\ud800-\udfff]{1,4000}", hit.url)]


def _mojeek_hits(_: Engine, reply: Any) -> list[Hit]:
    status = str(reply["response"]["status"])
    if "limit" in status.lower():
        raise Failure("out_of_credit", status)
    if status != "OK":
        raise Failure("bad_key" if "key" in status.lower() else "provider_down", status)
    return listed(reply["response"].get("results", []), snippet="desc")


def _searxng_hits(_: Engine, reply: Any) -> list[Hit]:
    if not reply["results"] and reply.get("unresponsive_engines"):
        raise Failure("provider_down", "its engines did not answer")
    return listed(reply["results"], snippet="content")


def _wikipedia_hits(engine: Engine, reply: Any) -> list[Hit]:
    if "error" in reply:
        raise Failure("provider_down", str(reply["error"].get("info")))
    folder = (
        f"{engine.url.removesuffix('/w')}/wiki/" if engine.url.endswith(".org/w") else f"{engine.url}/index.php?title="
    )
    return listed(
        [each | {"url": folder + quote(each["title"].replace(" ", "_"))} for each in reply["query"]["search"]]
    )


ENGINES = (
    Engine(
        "tavily",
        "Tavily",
        "https://api.tavily.com",
        _tavily,
        lambda _, reply: listed(reply["results"], snippet="content"),
        "TAVILY_API_KEY",
        "/usage",
    ),
    Engine(
        "serper",
        "Serper",
        "https://google.serper.dev",
        _serper,
        lambda _, reply: listed(reply["organic"], "link"),
        "SERPER_API_KEY",
        "/account",
    ),
    Engine("mojeek", "Mojeek", "https://www.mojeek.com", _mojeek, _mojeek_hits, "MOJEEK_API_KEY", at_once=4),
    Engine("searxng", "SearXNG", "", _searxng, _searxng_hits, at_once=4),
    Engine("wikipedia", "Wikipedia", "https://{language}.wikipedia.org/w", _wikipedia, _wikipedia_hits, at_once=1),
)


def engines_of(settings: Settings) -> list[Engine]:
    """Those that are set up, in the order to ask them. Keyless Tavily serves only where no other web search is."""
    placed = []
    for engine in ENGINES:
        url = settings.variable(f"CITEPROOF_{engine.id.upper()}_URL", f"{engine.id.upper()}_URL") or engine.url
        url = (url if "://" in url or not url else f"http://{url}").rstrip("/").removesuffix("/api.php")
        placed.append(replace(engine, url=url, key=settings.variable(engine.variable)))
    usable = {each.id: each for each in placed if each.url and (each.key or not each.variable or each.id == "tavily")}
    if named := settings.search:
        if missing := [name for name in named if name not in usable]:
            raise Failure(
                "usage", f"CITEPROOF_SEARCH names {missing[0]}, which is not set up. These are: {', '.join(usable)}."
            )
        return [usable[name] for name in named]
    return [each for each in usable.values() if each.id != "tavily" or each.key or len(usable) == 2]


def cause_of(response: Response) -> str:
    """Why a search was refused: one of the core's causes."""
    if response.status == 429:
        return "rate_limited"
    if response.status in (402, 432, 433) or (
        response.status in (400, 403) and re.search(r"(?i)credits|limit", response.body)
    ):
        return "out_of_credit"
    return "bad_key" if response.status in (401, 403) else "provider_down"
