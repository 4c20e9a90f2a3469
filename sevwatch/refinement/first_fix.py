"""The head of the fix queue, in words that can leave the console."""

import math
from typing import NamedTuple

from sevwatch.model.time import Instant
from sevwatch.refinement.fix_queue import Pattern, pattern_of, ranked
from sevwatch.refinement.override_index import gather_overrides
from sevwatch.streams.kafka.settings import KafkaSettings
from sevwatch.streams.live import Live


class FirstFix(NamedTuple):
    name: str
    pattern: Pattern


def first_fixes(deployment: Live[KafkaSettings], since: Instant, until: Instant = math.inf) -> list[FirstFix]:
    """In the order of the override report."""
    gathered = gather_overrides(deployment, since, until)
    patterns = (pattern_of(name, members) for name, members in gathered.patterns().items())
    return [FirstFix(_title(pattern), pattern) for pattern in ranked(patterns, "combined")]


def _title(pattern: Pattern) -> str:
    return (
        without_quotes(pattern) if pattern.named else f"Changed by reviewers from {without_quotes(pattern)}"
    )


def without_quotes(pattern: Pattern) -> str:
    """A name made from what tickets share may quote them, and what has been sent on cannot be erased."""
    about = ", ".join([*list(pattern.changes)[:2], *(f"rule {rule}" for rule in list(pattern.rules)[:2])])
    return f"{pattern.pattern} ({about})" if pattern.named else about
