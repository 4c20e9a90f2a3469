"""Suggested rules on banking77, beside RIPPER, and on shuffled labels.

    python benchmarks/suggestions.py [--runs 4] [--shuffles 20] [--reviewed 3000] [--only-overrides]

The messages are replayed in random order, all filed P3, under an empty rubric. The first are reviewed:
P1 for the six fraud intents, else P3. The rules are scored by the real engine on the rest.
banking77 is by PolyAI (Casanueva et al. 2020, CC BY 4.0).
"""

import argparse
import csv
import json
import os
import random
import re
import statistics
import tempfile
import time
import warnings
from collections import Counter
from itertools import pairwise
from pathlib import Path

from sevwatch.check.gathering import FileHistory, gathered
from sevwatch.model.time import rfc3339
from sevwatch.monitor.arrival import Reader
from sevwatch.refinement.patches import as_if_enforced
from sevwatch.refinement.suggestions import Suggestions, patch_of, suggest
from sevwatch.rules import parse_rubric

FRAUD = {
    "compromised_card",
    "card_payment_not_recognised",
    "cash_withdrawal_not_recognised",
    "direct_debit_payment_not_recognised",
    "lost_or_stolen_card",
    "lost_or_stolen_phone",
}
EMPTY = parse_rubric("version: empty")
START = 1_772_409_600
Rows = list[tuple[str, bool]]


def messages(folder: Path) -> Rows:
    with (folder / "banking77" / "train.csv").open(encoding="utf-8", newline="") as file:
        return [(row["text"], row["category"] in FRAUD) for row in csv.DictReader(file)]


def suggested(rows: Rows, reviewed: int, only_overrides: bool = False) -> Suggestions:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "events.jsonl"
        with path.open("w") as file:
            for n, (text, fraud) in enumerate(rows):
                ticket, at = {"ticket_id": f"B-{n}"}, START + 260 * n
                call = {"type": "ticket.classified", "at": rfc3339(at), "severity": "P3", "body": text}
                print(json.dumps(ticket | call), file=file)
                if n < reviewed and (fraud or not only_overrides):
                    review = {"type": "ticket.reviewed", "at": rfc3339(at + 60), "reviewer": "labels"}
                    print(json.dumps(ticket | review | {"severity": "P1" if fraud else "P3"}), file=file)
        with gathered(FileHistory(Reader(EMPTY)), [path]) as history:
            return suggest(history)


def fires(found: Suggestions, rows: Rows) -> list[bool]:
    rubric = as_if_enforced(EMPTY, patch_of(found.suggestions))
    return [bool(rubric.assess_reading(rubric.read(None, text, None)[0]).enforced) for text, _ in rows]


def scored(flags: list[bool], rows: Rows) -> tuple[float, float]:
    """Recall and precision."""
    right = sum(flag and fraud for flag, (_, fraud) in zip(flags, rows, strict=True))
    return right / sum(fraud for _, fraud in rows), right / max(sum(flags), 1)


def ripper(known: Rows, later: Rows, seed: int) -> tuple[list[bool], int]:
    """With its default settings, on each word and word pair that three fraud messages share."""
    import pandas
    import wittgenstein

    def grams(text: str) -> set[str]:
        words = re.findall(r"[a-z']+", text.lower())
        return {*words, *map(" ".join, pairwise(words))}

    shared = Counter(gram for text, fraud in known if fraud for gram in grams(text))
    columns = sorted(gram for gram, n in shared.items() if n >= 3)

    def table(rows: Rows) -> pandas.DataFrame:
        present = [grams(text) for text, _ in rows]
        return pandas.DataFrame({f"has {gram}": [gram in each for each in present] for gram in columns})

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model = wittgenstein.RIPPER(random_state=seed)
        model.fit(table(known), [fraud for _, fraud in known], pos_class=True)
        return list(map(bool, model.predict(table(later)))), len(model.ruleset_.rules)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=4)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--shuffles", type=int, default=20)
    parser.add_argument("--reviewed", type=int, default=3000)
    parser.add_argument("--only-overrides", action="store_true", help="record no review that agrees")
    parser.add_argument("--no-ripper", action="store_true")
    given = parser.parse_args()
    rows = messages(Path(os.environ.get("SEVWATCH_DATA", Path(__file__).parents[2] / "shared" / "data")))

    results: dict[str, list[tuple[float, ...]]] = {"sevwatch": [], "RIPPER": []}
    for seed in range(given.seed, given.seed + given.runs):
        order = random.Random(seed).sample(rows, len(rows))
        known, later = order[: given.reviewed], order[given.reviewed :]
        began = time.process_time()
        found = suggested(order, given.reviewed, given.only_overrides)
        took = time.process_time() - began
        results["sevwatch"].append((*scored(fires(found, later), later), len(found.suggestions), took))
        if not given.no_ripper:
            began = time.process_time()
            flags, size = ripper(known, later, seed)
            results["RIPPER"].append((*scored(flags, later), size, time.process_time() - began))
        for name, runs in results.items():
            if runs:
                print(f"seed {seed} {name:<9}" + _line(runs[-1]), flush=True)
    for name, runs in results.items():
        if runs:
            print(f"mean     {name:<9}" + _line(tuple(map(statistics.fmean, zip(*runs, strict=True)))))

    silent = 0
    for seed in range(given.seed, given.seed + given.shuffles):
        chance = random.Random(seed)
        known = chance.sample(rows, given.reviewed)
        labels = chance.sample([fraud for _, fraud in known], len(known))
        noise = [(text, label) for (text, _), label in zip(known, labels, strict=True)]
        silent += not suggested(noise, given.reviewed, given.only_overrides).suggestions
    print(f"shuffled labels: nothing proposed in {silent} of {given.shuffles} runs")


def _line(run: tuple[float, ...]) -> str:
    return f"recall {run[0]:.1%}  precision {run[1]:.1%}  rules {run[2]:.0f}  {run[3]:.1f} s"


if __name__ == "__main__":
    main()
