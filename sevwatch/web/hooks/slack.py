"""The buttons on Slack alerts."""

import asyncio
import hmac
from typing import Annotated
from urllib.parse import parse_qs

import structlog
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from sevwatch.alerts.actions import RANG_SINCE, acknowledge, remark
from sevwatch.alerts.tables import INCIDENTS
from sevwatch.model.escaping import one_line
from sevwatch.model.severity import SEVERITIES
from sevwatch.model.time import MINUTE, Instant, rfc3339
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.transaction import transact
from sevwatch.streams.payloads import Part, parse
from sevwatch.web.context import Deployed
from sevwatch.web.hooks.signed import relay, signed_body

log = structlog.get_logger()
router = APIRouter()

_SKEW = 5 * MINUTE
_ANSWER_WITHIN = 2.5
"""Slack shows an error after three seconds. Work that takes longer goes on after the answer."""

_unfinished: set[asyncio.Future[None]] = set()


class _SlackUser(Part):
    id: Annotated[str, Field(pattern=r"^\w{1,40}$")]
    username: str | None = None


class _Action(Part):
    action_id: str = ""
    value: str = ""
    action_ts: Annotated[float, Field(allow_inf_nan=False)] = 0.0


class _Payload(Part):
    type: str
    user: _SlackUser | None = None
    actions: tuple[_Action, ...] = ()


def is_signed(secret: str, body: bytes, timestamp: str, signature: str, now: Instant) -> bool:
    if not (timestamp.isascii() and timestamp.isdecimal() and len(timestamp) < 20):
        return False
    right = "v0=" + hmac.digest(secret.encode(), f"v0:{timestamp}:".encode() + body, "sha256").hex()
    return abs(int(timestamp) - now) <= _SKEW and hmac.compare_digest(right.encode(), signature.encode())


@router.post("/v1/hooks/slack")
async def from_slack(request: Request, deployment: Deployed) -> Response:
    """Takes presses of the buttons on alerts, signed by Slack."""
    timestamp = request.headers.get("x-slack-request-timestamp", "")
    signature, now = request.headers.get("x-slack-signature", ""), deployment.loop.wall()
    body = await signed_body(
        request,
        "Slack",
        deployment.settings.slack_signing_secret,
        lambda secret, body: is_signed(secret, body, timestamp, signature, now),
    )
    # Slack checks the certificate of a Request URL with a form that has no payload.
    sent = parse_qs(body.decode(errors="replace")).get("payload", ['{"type": ""}'])
    payload = parse(sent[0].encode(), _Payload)
    if payload.type == "block_actions" and payload.user and payload.actions:
        work = asyncio.ensure_future(run_in_threadpool(_act, deployment, payload.user, payload.actions[0]))
        await asyncio.wait([work], timeout=_ANSWER_WITHIN)
        if work.done():
            work.result()
        else:
            _unfinished.add(work)
            work.add_done_callback(_finished_late)
    return Response()


def _finished_late(work: asyncio.Future[None]) -> None:
    _unfinished.discard(work)
    if not work.cancelled() and (error := work.exception()):
        log.error("a click in Slack was lost", cause=str(error))


def _act(deployment: Deployment, user: _SlackUser, action: _Action) -> None:
    settings, store, now = deployment.settings, deployment.store, deployment.loop.wall()
    account, (key, _, seen) = user.id, action.value.partition(" ")
    person = settings.person("slack", account)
    # People choose their own user names, so one is only ever shown beside the identity.
    shown = f"{one_line(user.username, 40)} ({person})" if user.username else person
    if action.action_id == "acknowledge":
        up_to = int(seen) if seen.isdecimal() and len(seen) < 20 else None
        found = transact(store, "slack", lambda tx: acknowledge(tx, key, shown, now, up_to))
        if found and found.status == "open":
            stale = f"{shown} acknowledged an earlier message, but {RANG_SINCE}"
            transact(store, "slack", lambda tx: remark(tx, key, stale, now))
        return
    incident = INCIDENTS.get(store, key)
    if action.action_id not in ("confirm", "dismiss") or seen not in SEVERITIES:
        return
    # An old message keeps its buttons, and a click on one must not rule on what has happened since.
    if incident is None or incident.ticket_id is None or incident.status == "resolved":
        return
    said = f"{shown} is not among SEVWATCH_SLACK_REVIEWERS, so the click was not recorded."
    if settings.reviews_in_slack(account):
        review = {
            "type": "ticket.reviewed",
            "id": f"slack:{account}:{action.action_ts or now:.6f}",
            "at": rfc3339(now),
            "ticket_id": incident.ticket_id,
            "reviewer": person,
            "severity": seen,
        }
        _, results = relay(deployment, "slack", [review])
        # The answer is not shown, since a second reviewer must not see the first one's.
        said = f"{shown} gave a review." if results != ["rejected"] else f"{shown}: the review was refused."
    transact(store, "slack", lambda tx: remark(tx, key, said, now))
