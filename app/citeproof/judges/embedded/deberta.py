"""The graph of an entailment model, a DeBERTa-v3 sequence classifier.

Inputs: `embedded` [tokens, width]; `offsets` [tokens, tokens], the relative-position row of each pair of tokens,
counted from `rows[0]`; `rows` [2], the range of relative-position rows in use.
Outputs: `logits` [1, labels]; `states` [tokens, 2 * width], the hidden states after two of the last layers.
"""

import hashlib
import math
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import TensorProto, helper
from safetensors import safe_open

from citeproof.judges.embedded.graph import WEIGHTS_FILE, Graph
from citeproof.judges.embedded.models import Model


def write_deberta(model: Model, checkpoint: Path, config: dict[str, Any], folder: Path) -> None:
    with safe_open(checkpoint, "numpy") as tensors:
        if (
            not hashlib.sha256(tensors.get_tensor("classifier.weight").tobytes())
            .hexdigest()
            .startswith(model.fingerprint)
        ):
            raise ValueError("its classifier differs")
    with (folder / WEIGHTS_FILE).open("wb") as weights:
        graph = _Deberta(checkpoint, config, weights)
        hidden = graph.norm("embedded", "deberta.embeddings.LayerNorm")
        layers = config["num_hidden_layers"]
        kept = []
        for layer in range(layers):
            hidden = graph.layer(hidden, f"deberta.encoder.layer.{layer}", first_token_only=layer == layers - 1)
            kept.append(hidden)
        states = graph.op("Concat", kept[-4], kept[-2], axis=1)
        logits = graph.dense(graph.op("Gelu", graph.dense(hidden, "pooler.dense")), "classifier")
    offsets = helper.make_tensor_value_info("offsets", TensorProto.INT64, ["tokens", "tokens"])
    graph.save(folder, [logits, states], offsets, helper.make_tensor_value_info("rows", TensorProto.INT64, [2]))


class _Deberta(Graph):
    def __init__(self, checkpoint: Path, config: dict[str, Any], weights: BinaryIO) -> None:
        super().__init__(checkpoint, config, weights)
        rows = self._read("deberta.encoder.rel_embeddings.weight")
        rows = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + self._epsilon)
        self._positions = rows * self._read("deberta.encoder.LayerNorm.weight")
        self._positions += self._read("deberta.encoder.LayerNorm.bias")
        self._first_row = self.op("Slice", "rows", self._ints(0), self._ints(1))
        self._last_row = self.op("Slice", "rows", self._ints(1), self._ints(2))
        self._by_query = self.op("Expand", "offsets", self._ints(self._heads, 1, 1))
        self._by_key = self.op("Transpose", self._by_query, perm=[0, 2, 1])

    def layer(self, x: str, name: str, *, first_token_only: bool) -> str:
        attended = self._attention(x, f"{name}.attention.self")
        if first_token_only:  # the classifier reads nothing else
            x, attended = (self.op("Slice", each, self._ints(0), self._ints(1)) for each in (x, attended))
        return self.after_attention(x, attended, name)

    def _attention(self, x: str, name: str) -> str:
        """Disentangled attention: content to content, content to position, position to content."""
        query, key, value = (
            self._split(self.fast_dense(x, f"{name}.{part}_proj")) for part in ("query", "key", "value")
        )
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1]))
        to_position = self.op("MatMul", query, self._projected_positions(f"{name}.key_proj"))
        scores = self.op("Add", scores, self.op("GatherElements", to_position, self._by_query, axis=2))
        from_position = self.op("MatMul", key, self._projected_positions(f"{name}.query_proj"))
        from_position = self.op("GatherElements", from_position, self._by_key, axis=2)
        scores = self.op("Add", scores, self.op("Transpose", from_position, perm=[0, 2, 1]))
        return self._mixed(scores, value, 1 / math.sqrt(3 * self._width / self._heads))

    def _projected_positions(self, name: str) -> str:
        rows = self._positions @ self._read(f"{name}.weight").T + self._read(f"{name}.bias")
        table = self._store(rows.reshape(len(rows), self._heads, -1).transpose(1, 2, 0))
        return self.op("Slice", table, self._first_row, self._last_row, self._ints(2))
