"""Loads a model once, in the background, and says how far that has come."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from citeproof.judges.embedded.checkpoint import OnStage
from citeproof.judges.embedded.models import Model
from citeproof_core.ports import Failure

T = TypeVar("T")
_log = logging.getLogger(__name__)
_REST = 20  # seconds after a load has failed


class Loading(Generic[T]):
    def __init__(self, model: Model, load: Callable[[OnStage], T]) -> None:
        self.stage = "idle"  # then downloading, converting, loading, ready
        self._model = model
        self._load = load
        self._future: Future[T] | None = None
        self._retry_at = math.inf

    def start(self) -> Future[T]:
        """In a daemon thread, so that Ctrl-C does not wait for a download. A load that failed is tried again later."""
        if self._future is None or time.monotonic() > self._retry_at:
            self._retry_at = math.inf
            self._future = Future()
            self._future.set_running_or_notify_cancel()
            threading.Thread(target=self._run, args=[self._future], daemon=True).start()
        return self._future

    async def ready(self) -> T:
        return await asyncio.wrap_future(self.start())

    def _run(self, future: Future[T]) -> None:
        try:
            self.stage = "loading"
            loaded = self._load(self._announce)
        except Exception as error:  # onnxruntime and tokenizers raise no narrower class
            self.stage, self._retry_at = "idle", time.monotonic() + _REST
            future.set_exception(
                error if isinstance(error, Failure) else Failure("no_model", f"The model cannot be loaded: {error}")
            )
        else:
            self.stage = "ready"
            future.set_result(loaded)

    def _announce(self, stage: str) -> None:
        self.stage = stage
        model = self._model
        if stage == "downloading":
            _log.warning("Downloading the embedded judge's model %s (%s GB, once).", model.repository, model.gigabytes)
        else:
            _log.warning("Preparing the embedded judge's model (once).")
