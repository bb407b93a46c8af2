"""Runs the compiled model."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bitacorista_tui.search.embedder import Unavailable, Vector
from bitacorista_tui.search.minilm.vocabulary import Vocabulary
from bitacorista_tui.system.wording import t

# A sentence and the vector that the published, full-precision model gives it.
REFERENCE = Path(__file__).with_name("reference.json")
FAITHFUL = 0.96


def damaged(folder: Path) -> Unavailable:
    return Unavailable(t("The search model in {} is damaged. `bitacorista index` replaces it.", folder))


def load(folder: Path) -> Encoder:
    """An encoder that has just given the right answer for the reference sentence."""
    try:
        encoder = Encoder(folder)
        faithful = encoder.is_faithful()
    except ImportError as error:
        raise Unavailable(t("The search model cannot run here: {}. Reinstall onnxruntime.", error)) from error
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise damaged(folder) from error
    if not faithful:
        raise damaged(folder)
    return encoder


class Encoder:
    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is on by default, and read on import
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text on each thread is faster than all threads on one text
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # already fused
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(folder / "encoder.onnx", options, ["CPUExecutionProvider"])
        self._folder = folder
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._vocabulary = Vocabulary(folder)

    def encode(self, texts: Sequence[str]) -> list[Vector]:
        """Texts run one at a time: in a batch, quantisation would make each vector depend on the others."""
        return [self._encode(ids) for ids in self._vocabulary.tokenize(texts)]

    def is_faithful(self) -> bool:
        reference = json.loads(REFERENCE.read_text("utf-8"))
        return bool(self.encode([reference["text"]])[0] @ reference["vector"] > FAITHFUL)

    def _encode(self, ids: list[int]) -> Vector:
        words = self._words[ids]
        (tokens,) = self._session.run(None, {"words": (words["weights"] * words["scale"][:, None])[None]})
        mean = tokens[0].mean(axis=0)
        if not np.isfinite(mean).all():
            raise damaged(self._folder)
        vector: Vector = mean / np.linalg.norm(mean)
        return vector
