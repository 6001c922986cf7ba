"""The helpers of Citation Verifier's Python API that citeproof's own has no need of."""

import os

from citeproof.api import open_document, run_blocking
from citeproof.checks.wiring import Wiring
from citeproof.config.settings import Settings
from citeproof.reports.results import ClaimCitation, SourceContent, cited
from citeproof_core.text.links import is_url
from citeproof_proxy.net.fetcher import Limits

_STATUSES = {"timeout": "timeout", "too_large": "error: content_too_large", "invalid_url": "error: invalid_url"}
_HTTP = {403: "access_denied", 404: "not_found"}


async def fetch_source(url: str, timeout: float = 30, max_size_mb: float = 10) -> SourceContent:  # noqa: ASYNC109
    """A source's text, or in `fetch_status` why there is none."""
    if not is_url(url):
        return SourceContent(url=url, fetch_status="error: invalid_url_scheme" if url else "error: invalid_url")
    limits = Limits(int(max_size_mb * 1024 * 1024), timeout)
    async with Wiring(Settings.load(), limits=limits) as wiring:
        source = (await wiring.copies.read(url)).source
    if source.readable:
        return SourceContent(url=url, content=source.text, fetch_status="success")
    code, cause = source.http_status or 200, source.cause or ""
    status = _HTTP.get(code, f"failed_{code}") if code >= 400 else _STATUSES.get(cause, f"error: {cause}")
    if cause == "too_large":
        status += f" (over {max_size_mb:g} MB)"
    return SourceContent(url=url, fetch_status=status)


def process_document(source: str | os.PathLike[str]) -> list[ClaimCitation]:
    """The claims that cite a URL."""

    async def read() -> list[ClaimCitation]:
        async with Wiring(Settings.load()) as wiring:
            document = await open_document(source, wiring)
        return [cited(each.claim, each.spot.line, each.spot.page) for each in document.citations if each.claim.urls]

    return run_blocking(read())
