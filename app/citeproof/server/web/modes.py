"""What the page needs of each thing that it can do with a document."""

from collections.abc import AsyncGenerator, Collection, Mapping
from typing import Protocol

from citeproof.checks.wiring import Wiring
from citeproof.judges.choice import Choice, offered
from citeproof.reports.html.sheet import Entry, Look
from citeproof.server.web.runs import Run
from citeproof_core.ports import Failure

PLAN = "plan"  # the key of a result that adds entries, so that the page must be drawn again


class Mode(Protocol):
    title: str
    summary: str
    looks: Mapping[str, Look]
    formats: tuple[str, ...]

    def work(self, run: Run, only: str | None = None) -> AsyncGenerator[tuple[str, str], None]:
        """Keys and JSON of the results that are missing; or of one entry's, afresh."""

    def entries(self, run: Run, keys: Collection[str] | None = None) -> list[Entry]:
        """All, or those that these results belong to."""

    def remarks(self, run: Run) -> list[str]: ...

    def report(self, run: Run, extension: str) -> tuple[str, bytes]:
        """The file's name and content."""


def judge_of(run: Run, wiring: Wiring) -> Choice:
    if choice := offered(wiring.settings).get(run.options["judge"]):
        return choice
    raise Failure("no_key", f"This server no longer offers the judge {run.options['judge']}.")
