"""Checks in the store: writing one there, and turning the corrected ones into a benchmark dataset."""

import asyncio
import os
from collections.abc import Iterable

from citeproof.evaluation.labelled import LABELS, Record, label_of
from citeproof.reports.vocabulary import wording
from citeproof.store.database import Store
from citeproof.wiki.site import Revision
from citeproof_core.ports import Failure, Sources
from citeproof_core.reports.check_log import logged_fields
from citeproof_core.values import Finding, Verdict, Work


def log_quietly(store: Store, revision: Revision, findings: Iterable[Finding]) -> str | None:
    """A store that cannot be written costs no result. Returns what went wrong, if anything did."""
    try:
        for finding in findings:
            if finding.verdict is not Verdict.ERROR:
                _log(store, revision, finding)
    except Failure as failure:
        return failure.message
    return None


def _log(store: Store, revision: Revision, finding: Finding) -> None:
    said = wording(finding)
    record = {
        "check_id": os.urandom(8).hex(),
        **logged_fields(finding),
        "article_url": revision.permalink,
        "article_title": revision.title,
        "revision_id": revision.id,
        "confidence": said.support_score,
        "llm_comments": said.comments,
        "source_quote": said.source_quote,
        "quote_status": said.quote_status,
    }
    store.add("checks", record)


async def corrected_rows(store: Store, sources: Sources) -> list[Record]:
    """The store has no source texts, so they are read again."""

    async def row(check: Record) -> Record:
        read = await asyncio.gather(*(sources.read(Work((url,))) for url in (check["source_url"] or "").split()))
        is_whole = bool(read) and all(source.complete for source in read)
        kept = ("article_url", "article_title", "citation_number", "claim_text", "source_url")
        return {
            "id": f"check_{check['check_id']}",
            **{name: check[name] for name in kept},
            "source_text": "\n\n".join(source.text for source in read).strip(),
            "ground_truth": label_of(check["corrected_verdict"]),
            "original_verdict": label_of(check["verdict"]),
            "extraction_status": "complete" if is_whole else "incomplete",
            "needs_manual_review": not (is_whole and check["claim_text"]),
        }

    checks = await asyncio.to_thread(store.corrected)
    return await asyncio.gather(*(row(each) for each in checks if label_of(each["corrected_verdict"]) in LABELS))
