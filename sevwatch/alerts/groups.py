"""Storms and backlogs: many tickets told as one incident.

- A ticket is folded only if every rule that it hit is storming, so an injury among takeovers is told alone.
- A storm takes tickets only while they come at a storm's rate. It is open while any of them is.
- A backlog waits until old findings stop arriving, since the next batch may close what this one opened.
"""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from sevwatch.alerts.incidents import AlertReason, Incident, Members, incident_key, leading, most_urgent, move
from sevwatch.model.findings import Finding, Lane
from sevwatch.model.time import MINUTE, Instant
from sevwatch.model.wording import plural

_QUIET = 2.0
_LONGEST_HOLD = MINUTE
_SAME_BACKLOG = 10 * MINUTE


class StormRate(Struct):
    """The latest alerts of one cause."""

    arrivals: list[Instant] = []
    storm: str | None = None
    keys: list[str] = []
    """Their incidents."""


class Backlog(Struct):
    key: str
    last_at: Instant
    holding_since: Instant | None = None
    surfaced: dict[str, int] = {}
    """By cause, how many of its tickets were told alone."""

    def ripe(self, now: Instant, clock: Instant) -> bool:
        """`clock` is the time up to which all input is applied."""
        if self.holding_since is None:
            return False
        quiet = now - self.last_at >= _QUIET and clock >= self.last_at
        return quiet or now - self.holding_since >= _LONGEST_HOLD

    def surfaces(self, causes: Sequence[str], most: int) -> bool:
        """Whether one more ticket with these causes is told alone."""
        for cause in causes:
            self.surfaced[cause] = self.surfaced.get(cause, 0) + 1
        return not most or any(self.surfaced[cause] <= most for cause in causes)


def backlog_now(backlog: Backlog | None, now: Instant) -> Backlog:
    """The backlog that an old finding arriving now belongs to."""
    if backlog is None or (backlog.holding_since is None and now - backlog.last_at > _SAME_BACKLOG):
        backlog = Backlog(incident_key("backlog", int(now)), now)
    backlog.last_at, backlog.holding_since = now, backlog.holding_since or now
    return backlog


def causes_of(findings: Sequence[Finding]) -> list[str]:
    """What a storm of these findings would be about, as `lane name`: their rules, or else their kind."""
    first = leading(findings)
    rules = [rule for finding in findings if finding.lane == first.lane for rule in finding.rules]
    test = "test-" if first.synthetic else ""
    return [f"{first.lane} {test}{name}" for name in dict.fromkeys(rules or [first.kind])]


def storm_for(
    key: str, rates: Mapping[str, StormRate], at: Instant, now: Instant, most: int, window: float
) -> Incident | None:
    """Count one more alert of each cause. If all are storming, give the storm as it would be when new."""
    calm, earlier = False, next(iter(rates.values())).keys
    for rate in rates.values():
        recent = [arrival for arrival in rate.arrivals if abs(now - arrival) < window]
        if len(recent) < most:
            rate.storm, calm = None, True
        rate.arrivals, rate.keys = [*recent, now][-most:], [*rate.keys, key][-most:]
    if calm:
        return None
    cause, rate = next(iter(rates.items()))
    lane, name = cause.split(" ", 1)
    rate.storm = rate.storm or incident_key("storm", name, lane, int(at))
    return Incident(rate.storm, "storm", now, members=Members(name, before=most, alone=earlier))


def fold(incident: Incident, storm: Incident) -> None:
    """A ticket that alerted alone, ended and came back is still one ticket."""
    count(storm, incident.open_findings, 1)
    if storm.members and incident.key in storm.members.alone:
        storm.members.before -= storm.members.alone.count(incident.key)
        storm.members.alone = [key for key in storm.members.alone if key != incident.key]


def count(group: Incident, findings: Iterable[Finding], tickets: int = 0) -> None:
    members = group.members = group.members or Members()
    members.tickets += tickets
    for finding in findings:
        members.findings[finding.kind] = members.findings.get(finding.kind, 0) + 1


def ask(group: Incident, member: Incident, asks: Iterable[tuple[Lane, str]]) -> None:
    """Replace what a member needs of its group."""
    members = group.members = group.members or Members()
    before, member.asks = member.asks, tuple(sorted(asks))
    for change, some in ((-1, before), (1, member.asks)):
        for lane, name in some:
            counts = members.asks.setdefault(lane, {})
            counts[name] = counts.get(name, 0) + change


def restate(group: Incident, now: Instant) -> dict[str, AlertReason]:
    """Bring a group's status and summary into line with its members, and give the calls they need."""
    members = group.members or Members()
    needed: dict[str, list[Lane]] = {}
    for lane, counts in members.asks.items():
        for name in (name for name, n in counts.items() if n):
            needed.setdefault(name, []).append(lane)
    lanes = needed.pop("", None)
    move(group, most_urgent(lanes) if lanes else None, now)
    group.summary = _storm_summary(members) if group.kind == "storm" else _backlog_summary(members)
    return {name: AlertReason(most_urgent(lanes), news_of(members)) for name, lanes in needed.items()}


def news_of(members: Members) -> tuple[str, ...]:
    return (f"{members.tickets} {sum(members.findings.values())}",)


def _storm_summary(members: Members) -> str:
    after = f", after {members.before:,} that alerted one by one" if members.before else ""
    more = plural(members.tickets, "more ticket")
    return f"{members.cause} came up on {more}{after}; {members.open:,} still open here."


def _backlog_summary(members: Members) -> str:
    findings = plural(sum(members.findings.values()), "finding")
    settled = max(0, members.tickets - members.surfaced - members.open)
    return (
        f"{findings} on {plural(members.tickets, 'ticket')} came in late."
        f" Already settled: {settled:,}. Alerted one by one: {members.surfaced:,}."
        + (f" Still open, and listed only here: {members.open:,}." if members.open else "")
    )
