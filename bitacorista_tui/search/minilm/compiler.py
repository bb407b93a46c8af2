"""Turns the published weights into a 21 MB int8 ONNX graph and a word table that is read on demand."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from bitacorista_tui.search.minilm.vocabulary import MAX_TOKENS, compile_vocabulary

LAYERS, HEADS, WIDTH, WORDS, EPSILON = 12, 12, 384, 250_002, 1e-12
WORDS_AT_ONCE = 10_000
FUSED = "com.microsoft"  # the domain of onnxruntime's own operators
EIGHT_BITS = 127
SEVEN_BITS = 63  # as accurate here, and products cannot overflow on x86 processors without VNNI

Array = np.ndarray[Any, Any]


def compile_model(published: Path, folder: Path) -> None:
    weights = published / "model.safetensors"
    compile_vocabulary(published / "tokenizer.json", folder)
    np.save(folder / "words.npy", _word_table(weights))
    onnx.save(_Graph(weights).build(), folder / "encoder.onnx")


def _read(weights: Path, name: str, rows: slice = slice(None)) -> Array:
    """Opens the file each time, so that its 470 MB are never in memory at once."""
    with safe_open(weights, "numpy") as tensors:
        return np.array(tensors.get_slice(name)[rows])


def _quantize(rows: Array, limit: int) -> tuple[Array, Array]:
    scales = np.abs(rows).max(axis=1).clip(min=1e-12) / np.float32(limit)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


def _word_table(weights: Path) -> Array:
    table = np.empty(WORDS, [("weights", "i1", WIDTH), ("scale", "<f4")])
    for first in range(0, WORDS, WORDS_AT_ONCE):
        rows = slice(first, min(first + WORDS_AT_ONCE, WORDS))
        words = _read(weights, "embeddings.word_embeddings.weight", rows)
        table["weights"][rows], table["scale"][rows] = _quantize(words, EIGHT_BITS)
    return table


class _Graph:
    """A BERT encoder for one unpadded text, from its word vectors to its token vectors."""

    def __init__(self, weights: Path) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def build(self) -> onnx.ModelProto:
        x = self._placed("words")
        for layer in range(LAYERS):
            x = self._layer(x, f"encoder.layer.{layer}")
        words, tokens = (helper.make_tensor_value_info(n, TensorProto.FLOAT, [1, "n", WIDTH]) for n in ("words", x))
        graph = helper.make_graph(self._nodes, "encoder", [words], [tokens], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def _placed(self, words: str) -> str:
        positions = _read(self._weights, "embeddings.position_embeddings.weight")[:MAX_TOKENS]
        first_sentence = _read(self._weights, "embeddings.token_type_embeddings.weight")[0]
        length = self._node("Shape", words, start=1, end=2)
        start = self._constant(np.zeros(1, np.int64))
        places = self._node("Slice", self._constant(positions + first_sentence), start, length)
        return self._add_and_normalize(words, places, "embeddings")

    def _layer(self, x: str, name: str) -> str:
        heads = [self._linear(x, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self._node("MultiHeadAttention", *heads, domain=FUSED, num_heads=HEADS)
        x = self._add_and_normalize(
            self._linear(attended, f"{name}.attention.output.dense"), x, f"{name}.attention.output"
        )
        hidden = self._node("Gelu", self._linear(x, f"{name}.intermediate.dense"), domain=FUSED)
        return self._add_and_normalize(self._linear(hidden, f"{name}.output.dense"), x, f"{name}.output")

    def _linear(self, x: str, name: str) -> str:
        matrix, scales = _quantize(_read(self._weights, f"{name}.weight"), SEVEN_BITS)
        inputs = (x, self._constant(matrix.T), self._constant(scales), "", self._stored(f"{name}.bias"))
        return self._node("DynamicQuantizeMatMul", *inputs, domain=FUSED)

    def _add_and_normalize(self, x: str, y: str, name: str) -> str:
        scale, shift = self._stored(f"{name}.LayerNorm.weight"), self._stored(f"{name}.LayerNorm.bias")
        return self._node("LayerNormalization", self._node("Add", x, y), scale, shift, epsilon=EPSILON)

    def _stored(self, name: str) -> str:
        return self._constant(_read(self._weights, name))

    def _constant(self, array: Array) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name
