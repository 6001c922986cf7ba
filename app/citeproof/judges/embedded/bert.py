"""The graph of a sentence embedder, a BERT encoder. Its output is the mean of the tokens' last states."""

import math
from pathlib import Path
from typing import Any

from citeproof.judges.embedded.graph import WEIGHTS_FILE, Graph
from citeproof.judges.embedded.models import Model


def write_bert(model: Model, checkpoint: Path, config: dict[str, Any], folder: Path) -> None:
    with (folder / WEIGHTS_FILE).open("wb") as weights:
        graph = _Bert(checkpoint, config, weights)
        hidden = graph.placed("embedded")
        for layer in range(config["num_hidden_layers"]):
            hidden = graph.layer(hidden, f"encoder.layer.{layer}")
        graph.save(folder, [graph.mean(hidden)])


class _Bert(Graph):
    def placed(self, x: str) -> str:
        table = (
            self._read("embeddings.position_embeddings.weight")
            + self._read("embeddings.token_type_embeddings.weight")[0]
        )
        positions = self.op("Slice", self._store(table), self._ints(0), self.op("Shape", x, end=1))
        return self.norm(self.op("Add", x, positions), "embeddings.LayerNorm")

    def layer(self, x: str, name: str) -> str:
        query, key, value = (
            self._split(self.fast_dense(x, f"{name}.attention.self.{part}")) for part in ("query", "key", "value")
        )
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1]))
        return self.after_attention(x, self._mixed(scores, value, 1 / math.sqrt(self._width / self._heads)), name)

    def mean(self, x: str) -> str:
        return self.op("ReduceMean", x, self._ints(0))
