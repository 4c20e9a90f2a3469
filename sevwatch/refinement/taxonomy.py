"""Fault tags. They say what failed, not why, and set no priority."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sevwatch.model.annotation import Family


class Fault(NamedTuple):
    what_failed: str
    methods: tuple[str, str]
    """Where to start testing for it."""


FAMILIES: Mapping[Family, Fault] = {
    "SF1": Fault("Reading of the task, intent or constraint", ("EM2", "EM14")),
    "SF2": Fault("Use of context or state", ("EM3", "EM11")),
    "SF3": Fault("Weighing of sources", ("EM3", "EM4")),
    "SF4": Fault("Truth or support of a claim", ("EM4", "EM5")),
    "SF5": Fault("Stated confidence", ("EM9", "EM5")),
    "SF6": Fault("Form: schema, enum, number, identifier", ("EM6", "EM5")),
    "SF7": Fault("A multi-step process, tool call or action", ("EM7", "EM8")),
    "SF8": Fault("An escalation, safety, privacy or authorisation boundary", ("EM10", "EM14")),
}
METHODS: Mapping[str, str] = {
    "EM1": "repeated runs of one ticket",
    "EM2": "paraphrases of the ticket",
    "EM3": "context added or removed",
    "EM4": "checking answers against their sources",
    "EM5": "checking facts",
    "EM6": "schema validation",
    "EM7": "a review of each step",
    "EM8": "the agent's trace",
    "EM9": "comparing confidence with accuracy",
    "EM10": "safety and policy test cases",
    "EM11": "long inputs and tight budgets",
    "EM12": "results split by kind of ticket",
    "EM13": "a regression set",
    "EM14": "people grading against a rubric",
    "EM15": "watching production for drift",
}
_RELATIONS = """
    absent ignored misweighted contaminated misinterpreted stale invented unsupported false unfaithful
    miscalibrated misrepresented corrupted unstable premature unauthorized unrecovered
"""
RELATIONS = tuple(_RELATIONS.split())


def propose_families(*, invalid: bool, missed_escalation: bool, sure: bool, later_fact: bool) -> list[Family]:
    """From what the monitor saw, the main family first. A reviewer confirms them."""
    seen: dict[Family, bool] = {
        "SF6": invalid,
        "SF8": missed_escalation,
        "SF5": missed_escalation and sure,
        "SF2": later_fact,
    }
    return [family for family, shown in seen.items() if shown]


def methods_for(families: Iterable[Family], chosen: Iterable[str] = ()) -> dict[str, str]:
    """The methods that reviewers chose, then those that the families call for, with their names."""
    codes = [
        *(code.upper() for code in chosen),
        *(m for family in families for m in FAMILIES[family].methods),
    ]
    return {code: METHODS[code] for code in codes if code in METHODS}
