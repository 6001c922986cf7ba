"""Embedding retrieval: finds the sentences of a long source that are nearest to a claim in meaning."""

import asyncio
import functools
import logging
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

from citeproof.judges.embedded.bert import write_bert
from citeproof.judges.embedded.checkpoint import prepare
from citeproof_core.evidence.passages import Index
from citeproof_core.ports import Failure
from citeproof_core.text.language import guess_language
from citeproof_core.values import Claim

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MOST_SENTENCES = 6000  # of one source; a longer one is searched by its words alone
_NEAREST = 60
_log = logging.getLogger(__name__)


class Embedder:
    def __init__(self, model: str) -> None:
        checkpoint = prepare(model, functools.partial(_announce, model), write_bert)
        tokenizer = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(128)
        self._tokenizer = tokenizer.compile()
        self._weights = checkpoint.folder / "model.safetensors"
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(checkpoint.graph, options, providers=["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each."""
        rows = []
        with safe_open(self._weights, "numpy") as tensors:
            table = tensors.get_slice("embeddings.word_embeddings.weight")
            for text in texts:
                ids = self._tokenizer.encode(text, encode_special_tokens=True).ids
                embedded = np.concatenate([table[token : token + 1] for token in ids], dtype=np.float32)
                rows.append(self._session.run(None, {"embedded": embedded})[0][0])
        vectors: Any = np.array(rows)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


class Embeddings:
    """Each model is loaded when it is first needed. One that cannot be had leaves the search to word matching."""

    def __init__(self) -> None:
        self._loading = threading.Lock()
        self._embedders: dict[str, Embedder | None] = {}
        self._turn = asyncio.Lock()
        self._vectors = functools.lru_cache(maxsize=16)(Embedder.embed)

    async def guide(self, index: Index, claim: Claim) -> Index:
        if not 0 < len(index.spans) <= MOST_SENTENCES:
            return index
        async with self._turn:  # claims on one source wait for its vectors
            return index.guided(await asyncio.to_thread(self.nearest, index, claim))

    def nearest(self, index: Index, claim: Claim) -> list[int]:
        is_english = {guess_language(claim.claim), guess_language(index.source.text)} <= {"en", None}
        if (embedder := self._embedder(ENGLISH if is_english else MULTILINGUAL)) is None:
            return []
        vectors = self._vectors(embedder, tuple(map(index.sentence, range(len(index.spans)))))
        return [int(unit) for unit in np.argsort(-(vectors @ embedder.embed([claim.claim])[0]))[:_NEAREST]]

    def _embedder(self, model: str) -> Embedder | None:
        with self._loading:
            if model not in self._embedders:
                try:
                    self._embedders[model] = Embedder(model)
                except Failure:
                    _log.warning("%s could not be loaded, so passages are chosen by their words alone.", model)
                    self._embedders[model] = None
            return self._embedders[model]


def _announce(model: str, stage: str) -> None:
    if stage == "downloading":
        _log.warning("Downloading %s (%s GB, once). --no-rag does without it.", model, 0.1 if model == ENGLISH else 0.5)
