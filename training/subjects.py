"""Writes how tickets' opening words vary, and how a report of a fresh fault sounds, for the surge detector.

Run `python -m training.subjects`. It takes a few seconds, and depends on the base model alone. The reports in
`written/just-broke.txt` are model-written, and so is a third of what they are told from, so that the manner
of a model does not pass for a fault.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from sevwatch.reading.encoder.subjects import SUBJECTS, pooled
from sevwatch.reading.encoder.supply import load_base
from sevwatch.reading.encoder.topics import unit
from training import corpus

REAL, WRITTEN = 4000, 2000


def some(rows: list[corpus.Row], count: int) -> list[str]:
    texts = {f"{row.subject or ''} {row.text}"[:400] for row in rows if row.label == "routine"}
    return sorted(texts, key=corpus.text_hash)[:count]


def main() -> None:
    base = load_base(None)
    real = [
        row for name in corpus.TRAINING if not name.startswith("written") for row in corpus.messages(name)
    ]
    routine = some(real, REAL) + some(corpus.written("posts-*") + corpus.written("tickets-*"), WRITTEN)
    faults = (corpus.HERE / "written" / "just-broke.txt").read_text("utf-8").splitlines()
    plain = np.array([pooled(base, text) for text in routine + faults])
    is_fault = np.arange(len(plain)) >= len(routine)
    mean = plain[~is_fault].mean(axis=0)
    variances, directions = np.linalg.eigh(np.cov(plain[~is_fault].T))
    whitening = directions / np.sqrt(variances + variances.mean())
    vectors = unit((plain - mean) @ whitening)
    weights = {True: 1.0, False: len(faults) / len(routine)}
    [fault] = LogisticRegression(C=3, class_weight=weights).fit(vectors, is_fault).coef_
    fault /= (vectors[~is_fault] @ fault).std()
    np.savez_compressed(SUBJECTS, mean=mean, whitening=whitening.astype(np.float16), fault=fault)


if __name__ == "__main__":
    main()
