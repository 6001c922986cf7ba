"""Times whole commands on documents, with loopback sites at 300 ms a request and a model at 1 s a call."""

import json
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from tests.support.commands import spawn
from tests.support.stage import Stage
from tests.support.web import PROSE, page

_SITES = 10  # each is asked for two pages at a time


@contextmanager
def staged() -> Iterator[tuple[Any, list[Any], Path]]:
    """A model, sites whose page /N says that pier N is sound, and a new home."""

    def slow_page(seen: Any) -> str:
        time.sleep(0.3)
        return str(page(f"{PROSE}\n{fact(seen.path[1:])}\n{PROSE.replace('Orm', 'Senn')}"))

    with ExitStack() as stack:
        model, *sites = (stack.enter_context(closing(Stage(1.0))) for _ in range(1 + _SITES))
        for site in sites:
            site.serve("/*", slow_page)
        yield model, sites, Path(stack.enter_context(tempfile.TemporaryDirectory()))


def fact(number: object) -> str:
    return f"Pier {number} of the Orm Bridge was rebuilt in 1971."


def timed(home: Path, *arguments: object, **variables: str) -> tuple[float, Any]:
    started = time.perf_counter()
    result = spawn(*arguments, "-o", "json", CITEPROOF_HOME=str(home), CITEPROOF_ONLY_HOSTS="localhost", **variables)
    if result.returncode:
        raise OSError(result.stderr)
    return time.perf_counter() - started, json.loads(result.stdout)


def citations_speed() -> Iterator[str]:
    for urls in (200, 20):
        with staged() as (model, sites, home):
            lines = [f"{fact(n)} [{n + 1}]({sites[n % _SITES].url}/{n % urls})" for n in range(200)]
            (home / "report.md").write_text("\n\n".join(lines))
            seconds, report = timed(home, "check", home / "report.md", *model.options)
            fetches = Counter(path for site in sites for path in site.paths)
            calls = f"{len(model.asked)} model calls; {fetches.total()} fetches of {len(fetches)} URLs"
            yield f"{len(report['results'])} citations in {seconds:.1f} s: {calls}"
