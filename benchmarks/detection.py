"""What `sevwatch check` catches and falsely raises with no flags, on messages filed P3.

    python -m benchmarks.detection [SET ...]

Without names, every set but `validation` is scored. The public ones are read from SEVWATCH_DATA.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from training import corpus
from training.corpus import Row

SETS: dict[str, Callable[[], list[Row]]] = {
    **{source: lambda source=source: corpus.messages(source) for source in corpus.HELD_OUT},
    "banking77": lambda: corpus.banking77()[1::2],
    "hadoop": lambda: corpus.hadoop()[1::2],
    "unseen-tickets": lambda: corpus.written("unseen-tickets-*"),
    "validation": lambda: corpus.messages(corpus.VALIDATION),
}


class Score(NamedTuple):
    """Arguable messages count neither way. `caught` and `flagged` include the pages."""

    p1: int
    caught: int
    paged: int
    routine: int
    flagged: int
    falsely_paged: int

    def __add__(self, other: "Score") -> "Score":
        return Score(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


def score(rows: Sequence[Row], *flags: str) -> Score:
    rows = [row for row in rows if row.label != "arguable"]
    call = {"type": "ticket.classified", "at": "2026-03-02T09:00:00Z", "severity": "P3"}
    with tempfile.TemporaryDirectory() as folder:
        events = Path(folder, "events.jsonl")
        events.write_text(
            "".join(
                json.dumps(call | {"ticket_id": str(n), "subject": row.subject, "body": row.text}) + "\n"
                for n, row in enumerate(rows)
            )
        )
        check = [sys.executable, "-m", "sevwatch", "check", str(events), "--format", "jsonl", *flags]
        printed = subprocess.run(check, stdout=subprocess.PIPE, check=True).stdout
    findings = [each for each in map(json.loads, printed.splitlines()) if each.get("expected") == "P1"]
    found = {int(finding["ticket_id"]) for finding in findings}
    paged = {int(finding["ticket_id"]) for finding in findings if finding["lane"] == "page"}
    p1 = {n for n, row in enumerate(rows) if row.label == "P1"}
    return Score(
        len(p1), len(p1 & found), len(p1 & paged), len(rows) - len(p1), len(found - p1), len(paged - p1)
    )


def share(count: int, total: int) -> str:
    return f"{count:,} ({count / total:.1%})" if total else ""


def main(names: Sequence[str]) -> None:
    print("| Set | P1s | Caught | Paged | Routine | Flagged | Falsely paged |\n|---|---|---|---|---|---|---|")
    for name in names or [name for name in SETS if name != "validation"]:
        got = score(SETS[name](), *(["--rubric", "payments"] if name == "banking77" else []))
        cells = [name, got.p1, share(got.caught, got.p1), share(got.paged, got.p1), f"{got.routine:,}"]
        cells += [share(got.flagged, got.routine), share(got.falsely_paged, got.routine)]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
