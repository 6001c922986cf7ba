"""Sweeps, the audit and the API under load, each as a process of its own, with loopback sources and model."""

import os
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from html import escape
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from citeproof.reports.rows import COLUMNS
from citeproof.reports.table import line
from tests.support.commands import CITEPROOF, serving
from tests.support.stage import Stage
from tests.support.web import PROSE, page
from tests.support.wiki import running_wiki

_CALLS = 8  # allowed in flight
_CLAIMS = 6  # in each article, on three sources


def report(articles: int) -> Iterator[str]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ.update(CITEPROOF_HOME=str(home), CITEPROOF_ONLY_HOSTS="localhost,127.0.0.1")
        yield _audit(home / "large.csv")
        model, *sites = (stack.enter_context(closing(Stage(1.0))) for _ in range(11))
        yield _api(model)
        for site in sites:
            site.serve("/*", _slow_page)
        wiki = stack.enter_context(running_wiki(home))
        (home / "pages.xml").write_text(_dump(10 * articles, sites), encoding="utf-8")
        wiki.maintain("importDump.php", "--no-updates", home / "pages.xml")
        for count, seconds in (articles, 1.0), (10 * articles, 0.0):
            (home / "titles.txt").write_text("\n".join(f"Span {number}" for number in range(count)))
            model.reset(seconds)
            files = ("--titles-file", home / "titles.txt", "--out", home / f"{count}.csv")
            wall, peak = _measured("sweep", "--wiki", wiki.url, *files, "--skip-checks", *model.options)
            busy = f", {len(model.asked) * seconds / wall / _CALLS:.0%} of {_CALLS} calls in flight" if seconds else ""
            yield f"Sweep of {count:,} articles: {len(model.asked):,} model calls in {wall:.0f} s{busy}; {peak:.0f} MB"


def _audit(path: Path) -> str:
    row = dict.fromkeys(COLUMNS, "") | {"page_id": "1", "revision_id": "2", "permalink": "https://en.wikipedia.org/w"}
    row |= {"verdict": "PARTIALLY SUPPORTED", "support_score": "60", "model": "m", "severity_tier": "T3"}
    row |= {"source_quote": PROSE * 2, "severity_subclaims": f'[{{"text": "{PROSE * 2}"}}]', "tokens_in": "3000"}
    with path.open("w", encoding="utf-8") as file:
        file.write(line(COLUMNS))
        for number in range(80_000):
            own = {"page_title": f"Article {number // 50}", "source_url": f"https://site{number % 5000}.example/a"}
            own |= {"claim_text": f"“{number}” {PROSE}", "rationale": f"{number}: {PROSE} {PROSE[:150]}"}
            file.write(line((row | own).values()))
    seconds, peak = _measured("audit", path)
    return f"Audit of 80,000 rows, {path.stat().st_size / 1e6:.0f} MB: {seconds:.1f} s; {peak:.0f} MB"


def _api(model: Any) -> str:
    asked = {"claim": "The deck was replaced after a flood in 1970.", "source_content": f"{PROSE}\n" * 200}
    with serving("serve", *model.options) as url, httpx.Client(base_url=url, timeout=60) as client:
        client.get("/gadget/runtimes")
        time.sleep(3)  # until its parsers have started
        with ProcessPoolExecutor(1, get_context("spawn")) as watcher, ThreadPoolExecutor(50) as pool:
            watcher.submit(_status_times, url, 0.1).result()
            watching = watcher.submit(_status_times, url, 6.0)
            time.sleep(0.5)
            calls = [pool.submit(client.post, "/v1/verify", json=asked) for _ in range(50)]
            times = watching.result()
    statuses = dict(Counter(call.result().status_code for call in calls))
    return f"50 clients at once: {statuses}; /status: median {median(times):.0f} ms, most {max(times):.0f} ms"


def _status_times(url: str, seconds: float) -> list[float]:
    """In a process of its own, so that the clients' threads do not hold up its clock."""
    times, end = [], time.monotonic() + seconds
    with httpx.Client(base_url=url) as client:
        while time.monotonic() < end:
            times.append(1000 * client.get("/status").elapsed.total_seconds())
            time.sleep(0.02)
    return times


def _measured(*arguments: object) -> tuple[float, float]:
    """Seconds from start to exit, and the peak megabytes of the process itself."""
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen([*CITEPROOF, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max(peak, int(status.partition("VmHWM:")[2].partition("kB")[0] or 0) / 1000)
            time.sleep(0.05)
    if process.returncode:
        raise OSError(f"citeproof {arguments[0]} exited with {process.returncode}")
    return time.perf_counter() - started, peak


def _slow_page(_: object) -> str:
    time.sleep(0.3)
    return str(page())


def _dump(count: int, sites: list[Any]) -> str:
    pages = []
    for number in range(count):
        urls = [f"{sites[(number + at) % len(sites)].url}/{number}/{at}" for at in range(3)]
        text = " ".join(f"Pier {at} of span {number} is sound.<ref>[{urls[at % 3]} A]</ref>" for at in range(_CLAIMS))
        revision = f"<timestamp>2020-01-01T00:00:00Z</timestamp><text>{escape(text)}&lt;references/&gt;</text>"
        pages.append(f"<page><title>Span {number}</title><ns>0</ns><revision>{revision}</revision></page>")
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">{"".join(pages)}</mediawiki>'
