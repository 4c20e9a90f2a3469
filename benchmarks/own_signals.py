"""Signals made of a sentence and four examples, on real text.

Each of twelve banking77 intents is one signal. Its sentence is in `own_signals.json`, and its examples are
drawn from the even rows. It is scored on the odd rows, and on app reviews and complaints, where every hit
counts as false. The method and the default likeness were chosen on the file's other twelve intents
and on model-written signals.
"""

import json
import random
from pathlib import Path

from sevwatch.reading import Scanner, SignalSpec
from sevwatch.reading.encoder.supply import load_encoder
from training import corpus

INTENTS = json.loads(Path(__file__).with_suffix(".json").read_text())
OTHER_TEXT = {
    "cloud-storage-reviews": 500,
    "fitness-app-reviews": 300,
    "card-app-reviews-fr": 250,
    "bank-complaints": 80,
    "car-complaints": 60,
    "game-reviews": 60,
}


def scanner_for(intents: dict[str, str], rows: list[dict[str, str]], examples: int) -> Scanner:
    def drawn(intent: str) -> list[str]:
        texts = [row["text"] for row in rows if row["category"] == intent and len(row["text"]) <= 300]
        return random.Random(0).sample(texts, examples)

    return Scanner(
        {name: SignalSpec(means=means, examples=drawn(name)) for name, means in intents.items()}, {}
    )


def score(scanner: Scanner, intents: dict[str, str], rows: list[dict[str, str]]) -> dict[str, list[int]]:
    """Counts of pairs of a signal and a message: those that set it, that set it at least weakly, and all."""
    counts = {"caught": [0, 0, 0], "false": [0, 0, 0]}
    for row in rows:
        hits = scanner.scan(None, row["text"], load_encoder()).hits
        for intent in intents:
            count = counts["caught" if intent == row["category"] else "false"]
            count[0] += intent in hits and not hits[intent].weak
            count[1] += intent in hits
            count[2] += 1
    return counts


def other_text() -> list[dict[str, str]]:
    """None of it is in the background."""
    return [
        {"text": row.text, "category": source}
        for source, count in OTHER_TEXT.items()
        for row in [r for r in corpus.messages(source) if r.set_aside or source == corpus.VALIDATION][:count]
    ]


def main() -> None:
    rows, intents = corpus.table("banking77/train.csv"), INTENTS["held_out"]
    for examples in (4, 0):
        scanner = scanner_for(intents, rows[::2], examples)
        elsewhere = score(scanner, intents, other_text())["false"]
        print(
            json.dumps({"examples": examples, **score(scanner, intents, rows[1::2]), "elsewhere": elsewhere})
        )


if __name__ == "__main__":
    main()
