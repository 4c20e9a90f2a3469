"""The six scores of an override: what they add up to, how two reviewers' become one, and what is proposed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from sevwatch.model.annotation import Annotation
from sevwatch.model.events import Role
from sevwatch.model.severity import SEVERITIES, Severity
from sevwatch.model.time import Instant
from sevwatch.rules.values import canonical_name

WEIGHTS_VERSION = "1"
"""Changes whenever a formula below does, so that two reports can be known to be comparable."""

SCALES: Mapping[str, tuple[str, str, str, str]] = {
    "user_impact": (
        "none seen",
        "a delay",
        "worse result, manual repair",
        "materially wrong action, data or risk",
    ),
    "hidden_wrongness": (
        "obvious",
        "a routine check shows it",
        "looks right until checked",
        "silent, likely to spread",
    ),
    "effort": ("none", "one click", "several steps", "a specialist rebuilds it"),
    "reversibility": ("easy undo", "easy to compensate", "hard to compensate", "cannot be undone"),
    "containment": ("stopped at once", "a later gate stops it", "reaches later steps", "left the system"),
    "recovery_outcome": ("first try works", "a retry works", "uncertain", "not recovered"),
}
POLICY_TAGS = ("privacy_breach", "unauthorised_action", "irreversible_wrong_write", "silent_material_error")

Scores = Mapping[str, float]


class Note(NamedTuple):
    """One person's annotation of one ticket, as they gave it."""

    reviewer: str
    role: Role
    annotation: Annotation
    named_all_at: Instant | None = None
    """When they gave its `pattern` to all the tickets of the pattern that this one was in."""

    @property
    def scores(self) -> dict[str, int]:
        return {key: score for key in SCALES if (score := getattr(self.annotation, key)) is not None}


class ScoreAgreement(Struct, frozen=True):
    """Of the tickets that two reviewers scored in full, on how many they agree."""

    tickets: int
    whole_rows: int
    severity: int
    burden: int


def severity_score(scores: Scores) -> float:
    return 2 * scores["user_impact"] + scores["hidden_wrongness"]


def recovery_burden(scores: Scores) -> float:
    return scores["effort"] + scores["reversibility"] + scores["containment"] + scores["recovery_outcome"]


def vetoes(scores: Scores, notes: Sequence[Note]) -> list[str]:
    """Why an override goes first whatever its count. Only what reviewers said can veto."""
    tags = {
        canonical_name(tag).replace("authoriz", "authoris") for n in notes for tag in n.annotation.policy_tags
    }
    silent = scores.get("hidden_wrongness") == 3 and "user_impact" in scores and severity_score(scores) >= 8
    return ["severe_and_silent"] * silent + [tag for tag in POLICY_TAGS if tag in tags]


def settle(notes: Sequence[Note]) -> tuple[dict[str, int], list[str]]:
    """The scores that stand, and the keys still in dispute, given each person's note in order.

    Where two reviewers agree on a score, it stands. Where they differ an expert or a third reviewer
    decides, and until then the higher one counts.
    """
    settled: dict[str, int] = {}
    disputed: list[str] = []
    for key in SCALES:
        peers = [note.scores[key] for note in notes if key in note.scores and note.role != "expert"]
        experts = [note.scores[key] for note in notes if key in note.scores and note.role == "expert"]
        if len(peers) > 1 and peers[0] == peers[1]:
            settled[key] = peers[0]
        elif deciding := experts[-1:] or peers[2:3]:
            settled[key] = deciding[0]
        elif peers:
            settled[key] = max(peers)
            disputed += [key] * (len(peers) > 1)
    return settled, disputed


def score_agreement(tickets: Sequence[Sequence[Note]]) -> ScoreAgreement:
    """Of the raw scores: adjudication never raises it."""
    whole = (
        [n.scores for n in notes if len(n.scores) == len(SCALES) and n.role != "expert"] for notes in tickets
    )
    pairs = [(rows[0], rows[1]) for rows in whole if len(rows) > 1]
    return ScoreAgreement(
        len(pairs),
        sum(one == other for one, other in pairs),
        sum(severity_score(one) == severity_score(other) for one, other in pairs),
        sum(recovery_burden(one) == recovery_burden(other) for one, other in pairs),
    )


def propose_scores(
    call: Severity | None, ruling: Severity, *, flagged: bool, sure: bool, overdue: bool, closed: bool
) -> dict[str, int]:
    """From the ticket's facts. Hidden wrongness stops at 2: only a person can tell that a fault spreads."""
    levels = SEVERITIES.index(call or "P3") - SEVERITIES.index(ruling)
    missed_p1 = ruling == "P1" and levels >= 2
    grave = levels > 0 and (overdue or ruling == "P1")
    return {
        "user_impact": 3 if missed_p1 else 2 if grave else int(levels > 0),
        "hidden_wrongness": 0 if call is None else 1 if flagged or not sure else 2,
        "effort": 2 if closed or missed_p1 else 1,
        "reversibility": (2 if missed_p1 else 1) if overdue else 0,
        "containment": 3 if closed else 2 if overdue else 1,
        "recovery_outcome": 2 if closed and levels > 0 else 0,
    }
