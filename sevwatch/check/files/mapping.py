"""The mapping file: what a table's columns and values mean, where their names do not say."""

from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from sevwatch.model.errors import UserError
from sevwatch.model.events import Outcome, Status
from sevwatch.model.severity import Severity

Role = Literal[
    "id",
    "created",
    "classified",
    "updated",
    "updated_by",
    "update_count",
    "subject",
    "body",
    "priority",
    "confidence",
    "reasoning",
    "agent_id",
    "model",
    "prompt_version",
    "customer_id",
    "reporter",
    "url",
    "status",
    "escalated",
    "escalated_to",
    "responded",
    "resolved",
    "resolution",
    "final_priority",
    "reviewer",
    "reviewed",
    "review_reason",
    "review_purpose",
    "audit_probability",
    "comments",
    "changelog",
    "tags",
    "organization",
]

_MAX_BYTES = 1_000_000


class ColumnMapping(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    columns: dict[Role, str | None] = {}
    """The column for each role; None keeps a column of the usual name from being taken for it."""
    fields: dict[str, str] = {}
    priorities: dict[str, Severity] = {}
    statuses: dict[str, Status] = {}
    resolutions: dict[str, Outcome] = {}
    default_priority: Severity | None = None


def load_mapping(path: Path | None) -> ColumnMapping:
    if path is None:
        return ColumnMapping()
    try:
        with open(path, "rb") as file:
            # Every value stays text, so that a status called `No` or a priority `01` means itself.
            data = yaml.load(file.read(_MAX_BYTES), yaml.BaseLoader) or {}
    except OSError as error:
        raise UserError(f"--mapping: {path}: {error.strerror}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"{path}: not YAML: {' '.join(str(error).split())}") from None
    if isinstance(data, dict) and isinstance(columns := data.get("columns"), dict):
        data["columns"] = {
            role: None if title in ("", "null", "~") else title for role, title in columns.items()
        }
    try:
        return ColumnMapping.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(str(part) for part in problem["loc"] if part != "[key]")
        cause = problem["msg"].removeprefix("Input ")
        if problem["type"] in ("extra_forbidden", "model_type"):
            cause = f"the keys of a mapping are {', '.join(ColumnMapping.model_fields)}"
        raise UserError(": ".join(filter(None, (str(path), place, cause)))) from None
