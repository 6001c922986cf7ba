"""Makes a labelled dataset from a CSV of articles and citation numbers."""

import asyncio
import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from citeproof.checks.articles import read_article
from citeproof.checks.wiring import Wiring
from citeproof.config.files import read_text
from citeproof.evaluation.labelled import LABELS, Record, label_of
from citeproof_core.ports import Failure, Sources
from citeproof_core.values import Claim

_COLUMNS = {
    "article": ("article", "articleurl", "url", "title"),
    "number": ("citationnumber", "citation", "number"),
    "occurrence": ("citationinstance", "occurrence", "instance"),
    "label": ("groundtruth", "label", "verdict"),
    "version": ("datasetversion", "version"),
}


@dataclass(frozen=True)
class Wanted:
    line: int
    article: str = ""
    number: str = ""
    occurrence: str = ""
    label: str = ""
    version: str = ""

    @property
    def url(self) -> str:
        title = quote(self.article.replace(" ", "_"))
        return self.article if "://" in self.article else f"https://en.wikipedia.org/wiki/{title}"


def read_wanted(path: Path) -> list[Wanted]:
    """The header is the first line that names an article and a citation column, under any usual separator."""
    text = read_text(path)
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        try:
            for cells in reader:
                names = [re.sub(r"[^a-z]", "", cell.lower()) for cell in cells]
                places = {key: names.index(n) for key, known in _COLUMNS.items() for n in known[::-1] if n in names}
                if {"article", "number"} <= places.keys():
                    return [
                        Wanted(reader.line_num, **{key: row[at].strip() for key, at in places.items() if at < len(row)})
                        for row in reader
                        if "".join(row).strip()
                    ]
        except csv.Error as error:
            raise Failure("bad_input", f"{path}, line {reader.line_num}: {error}.") from None
    raise Failure("bad_input", f"{path} needs a header with the columns Article and Citation number.")


async def extract(wanted: Sequence[Wanted], wiring: Wiring) -> list[Record]:
    """A row for every line. One with a problem is kept, and flagged for a person to review."""
    articles: dict[str, list[Claim] | Failure] = {}
    for url in dict.fromkeys(each.url for each in wanted if each.article):
        try:
            articles[url] = (await read_article(url, wiring.fetcher)).claims
        except Failure as failure:
            articles[url] = failure
    missing = Failure("bad_input", "The line names no article.")
    return await asyncio.gather(*(_row(each, articles.get(each.url, missing), wiring.sources) for each in wanted))


async def _row(wanted: Wanted, claims: list[Claim] | Failure, sources: Sources) -> Record:
    number, occurrence = wanted.number.strip("[] "), wanted.occurrence or "1"
    row: Record = {"id": f"row_{wanted.line}", "article_url": wanted.url, "citation_number": number}
    row |= {"occurrence": occurrence, "ground_truth": wanted.label, "dataset_version": wanted.version or None}
    problems = [] if label_of(wanted.label) in LABELS else [f"The label must be one of: {', '.join(LABELS)}."]
    uses = [] if isinstance(claims, Failure) else [each for each in claims if each.label == number]
    claim = next((each for at, each in enumerate(uses, 1) if str(at) == occurrence), None)
    if claim is None:
        problems.append(claims.message if isinstance(claims, Failure) else f"[{number}] occurs {len(uses)} times.")
    else:
        found = await asyncio.gather(*map(sources.read, claim.works))
        row |= {
            "article_title": claim.title,
            "claim_text": claim.text,
            "claim": claim.claim,
            "citation": claim.citation,
        }
        row |= {"source_url": next(iter(claim.urls), None), "source_text": "\n\n".join(s.text for s in found).strip()}
        problems += [f"The source: {each.cause}." for each in found if not each.complete]
        if claim.kind == "note":
            problems.append("This marker is a note.")
        if len(uses) > 1 and not wanted.occurrence:
            problems.append("The marker occurs several times: say which.")
    status = "complete" if row.get("source_text") else "incomplete"
    return row | {"extraction_status": status, "needs_manual_review": bool(problems), "review_reasons": problems}
