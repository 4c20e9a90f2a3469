"""The pretrained base model: its tokens and its weights."""

import json
import mmap
import re
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

Floats = NDArray[np.float32]

LAYERS, WIDTH, HEADS = 12, 384, 12
START, END = 0, 2
_UNKNOWN = 3
_WORDS = "embeddings.word_embeddings.weight"
_REFERENCE = re.compile(r"\b(?!(?:19|20)\d\d\b)\d{4,}")
# Invisible characters, emoji and repeated marks. They tell of the writer's manner, not of what happened.
_MANNER = re.compile(
    r"[\u00ad\u200b-\u200f\u2060\u2600-\u27bf\ud800-\udfff\ufe0f\ufeff\U0001f000-\U0001faff]|([!?.])(?=\1)"
)
_LINK = re.compile(r"(?:https?://|www\.)\S+")


class Base:
    def __init__(self, weights: Path, vocabulary: Path) -> None:
        self._pieces = SentencePieceProcessor(model_file=str(vocabulary))
        self._file = weights.open("rb")
        weakref.finalize(self, self._file.close)
        size = int.from_bytes(self._file.read(8), "little")
        self._tensors, self._start = json.loads(self._file.read(size)), 8 + size

    def tokens(self, text: str) -> list[int]:
        """In lower case, so that shouting reads like any other text, and with all long numbers alike."""
        text = _MANNER.sub("", text.lower().replace("’", "'"))
        pieces = self._pieces.encode(_REFERENCE.sub("1000", _LINK.sub("link", text)))
        # The model numbers its tokens from one further on than the vocabulary does.
        return [piece + 1 if piece else _UNKNOWN for piece in pieces]

    def tensor(self, name: str) -> Floats:
        entry = self._tensors[name]
        return self._read(*entry["data_offsets"]).reshape(entry["shape"])

    def embedding(self, token: int) -> Floats:
        start = self._tensors[_WORDS]["data_offsets"][0] + 4 * WIDTH * token
        return self._read(start, start + 4 * WIDTH)

    def embeddings(self, tokens: Sequence[int]) -> Floats:
        return np.array([self.embedding(token) for token in tokens], np.float32)

    def dense(self, layer: int, part: str) -> tuple[Floats, Floats]:
        """The weights, as inputs by outputs, and the biases of one of a layer's `DENSE` parts."""
        names = [f"encoder.layer.{layer}.{name}" for name in DENSE[part]]
        weights, biases = ([self.tensor(f"{name}.{kind}") for name in names] for kind in ("weight", "bias"))
        return np.concatenate(weights).T, np.concatenate(biases)

    def _read(self, start: int, end: int) -> Floats:
        # Four fifths of the file are embeddings of tokens that never come. Mapped for good, they would
        # all count as this process's memory.
        with mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            return np.frombuffer(mapped[self._start + start : self._start + end], np.float32)


DENSE = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}
NORMS = {"first": "attention.output.LayerNorm", "second": "output.LayerNorm"}
