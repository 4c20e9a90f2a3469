"""The helpdesks whose exports are recognised, and the words they use for a ticket's state."""

from collections.abc import Collection
from typing import NamedTuple

from sevwatch.check.files.mapping import Role
from sevwatch.check.files.options import PriorityScale
from sevwatch.check.files.rows import column_key
from sevwatch.model.events import Outcome, Status


class Helpdesk(NamedTuple):
    name: str
    marks: tuple[str, ...] = ()
    """Sets of columns, any one of which gives its export away."""
    numbers: PriorityScale | None = None
    """What a bare number means as a priority."""
    statuses: tuple[tuple[str, Status], ...] = ()
    lacks: tuple[Role, ...] = ()
    """Roles whose usual column name means something else here."""
    export_limit: int | None = None


PLAIN = Helpdesk("")
JIRA = Helpdesk(
    "Jira",
    ("summary issue_key", "summary issue_id", "summary key issuetype", "summary key self"),
    lacks=("agent_id", "model", "url"),
    export_limit=1000,
)
SERVICENOW = Helpdesk(
    "ServiceNow",
    (
        "number short_description",
        "number sys_mod_count",
        "number incident_state",
        "number sys_updated_on",
        "number sys_updated_at",
        "number sys_id",
        "number impact urgency",
        "number assignment_group",
        "number caller state",
    ),
    PriorityScale.ONE,
    (("1", "open"), ("2", "open"), ("3", "pending"), ("6", "resolved"), ("7", "resolved"), ("8", "resolved")),
    lacks=("agent_id", "model"),
    export_limit=10_000,
)
ZENDESK = Helpdesk(
    "Zendesk",
    (
        "id solved_at requester",
        "id via subject",
        "id via.channel",
        "id summation_column",
        "id raw_subject",
        "id requester_id submitter_id",
    ),
    lacks=("agent_id", "model", "url"),
)
FRESHDESK = Helpdesk(
    "Freshdesk",
    (
        "ticket_id created_time source",
        "ticket_id created_time agent group",
        "ticket_id created_time resolved_time status",
        "ticket_id due_by_time",
        "id fr_due_by",
        "id responder_id",
        "id description_text",
    ),
    PriorityScale.FOUR,
    (("2", "open"), ("3", "pending"), ("4", "resolved"), ("5", "resolved")),
    lacks=("agent_id", "model"),
)

_STATUS_WORDS: dict[Status, str] = {
    "open": "open new active reopened in_progress work_in_progress assigned to_do waiting_for_support "
    "unconfirmed confirmed backlog in_review patch_available escalated",
    "pending": "pending hold on_hold waiting_for_customer waiting_on_customer waiting_on_third_party "
    "pending_customer_response awaiting_user_info awaiting_caller awaiting_vendor awaiting_problem "
    "awaiting_evidence awaiting_change",
    "resolved": "resolved closed solved done completed canceled cancelled declined verified",
}
_OUTCOME_WORDS: dict[Outcome, str] = {
    "action_taken": "action_taken fixed done implemented delivered workaround solution_provided "
    "workaround_provided resolved_by_change solved_permanently solved_work_around",
    "no_action": "no_action no_action_needed no_action_required won't_fix won't_do invalid not_a_problem "
    "not_a_bug cannot_reproduce works_for_me declined false_alarm not_solved_not_reproducible",
    "duplicate": "duplicate",
}
STATUSES = {column_key(word): status for status, words in _STATUS_WORDS.items() for word in words.split()}
OUTCOMES = {column_key(word): outcome for outcome, words in _OUTCOME_WORDS.items() for word in words.split()}


def recognise(keys: Collection[str]) -> Helpdesk:
    for helpdesk in (JIRA, SERVICENOW, FRESHDESK, ZENDESK):
        if any(all(column_key(name) in keys for name in mark.split()) for mark in helpdesk.marks):
            return helpdesk
    return PLAIN
