"""The daily digest. It is made from counters, so a finding in the digest lane costs nothing on arrival."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from sevwatch.alerts import tables
from sevwatch.alerts.actions import queue_message
from sevwatch.alerts.lookup import count_open
from sevwatch.alerts.settings import AlertSettings
from sevwatch.model.counts import ALL_TIME, Total
from sevwatch.model.findings import Kind
from sevwatch.model.time import Instant, rfc3339, spell_duration
from sevwatch.model.wording import plural
from sevwatch.store.base import Store
from sevwatch.store.findings import list_findings
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, Transaction, read_counts, transact
from sevwatch.streams.live import Live

_LANES = {"page": "Page lane", "notify": "Notify lane", "digest": "Only in this digest"}
_SAMPLED: tuple[Kind, ...] = ("underclassified", "suspected_underclassified")
_EXAMPLES = 5


class _Last(Struct):
    at: Instant
    totals: dict[str, int]


_LAST = Table("digest", _Last)


def last_digest_time(now: Instant, at: str, timezone: str) -> Instant:
    zone = ZoneInfo(timezone)
    today = datetime.combine(datetime.fromtimestamp(now, zone).date(), time.fromisoformat(at), zone)
    return (today if today.timestamp() <= now else today - timedelta(days=1)).timestamp()


def send_digest(deployment: Live[AlertSettings]) -> None:
    """After days of downtime there is one digest, for all of them."""
    settings, store, now = deployment.settings, deployment.store, deployment.loop.wall()
    if settings.digest_at == "never" or not deployment.settled():
        return
    due = last_digest_time(now, settings.digest_at, settings.digest_timezone)

    def work(tx: Transaction) -> None:
        last = tx.get(_LAST, ONLY)
        if last is not None and last.at >= due:
            return
        totals = _totals(store)
        tx.put(_LAST, ONLY, _Last(now, totals))
        if last is not None:
            new = {name: n - last.totals.get(name, 0) for name, n in totals.items()}
            title = f"Daily digest: the last {spell_duration(round((now - last.at) / 60) * 60)}"
            text = "\n".join([*_counted(new), *_examples(store, last.at), *_standing(store, now)])
            queue_message(tx, settings, f"digest-{int(due)}", title, text, now)

    transact(store, "digest", work)


def _totals(store: Store) -> dict[str, int]:
    totals = {"calls": 0}
    for cell, amount in read_counts(store, [ALL_TIME]).summed(Total).items():
        if cell.name == "classifications":
            totals["calls"] += amount.n
        elif cell.name == "findings":
            totals[" ".join(cell.labels)] = amount.n
    return totals


def _counted(new: dict[str, int]) -> list[str]:
    calls = new.pop("calls")
    lines = [f"{plural(calls, 'classification')} checked, {plural(sum(new.values()), 'finding')}."]
    for lane, label in _LANES.items():
        found = sorted((-n, name.split()[0]) for name, n in new.items() if n and name.endswith(f" {lane}"))
        if found:
            lines.append(f"{label}: {', '.join(f'{-n:,} {kind}' for n, kind in found)}.")
    return lines


def _examples(store: Store, since: Instant) -> list[str]:
    found = [f for kind in _SAMPLED for f in list_findings(store, kind=kind, status="open", limit=50)]
    told = [f for f in found if f.lane == "digest" and f.at >= since and not f.synthetic]
    worst = sorted(told, key=lambda finding: (finding.expected, -finding.at))[:_EXAMPLES]
    return [f"• {finding.ticket_id}: {finding.summary}" for finding in worst]


def _standing(store: Store, now: Instant) -> list[str]:
    incidents, queued = count_open(store), store.size("queue")
    lines = [
        f"Open now: {plural(incidents['page'], 'page')}, {plural(incidents['notify'], 'other incident')},"
        f" {plural(queued, 'ticket')} to review."
    ]
    if failing := store.size(tables.FAILING):
        lines.append(f"Failed deliveries: {failing:,}.")
    for silence in tables.active_silences(store, now)[:_EXAMPLES]:
        lines.append(
            f"Silence {silence.id}, by {silence.owner}, lasts until {rfc3339(int(silence.ends_at))}."
        )
    return lines
