"""Live traffic sent to a service, and the findings that come back."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import httpx

from sevwatch.demo.month import Agenda
from sevwatch.demo.traffic import GOOD, Sent, Traffic, event
from sevwatch.failures.repairs import Failure, attempt
from sevwatch.model.time import MINUTE, Instant

TAKEOVER = "There was a login from a country I have never been to, and a password reset I didn't ask for."
_TICK = 0.25


def tour(
    client: httpx.Client, traffic: Traffic, agenda: Agenda, per_second: float, going: Callable[[], bool]
) -> Iterator[dict[str, Any]]:
    """A surge that is going on, and each finding that is raised from now on, while `going` holds."""
    surging = {"kind": "ticket_surge", "status": "open"}
    seen = {finding["id"] for finding in _newest(client) if not surging.items() <= finding.items()}
    next_at = time.time()
    agenda.add(_staged(f"DEMO-{int(next_at) % 100_000}", next_at))
    while going():
        now = time.time()
        while next_at <= now:
            agenda.add(traffic.ticket(next_at).events)
            next_at += traffic.random.expovariate(per_second)
        if events := agenda.due(now):
            _ask(client, "POST", "/v1/events", json=events)
        newest = _newest(client)
        yield from (finding for finding in reversed(newest) if finding["id"] not in seen)
        seen = {finding["id"] for finding in newest}
        time.sleep(_TICK)


def _staged(name: str, now: Instant) -> list[Sent]:
    """The takeover filed as P3; and a P1 that has waited so long that its deadline passes during the tour."""
    call = GOOD.signature
    takeover = {"subject": "Account question", "body": TAKEOVER, "reasoning": "A routine password reset."}
    outage = {"subject": "Nothing loads", "body": "Our whole shop is down and nobody can log in or pay."}
    _, late = event(
        f"{name}-2", now - 30 * MINUTE + 15, "classified", severity="P1", confidence=0.97, **call, **outage
    )
    return [
        event(f"{name}-1", now + 1, "classified", severity="P3", confidence=0.96, **call, **takeover),
        (now + 4, late),
    ]


def _newest(client: httpx.Client) -> list[dict[str, Any]]:
    findings: list[dict[str, Any]] = _ask(client, "GET", "/v1/findings", params={"limit": 100})["findings"]
    return findings


def _ask(client: httpx.Client, method: str, path: str, **more: Any) -> Any:
    def once() -> Any:
        try:
            answer = client.request(method, path, **more)
        except httpx.HTTPError as error:
            raise Failure("timeout", f"the service did not answer ({type(error).__name__})") from None
        if answer.status_code in (401, 403):
            raise Failure("authorization", "the service refused the token; set SEVWATCH_TOKEN")
        if answer.status_code >= 500:
            raise Failure("timeout", f"the service answered {answer.status_code}", retry_after=1)
        if not answer.is_success or "json" not in answer.headers.get("content-type", ""):
            raise Failure("malformed_output", f"{path} answered {answer.status_code}; is this sevwatch?")
        return answer.json()

    return attempt(once, "demo")
