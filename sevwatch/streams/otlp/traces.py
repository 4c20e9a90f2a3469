"""A trace's clues, put together into events.

Spans are exported as they end, so children come before their parents, often in other requests. One call
shows in several of them: the model's answer, the tool that files it, and the agent's own span.

- A trace gives one call for each ticket. It gives a second only if a later span changes the severity.
- A call waits for the span at the top of its service, which may name the agent or hold the ticket's text.
- What comes after the call was sent still reaches the rules, as `ticket.opened`.
"""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from itertools import takewhile
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from sevwatch.model.masking import without_secrets
from sevwatch.model.time import MINUTE, Instant, rfc3339
from sevwatch.rules import Rubric
from sevwatch.streams.otlp.clues import EXAMPLE_ENDS, Clue
from sevwatch.streams.otlp.kept import LONGEST_TEXT, Kept, Words

WAIT = 10.0
"""For the rest of a trace that has a call. The SDK exports every five seconds."""
WAIT_FOR_SEVERITY = 2 * MINUTE
KEEP = 30 * MINUTE
"""Longer than exporters go on retrying, and than an agent takes over a ticket."""
MOST_CLUES = 2000

_DEEPEST = 100
_ABOUT_THE_CALLER = ("agent_id", "prompt_version", "model")


class Trace(Struct):
    id: str
    clues: dict[str, Kept] = {}
    """By a digest, so that a span that is sent twice is kept once."""
    called: dict[str, str] = {}
    """For each ticket that was sent on, its severity, or "" if it had none."""

    def add(self, clue: Clue, now: Instant) -> None:
        first = digest(clue.said[0]) if any(clue.said) else ""
        self.clues.setdefault(digest(clue), Kept(clue, now, had_body=bool(clue.body), first_said=first))

    @property
    def tells_nothing(self) -> bool:
        """It is no triage, and nothing that is still to come could need it."""
        clues = [kept.clue for kept in self.clues.values()]
        if any(clue.ticket or clue.severity is not None for clue in clues):
            return False
        return any(clue.parent == "" for clue in clues) or not any(
            clue.said or clue.body or clue.subject or clue.fields or clue.keys for clue in clues
        )


class Settled(NamedTuple):
    events: list[dict[str, Any]]
    without_severity: list[dict[str, Any]]
    """What would be classifications, had the agent's answer been found."""
    updates: list[dict[str, Any]]
    """What spans without a call state about a ticket. It counts if the ticket has a call from elsewhere."""
    without_ticket: bool
    """It is whole and holds a severity, but no ticket that this belongs to."""
    look_again: Instant


def digest(data: Clue | str) -> str:
    return blake2b(msgspec.msgpack.encode(data), digest_size=8).hexdigest()


def by_ticket(trace: Trace) -> dict[str | None, list[Kept]]:
    return _SpanTree(trace).groups()


def settle(trace: Trace, rubric: Rubric, now: Instant) -> Settled:
    """Take from the trace what is ready to be sent."""
    tree, full = _SpanTree(trace), len(trace.clues) > MOST_CLUES
    groups = tree.groups()
    lost = any(rubric.severity(k.clue.severity) and tree.top(k.clue) for k in groups.pop(None, ()))
    settled, times = Settled([], [], [], lost, now), []
    for ticket, group in groups.items():
        if ticket is None or all(kept.sent for kept in group):
            continue
        calls = [kept for kept in group if kept.clue.severity is not None]
        call = max(calls, key=lambda kept: (-kept.clue.preference, kept.clue.end), default=None)
        due = now if ticket in trace.called and not call else _due(group, call, tree)
        if due is not None and due > now and not full:
            times.append(due)
            continue
        if not call:
            settled.updates.extend(_updates(ticket, group, rubric))
        if due is None:
            continue
        last = call or max(group, key=lambda kept: kept.clue.end)
        event = _event(trace.id, ticket, last.clue, group, tree)
        stated = call.clue.severity if call else ""
        level = without_secrets(str(rubric.severity(stated) or stated))
        if not call and (ticket not in trace.called or _content(group)):
            settled.without_severity.append(event)
        elif call and trace.called.get(ticket) != level:
            settled.events.append(event)
        elif content := _content(group):
            since = min(kept.clue.start for kept in group if not kept.sent)
            settled.events.append(_opened(ticket, since) | content)
        trace.called[ticket] = level
        for kept in group:
            kept.mark_sent()
    recent = [(key, kept) for key, kept in trace.clues.items() if now - kept.arrived_at < KEEP]
    trace.clues = dict(recent[-MOST_CLUES // 2 :] if full else recent)
    trace.called = {ticket: level for ticket, level in trace.called.items() if ticket in groups}
    times += (kept.arrived_at + KEEP for kept in trace.clues.values())
    return settled._replace(look_again=min(times, default=now))


def opening(call: dict[str, Any]) -> dict[str, Any]:
    """What a classification says of the ticket itself. Its content is its id."""
    keys = {key: call[key] for key in ("subject", "body", "fields", "customer_id", "url") if key in call}
    return {"type": "ticket.opened", "ticket_id": call["ticket_id"], "at": call["started_at"]} | keys


def _opened(ticket: str, at: Instant) -> dict[str, Any]:
    return {"type": "ticket.opened", "ticket_id": ticket, "at": rfc3339(at)}


def _updates(ticket: str, group: list[Kept], rubric: Rubric) -> Iterator[dict[str, Any]]:
    """Only what the rules can use, since any service's spans may name a ticket many times over."""
    read = rubric.ruleset.uses.keys() | rubric.spec.signals.keys()
    for kept in (kept for kept in group if not kept.sent and not kept.clue.in_passing):
        _, body, *_ = kept.words
        fields = {name: value for name, value in kept.clue.fields.items() if name in read}
        if fields or body.text:
            fields |= dict.fromkeys(body.signals, True)
            yield _opened(ticket, kept.clue.end) | {"body": body.text[:LONGEST_TEXT], "fields": fields}


class _SpanTree:
    """The spans of a trace that have come so far."""

    def __init__(self, trace: Trace) -> None:
        self._kept = list(trace.clues.values())
        clues = [kept.clue for kept in self._kept]
        self._parents = {clue.span: clue.parent for clue in clues if clue.parent is not None}
        self.spans: dict[str, list[Clue]] = defaultdict(list)
        for clue in clues:
            self.spans[clue.span].append(clue)
        self._named: dict[str, set[str]] = defaultdict(set)
        self._below: dict[tuple[str, bool], set[str]] = defaultdict(set)
        for clue in clues:
            if clue.ticket:
                self._named[clue.span] |= set() if clue.in_passing else {clue.ticket}
                for span in self.upwards(clue):
                    self._below[span, clue.in_passing].add(clue.ticket)

    def groups(self) -> dict[str | None, list[Kept]]:
        groups: dict[str | None, list[Kept]] = defaultdict(list)
        for kept in self._kept:
            groups[self.ticket_of(kept.clue)].append(kept)
        return groups

    def upwards(self, clue: Clue) -> Iterator[str]:
        span, seen = clue.span, set[str]()
        while span not in seen and len(seen) < _DEEPEST:
            yield span
            seen.add(span)
            span = self._parents.get(span) or span

    def top(self, clue: Clue) -> bool:
        """Whether all the spans above it have come."""
        *_, highest = self.upwards(clue)
        return not highest or self._parents.get(highest) == ""

    def ticket_of(self, clue: Clue) -> str | None:
        """Its own, or that of the nearest span above, or else the only one that its neighbours name."""
        if clue.ticket:
            return clue.ticket
        spans = list(self.upwards(clue))
        choices = [self._named[span] for span in spans]
        if self.top(clue):
            choices += (self._below[span, in_passing] for in_passing in (False, True) for span in spans)
        tickets = next(filter(None, choices), set())
        return next(iter(tickets)) if len(tickets) == 1 else None


def _due(group: list[Kept], call: Kept | None, tree: _SpanTree) -> Instant | None:
    """When a ticket's clues are sent on. None if they are no attempt at triage."""
    if call:
        return call.arrived_at + (0 if tree.top(call.clue) else WAIT)
    own = [kept for kept in group if not kept.clue.in_passing]
    if not any(kept.clue.by_model or kept.clue.body or "confidence" in kept.clue.keys for kept in own):
        return None
    latest = max(kept.arrived_at for kept in own)
    if not all(tree.top(kept.clue) for kept in own):
        return latest + WAIT_FOR_SEVERITY
    # A model's answer may be on its way as a log record.
    unheard = any(kept.clue.by_model for kept in own) and not any(kept.clue.has_answer for kept in own)
    return latest + WAIT if unheard else latest


def _event(trace: str, ticket: str, call: Clue, group: list[Kept], tree: _SpanTree) -> dict[str, Any]:
    keys: dict[str, Any] = {"agent_id": call.service or tree.spans[call.span][0].service}
    for clue in sorted((kept.clue for kept in group), key=lambda clue: clue.end):
        keys |= clue.keys
    # The nearest span names the agent and the model, even if it is about many tickets.
    for span in reversed(list(tree.upwards(call))):
        for clue in tree.spans.get(span, ()):
            keys |= {key: value for key, value in clue.keys.items() if key in _ABOUT_THE_CALLER}
    head = {
        "type": "ticket.classified",
        "id": f"otlp:{trace}:{call.span}:{call.end:.6f}",
        "ticket_id": ticket,
        "at": rfc3339(call.end),
        "started_at": rfc3339(min(kept.clue.start for kept in group)),
        "severity": call.severity,
    }
    return {
        key: value for key, value in (head | keys | call.keys | _content(group)).items() if value is not None
    }


def _content(group: list[Kept]) -> dict[str, Any]:
    """What the ticket has not been given yet."""
    group = sorted(group, key=lambda kept: (kept.clue.start, kept.clue.parent is None))
    bodies = [kept.words[1] for kept in group if kept.had_body] or _user_messages(group)
    # A message may be here twice: masked from a span that waited, and as written from one that did not.
    texts = dict.fromkeys(words.text for words in bodies if words.text)
    body = "\n\n".join({without_secrets(text): text for text in texts}.values())
    subject = next((kept.words[0] for kept in group if kept.clue.subject), Words("", ()))
    signals = {signal: True for words in (subject, *bodies) for signal in words.signals}
    customers = (kept.clue.keys.get("customer_id") for kept in group)
    content = {
        "subject": subject.text[:1000],
        "body": body[:LONGEST_TEXT],
        "fields": {name: value for kept in group for name, value in kept.clue.fields.items()} | signals,
        "customer_id": next(filter(None, customers), None),
    }
    return {key: value for key, value in content.items() if value}


def _user_messages(group: list[Kept]) -> list[Words]:
    """Of the first prompt, and of those that go on from it. Others may hold the model's earlier answers."""
    prompts: dict[str, list[Kept]] = defaultdict(list)
    for kept in group:
        if kept.first_said or kept.clue.said:
            prompts[kept.clue.span].append(kept)
    first, messages = next((prompt[0].first_said for prompt in prompts.values()), ""), []
    for prompt in prompts.values():
        said = [words for kept in prompt if prompt[0].first_said == first for words in kept.words[2:]]
        while said and said[-1].text == EXAMPLE_ENDS:
            said.pop()
        messages += list(takewhile(lambda words: words.text != EXAMPLE_ENDS, reversed(said)))[::-1]
    return messages
