"""Which agents and models get series of their own. Clients choose these names, so their number is capped."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from sevwatch.detectors.estimates.samples import Slice
from sevwatch.model.counts import Audited, Called, Counts, Ruled

MOST_AGENTS = 10
MOST_MODELS = 20


class Slices(NamedTuple):
    counts: dict[Slice, Counts]
    """The busiest agents, and the busiest of their models, each with its own calls, audits and rulings."""
    omitted_agents: int
    omitted_models: int


def busiest_slices(counts: Counts) -> Slices:
    agents: Counter[Slice] = Counter()
    models: Counter[Slice] = Counter()
    for _, called, amount in counts.dated(Called):
        agents[Slice(called.version.agent)] += amount.n
        if called.version.model:
            models[Slice(called.version.agent, called.version.model)] += amount.n
    named_agents = _busiest(agents, agents, MOST_AGENTS)
    named_models = _busiest((m for m in models if Slice(m.agent) in named_agents), models, MOST_MODELS)

    parts = {part: Counts() for part in (*named_agents, *named_models)}
    for bucket, cells in counts.buckets.items():
        for cell, amount in cells.items():
            if isinstance(cell, Called | Audited | Ruled):
                for part in (Slice(cell.version.agent), Slice(cell.version.agent, cell.version.model)):
                    if part in parts:
                        parts[part].add(bucket, cell, amount.n, amount.total)
    return Slices(parts, len(agents) - len(named_agents), len(models) - len(named_models))


def _busiest(parts: Iterable[Slice], tickets: Counter[Slice], most: int) -> list[Slice]:
    # Ties go by a hash. By name, a client that numbers its agents could bring new series to each scrape.
    return sorted(parts, key=lambda part: (-tickets[part], crc32(repr(part).encode()), part))[:most]
