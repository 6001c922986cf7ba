"""Runs the entailment model: does this evidence imply that statement?"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

from citeproof_core.text.sentences import Span

_MAX_TOKENS = 512
_MOST_OF_STATEMENT = 250  # tokens; a longer one might be cut, and then its words have no states


@dataclass(frozen=True)
class Inference:
    """The model's opinion, as log-odds."""

    entailed: float  # entailment against the two other labels
    contradicted: float  # contradiction against neutral
    states: NDArray[np.float16] | None = None  # a row for each of the statement's words, as `word_spans` cuts them


def word_spans(statement: str) -> list[Span]:
    return [word.span() for word in re.finditer(r"\S+", statement)]


class Entailment:
    """One loaded model. Calls from several threads run side by side, each on one core."""

    def __init__(self, checkpoint: Path, graph: Path) -> None:
        self._checkpoint = checkpoint / "model.safetensors"
        config = json.loads((checkpoint / "config.json").read_bytes())
        labels = {label.lower(): int(index) for index, label in config["id2label"].items()}
        self._order = [labels["entailment"], labels["neutral"], labels["contradiction"]]
        self._buckets: int = config["position_buckets"]
        tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def infer(self, evidence: str, statement: str) -> Inference:
        # "[SEP]" in a source is text, not a separator.
        ids = self._tokenizer.encode((evidence, statement), encode_special_tokens=True).ids
        with safe_open(self._checkpoint, "numpy") as tensors:
            table = tensors.get_slice("deberta.embeddings.word_embeddings.weight")
            embedded = np.concatenate([table[token : token + 1] for token in ids], dtype=np.float32)
        offsets = self._offsets(len(ids))
        rows = np.array([offsets.min(), offsets.max() + 1])
        logits, states = self._session.run(None, {"embedded": embedded, "offsets": offsets - rows[0], "rows": rows})
        entailment, neutral, contradiction = logits[0][self._order].tolist()
        entailed = float(entailment - np.logaddexp(neutral, contradiction))
        return Inference(entailed, contradiction - neutral, self._by_word(statement, states[:-1]))

    def _by_word(self, statement: str, states: NDArray[np.float32]) -> NDArray[np.float16] | None:
        """The mean state of each word's tokens. The statement's tokens end the sequence."""
        sizes = [
            len(self._tokenizer.encode(statement[start:end], add_special_tokens=False, encode_special_tokens=True).ids)
            for start, end in word_spans(statement)
        ]
        if not 0 < sum(sizes) <= min(_MOST_OF_STATEMENT, len(states)):
            return None
        words = np.split(states[-sum(sizes) :], np.cumsum(sizes)[:-1])
        return np.array([word.sum(0) / max(1, len(word)) for word in words], np.float16)

    def _offsets(self, count: int) -> NDArray[np.int64]:
        """DeBERTa's relative positions: exact when near, logarithmic when far."""
        distance = np.arange(count)[:, None] - np.arange(count)[None, :]
        near = self._buckets // 2
        growth = np.log(np.maximum(np.abs(distance), near) / near) / np.log((_MAX_TOKENS - 1) / near)
        far = np.sign(distance) * (np.ceil(growth * (near - 1)) + near)
        bucket = np.where(np.abs(distance) <= near, distance, far) + self._buckets
        return np.asarray(np.clip(bucket, 0, 2 * self._buckets - 1), np.int64)
