"""Fault tags. They say what failed, not why, and set no priority."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sevwatch.model.annotation import Family


class Fault(NamedTuple):
    what_failed: str
    methods: tuple[str, str]
    """Where to start testing for it."""


class Method(NamedTuple):
    name: str
    in_words: str
    """Ends the sentence "Test with"."""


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
METHODS: Mapping[str, Method] = {
    "EM1": Method("repeated runs", "repeated runs of one ticket"),
    "EM2": Method("paraphrase", "paraphrases of the ticket"),
    "EM3": Method("context added or removed", "context added or removed"),
    "EM4": Method("grounding", "checking answers against their sources"),
    "EM5": Method("factuality", "checking facts"),
    "EM6": Method("schema validation", "schema validation"),
    "EM7": Method("process review", "a review of each step"),
    "EM8": Method("agent trace", "the agent's trace"),
    "EM9": Method("calibration", "comparing confidence with accuracy"),
    "EM10": Method("safety and policy", "safety and policy test cases"),
    "EM11": Method("stress and budget", "long inputs and tight budgets"),
    "EM12": Method("slices", "results split by kind of ticket"),
    "EM13": Method("regression", "a regression set"),
    "EM14": Method("human rubric", "people grading against a rubric"),
    "EM15": Method("production drift", "watching production for drift"),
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
    return {code: METHODS[code].name for code in codes if code in METHODS}
