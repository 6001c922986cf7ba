"""Writes an ONNX graph for a DeBERTa-v3 sequence classifier from its safetensors file.

The entailment models are published for PyTorch only, and PyTorch is too large to ask users to install. The graph
takes one unpadded sequence. Word embeddings stay in the safetensors file, from which a call reads only its own rows.

Inputs: `embedded` [tokens, width]; `offsets` [tokens, tokens], the relative-position row of each pair of tokens,
counted from `rows[0]`; `rows` [2], the range of relative-position rows in use.
Outputs: `logits` [1, labels]; `states` [tokens, 2 * width], the hidden states after two of the last layers.
"""

import math
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper, save_model
from safetensors import safe_open

Array = NDArray[Any]
GRAPH_VERSION = 2  # raise it with any change to the graph, and refit the judge
GRAPH_FILE = "model.onnx"
_WEIGHTS_FILE = "weights.bin"
_PAGE = 65536  # onnxruntime maps a tensor into memory only from an aligned offset


def write_graph(checkpoint: Path, config: dict[str, Any], folder: Path) -> None:
    with (folder / _WEIGHTS_FILE).open("wb") as weights:
        graph = _Graph(checkpoint, config, weights)
        hidden = graph.norm("embedded", "deberta.embeddings.LayerNorm")
        layers = config["num_hidden_layers"]
        kept = []
        for layer in range(layers):
            hidden = graph.layer(hidden, f"deberta.encoder.layer.{layer}", first_token_only=layer == layers - 1)
            kept.append(hidden)
        states = graph.op("Concat", kept[-4], kept[-2], axis=1)
        logits = graph.dense(graph.op("Gelu", graph.dense(hidden, "pooler.dense")), "classifier")
    inputs = [
        helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["tokens", config["hidden_size"]]),
        helper.make_tensor_value_info("offsets", TensorProto.INT64, ["tokens", "tokens"]),
        helper.make_tensor_value_info("rows", TensorProto.INT64, [2]),
    ]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None]) for name in (logits, states)]
    body = helper.make_graph(graph.nodes, "deberta", inputs, outputs, graph.constants)
    save_model(helper.make_model(body, opset_imports=[helper.make_opsetid("", 20)], ir_version=9), folder / GRAPH_FILE)


class _Graph:
    def __init__(self, checkpoint: Path, config: dict[str, Any], weights: BinaryIO) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._checkpoint = checkpoint
        self._weights = weights
        self._heads: int = config["num_attention_heads"]
        self._width: int = config["hidden_size"]
        self._epsilon: float = config["layer_norm_eps"]
        rows = self._read("deberta.encoder.rel_embeddings.weight")
        rows = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + self._epsilon)
        self._positions = rows * self._read("deberta.encoder.LayerNorm.weight")
        self._positions += self._read("deberta.encoder.LayerNorm.bias")
        self._first_row = self.op("Slice", "rows", self._ints(0), self._ints(1))
        self._last_row = self.op("Slice", "rows", self._ints(1), self._ints(2))
        self._by_query = self.op("Expand", "offsets", self._ints(self._heads, 1, 1))
        self._by_key = self.op("Transpose", self._by_query, perm=[0, 2, 1])

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def dense(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self._store(self._read(f"{name}.weight").T))
        return self.op("Add", product, self._store(self._read(f"{name}.bias")))

    def fast_dense(self, x: str, name: str) -> str:
        """`dense` in 8-bit integers, at about 60% of the cost.

        onnxruntime's own quantisation has one scale for all tokens, and this model's few huge activations then erase
        the rest; so each token gets its own range. Weights have 7 bits: with 8, x86 processors without VNNI overflow.
        """
        weight = self._read(f"{name}.weight").T
        weight_step = np.maximum(np.abs(weight).max(0), 1e-8) / 63
        rounded = np.round(weight / weight_step).astype(np.int8)
        low = self.op("ReduceMin", x, self._ints(1))
        x = self.op("Sub", x, low)
        step = self.op("Div", self.op("ReduceMax", x, self._ints(1)), self._inline(np.array(255, np.float32)))
        x = self.op("QuantizeLinear", self.op("Div", x, step), self._inline(np.array(1, np.float32)))
        product = self.op("Cast", self.op("MatMulInteger", x, self._store(rounded)), to=TensorProto.FLOAT)
        product = self.op("Mul", self.op("Mul", product, step), self._store(weight_step))
        shift = self.op("Mul", low, self._store(rounded.sum(0, dtype=np.float32) * weight_step))
        return self.op("Add", self.op("Add", product, shift), self._store(self._read(f"{name}.bias")))

    def norm(self, x: str, name: str) -> str:
        scale, bias = (self._store(self._read(f"{name}.{part}")) for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, bias, epsilon=self._epsilon)

    def layer(self, x: str, name: str, *, first_token_only: bool) -> str:
        attended = self._attention(x, f"{name}.attention.self")
        if first_token_only:  # the classifier reads nothing else
            x, attended = (self.op("Slice", each, self._ints(0), self._ints(1)) for each in (x, attended))
        attended = self.fast_dense(attended, f"{name}.attention.output.dense")
        x = self.norm(self.op("Add", x, attended), f"{name}.attention.output.LayerNorm")
        inner = self.op("Gelu", self.fast_dense(x, f"{name}.intermediate.dense"))
        return self.norm(self.op("Add", x, self.fast_dense(inner, f"{name}.output.dense")), f"{name}.output.LayerNorm")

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
        scale = self._inline(np.array(1 / math.sqrt(3 * self._width / self._heads), np.float32))
        mixed = self.op("MatMul", self.op("Softmax", self.op("Mul", scores, scale), axis=-1), value)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), self._ints(-1, self._width))

    def _projected_positions(self, name: str) -> str:
        rows = self._positions @ self._read(f"{name}.weight").T + self._read(f"{name}.bias")
        table = self._store(rows.reshape(len(rows), self._heads, -1).transpose(1, 2, 0))
        return self.op("Slice", table, self._first_row, self._last_row, self._ints(2))

    def _split(self, x: str) -> str:
        shape = self._ints(-1, self._heads, self._width // self._heads)
        return self.op("Transpose", self.op("Reshape", x, shape), perm=[1, 0, 2])

    def _read(self, name: str) -> Array:
        # Opened for each tensor, so that the file's pages do not pile up in this process's memory.
        with safe_open(self._checkpoint, "numpy") as tensors:
            return np.asarray(tensors.get_tensor(name), np.float32)

    def _ints(self, *values: int) -> str:
        return self._inline(np.array(values, np.int64))

    def _inline(self, array: Array) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def _store(self, array: Array) -> str:
        """Append a tensor to the weights file, so that the whole model is never in memory while it is written."""
        offset = self._weights.seek(-(-self._weights.tell() // _PAGE) * _PAGE)
        self._weights.write(array.tobytes())
        tensor = TensorProto(name=f"c{len(self.constants)}", dims=array.shape, data_location=TensorProto.EXTERNAL)
        tensor.data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        for key, value in ("location", _WEIGHTS_FILE), ("offset", offset), ("length", array.nbytes):
            tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return tensor.name
