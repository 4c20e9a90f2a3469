"""The transformer on ONNX Runtime, put together from the base's weights and the trained changes to them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sevwatch.reading.encoder.base import DENSE, END, LAYERS, NORMS, START, Base, Floats

GRAPH = Path(__file__).with_name("graph.onnx")
"""The operations, without any weights. `training.graph` writes it."""
MOST_TOKENS = 160
"""What the network reads at once."""
_REMEMBERED_TOKENS = 10_000
# A ticket's text often comes twice, when it is opened and when it is classified.
_REMEMBERED_TEXTS = 2_000
# Seven bits, because processors without VNNI overflow on eight, and would answer differently.
_LARGEST_WEIGHT = 63


class Network:
    """Safe to share between threads, and to fork. Without `changes` it is the base model itself."""

    def __init__(self, base: Base, changes: Mapping[str, Floats]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        # The graph is fused already, and what the optimiser would fuse further runs slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        weights = constants(base, changes)
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(w)) for w in weights.values()]
        options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(GRAPH, options, ["CPUExecutionProvider"])
        self._embedding = lru_cache(_REMEMBERED_TOKENS)(base.embedding)
        self._remembered = lru_cache(_REMEMBERED_TEXTS)(self._vector)
        positions = base.tensor("embeddings.position_embeddings.weight")
        self._positions = positions + base.tensor("embeddings.token_type_embeddings.weight")[0]

    def vector(self, tokens: Sequence[int]) -> Floats:
        return self._remembered(tuple(tokens[:MOST_TOKENS]))

    def _vector(self, tokens: tuple[int, ...]) -> Floats:
        """One text at a time: in a batch, the rounding of each would depend on its neighbours."""
        given = np.array(list(map(self._embedding, (START, *tokens, END))))
        [states] = self._session.run(None, {"tokens": (given + self._positions[: len(given)])[None]})
        return np.asarray(states[0].mean(axis=0), np.float32)


def constants(base: Base, changes: Mapping[str, Floats]) -> dict[str, NDArray[np.generic]]:
    found: dict[str, NDArray[np.generic]] = {}
    norms = {f"{part}{n}": f"encoder.layer.{n}.{NORMS[part]}" for n in range(LAYERS) for part in NORMS}
    for name, stored in (norms | {"norm": "embeddings.LayerNorm"}).items():
        found |= {f"{name}_{kind}": base.tensor(f"{stored}.{kind}") for kind in ("weight", "bias")}
    for layer in range(LAYERS):
        for part in DENSE:
            name, (weight, bias) = f"{part}{layer}", base.dense(layer, part)
            if f"{name}_in" in changes:
                weight = weight + changes[f"{name}_in"] @ changes[f"{name}_out"]
            scale = np.abs(weight).max(axis=0) / _LARGEST_WEIGHT
            found[f"{name}_weight"] = np.rint(weight / scale).astype(np.int8)
            found |= {f"{name}_scale": scale, f"{name}_bias": bias}
    return found
