"""Rebuilds the shipped encoder: the first pass, then rounds of fine-tuning, then calibration.

Each round after the first goes over what the model got wrong and over rows that it has not seen. The rounds
end when the validation rows stop improving. Real emergencies are scarce, so a last round then learns from
the validation source as well. The held-out sources are never read here.
"""

import argparse
import random
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from torch.nn import functional

from sevwatch.reading.encoder.base import Base, Floats
from sevwatch.reading.encoder.encoder import TRAINED, Encoder, excerpts, joined, load_trained, pieces
from sevwatch.reading.encoder.first_pass import FirstPass
from sevwatch.reading.encoder.supply import load_base, named_folder
from sevwatch.reading.estimate import KINDS
from sevwatch.reading.layout import own_sentences
from training import corpus
from training.graph import write_graph
from training.networks import FirstPassLearner, NetworkLearner

ROUNDS = ((700_000, 1.5e-3), (600_000, 1.2e-3), (450_000, 1e-3))
"""The tokens that each round may read, and its highest learning rate."""
LAST_ROUND = (420_000, 6e-4)
REAL_P1_REPEATS = 3
"""How often the last round meets each real emergency that is not about a car."""
BATCH = 24
ARGUABLE = 0.45
"""An arguable message is taught as an emergency of this probability."""
FIRST_PASS_LETS_THROUGH = 0.15
"""Of the real routine validation rows. A message with a rubric's hint is read whatever its score."""
WORTH_LEARNING = 0.5
"""The share of them that score high enough to count as hard, and to be read in validation."""
USUAL_SHARE = 0.01
"""Probabilities are calibrated for a feed in which this share of messages are emergencies."""


@dataclass
class Example:
    row: corpus.Row
    sentences: list[Sequence[int]]
    excerpt: Sequence[int] = ()
    """The tokens of the sentences that the first pass scores highest."""
    first_score: float = 0.0
    error: float | None = None
    """How far off the model was when it last met this example."""

    @property
    def target(self) -> float:
        return {"P1": 1.0, "arguable": ARGUABLE, "routine": 0.0}[self.row.label]

    @property
    def is_real(self) -> bool:
        return not self.row.source.startswith(("posts-", "tickets-", "written-"))


def examples_of(rows: Sequence[corpus.Row], base: Base) -> list[Example]:
    examples = []
    for row in rows:
        if sentences := [tokens for _, tokens in pieces(base, own_sentences(row.subject, row.text))]:
            examples.append(Example(row, sentences))
    return examples


def fit_first_pass(learner: FirstPassLearner, examples: Sequence[Example], epochs: int = 3) -> None:
    texts = [(list(chain.from_iterable(e.sentences))[:300], e.target) for e in examples]
    texts.sort(key=lambda pair: len(pair[0]))
    batches = [texts[at : at + 32] for at in range(0, len(texts), 32)]
    optimiser = torch.optim.AdamW(learner.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, epochs * len(batches), pct_start=0.1)
    for _ in range(epochs):
        for batch in random.sample(batches, len(batches)):
            tokens, targets = zip(*batch, strict=True)
            functional.binary_cross_entropy_with_logits(learner(tokens), torch.tensor(targets)).backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()


def pick_excerpts(first_pass: FirstPass, examples: Sequence[Example]) -> None:
    for example in examples:
        scores = first_pass.scores(example.sentences)
        example.first_score = float(scores.max())
        tokens = example.sentences
        example.excerpt = joined(tokens, next(excerpts(tokens, np.argsort(-scores).tolist())))


def draw(examples: Sequence[Example], tokens: int, hard: float) -> list[Example]:
    """A weighted draw of about so many tokens. Errors weigh most, and plainly routine text least."""

    def weight(example: Example) -> float:
        if example.error is not None:
            worth = 0.25 + 8 * example.error + 0.5 * (example.row.label == "P1")
        elif example.row.source in ("posts-terse", "posts-artless", "posts-long"):
            worth = 6
        elif example.row.source.startswith(("posts-", "written-")):
            worth = 3
        elif not example.is_real:
            worth = 0.8
        elif example.row.label == "routine":
            worth = 3 if example.first_score >= hard else 0.4
        else:
            worth = 8 if example.row.label == "P1" else 1.5
        # Car complaints are long, alike and mostly emergencies, and would crowd out the rest.
        crowding = example.row.source == "car-complaints" and example.row.label != "routine"
        unmet = example.row.source == corpus.VALIDATION
        return worth * (0.25 if crowding else 4 if unmet else 1) * (30 / max(30, len(example.excerpt))) ** 0.4

    drawn = []
    for example in sorted(examples, key=lambda each: random.expovariate(weight(each))):
        if (tokens := tokens - len(example.excerpt) - 2) < 0:
            break
        drawn.append(example)
    return drawn


def as_met(example: Example, small_talk: Sequence[Sequence[int]]) -> list[int]:
    """A message often gets real routine sentences beside it, so that style is no cue."""
    tokens = [token for token in example.excerpt if random.random() > 0.02] or list(example.excerpt)
    if len(tokens) < 60 and random.random() < (0.15 if example.is_real else 0.35):
        for other in random.choices(small_talk, k=random.choice((1, 1, 2))):
            tokens = [*tokens, *other] if random.random() < 0.5 else [*other, *tokens]
    return tokens


def fit_round(learner: NetworkLearner, drawn: Sequence[Example], rate: float) -> None:
    english = [e for e in drawn if e.is_real and not e.row.source.endswith(("-id", "-fr", "hadoop"))]
    small_talk = [random.choice(e.sentences)[:30] for e in english if e.target == 0]
    drawn = random.sample(drawn, len(drawn))
    batches = [drawn[at : at + BATCH] for at in range(0, len(drawn), BATCH)]
    optimiser = torch.optim.AdamW(learner.parameters(), rate, betas=(0.9, 0.99))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 30, 1 - step / len(batches))
    )
    errors = []
    for number, batch in enumerate(batches, 1):
        logs = learner([as_met(example, small_talk) for example in batch]).log_softmax(dim=1)
        targets = torch.tensor([example.target for example in batch])
        grave = logs[:, 1:].logsumexp(dim=1)
        smoothed = targets.clamp(0.003, 0.98)
        loss = -(smoothed * grave + (1 - smoothed) * logs[:, 0]).sum()
        for at, example in enumerate(batch):
            example.error = abs(grave[at].exp().item() - example.target)
            errors.append(example.error)
            if example.row.kind:
                loss -= 0.4 * example.target * (logs[at, 1 + KINDS.index(example.row.kind)] - grave[at])
        (loss / BATCH).backward()
        torch.nn.utils.clip_grad_norm_(learner.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if number % 50 == 0:
            say(f"  batch {number} of {len(batches)}: mean error {np.mean(errors[-50 * BATCH :]):.3f}")


def validate(encoder: Encoder, examples: Sequence[Example], hard: float) -> tuple[float, Floats]:
    """The mean of the average precisions on three parts of the rows, and a calibration."""
    examples = [example for example in examples if example.row.label != "arguable"]
    read = np.array([example.first_score >= hard or example.target == 1 for example in examples])
    odds = np.full(len(examples), -20.0)
    odds[read] = [encoder.log_odds(examples[at].excerpt)[0] for at in np.flatnonzero(read)]
    grave = np.array([example.target for example in examples]) == 1
    real = np.array([example.is_real for example in examples])
    chosen = np.array([example.row.source == corpus.VALIDATION for example in examples])
    parts = {corpus.VALIDATION: chosen, "other real rows": real & ~chosen, "written rows": ~real}
    precisions = [average_precision_score(grave[rows], odds[rows]) for rows in parts.values()]
    say(f"  average precision: {dict(zip(parts, np.round(precisions, 3).tolist(), strict=True))}")
    # Platt scaling, on real text alone.
    share = grave[real].mean()
    weights = np.where(grave, USUAL_SHARE / share, (1 - USUAL_SHARE) / (1 - share))
    rows = real & read
    fit = LogisticRegression(C=100).fit(odds[rows, None], grave[rows], weights[rows])
    return float(np.mean(precisions)), np.array([fit.coef_[0, 0], fit.intercept_[0]], np.float32)


def as_stored(tensors: Mapping[str, torch.Tensor]) -> dict[str, Floats]:
    return {name: tensor.detach().half().float().numpy() for name, tensor in tensors.items()}


def say(line: str) -> None:
    print(time.strftime("%H:%M:%S"), line, file=sys.stderr)


def main(out: Path, start: Path | None, rounds: int) -> None:
    random.seed(start.name if start else 0)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    base = load_base(named_folder())
    write_graph(base)
    embeddings = torch.tensor(base.tensor("embeddings.word_embeddings.weight"))
    examples = examples_of(corpus.training_rows(), base)
    learning = [example for example in examples if not example.row.set_aside]
    validation = [example for example in examples if example.row.set_aside]
    validation += examples_of(corpus.messages(corpus.VALIDATION), base)

    say(f"The first pass, on {len(learning):,} messages")
    first = FirstPassLearner(embeddings)
    fit_first_pass(first, learning)
    trained = as_stored(first.trained()) | {"first_threshold": np.zeros((), np.float32)}
    pick_excerpts(FirstPass(base, trained), learning + validation)
    routine = [example.first_score for example in validation if example.target == 0 and example.is_real]
    hard, threshold = np.quantile(routine, [1 - WORTH_LEARNING, 1 - FIRST_PASS_LETS_THROUGH])
    trained["first_threshold"] = np.array(threshold, np.float32)

    learner, best = NetworkLearner(base, embeddings), 0.0
    if start:
        learner.go_on_from(load_trained(start))
    kept = as_stored(learner.trained())
    for number, (tokens, rate) in enumerate(ROUNDS[:rounds], 1):
        say(f"Round {number}")
        fit_round(learner, draw(learning, tokens, hard), rate)
        score, _ = validate(Encoder(base, trained | as_stored(learner.trained())), validation, hard)
        if score <= best:
            break
        best, kept = score, as_stored(learner.trained())

    say("The last round")
    learner.go_on_from(kept)
    learning += [example for example in validation if not example.row.set_aside]
    scarce = [e for e in learning if e.is_real and e.target == 1 and e.row.source != "car-complaints"]
    drawn = draw(learning, LAST_ROUND[0], hard) + scarce * (REAL_P1_REPEATS - 1)
    fit_round(learner, drawn, LAST_ROUND[1])
    trained |= as_stored(learner.trained())
    _, trained["calibration"] = validate(
        Encoder(base, trained), [e for e in validation if e.row.set_aside], hard
    )
    np.savez_compressed(out, **{name: array.astype(np.float16) for name, array in trained.items()})
    say(f"  wrote {out}")


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--out", type=Path, default=TRAINED)
    arguments.add_argument("--start", type=Path, help="An earlier result to go on from, after adding labels.")
    arguments.add_argument("--rounds", type=int, default=len(ROUNDS), help="The most before the last.")
    main(**vars(arguments.parse_args()))
