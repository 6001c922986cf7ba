"""Works on runs in the background. Each result is stored as it comes, so a run outlives its tab and its server.

A lock file says which process has a run. The system frees it when that process dies, however it dies.
"""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import aclosing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from citeproof.server.web.modes import Mode
from citeproof.store.runs import Run, Runs
from citeproof_core.ports import Failure

AT_ONCE = 4  # runs; the others wait their turn
_log = logging.getLogger(__name__)


class Worker:
    def __init__(self, runs: Runs, modes: Mapping[str, Mode], locks: Path) -> None:
        self._runs, self._modes, self._locks = runs, modes, locks
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._turns = asyncio.Semaphore(AT_ONCE)

    async def take_up_unfinished(self) -> None:
        with suppress(Failure):  # the page says what is wrong with the store
            for run_id in await asyncio.to_thread(self._runs.unfinished):
                self.start(run_id)

    def start(self, run_id: str) -> None:
        """Unless this or another process is already at it."""
        if run_id not in self._tasks:
            self._tasks[run_id] = asyncio.create_task(self._work_on(run_id))
            self._tasks[run_id].add_done_callback(lambda _: self._tasks.pop(run_id))

    async def stop(self, *run_ids: str) -> None:
        """These runs, or all. Their stored state is left as it is."""
        tasks = [task for run_id, task in self._tasks.items() if run_id in run_ids or not run_ids]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def retry(self, run: Run, entry: str) -> None:
        async for key, value in self._modes[run.mode].work(run, entry):
            await asyncio.to_thread(self._runs.save, run.id, key, value)

    async def _work_on(self, run_id: str) -> None:
        with suppress(Timeout, Failure):  # another process has it, or the store is out of order
            async with self._turns:
                with FileLock(self._locks / f"{run_id}.lock", timeout=0):
                    problem = None
                    try:
                        await self._fill(run_id)
                    except Failure as failure:
                        problem = failure.message
                    except Exception:
                        _log.exception("A run failed.")
                        problem = "The run stopped on an internal error. The server's log has the details."
                    await asyncio.to_thread(
                        self._runs.move, run_id, ("running",), "failed" if problem else "done", problem
                    )
                with suppress(OSError):
                    (self._locks / f"{run_id}.lock").unlink()

    async def _fill(self, run_id: str) -> None:
        run = await asyncio.to_thread(self._runs.whole, run_id)
        if not run or run.state != "running":
            return
        async with aclosing(self._modes[run.mode].work(run)) as results:
            async for key, value in results:
                await asyncio.to_thread(self._runs.save, run_id, key, value)
                head = await asyncio.to_thread(self._runs.head, run_id)
                if not head or head.state != "running":  # it was cancelled or deleted through another process
                    raise asyncio.CancelledError
