"""A calibration session as JSON data, for the console and the command line."""

from collections import Counter
from typing import Any

from msgspec import to_builtins

from sevwatch.model.time import rfc3339
from sevwatch.reviews.audits import read_blind
from sevwatch.reviews.calibration import report_session
from sevwatch.reviews.reviewer import ReviewerView
from sevwatch.reviews.session_tables import Calibration
from sevwatch.reviews.sessions import report, with_sent_labels
from sevwatch.streams.loop import Loop


def outline(loop: Loop, calibration: Calibration) -> dict[str, Any]:
    """Of an open session it tells how far each person is, and neither tickets nor answers."""
    session, closed_at = calibration.session, calibration.closed_at
    result = report_session(session, loop.rubrics[calibration.rubric].policy.targets) if closed_at else None
    labels = session.labels if closed_at else with_sent_labels(loop.store, session).labels
    return {
        "id": session.id,
        "opened_at": rfc3339(session.opened_at),
        "opened_by": calibration.opened_by,
        "closed_at": rfc3339(closed_at) if closed_at else None,
        "closed_by": calibration.closed_by,
        "seed": session.seed,
        "rubric_version": session.rubric_version,
        "size": len(session.tickets),
        "labelled": dict(sorted(Counter(label.reviewer for label in labels).items())),
        "verdict": result.verdict if result else None,
        "agreement_percent": result.agreement.percent if result else None,
    }


def detail(view: ReviewerView, calibration: Calibration) -> dict[str, Any]:
    data = outline(view.loop, calibration)
    if calibration.closed_at is None:
        return data | {"report": None}
    session, result = calibration.session, to_builtins(report(view, calibration))
    tickets = {t.id: t for t, _ in view.tickets(each["ticket_id"] for each in result["disagreements"])}
    for each in result["disagreements"]:
        ticket = tickets.get(each["ticket_id"])
        each["number"] = session.tickets.index(each["ticket_id"]) + 1
        each["adjudications"] = sum(made.ticket_id == each["ticket_id"] for made in session.adjudications)
        each["words"] = to_builtins(read_blind(view, ticket)) if ticket else None
    labels = [
        {"ticket_id": x.ticket_id, "reviewer": x.reviewer, "severity": x.severity} for x in session.labels
    ]
    return data | {"report": result, "tickets": session.tickets, "labels": labels}
