"""Runs the real pipeline over a labelled set. Results are JSON lines, with Source Verifier's field names."""

import asyncio
import json
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from benchmark.datasets import Row
from citeproof.checks.recipe import Recipe, Retrieval
from citeproof.checks.wiring import Wiring
from citeproof.config.files import write_whole
from citeproof.config.settings import Settings
from citeproof.evaluation.labelled import Record
from citeproof.judges.choice import Embedded, configured
from citeproof_core.judges.action import action_of
from citeproof_core.judges.prompt import PROMPT_VERSION
from citeproof_core.judges.providers.catalogue import LOCAL
from citeproof_core.pipeline.verifier import Verifier
from citeproof_core.ports import Failure, Judge
from citeproof_core.values import Finding, Status
from citeproof_proxy.extract.walls import screen_given

FORMAT = 1


def verifier_with(judge: Judge) -> Verifier:
    """For an embedded judge whose weights are not the shipped ones."""
    wiring = Wiring(Settings.load())
    wiring.replace_embedded_judge(judge)
    return wiring.verifier(Recipe(Embedded(), Retrieval.WORDS))


async def run(rows: Sequence[Row], wiring: Wiring, out: Path) -> int:
    """Judge the rows that `out` has no answer for, and return their number. Errors are tried again.

    A row brings its own text: the live page may have changed since it was labelled.
    """
    judge = configured(wiring.settings)
    is_embedded = isinstance(judge, Embedded)
    provider, model = judge.id, LOCAL if isinstance(judge, Embedded) else judge.endpoint.model
    done = _keep_answers(out, provider, model)
    waiting = [row for row in rows if row.id not in done]
    queue = iter(waiting)
    verifier = wiring.verifier(Recipe(judge))
    if waiting and isinstance(judge, Embedded):
        await wiring.embedded_judge(judge.model).ready()

    async def work() -> None:
        for row in queue:
            started, cpu = time.perf_counter(), time.process_time()
            finding = await verifier.check_against(row.claim, [screen_given(row.source)])
            if finding.needs_setup or finding.reason == "unreachable":
                raise Failure(finding.reason or "", f"{finding.explanation} Run the same command again to go on.")
            record = result_of(row, finding, provider, model, time.perf_counter() - started)
            record["cpu_ms"] = round(1000 * (time.process_time() - cpu)) if is_embedded else None
            file.write(json.dumps(record) + "\n")
            progress.advance(task)

    with out.open("a", encoding="utf-8", buffering=1) as file, Progress(console=Console(stderr=True)) as progress:
        task = progress.add_task(out.name, total=len(waiting))
        # The embedded judge takes one row at a time, so that each row's time is its own.
        workers = [asyncio.ensure_future(work()) for _ in range(1 if is_embedded else 8)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
    return len(waiting)


def result_of(row: Row, finding: Finding, provider: str, model: str, seconds: float | None) -> Record:
    quoted = [part for part in finding.parts if part.status is not Status.ABSENT]
    return {
        "format": FORMAT,
        "entry_id": row.id,
        "provider": provider,
        "model": model,
        "prompt_version": None if provider == LOCAL else PROMPT_VERSION,
        "ground_truth": row.label,
        "predicted_verdict": finding.verdict,
        "action": action_of(finding),
        "reason": finding.reason,
        "p_supported": finding.p_supported,
        "comments": finding.explanation,
        "quotes_given": len(quoted),
        "quotes_located": sum(part.status is not Status.UNCONFIRMED for part in quoted),
        "unbacked": [words for part in finding.parts for words in part.unbacked],
        "latency_ms": None if seconds is None else round(1000 * seconds),
        "tokens_in": finding.tokens_in,
        "tokens_out": finding.tokens_out,
        "timestamp": datetime.now(UTC).isoformat(timespec="seconds"),
    }


def _keep_answers(out: Path, provider: str, model: str) -> set[str]:
    """Drop errors, and a last line that a kill cut short. Another judge's file is left as it is."""
    *lines, _ = out.read_bytes().split(b"\n") if out.exists() else [b""]
    try:
        records = [json.loads(line) for line in lines]
        judges = {(record["format"], record["provider"], record["model"]) for record in records}
    except (ValueError, LookupError, TypeError):
        judges = {()}
    if judges - {(FORMAT, provider, model)} or (
        not lines and out.exists() and out.read_bytes()[:9] not in b'{"format"'
    ):
        raise Failure("bad_input", f"{out} holds something other than results of {provider}/{model}. Choose another.")
    answers = [record for record in records if record["predicted_verdict"] != "error"]
    write_whole(out, "".join(json.dumps(record) + "\n" for record in answers).encode())
    return {record["entry_id"] for record in answers}
