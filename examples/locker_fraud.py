"""Made-up traffic for the walk-through in docs/improve.md: parcels taken from lockers with leaked codes.

python examples/locker_fraud.py history      two weeks of resolved tickets, with their reviews
python examples/locker_fraud.py P3 [COUNT]   new tickets of that fraud, as the agent files them
"""

import os
import sys
import time
import uuid

import httpx

from sevwatch.model.time import DAY, rfc3339

FRAUD = [
    "My locker code had already been used when I arrived.",
    "The door was open and the box empty. Who else had the locker code?",
    "The app shows a pickup at 3 am with my locker code.",
    "A text asked me to confirm the locker code, and now the parcel shows as collected.",
]
ROUTINE = [
    "Could you send me a copy of the invoice?",
    "Can my parcel go to a locker near the station?",
    "The discount code has expired. May I have a new one?",
    "Please update my delivery address.",
    "When does the app show the pickup time?",
]


def history(now):
    for n in range(280):
        ticket, at, fraud = f"H-{n}", now - 14 * DAY + n * DAY / 20, n % 20 == 9
        yield classified(ticket, at, "P3", FRAUD[n // 20 % 4] if fraud else ROUTINE[n % 5])
        yield event("ticket.status", ticket, at + 600, status="resolved")
        if fraud or n % 70 == 0:
            said = {"severity": "P1", "reason": "parcel theft"} if fraud else {"severity": "P4"}
            yield event("ticket.reviewed", ticket, at + 1200, reviewer="expert-1", role="expert", **said)


def fresh(now, severity, count):
    for n in range(count):
        yield classified(f"T-{uuid.uuid4().hex[:6]}", now, severity, FRAUD[n % 4])


def classified(ticket, at, severity, body):
    return event(
        "ticket.classified", ticket, at, agent_id="triage-bot", severity=severity, confidence=0.93, body=body
    )


def event(kind, ticket, at, **keys):
    return {"type": kind, "ticket_id": ticket, "at": rfc3339(at)} | keys


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    what, count = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1
    events = list(history(time.time()) if what == "history" else fresh(time.time(), what, count))
    address = f"http://127.0.0.1:{os.environ.get('SEVWATCH_PORT', 8080)}/v1/events"
    answer = httpx.post(address, json=events, timeout=60, trust_env=False).raise_for_status().json()
    print(f"{answer['accepted']} accepted")
