"""Runs `check` and `verify` on a wiki's article."""

import asyncio

from citeproof.checks.articles import Article
from citeproof.checks.checked import Checked
from citeproof.checks.wiring import Wiring
from citeproof.cli.documents import show
from citeproof.cli.output import progress, say
from citeproof.config.settings import Settings
from citeproof.documents.wiki import from_claims
from citeproof.reports import formats
from citeproof.reports.documents import Report
from citeproof.reports.log import log_quietly
from citeproof.reports.rows import Rows
from citeproof_core.values import Finding


def check_article(
    source: str, article: Article, settings: Settings, output: str, *, everything: bool, log: bool
) -> Checked:
    """Prints the report, also after Ctrl-C."""
    wiring, rows = Wiring(settings, default_provider="liftwing"), Rows(article.revision, article.claims)
    checked = Checked(from_claims(source, rows.claims))
    findings: list[Finding] = []

    async def work() -> None:
        async with wiring:
            with progress("Checking", len(rows.claims)) as advance:
                async for finding in wiring.verifier(interactive=True).check_all(rows.claims):
                    findings.append(finding)
                    checked.add(finding)
                    if not finding.together:
                        advance()

    def report() -> None:
        places = {claim.marker: at for at, claim in enumerate(rows.claims)}
        findings.sort(
            key=lambda each: (places[each.claim.marker] + max(0, len(each.together) - 1), bool(each.together))
        )
        if output == "wikitext":
            print(formats.as_wikitext(article.revision, checked, everything=everything), end="")
        elif output in ("csv", "json"):
            print(
                formats.as_csv(rows, findings) if output == "csv" else formats.as_json(article.revision, findings),
                end="",
            )
        else:
            show(Report([checked]), output)

    if not rows.claims:
        say(f"{source} has no citations.")
    try:
        asyncio.run(work())
    except KeyboardInterrupt:
        report()
        raise
    report()
    if log and (problem := log_quietly(wiring.store, article.revision, findings)):
        say(problem)
    return checked
