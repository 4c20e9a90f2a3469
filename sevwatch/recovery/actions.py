"""Actions marked or removed by a person. Each goes in as one more event, like a deploy script's."""

import json
from difflib import get_close_matches
from itertools import count

from sevwatch.history.search import Query
from sevwatch.model.counts import Called
from sevwatch.model.errors import UserError
from sevwatch.model.events import Action, Event
from sevwatch.model.facts import Acted
from sevwatch.model.time import MINUTE, Instant, rfc3339
from sevwatch.monitor.arrival import event_id
from sevwatch.store.base import Store
from sevwatch.store.tables import ACTIONS, DeadLetter
from sevwatch.store.transaction import read_counts, stored_buckets
from sevwatch.streams.intake import admit, unless_set_aside
from sevwatch.streams.live import Live


def known_agents(store: Store) -> list[str]:
    """Those that have classified a ticket. An action alone makes no agent known."""
    counts = read_counts(store, (bucket for bucket in stored_buckets(store) if bucket.span == "day"))
    return sorted({cell.version.agent for cell in counts.summed(Called)})


def mark_action(
    deployment: Live[object],
    agent: str,
    action: Action,
    at: Instant,
    by: str | None = None,
    reason: str | None = None,
    model: str | None = None,
    prompt_version: str | None = None,
) -> str:
    """Returns the action's id."""
    agent, wall = agent.strip(), deployment.loop.wall()
    if at > wall + MINUTE:
        raise UserError(
            f"{rfc3339(int(at))} is in the future, for it is {rfc3339(int(wall))} now;"
            " record an action once it is done, and give its time in UTC"
        )
    _check_agent(deployment, agent)
    said = {"by": by, "reason": reason, "model": model, "prompt_version": prompt_version}
    # The id comes from the content, so recording a removed action again takes another `seq`.
    events = (_event(deployment, agent, action, at, seq=seq, **said) for seq in count())
    event = next(each for each in events if not _was_removed(deployment.store, each))
    unless_set_aside(deployment.intake.submit([event]))
    return event_id(event)


def remove_action(deployment: Live[object], action_id: str, by: str, agent: str | None = None) -> Acted:
    """It then counts in no verdict. Deploy scripts may have given two agents' actions the same id."""
    actions = deployment.history().actions()
    match [each for each in actions if each.id == action_id and agent in (None, each.agent)]:
        case []:
            raise UserError(f"no action has the id {action_id!r}")
        case [Acted(removed_at=None) as found]:
            wall = deployment.loop.wall()
            removal = _event(deployment, found.agent, found.action, wall, by=by, removes=found.id)
            unless_set_aside(deployment.intake.submit([removal]))
            return found
        case [found]:
            raise UserError(f"that action was removed already, by {found.removed_by or 'an unsigned event'}")
        case _:
            raise UserError(f"actions of several agents have the id {action_id!r}; name the agent too")


def _check_agent(deployment: Live[object], agent: str) -> None:
    """The counts lack an agent that has only reclassified tickets, or only seen synthetic ones."""
    known = known_agents(deployment.store)
    if known and agent not in known and not next(deployment.history().find(Query(agent=agent)), None):
        like = get_close_matches(agent, known, 1)
        hint = f"did you mean {like[0]!r}?" if like else f"those seen are {', '.join(known[:10])}"
        raise UserError(f"no classification names the agent {agent!r}; {hint}")


def _event(deployment: Live[object], agent: str, action: Action, at: Instant, **said: object) -> Event:
    event = {"type": "agent.action", "at": rfc3339(at), "agent_id": agent, "action": action}
    raw = json.dumps(event | {key: value for key, value in said.items() if value}).encode()
    admitted = admit(raw, "marker", deployment.loop.reader(), deployment.loop.wall())
    if isinstance(admitted, DeadLetter):
        raise UserError(admitted.reason)
    return admitted


def _was_removed(store: Store, event: Event) -> bool:
    known = ACTIONS.get(store, f"{event.key}:{event_id(event)}")
    return known is not None and known.removed_at is not None
