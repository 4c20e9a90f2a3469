"""How often `behaviour_shift` is raised for a version that changed nothing, and how soon for one that did.

    python benchmarks/shift_simulation.py [--runs 200]

The old version serves 14 days and the new one 7. The detector looks after every 10% more tickets. With
drift, each day's shares are multiplied by a log-normal factor, and its mean confidence moves too.
"""

import argparse
import statistics

import numpy as np

from sevwatch.detectors.shift import shift_conditions
from sevwatch.model.counts import MICRO, Bucket, Called, Counts, Stratum
from sevwatch.model.facts import Version
from sevwatch.model.severity import SEVERITIES
from sevwatch.model.time import DAY

USUAL = {"p1": 0.03, "flagged": 0.02, "invalid": 0.002, "confidence": 0.88}
CHANGES = {
    "P1 calls 3% to 0.5%": {"p1": 0.005},
    "rule mismatches 2% to 8%": {"flagged": 0.08},
    "invalid output 0.2% to 5%": {"invalid": 0.05},
    "confidence 0.88 to 0.78": {"confidence": 0.78},
}


def serve(counts, random, version, day, n, shape):
    """Add `n` calls. `shape` has the day's shares."""
    mix = np.array([shape["p1"], shape["p2"], 0.55, 0.27])
    mean = min(shape["confidence"], 0.97)
    confidence = random.beta(12 * mean, 12 * (1 - mean), n)
    keys = random.choice(4, n, p=mix / mix.sum()) * 40 + np.minimum(confidence * 10, 9).astype(int) * 4
    keys += (random.random(n) < shape["flagged"]) * 2 + (random.random(n) < shape["invalid"])
    tickets, sums = np.bincount(keys), np.bincount(keys, confidence)
    for key in map(int, np.flatnonzero(tickets)):
        stratum = Stratum(SEVERITIES[key // 40], bool(key & 2))
        cell = Called(version, stratum, key % 40 // 4, None, bool(key & 1))
        counts.add(Bucket("day", day * DAY), cell, int(tickets[key]), int(sums[key] * MICRO))


def tickets_until_raised(seed, per_day, drift, change):
    """None if it never is."""
    random, counts, seen = np.random.default_rng(seed), Counts(), 0
    for day in range(21):
        shape = USUAL | {"p2": 0.15} | (change if day >= 14 else {})
        shape = {
            name: value + random.normal(0, drift / 20)
            if name == "confidence"
            else value * random.lognormal(0, drift)
            for name, value in shape.items()
        }
        if day < 14:
            serve(counts, random, Version("agent", "old"), day, per_day, shape)
        while seen < (day - 13) * per_day:
            n = min(max(10, seen // 10), (day - 13) * per_day - seen)
            serve(counts, random, Version("agent", "new"), day, n, shape)
            seen += n
            if any(shift_conditions(counts, day * DAY + 1)):
                return seen
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    runs = parser.parse_args().runs
    for per_day, drift in ((200, 0), (20_000, 0), (200, 0.2), (20_000, 0.2)):
        raised = sum(tickets_until_raised(seed, per_day, drift, {}) is not None for seed in range(runs))
        print(f"no change, {per_day:,} a day, drift {drift:.0%}: raised in {raised} of {runs}", flush=True)
    for name, change in CHANGES.items():
        found = [n for seed in range(runs // 4) if (n := tickets_until_raised(seed, 2000, 0.2, change))]
        print(
            f"{name}: raised in {len(found)} of {runs // 4},"
            f" after a median of {statistics.median(found):.0f} tickets"
        )


if __name__ == "__main__":
    main()
