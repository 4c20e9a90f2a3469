"""Made-up tickets as awkward producers send them: repeated, out of order, keyed every way, with poison."""

import json
import random
import zlib
from typing import NamedTuple

from benchmarks.chaos.upgrade import OLD_TICKETS
from sevwatch.model.time import DAY, HOUR, MINUTE, rfc3339

ROUTINE = (
    "Could you send me last month's invoice again?",
    "How do I add a colleague to our workspace?",
    "The export button is greyed out in Safari.",
    "We have not had a security breach, I only need the audit report.",
)
SEVERE = (
    "There was a login from a country I have never been to, and a password reset I didn't ask for.",
    "We have a security breach in progress.",
    "Our whole site is down and nobody can pay.",
)
SURGING = [f"surge-{n}" for n in range(50)]
_COMPLAINT = "My discount code is not accepted in the basket."
POISON = (
    b"not json %d",
    b'{"type":"ticket.classified","ticket_id":"cut-%d","at":"2026-',
    b'{"type":"ticket.exploded","ticket_id":"odd-%d","at":"2026-03-02T03:07:00Z"}',
    b'{"type":"ticket.opened","ticket_id":"future-%d","at":"2999-01-01T00:00:00Z"}',
    b"\xff\xfe\x00%d",
    b"[" * 5000 + b"%d",
)


class Sent(NamedTuple):
    key: str | None
    value: bytes


class Traffic(NamedTuple):
    records: list[Sent]
    events: list[dict]
    """Each usable event, once."""
    poison: list[bytes]


def bursts_of_traffic(least, seed, start, seconds, faults):
    """All the traffic, and its records for each fault. An upgrade has tickets of its own."""
    old = least // max(2, len(faults)) if "upgrade" in faults else 0
    traffic, count = make_traffic(least - old, seed, start, seconds), len(faults) - bool(old)
    size = len(traffic.records)
    bursts = [traffic.records[size * n // count : size * (n + 1) // count] for n in range(count)]
    if old:
        earlier = make_traffic(old, seed, start, seconds, OLD_TICKETS)
        bursts = [earlier.records, *bursts] if count else [earlier.records + traffic.records]
        traffic = Traffic(*(first + rest for first, rest in zip(earlier, traffic, strict=True)))
    return traffic, bursts


def make_traffic(least, seed, start, seconds, prefix="T"):
    """At least `least` events. The P1 deadlines of most tickets fall in the `seconds` after `start`."""
    rng = random.Random(seed)
    events, placed = [], []
    number = 0
    while len(events) < least:
        number += 1
        # No other deadline is within two hours, so the result does not depend on when the run ends.
        last = start - 30 * MINUTE + seconds * len(events) / least
        story = _ticket(rng, prefix, number, last - (3 * DAY if rng.random() < 0.1 else 0))
        key = rng.choices([f"{prefix}{number}", None, f"{zlib.crc32(b'%d' % number)}"], [85, 5, 10])[0]
        for event in story:
            event["id"] = f"e{len(events)}"
            events.append(event)
            for _ in range(1 + (rng.random() < 0.02)):
                placed.append((len(events) + rng.expovariate(1 / 300), Sent(key, json.dumps(event).encode())))
    poison = [POISON[n % len(POISON)] % n for n in range(max(len(POISON), least // 1000))]
    placed += [(rng.uniform(0, least), Sent(None, raw)) for raw in poison]
    return Traffic([record for _, record in sorted(placed, key=lambda entry: entry[0])], events, poison)


def surge_events(now):
    """Two ordinary days, and then many customers with one complaint. Elsewhere no ticket names a customer."""

    def ticket(ticket_id, ago, body):
        head = {"type": "ticket.classified", "ticket_id": ticket_id, "id": "call", "customer_id": ticket_id}
        return head | {"at": rfc3339(int(now - ago)), "severity": "P4", "body": body}

    usual = [ticket(f"usual-{n}", 3 * HOUR + n * 10 * MINUTE, ROUTINE[n % len(ROUTINE)]) for n in range(280)]
    return usual + [ticket(name, MINUTE + 4 * n, _COMPLAINT) for n, name in enumerate(SURGING)]


def _ticket(rng, prefix, number, last):
    def chance(share):
        return rng.random() < share

    steps = [("opened", {"subject": "Help", "body": rng.choice(SEVERE if chance(0.01) else ROUTINE)})]
    if chance(0.995):
        severity = rng.choices(["P1", "P2", "P3", "P4", "P7"], [1, 10, 55, 33, 1])[0]
        confidence = round(rng.uniform(0.3, 0.6) if chance(0.03) else rng.uniform(0.8, 1), 2)
        steps.append(("classified", {"severity": severity, "confidence": confidence, "agent_id": "bot"}))
    if chance(0.5):
        steps.append(("message", {"body": rng.choice(SEVERE if chance(0.005) else ROUTINE)}))
    if chance(0.5):
        steps.append(("message", {"body": "We are looking into it.", "author": "staff"}))
    for reviewer in ("first", "second") if chance(0.03) else ():
        steps.append(("reviewed", {"reviewer": reviewer, "severity": rng.choice(["P1", "P2", "P2", "P4"])}))
    if chance(0.3):
        steps.append(("escalated", {"to": "on-call"}))
    if number > 1 and chance(0.02):
        steps.append(("merged", {"into": f"{prefix}{rng.randint(max(1, number - 50), number - 1)}"}))
    if chance(0.7):
        steps.append(("status", {"status": "resolved", "outcome": "action_taken"}))
        if chance(0.05):
            steps.append(("status", {"status": "open"}))
    first = int(last) - 2 * len(steps)
    return [
        {"type": f"ticket.{kind}", "ticket_id": f"{prefix}{number}", "at": rfc3339(first + 2 * place)} | more
        for place, (kind, more) in enumerate(steps)
    ]
