"""Where the console lists the tickets that an alert about many of them rests on."""

from urllib.parse import urlencode

from sevwatch.alerts.incidents import Incident
from sevwatch.model.findings import Finding
from sevwatch.model.policy import Policy
from sevwatch.model.time import DAY, HOUR, day_of, rfc3339


def tickets_page(incident: Incident, policy: Policy) -> str | None:
    """A path in the console. None for an alert about one ticket, or about none."""
    if incident.members:
        return f"/incidents?{urlencode({'group': incident.key})}"
    if incident.kind == "trend" and incident.findings:
        return tickets_behind(incident.findings[0], policy)
    return None


def tickets_behind(trend: Finding, policy: Policy) -> str | None:
    """The ticket list, with the filters and from the time that the detector looked at."""
    outcomes = day_of(trend.at - policy.thresholds.outcome_days * DAY)
    window = day_of(trend.at - (policy.targets.window_days - 1) * DAY)
    match trend.kind:
        case "ticket_surge":
            return f"/surges/{trend.id}"
        case "low_mean_confidence":
            since, filters = trend.at - HOUR, {}
        case "p4_escalation_rate":
            since, filters = outcomes, {"severity": "P4"}
        case "p1_no_action_rate":
            since, filters = outcomes, {"severity": "P1"}
        case "misclassification_rate":
            since, filters = window, {"among": "ruled"}
        case "p1_misclassification_rate":
            since, filters = window, {"among": "critical"}
        case "behaviour_shift":
            since, filters = window, {}
        case _:
            return None
    version = {name: trend.details.get(name) for name in ("model", "prompt_version")}
    given = {"agent": trend.agent_id, **version, **filters, "since": rfc3339(int(since))}
    return f"/tickets?{urlencode({name: value for name, value in given.items() if value})}"
