"""The first pass and the transformer in PyTorch, which only training needs."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sevwatch.reading.encoder.base import DENSE, END, HEADS, LAYERS, NORMS, START, WIDTH, Base, Floats
from sevwatch.reading.estimate import KINDS

FROZEN_LAYERS = 4
RANK = 16
FILTERS = 64
_GAIN = 8.0
"""The base's embeddings are so small that the first pass would learn slowly on them as they are."""


class FirstPassLearner(nn.Module):
    """Words can only add to the score, so that no amount of routine talk hides a report."""

    def __init__(self, embeddings: Tensor) -> None:
        super().__init__()
        self.embeddings = embeddings
        self.filters = nn.Linear(WIDTH, 3 * FILTERS, bias=False)
        self.bias, self.offset = nn.Parameter(torch.zeros(FILTERS)), nn.Parameter(torch.tensor(-5.0))
        self.weights = nn.Parameter(torch.full((FILTERS,), 0.2))

    def forward(self, texts: Sequence[Sequence[int]]) -> Tensor:
        tokens = nn.utils.rnn.pad_sequence(list(map(torch.tensor, texts)), True, -1)
        present = (tokens >= 0)[..., None]
        kept = present & (torch.rand(present.shape) > 0.1)
        before, own, after = self.filters(self.embeddings[tokens] * (_GAIN * kept)).chunk(3, dim=2)
        around = functional.pad(before, (0, 0, 1, -1)) + functional.pad(after, (0, 0, -1, 1))
        strongest = ((own + around + self.bias).relu() * present).amax(dim=1)
        return functional.dropout(strongest, 0.2) @ self.weights.abs() + self.offset

    def trained(self) -> dict[str, Tensor]:
        return {
            "first_filters": _GAIN * self.filters.weight.T,
            "first_bias": self.bias,
            "first_weights": self.weights.abs(),
        }


class NetworkLearner(nn.Module):
    """The base stays as it is. Each weight matrix of its upper layers gets a low-rank change (LoRA)."""

    def __init__(self, base: Base, embeddings: Tensor) -> None:
        super().__init__()

        def tensor(name: str) -> Tensor:
            return torch.tensor(base.tensor(name))

        def norm(name: str) -> tuple[Tensor, Tensor]:
            return tensor(f"{name}.weight"), tensor(f"{name}.bias")

        self.embeddings = embeddings
        self.positions = tensor("embeddings.position_embeddings.weight")
        self.positions += tensor("embeddings.token_type_embeddings.weight")[0]
        self.norms = {"": norm("embeddings.LayerNorm")}
        self.dense, self.changes = {}, nn.ParameterDict()
        for n in range(LAYERS):
            self.norms |= {f"{part}{n}": norm(f"encoder.layer.{n}.{NORMS[part]}") for part in NORMS}
            for part in DENSE:
                weight, bias = (torch.tensor(np.ascontiguousarray(a)) for a in base.dense(n, part))
                self.dense[f"{part}{n}"] = weight, bias
                if n >= FROZEN_LAYERS:
                    self.changes[f"{part}{n}_in"] = torch.randn(len(weight), RANK) / len(weight) ** 0.5
                    self.changes[f"{part}{n}_out"] = torch.zeros(RANK, len(bias))
        self.head = nn.Linear(WIDTH, 1 + len(KINDS))

    def forward(self, texts: Sequence[Sequence[int]]) -> Tensor:
        """The texts lie end to end, so that no time goes to padding. Routine is the first class."""
        lengths = [len(text) + 2 for text in texts]
        tokens = torch.tensor([token for text in texts for token in (START, *text, END)])
        x = self._norm("", self.embeddings[tokens] + torch.cat([self.positions[:n] for n in lengths]))
        for n in range(LAYERS):
            heard = torch.cat(list(map(_attend, self._dense(f"qkv{n}", x).split(lengths))))
            x = self._norm(f"first{n}", x + self._dense(f"mix{n}", heard))
            x = self._norm(
                f"second{n}", x + self._dense(f"down{n}", functional.gelu(self._dense(f"up{n}", x)))
            )
        vectors = torch.stack([states.mean(dim=0) for states in x.split(lengths)])
        return self.head(functional.dropout(vectors, 0.1))

    def trained(self) -> dict[str, Tensor]:
        return {**self.changes, "head_weights": self.head.weight.T, "head_bias": self.head.bias}

    def go_on_from(self, trained: Mapping[str, Floats]) -> None:
        with torch.no_grad():
            for name, tensor in self.trained().items():
                tensor.copy_(torch.tensor(trained[name]))

    def _dense(self, name: str, x: Tensor) -> Tensor:
        weight, bias = self.dense[name]
        y = torch.addmm(bias, x, weight)
        if f"{name}_in" in self.changes:
            y.addmm_(x @ self.changes[f"{name}_in"], self.changes[f"{name}_out"])
        return y

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(x, (WIDTH,), *self.norms[name], eps=1e-12)


def _attend(qkv: Tensor) -> Tensor:
    queries, keys, values = qkv.view(len(qkv), 3, HEADS, -1).permute(1, 2, 0, 3)
    return functional.scaled_dot_product_attention(queries, keys, values).transpose(0, 1).reshape(-1, WIDTH)
