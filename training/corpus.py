"""The labelled messages, and what each source is for.

Public text is read in place from SEVWATCH_DATA. `labels/` has this project's labels for it, by the hash of
each text. `written/` has messages that a language model wrote. All labels but banking77's are model-labelled.
"""

import csv
import gzip
import hashlib
import json
import os
from pathlib import Path
from typing import Literal, NamedTuple

from sevwatch.reading.estimate import Kind

HERE = Path(__file__).parent
DATA = Path(os.environ.get("SEVWATCH_DATA", HERE.parents[1] / "shared" / "data"))

TRAINING = (
    "bank-complaints",
    "car-complaints",
    "fitness-app-reviews",
    "card-app-reviews-fr",
    "game-reviews",
    "shop-reviews-id",
    "written-in-a-real-voice",
)
VALIDATION = "cloud-storage-reviews"
"""Decides when to stop. Only the last round learns from it."""
HELD_OUT = ("support-posts", "airline-reviews", "fitness-app-reviews-fr")
"""Nothing is trained or tuned on these. They are only scored."""

SUSPECT_INTENTS = {
    "compromised_card",
    "card_payment_not_recognised",
    "cash_withdrawal_not_recognised",
    "direct_debit_payment_not_recognised",
}
FRAUD_INTENTS = SUSPECT_INTENTS | {"lost_or_stolen_card", "lost_or_stolen_phone"}
"""The banking77 intents that count as P1 for a team that uses the `payments` rubric."""


class Row(NamedTuple):
    source: str
    label: Literal["P1", "arguable", "routine"]
    kind: Kind | None
    subject: str | None
    text: str

    @property
    def set_aside(self) -> bool:
        """One row in eight of each training source is not learned from, and joins the validation source."""
        return int(text_hash(self.text), 16) % 8 == 0


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def messages(source: str) -> list[Row]:
    own = HERE / "labels" / f"{source}.txt"
    lines = own.read_text().splitlines() if own.exists() else []
    labels = {key: (label, kind[0] if kind else None) for key, label, *kind in map(str.split, lines)}
    with gzip.open(DATA / "messages" / f"{source}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [
            Row(source, *labels.get(text_hash(row["text"])) or (row["label"], row["kind"]), None, row["text"])
            for row in map(json.loads, file)
        ]


def written(pattern: str) -> list[Row]:
    return [
        Row(path.stem, row["label"], row["kind"], row.get("subject"), row["text"])
        for path in sorted((HERE / "written").glob(f"{pattern}.jsonl"))
        for row in map(json.loads, path.read_text("utf-8").splitlines())
    ]


def table(name: str) -> list[dict[str, str]]:
    csv.field_size_limit(10_000_000)
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def banking77() -> list[Row]:
    """Even rows may be learned from, and odd rows are scored. The same holds for `hadoop`."""
    return [
        Row("banking77", "P1" if row["category"] in FRAUD_INTENTS else "routine", None, None, row["text"])
        for row in table("banking77/train.csv")
    ]


def hadoop() -> list[Row]:
    rows = table("hadoop-jira/hadoop_bugs.csv")
    return [Row("hadoop", "routine", None, row["Summary"], row["Description"]) for row in rows]


def training_rows() -> list[Row]:
    # To most teams a questioned payment is worth a look, and a lost card is for `payments` to judge.
    banking = [
        row._replace(label="arguable", kind="fraud") if given["category"] in SUSPECT_INTENTS else row
        for row, given in zip(banking77()[::2], table("banking77/train.csv")[::2], strict=True)
    ]
    return [
        *(row for source in TRAINING for row in messages(source)),
        *(row for row in banking if row.label != "P1"),
        *hadoop()[::2],
        *written("posts-*"),
        *written("tickets-*"),
    ]
