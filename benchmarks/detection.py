"""What the shipped rubrics catch and falsely raise, on tickets taken as filed P3.

    python -m benchmarks.detection [CASES.jsonl ...]

Each file holds one `{severity, subject, body}` a line, and gets a row under `default`; without any, the
held-out cases do. The public sets are read from SEVWATCH_DATA. The rubrics were tuned on their even rows, so
only the odd rows are scored.
"""

import csv
import json
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from sevwatch.learn.training import train
from sevwatch.rules import Rubric, load_rubric
from sevwatch.rules.evaluation import evaluate
from sevwatch.rules.labelled import LabelledTicket, Message
from sevwatch.rules.opinion import SecondOpinion

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
DATA = Path(os.environ.get("SEVWATCH_DATA", ROOT.parent / "shared" / "data"))
FRAUD_INTENTS = {
    "compromised_card",
    "card_payment_not_recognised",
    "cash_withdrawal_not_recognised",
    "direct_debit_payment_not_recognised",
    "lost_or_stolen_card",
    "lost_or_stolen_phone",
}
TIMING_ROUNDS = 5

Tickets = Sequence[LabelledTicket]


def ticket(critical: bool, subject: str | None, body: str) -> LabelledTicket:
    return LabelledTicket("", "P1" if critical else "P3", (Message(subject, body),))


def cases(path: Path) -> Tickets:
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
    return [ticket(row["severity"] == "P1", row.get("subject"), row["body"]) for row in rows]


def table(path: Path) -> list[dict[str, str]]:
    csv.field_size_limit(10_000_000)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def banking() -> Tickets:
    rows = table(DATA / "banking77" / "train.csv")
    return [ticket(row["category"] in FRAUD_INTENTS, None, row["text"]) for row in rows]


def hadoop() -> Tickets:
    rows = table(DATA / "hadoop-jira" / "hadoop_bugs.csv")
    return [ticket(False, row["Summary"], row["Description"]) for row in rows]


def share(count: int, total: int) -> str:
    return f"{count / total:.1%} ({count:,} of {total:,})" if total else ""


def scan_microseconds(rubric: Rubric, tickets: Tickets) -> float:
    """CPU time a ticket, in the quickest of a few rounds."""
    rounds = []
    for _ in range(TIMING_ROUNDS):
        start = time.thread_time()
        for each in tickets:
            rubric.scanner.scan(each.messages[0].subject, each.messages[0].body, first=True)
        rounds.append(time.thread_time() - start)
    return min(rounds) / len(tickets) * 1e6


def print_row(name: str, rubric: Rubric, tickets: Tickets, model: SecondOpinion | None = None) -> None:
    result = evaluate(rubric, tickets, model)
    tally, critical, others = result.overall, result.p1_tickets, result.other_tickets
    cells = [
        name,
        share(tally.caught, critical),
        share(tally.paged, critical),
        share(tally.falsely_paged, others),
        share(tally.falsely_paged + tally.falsely_queued, others),
        "" if model or not tickets else f"{scan_microseconds(rubric, tickets):.0f}",
    ]
    print("|", " | ".join(cells), "|", flush=True)


def main(files: Sequence[str]) -> None:
    default, payments = load_rubric("default"), load_rubric("payments")
    print("| Data | Caught | Paged | Others paged | Others flagged | Scan, µs |\n|---|---|---|---|---|---|")
    for path in list(map(Path, files)) or sorted(CASES.glob("held-out/*.jsonl")):
        print_row(f"{path.name}, `default`", default, cases(path))
    for name, pattern in (("Hard cases", "round-*.jsonl"), ("Routine complaints", "routine-*.jsonl")):
        tuned_on = [each for path in sorted(CASES.glob(pattern)) for each in cases(path)]
        print_row(f"{name} (tuned on), `default`", default, tuned_on)
    if not DATA.is_dir():
        print(f"No public data at {DATA}; set SEVWATCH_DATA to its folder.", file=sys.stderr)
        return
    messages = banking()
    print_row("banking77, `payments`", payments, messages[1::2])
    print_row("The same with the second opinion", payments, messages[1::2], train(messages[0::2])[0])
    print_row("Hadoop, `default`", default, hadoop()[1::2])


if __name__ == "__main__":
    main(sys.argv[1:])
