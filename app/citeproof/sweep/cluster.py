"""Gives a sweep's computing to Dask workers: reading articles, parsing sources, and the embedded judge.

Fetches and chat calls only wait, so they stay in the sweep's own process. One process thus holds every host's turns and
the provider's limits, and keys never travel. Tasks change nothing, so one whose worker died is simply repeated.
"""

import functools
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from citeproof.checks.articles import claims_of
from citeproof.wiki.site import Revision
from citeproof_core.judges.providers.catalogue import LOCAL_CAPACITY
from citeproof_core.ports import Failure
from citeproof_core.values import Claim, Excerpt, Judgement


class Cluster:
    """Also the `Judge` port, for the embedded judge."""

    budget = capacity = LOCAL_CAPACITY

    def __init__(self, client: Any, model: str | None) -> None:
        self._client = client
        self._model = model

    async def run(self, task: Callable[..., Any], *arguments: object) -> Any:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            return await self._client.submit(task, *arguments, pure=False)
        except (FutureCancelledError, KilledWorker, OSError) as error:
            raise Failure("cluster", f"The Dask cluster failed ({type(error).__name__}).") from None

    async def claims(self, html: str, revision: Revision) -> list[Claim]:
        return list(await self.run(claims_of, html, revision, "sentence"))

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        judgement: Judgement = await self.run(_judge, self._model, claim, tuple(evidence))
        return judgement


@asynccontextmanager
async def connected(address: str, model: str | None) -> AsyncIterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise Failure("usage", "--scheduler needs Dask: pip install '.[cluster]' in citeproof's folder.") from None
    try:
        client = await Client(address, asynchronous=True, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise Failure("cluster", f"No Dask scheduler answered at {address}.") from None
    try:
        yield Cluster(client, model)
    finally:
        await client.close()


async def _judge(model: str | None, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
    judgement: Judgement = await _local_judge(model).judge(claim, evidence)
    return judgement


@functools.cache
def _local_judge(model: str | None) -> Any:
    from citeproof.judges.embedded.judge import LocalJudge

    return LocalJudge(model)
