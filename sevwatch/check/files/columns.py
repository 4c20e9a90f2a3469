"""Which column holds what: by a mapping file, else by its name."""

import re
from dataclasses import dataclass

from sevwatch.check.files.helpdesks import Helpdesk, recognise
from sevwatch.check.files.mapping import ColumnMapping, Role
from sevwatch.check.files.rows import Table, column_key, shown
from sevwatch.model.errors import UserError

_NAMES: dict[Role, str] = {
    "id": "ticket_id issue_key key ticket_number number incident_number incident_id case_number case_id id "
    "issue_id bug_id work_item_id ticket ticket_no conversation_id request_id reference ref",
    "created": "opened_at created_at created created_time created_date created_on date_created creation_date "
    "opened opened_date date_opened date_time_opened open_date received_at received submitted_at submitted "
    "create_date create_time creation_time ticket_created_at ticket_created reported_at reported_date "
    "sys_created_on sys_created_at timestamp date_time date at time",
    "classified": "classified_at triaged_at",
    "updated": "sys_updated_at sys_updated_on updated_at updated updated_on last_updated last_updated_time "
    "last_update_time last_modified modified_at last_modified_date changed_date last_change_time",
    "updated_by": "sys_updated_by updated_by modified_by",
    "update_count": "sys_mod_count updates update_count",
    "subject": "subject ticket_subject short_description summary title ticket_name",
    "body": "body description_text description ticket_description ticket_text ticket_body "
    "issue_description text message customer_message content details",
    "priority": "ai_priority ai_severity agent_priority agent_severity predicted_priority predicted_severity "
    "assigned_priority assigned_severity initial_priority initial_severity original_priority "
    "original_severity priority ticket_priority severity severity_level priority_level prio sev",
    "confidence": "confidence confidence_score ai_confidence agent_confidence model_confidence",
    "reasoning": "reasoning ai_reasoning rationale",
    "agent_id": "agent_id classifier classified_by",
    "model": "model model_version",
    "prompt_version": "prompt_version",
    "customer_id": "customer_id requester_id reporter_id caller_id contact_id",
    "reporter": "reporter requester caller",
    "url": "url ticket_url link",
    "status": "status incident_state state ticket_status",
    "escalated": "escalated_at escalated_time escalated_on escalation_time escalation_date escalated_date "
    "date_escalated time_escalated escalated",
    "escalated_to": "escalated_to",
    "responded": "first_response_at first_responded_at first_reply_at responded_at initial_response_time "
    "first_response_date stats.first_responded_at",
    "resolved": "resolved_at resolved resolved_time resolved_on resolved_date date_resolved resolution_date "
    "solved_at closed_at closed closed_time closed_on closed_date date_closed date_time_closed close_date "
    "stats.resolved_at metric_set.solved_at dates.solved_at",
    "resolution": "outcome resolution resolution_code close_code closed_code",
    "final_priority": "final_priority final_severity reviewed_priority reviewed_severity reviewer_priority "
    "reviewer_severity corrected_priority corrected_severity correct_priority correct_severity "
    "human_priority human_severity true_priority true_severity actual_priority actual_severity "
    "override_priority override_severity current_priority current_severity",
    "reviewer": "reviewer reviewed_by overridden_by",
    "reviewed": "reviewed_at review_date reviewed_on overridden_at",
    "review_reason": "review_reason override_reason review_note reason",
    "review_purpose": "review_purpose purpose",
    "audit_probability": "audit_probability",
    "comments": "comment comments comment.comments additional_comments",
}
COLUMN_KEYS = frozenset(column_key(name) for names in _NAMES.values() for name in names.split())
TIME_ROLES: tuple[Role, ...] = (
    "created",
    "classified",
    "updated",
    "escalated",
    "responded",
    "resolved",
    "reviewed",
)

_DECORATED = re.compile(r"custom field \((.+)\)|(.+) \[\w+\]|(?:cf_|u_|fields\.)(.+)", re.IGNORECASE)
_UNIT = re.compile(r" ?[(\[](?:utc|gmt|%|[$€£]|usd|eur|gbp)[)\]]$", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    helpdesk: Helpdesk
    header: list[str]
    of: dict[Role, int]
    comments: list[int]
    fields: dict[str, list[int]]
    """The other columns, by field name. Jira repeats a column for each of its values."""

    def title(self, role: Role) -> str:
        return self.header[self.of[role]]


def find_columns(table: Table, mapping: ColumnMapping) -> Columns:
    keys = [column_key(_UNIT.sub("", title)) for title in table.header]
    helpdesk = recognise(keys)
    of = {role: _mapped(table, title) for role, title in mapping.columns.items() if title is not None}
    named = {name: [_mapped(table, title)] for name, title in mapping.fields.items()}
    taken = {*of.values(), *(position for (position,) in named.values())}
    for role, names in _NAMES.items():
        if role not in mapping.columns and role not in helpdesk.lacks:
            found = (keys.index(key) for key in map(column_key, names.split()) if key in keys)
            if (position := next((each for each in found if each not in taken), None)) is not None:
                of[role] = position
                taken.add(position)
    if "id" not in of and "id" not in mapping.columns and "#" in table.header:
        of["id"] = table.header.index("#")
    _pair_priorities(of, keys, taken, mapping)
    if "priority" not in of and mapping.default_priority is None:
        raise UserError(
            f"{table.name}: no column holds the priority; the header has {list_titles(table.header)}. "
            "Name one `priority`, or say which it is in a file given with --mapping"
        )
    comments = [at for at, key in enumerate(keys) if "comments" in of and key == keys[of["comments"]]]
    fields: dict[str, list[int]] = {}
    for position, title in enumerate(table.header):
        if position not in taken and position not in comments and (name := field_name(title)):
            fields.setdefault(name, []).append(position)
    return Columns(helpdesk, table.header, of, comments, fields | named)


def field_name(title: str) -> str:
    """`Custom field (Order Value)` and `cf_order_value` are both `order_value`."""
    if decorated := _DECORATED.fullmatch(title):
        title = decorated[decorated.lastindex or 0]
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _UNIT.sub("", title))
    return re.sub(r"\W+", "_", words.casefold()).strip("_")


def list_titles(header: list[str]) -> str:
    return ", ".join(map(shown, header[:20])) + (", …" if len(header) > 20 else "")


def _mapped(table: Table, title: str) -> int:
    position = table.header.index(title) if title in table.header else table.column(title)
    if position is None:
        raise UserError(
            f"{table.name}: the mapping names the column {title!r}; "
            f"the header has {list_titles(table.header)}"
        )
    return position


def _pair_priorities(of: dict[Role, int], keys: list[str], taken: set[int], mapping: ColumnMapping) -> None:
    """Beside `ai_priority` or `original_priority`, a bare `priority` is where the ticket ended up."""
    if "priority" not in of or "final_priority" in of or "final_priority" in mapping.columns:
        return
    for bare in ("priority", "severity"):
        first = keys[of["priority"]]
        if first.endswith(bare) and bare in keys and keys.index(bare) not in taken:
            of["final_priority"] = keys.index(bare)
            taken.add(keys.index(bare))
