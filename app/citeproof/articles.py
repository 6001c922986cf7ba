"""Gets a wiki article's HTML from a URL or a file."""

import re
from pathlib import Path

from citeproof.files import read_text
from citeproof.settings import Settings
from citeproof_core.causes import CAUSES
from citeproof_core.ports import Failure


async def read_article(source: str) -> str:
    html = await _download(source) if re.match(r"https?://", source, re.I) else read_text(Path(source))
    if not re.search(r"<(?:html|body|div|p|sup|section|table|ul|ol)[\s>]", html, re.I):
        problem = "not HTML" if html.strip() else "empty"
        raise Failure("bad_input", f"{source} is {problem}. Give a wiki article's HTML or URL.")
    return html


async def _download(url: str) -> str:
    from citeproof.wiring import Wiring  # a saved article needs no HTTP client
    from citeproof_proxy.decoding import decode
    from citeproof_proxy.guard import Unavailable

    async with Wiring(Settings.load(provider="local")) as wiring:
        try:
            page = await wiring.fetcher.get(url)
        except Unavailable as error:
            hint = " To allow it, name its host in CITEPROOF_ALLOW_HOSTS." * (error.cause == "private_address")
            raise Failure(error.cause, f"Cannot read {url}: {CAUSES[error.cause]}{hint}") from None
    return decode(page.body, page.charset)
