"""A seeded helpdesk: customers who write, an agent that is mostly right, and staff who are mostly on time."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

import yaml

from sevwatch.model.policy import Sla
from sevwatch.model.severity import SEVERITIES, Severity
from sevwatch.model.time import HOUR, Instant, rfc3339

AGENT = "triage-bot"
Sent = tuple[Instant, dict[str, Any]]
"""An event as JSON data, after its time."""

_LIMITS = Sla().limits
_LATE = 0.01


class AgentModel(NamedTuple):
    name: str
    wrong: float
    misses: float
    """The share of true P1s that it files as routine."""
    confidence: float

    @property
    def signature(self) -> dict[str, str]:
        """The keys by which a call says who made it."""
        return {"agent_id": AGENT, "model": self.name, "prompt_version": "v7"}


GOOD = AgentModel("triage-1", wrong=0.012, misses=0.08, confidence=0.91)
POOR = AgentModel("triage-2", wrong=0.12, misses=0.5, confidence=0.8)


class Life(NamedTuple):
    """One ticket, from its opening to its resolution."""

    ticket_id: str
    topic: str
    truth: Severity
    call: Severity
    events: list[Sent]


class Traffic:
    def __init__(self, seed: int = 1, prefix: str = "T-") -> None:
        self.random = Random(seed)
        self._phrases = yaml.safe_load((files(__package__) / "phrases.yaml").read_bytes())
        self._shares = list(accumulate(topic["share"] for topic in self._phrases["topics"]))
        self._prefix, self._issued = prefix, 10_000

    def ticket(self, at: Instant, model: AgentModel = GOOD) -> Life:
        """A whole life, of about four events. All but the first come after `at`."""
        random, phrases = self.random, self._phrases
        [topic] = random.choices(phrases["topics"], cum_weights=self._shares)
        self._issued += 1
        ticket_id, call = f"{self._prefix}{self._issued}", self._call(topic, model)
        opened = {
            "subject": self._one_of(topic["subjects"]),
            "body": self._letter(self._one_of(topic["texts"])),
            "customer_id": f"C-{random.randrange(1_000_000)}",
            "fields": {"order_value": round(random.lognormvariate(4.2, 1), 2), "channel": "mail"},
        }
        doubt = random.expovariate(1 / (1 - model.confidence)) * (0.8 if call == topic["truth"] else 2)
        classified = {
            "severity": call,
            "confidence": round(max(0.2, 0.99 - doubt), 2),
            "reasoning": phrases["reasons"][call],
            **model.signature,
        }
        steps = [(0.0, "opened", opened), (random.uniform(1, 4), "classified", classified)]
        steps += self._handling(call, topic["truth"])
        events = [event(ticket_id, at + after, kind, **keys) for after, kind, keys in steps]
        return Life(ticket_id, topic["name"], topic["truth"], call, events)

    def _call(self, topic: dict[str, Any], model: AgentModel) -> Severity:
        truth: Severity = topic["truth"]
        if truth == "P1":
            return "P3" if topic["name"] == "voucher_scam" or self.random.random() < model.misses else "P1"
        if self.random.random() < model.wrong:
            return SEVERITIES[min(3, SEVERITIES.index(truth) + 1) if truth != "P4" else 2]
        return truth

    def _handling(self, call: Severity, truth: Severity) -> Iterator[tuple[float, str, dict[str, Any]]]:
        random = self.random
        urgent = min(call, truth) if truth == "P1" else call
        late = random.random() < (_LATE if call == truth or truth != "P1" else 0.4)
        after = _LIMITS[urgent] * (random.uniform(1.1, 2) if late else random.uniform(0.02, 0.4))
        if urgent in ("P1", "P2"):
            yield after, "escalated", {"to": "on-call", "severity": urgent}
        else:
            yield after, "message", {"author": "staff", "body": self._one_of(self._phrases["replies"])}
        if random.random() < 0.1:
            after += random.uniform(60, HOUR)
            yield after, "message", {"body": self._one_of(self._phrases["follow_ups"])}
        after += random.uniform(HOUR, 4 * HOUR)
        yield after, "status", {"status": "resolved", "outcome": "action_taken"}

    def _letter(self, point: str) -> str:
        random, phrases = self.random, self._phrases
        sentences = [self._filled(aside) for aside in random.sample(phrases["asides"], random.randint(3, 7))]
        sentences.insert(random.randint(0, 2), point)
        parts = (random.choice(phrases["greetings"]), " ".join(sentences), random.choice(phrases["closings"]))
        return "\n\n".join(filter(None, parts))

    def _one_of(self, texts: list[str]) -> str:
        return self._filled(self.random.choice(texts))

    def _filled(self, text: str) -> str:
        return text.replace("{n}", str(self.random.randrange(10_000, 1_000_000)))


def event(ticket_id: str, at: Instant, kind: str, **keys: object) -> Sent:
    at = round(at, 3)
    return at, {"type": f"ticket.{kind}", "ticket_id": ticket_id, "at": rfc3339(at)} | keys
