"""The second opinion on banking77, by number of labels: learned from even rows, scored on all odd rows."""

import csv
import json
import os
import random
from pathlib import Path
from statistics import mean

from sevwatch.refinement.training.fitting import train
from sevwatch.rules import Rubric, load_rubric, parse_rubric
from sevwatch.rules.evaluation import evaluate
from sevwatch.rules.labelled import LabelledMessage, LabelledTicket
from sevwatch.rules.opinion import SecondOpinion

FRAUD = {
    "compromised_card",
    "card_payment_not_recognised",
    "cash_withdrawal_not_recognised",
    "direct_debit_payment_not_recognised",
    "lost_or_stolen_card",
    "lost_or_stolen_phone",
}
DRAWS = 3


def banking77(folder: Path) -> list[LabelledTicket]:
    with (folder / "banking77" / "train.csv").open(newline="", encoding="utf-8") as file:
        return [
            LabelledTicket(
                str(n), "P1" if row["category"] in FRAUD else "P3", (LabelledMessage(body=row["text"]),)
            )
            for n, row in enumerate(csv.DictReader(file))
        ]


def _percent(rubric: Rubric, models: list[SecondOpinion], tickets: list[LabelledTicket]) -> dict[str, float]:
    results = [evaluate(rubric, tickets, model) for model in models]
    caught = mean(r.overall.caught / r.p1_tickets for r in results)
    flagged = mean((r.overall.falsely_paged + r.overall.falsely_queued) / r.other_tickets for r in results)
    return {"caught": round(100 * caught, 1), "falsely_flagged": round(100 * flagged, 1)}


def main() -> None:
    tickets = banking77(Path(os.environ.get("SEVWATCH_DATA", "../shared/data")))
    even, odd = tickets[::2], tickets[1::2]
    rubrics = {"alone": parse_rubric("rules: []"), "with_payments": load_rubric("payments")}
    for size in (500, 2000, len(even)):
        seeds = range(DRAWS if size < len(even) else 1)
        models = [train(random.Random(seed).sample(even, size))[0] for seed in seeds]
        print(json.dumps({"labels": size} | {name: _percent(r, models, odd) for name, r in rubrics.items()}))
    no_encoder = rubrics["alone"].reading_with(lambda: None)
    print(json.dumps({"labels": len(even), "without_the_encoder": _percent(no_encoder, models, odd)}))


if __name__ == "__main__":
    main()
