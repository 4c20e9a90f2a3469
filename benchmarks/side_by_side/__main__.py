"""`python -m benchmarks.side_by_side`. Progress goes to standard error; the last line is the result."""

import argparse
from tempfile import TemporaryDirectory

from benchmarks import rules_vs_zen
from benchmarks.side_by_side import checking, growth, million, paging, reading, serving, soak, throughput
from benchmarks.side_by_side.figures import Figure, report, say
from tests.support.services import Kafka, Redis


def cluster(options: argparse.Namespace) -> list[Figure]:
    with Kafka() as kafka, Redis() as redis:
        figures = throughput.measure(kafka, redis, int(5_000 * options.scale), options.rounds)
        top = next(figure.value for figure in figures if figure.key == "worker_tickets_per_s")
        return figures + paging.measure(kafka, redis, top, 30 * options.scale)


def rules(_: argparse.Namespace) -> list[Figure]:
    found = rules_vs_zen.measure()
    note = ", ".join(f"{found[f'at_{size}_rules']['ratio']} at {size} rules" for size in (50, 500))
    return [Figure("rules_vs_zen", found["rules_vs_zen"], note, least=3)]


def large_check(options: argparse.Namespace) -> list[Figure]:
    with TemporaryDirectory() as folder:
        file = checking.write(folder, int(100_000 * options.scale))
        run = checking.check(file)
    note = f"{file.tickets:,} tickets, {file.events:,} events, {run.seconds:.0f} s"
    return [Figure("large_check_mb", run.megabytes, note, most=1500)]


USUAL = {
    "cluster": cluster,
    "reading": lambda options: reading.measure(int(3_000 * options.scale)),
    "rules": rules,
    "check": lambda options: checking.measure(int(3_000 * options.scale), options.rounds),
    "serve": lambda options: serving.measure(int(4_000 * options.scale)),
}
LONG = {
    "soak": lambda options: soak.measure(30 * options.scale, rate=200),
    "million-redis": lambda options: million.measure("redis", int(1_000_000 * options.scale)),
    "million-sqlite": lambda options: million.measure("sqlite", int(1_000_000 * options.scale)),
    "large-check": large_check,
    "growth": lambda options: growth.measure(options.scale),
}


def main() -> None:
    parts = USUAL | LONG
    parser = argparse.ArgumentParser(prog="python -m benchmarks.side_by_side")
    parser.add_argument(
        "parts", nargs="*", help=f"by default {', '.join(USUAL)}; on request {', '.join(LONG)}"
    )
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every size and duration")
    parser.add_argument("--rounds", type=int, default=3, help="interleaved runs of each side (3)")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(parts)}")

    def measure() -> list[Figure]:
        figures = []
        for name in options.parts or USUAL:
            say(name)
            figures += parts[name](options)
        return sorted(figures, key=lambda figure: not figure.target)

    report(measure)


main()
