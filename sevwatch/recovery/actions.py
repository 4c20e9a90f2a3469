"""An action marked by a person. It goes in as one more event, like one that a deploy script sends."""

import json

from sevwatch.model.errors import UserError
from sevwatch.model.events import Action
from sevwatch.model.time import Instant, rfc3339
from sevwatch.store.tables import DeadLetter
from sevwatch.streams.intake import admit, unless_set_aside
from sevwatch.streams.live import Live


def mark_action(
    deployment: Live[object],
    agent: str,
    action: Action,
    at: Instant,
    by: str | None = None,
    reason: str | None = None,
    model: str | None = None,
    prompt_version: str | None = None,
) -> None:
    said = {"by": by, "reason": reason, "model": model, "prompt_version": prompt_version}
    event = {"type": "agent.action", "at": rfc3339(at), "agent_id": agent, "action": action}
    raw = json.dumps(event | {key: value for key, value in said.items() if value}).encode()
    admitted = admit(raw, "marker", deployment.loop.reader(), deployment.loop.wall())
    if isinstance(admitted, DeadLetter):
        raise UserError(admitted.reason)
    unless_set_aside(deployment.intake.submit([admitted]))
