"""What it costs to read one real message, and what the encoder's first pass loses."""

import math
import time

from benchmarks.side_by_side.figures import Figure
from benchmarks.side_by_side.stream import real_messages
from sevwatch.rules import load_rubric


def measure(messages: int) -> list[Figure]:
    rubric, rows = load_rubric(), real_messages()
    encoder, sample = rubric.encoder(), rows[:messages]
    rubric.scan("Getting ready", "Mon compte a été piraté")

    def milliseconds(read) -> tuple[float, list]:
        start = time.thread_time()
        scans = [read(None, row.text) for row in sample]
        return (time.thread_time() - start) / len(sample) * 1000, scans

    wording, _ = milliseconds(rubric.scanner.scan)
    both, scans = milliseconds(rubric.scan)
    read = sum(scan.estimate is not None for scan in scans)

    def caught() -> int:
        readings = (rubric.read(None, row.text)[0] for row in rows if row.label == "P1")
        return sum(bool(found.enforced or found.review) for found in map(rubric.assess_reading, readings))

    usual, threshold = caught(), encoder.first_pass.threshold
    encoder.first_pass.threshold = -math.inf
    unfiltered = caught()
    encoder.first_pass.threshold = threshold
    return [
        Figure("message_ms", both, f"of CPU; the network read {read:,} of {len(sample):,} real messages"),
        Figure("message_wording_ms", wording, "the same without the encoder"),
        Figure("first_pass_lost_p1s", unfiltered - usual, f"of {unfiltered} that are caught without it"),
    ]
