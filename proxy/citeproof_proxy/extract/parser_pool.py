"""Runs a parser in a worker process, so that a file that hangs or crashes it takes nothing else with it.

The process pools of the standard library and of anyio import the caller's main script in each worker. A script that
calls citeproof without an `if __name__` guard would then run again, so the workers are started here.
"""

import asyncio
import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
MEMORY = 4 << 30  # bytes for one worker, on Linux
_idle: list["subprocess.Popen[bytes]"] = []


class Crashed(Exception):
    """The worker died, or its function raised."""


async def run_in_worker(seconds: float, function: Callable[..., T], *arguments: Any) -> T:
    """Raises TimeoutError or Crashed. The function must be importable, and must return its failures."""
    worker = _take()
    try:
        async with asyncio.timeout(seconds):
            result: T = await asyncio.to_thread(_ask, worker, function, arguments)
    except BaseException:
        worker.kill()
        worker.wait()
        raise
    _idle.append(worker)
    return result


def _take() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while True:
            worker = _idle.pop()
            if worker.poll() is None:
                return worker
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, "-P", "-m", __name__], env=variables, **pipes)


def _ask(worker: Any, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        worker.stdin.write(pickle.dumps((function, arguments)))
        worker.stdin.flush()
        return pickle.load(worker.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise Crashed from None


@atexit.register
def _dismiss() -> None:
    for worker in _idle:
        worker.kill()
        worker.communicate()


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, resource.RLIM_INFINITY))
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, arguments = pickle.load(sys.stdin.buffer)
        answers.write(pickle.dumps(function(*arguments)))
        answers.flush()


if __name__ == "__main__":
    _work()
