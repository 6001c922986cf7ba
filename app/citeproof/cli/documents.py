"""Runs `check` on documents, for both `citeproof` and `cite-verify`."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console

from citeproof.checks.checked import Checked, Retrieval, verifier_for
from citeproof.checks.inputs import get_file
from citeproof.checks.wiring import Wiring
from citeproof.cli.output import progress, say
from citeproof.documents.reader import read_document
from citeproof.documents.values import Document, File
from citeproof.judges.cached import Remembering
from citeproof.judges.choice import Choice
from citeproof.reports.documents import Report
from citeproof.reports.html.citations import written
from citeproof_core.article.claims import Scope
from citeproof_core.ports import Failure
from citeproof_core.values import Finding, Verdict


@dataclass(frozen=True)
class Options:
    output: str
    retrieval: Retrieval = "auto"
    scope: Scope | None = None
    fresh: bool = False
    verbose: bool = False


def check_documents(sources: Sequence[str | File], wiring: Wiring, choice: Choice, options: Options) -> list[Checked]:
    """Prints the report, also after Ctrl-C. Of several documents, one that cannot be read does not stop the rest."""
    documents: list[Checked] = []

    async def read(source: str | File) -> Checked:
        try:
            file = source if isinstance(source, File) else await get_file(source, wiring.fetcher)
            return Checked(await read_document(file, options.scope))
        except Failure as failure:
            if len(sources) == 1:
                raise
            return Checked(Document(source if isinstance(source, str) else source.name), problem=failure.message)

    async def work() -> None:
        async with wiring:
            documents.extend([await read(source) for source in sources])
            judge = Remembering(wiring.judge_at(choice.endpoint), choice, wiring.cache, fresh=options.fresh)
            with progress("Checking", sum(len(each.document.citations) for each in documents)) as advance:
                for checked in documents:
                    async for finding in checked.run(verifier_for(wiring, judge, options.retrieval)):
                        if not finding.together:
                            advance()
                            if options.verbose:
                                say(f"[{finding.claim.label}] {finding.verdict}")

    try:
        asyncio.run(work())
    except KeyboardInterrupt:
        if documents:
            show(Report(documents, choice.notices), options.output)
        say("Stopped. The same command goes on from here.")
        raise
    show(Report(documents, choice.notices), options.output)
    return documents


def show(report: Report, output: str) -> None:
    if output == "terminal":
        console = Console(soft_wrap=True)
        for text in report.terminal():
            console.print(text)
        return
    print(written(report, output), end="", flush=True)
    for remark in report.remarks():
        say(remark)


def raise_for_errors(documents: Sequence[Checked]) -> None:
    if unread := [checked.problem for checked in documents if checked.problem]:
        raise Failure("errors", f"Documents not read: {len(unread)}. {unread[0]}")
    if errors := [each for each in singles(documents) if each.verdict is Verdict.ERROR]:
        raise Failure("errors", f"Citations not checked: {len(errors)}. {errors[0].explanation}")


def raise_for_verdicts(documents: Sequence[Checked], verdicts: Sequence[Verdict]) -> None:
    """Adjacent citations are judged as one; but each source that cannot be read counts."""
    for document in (checked.document for checked in documents if verdicts):
        if document.uncited and not document.citations:
            raise Failure("failed", f"{document.name} has references, but none could be checked.")
    standing = [checked.standing(entry) for checked in documents for entry in checked.entries()]
    for verdict in verdicts:
        findings = singles(documents) if verdict is Verdict.SOURCE_UNAVAILABLE else filter(None, standing)
        if count := sum(finding.verdict is verdict for finding in findings):
            raise Failure("failed", f"Claims that are {verdict}: {count}.")


def singles(documents: Sequence[Checked]) -> list[Finding]:
    return [finding for checked in documents for finding in checked.findings.values() if not finding.together]
