"""The checks that editors corrected, as a benchmark dataset."""

import asyncio

from citeproof.evaluation.labelled import LABELS, Record, label_of
from citeproof.store.database import Store
from citeproof_core.ports import Sources
from citeproof_core.values import Work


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
