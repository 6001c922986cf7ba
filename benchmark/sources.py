"""How much of real pages' text is kept, and whether walls are told from sources."""

import gzip
import json
import re
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from citeproof_core.values import Source
from citeproof_proxy.extract.document import extract


@dataclass(frozen=True)
class PageResult:
    name: str
    source: Source
    kept: float  # share of the expected text
    noise: int  # snippets that should have been left out
    seconds: float


def read_page(path: Path) -> Source:
    body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return extract(body, "https://example.org/page", "text/html" if ".html" in path.name else "text/plain").source


def measure_pages(folder: Path) -> list[PageResult]:
    results = []
    for name, truth in json.loads((folder / "ground-truth.json").read_bytes()).items():
        started = time.process_time()
        source = read_page(folder / name)
        seconds = time.process_time() - started
        text = "".join(source.text.split())
        if "articleBody" in truth:
            expected = _shingles(truth["articleBody"])
            kept = (expected & _shingles(source.text)).total() / expected.total()
        else:
            kept = sum("".join(snippet.split()) in text for snippet in truth["with"]) / len(truth["with"])
        noise = sum("".join(snippet.split()) in text for snippet in truth.get("without", ()))
        results.append(PageResult(name, source, kept, noise, seconds))
    return results


def measure_walls(folder: Path) -> dict[str, Source]:
    walls = folder / "not-the-source"
    return {name: read_page(walls / name) for name in json.loads((walls / "labels.json").read_bytes())}


def report(folder: Path) -> str:
    pages, walls = measure_pages(folder), measure_walls(folder)
    lines = [
        f"{page.kept:6.1%} {len(page.source.text):7,} {page.source.cause or 'ok':10} {page.name}"
        for page in pages
        if page.kept < 0.97 or page.source.cause
    ]
    lines += [f"{source.cause or 'COMPLETE':>25} {name}" for name, source in walls.items()]
    return "\n".join(
        [
            *lines,
            f"Expected text kept, mean of {len(pages)} pages: {sum(page.kept for page in pages) / len(pages):.1%}",
            f"Unwanted snippets kept: {sum(page.noise for page in pages)}",
            f"Real pages refused: {sum(not page.source.readable for page in pages)}",
            f"Marked incomplete: {sum(page.source.readable and not page.source.complete for page in pages)}",
            f"Walls returned as complete: {sum(source.complete for source in walls.values())} of {len(walls)}",
            f"CPU seconds a page: {sum(page.seconds for page in pages) / len(pages):.2f}",
        ]
    )


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    """Runs of four words, so that order counts as well as presence."""
    words = re.findall(r"\w+", text.lower())
    return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)))
