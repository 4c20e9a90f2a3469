"""How many planted surges are found, how soon, and at what price in false alarms and time.

    python -m benchmarks.surges [PART ...] [--planted development] [--days 30] [--each 6] [--background NAME]

The parts are planted, month, quiet, sizes and cost. Real messages are read from SEVWATCH_DATA. The planted
tickets and the automatic mail beside this file are model-written, without sight of the detector.
"""

import argparse
from collections import Counter
from statistics import mean, median

from benchmarks.surges.cases import START, Trial, quiet_cases, spread, trial, trials
from benchmarks.surges.cost import added_cost
from benchmarks.surges.traffic import MONDAY, SOURCES, Traffic, model_written
from sevwatch.detectors.surges.surge import Surge
from sevwatch.model.time import DAY, HOUR

PARTS = ("planted", "month", "quiet", "sizes", "cost")
RATES = (1500, 20_000)
LOOSE = ("same here", "black screen", "is something up?", "me too", "anyone else?", "down again", "no luck")


def told(found: list[Trial]) -> str:
    def within(minutes: float) -> str:
        return f"{mean(each.found_after <= minutes for each in found):.0%}"

    seen = [each for each in found if each.findings] or found
    return (
        f"of {len(found)}, found in 5 min {within(5)}, in 10 min {within(10)}, ever {within(1e9)};"
        f" median {median(each.found_after for each in found):.1f} min;"
        f" paged in 5 min {mean(each.paged_after <= 5 for each in found):.0%},"
        f" ever {mean(each.paged_after < 1e9 for each in found):.0%};"
        f" findings per surge {dict(sorted(Counter(each.findings for each in found).items()))};"
        f" tickets listed {mean(each.listed for each in seen):.0%}"
    )


def raised(surges: list[Surge]) -> str:
    pages = sum(surge.lane == "page" for surge in surges)
    return f"{pages} pages, {len(surges) - pages} notices"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--planted", choices=("development", "held-out"), default="held-out")
    parser.add_argument("--background", choices=("mix", *SOURCES), default="mix")
    parser.add_argument("--days", type=int, default=30, help="of traffic without a surge")
    parser.add_argument("--each", type=int, default=6, help="trials of each planted surge")
    asked = parser.parse_args()
    parts, planted, background = asked.parts or PARTS, model_written(asked.planted), asked.background
    if unknown := set(parts) - set(PARTS):
        parser.error(f"{unknown.pop()} is no part")
    outage = next(iter(planted.values()))

    for per_day in RATES if "planted" in parts else ():
        found = trials(Traffic(background, per_day, MONDAY, START + 8 * DAY), planted, asked.each, range(7))
        print(f"{per_day:,} a day, 40 tickets in 10 min: {told(found)}", flush=True)
    for per_day in (10, *RATES) if "month" in parts else ():
        end = START + asked.days * DAY
        surges = Traffic(background, per_day, MONDAY, end, seed=5).surges(START, end)
        print(f"{per_day:,} a day, {asked.days} days without a surge: {raised(surges)}", flush=True)
    for per_day in (10, 1500) if "quiet" in parts else ():
        for name, surges in quiet_cases(background, per_day, outage):
            print(f"{per_day:,} a day, {name}: {raised(surges)}", flush=True)
    if "sizes" in parts:
        small, found = Traffic(background, 10, MONDAY, START + 31 * DAY), []
        for start in range(START, START + 30 * DAY, 31 * HOUR):
            texts = [*LOOSE * 6, *(small.ordinary(start).body for _ in range(48))]
            found.append(trial(small, "loose", spread(small, texts, start, 2 * HOUR), start, 4 * HOUR))
        print(f"10 a day, 90 loose or unrelated tickets in 2 h: {told(found)}", flush=True)
        found = trials(Traffic(background, 1500, START - DAY, START + 2 * DAY), planted, 2, range(1))
        print(f"1,500 a day, from one day's history: {told(found)}", flush=True)
        large = Traffic(background, 200_000, START - DAY, START + DAY + HOUR)
        found = trials(large, planted, 1, range(1), copies=8)
        print(f"200,000 a day, 320 tickets in 10 min: {told(found)}", flush=True)
        surges = large.surges(START + 9 * HOUR, START + 15 * HOUR)
        print(f"200,000 a day, 6 hours without a surge: {raised(surges)}", flush=True)
    for per_day in RATES if "cost" in parts else ():
        in_loop, in_job = added_cost(per_day)
        spent = f"{in_job * 1000:.2f} ms beside the loop's {in_loop * 1000:.2f} ms"
        print(f"{per_day:,} a day, added for an event: {in_job / in_loop:.2f} ({spent})", flush=True)


if __name__ == "__main__":
    main()
