"""Comparing what the cluster stored and published with what was sent, and with `sevwatch check`."""

import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from msgspec import to_builtins

from benchmarks.chaos.upgrade import OLD_TICKETS
from sevwatch.detectors.estimates.figures import overrides, rule_mismatch_rate
from sevwatch.detectors.estimates.metrics import five_metrics
from sevwatch.model.counts import ALL_TIME, Counts, Found
from sevwatch.model.facts import Judged
from sevwatch.model.time import rfc3339
from sevwatch.rules import load_rubric
from sevwatch.store.tables import DEAD_LETTERS, TICKETS
from sevwatch.store.transaction import read_counts, stored_buckets


def judge_run(cluster, traffic, until):
    """By kind, what is missing or not as it should be; what was applied twice; how many findings were due."""
    tickets = list(TICKETS.listed(cluster.store, TICKETS.name))
    letters = list(DEAD_LETTERS.listed(cluster.store, DEAD_LETTERS.name))
    counts = read_counts(cluster.store, stored_buckets(cluster.store))
    findings = [finding for finding in cluster.findings() if finding.ticket_id]
    stored = {(ticket.id, fact.id) for ticket in tickets for fact in ticket.facts}

    # The old release judges by its own rules, so of its tickets only the pages for a rule are compared.
    current = [event for event in traffic.events if not _old(event["ticket_id"])]
    with ThreadPoolExecutor() as pool:
        listing = pool.submit(_check, cluster, traffic.events, until, "jsonl")
        summary = json.loads(_check(cluster, current, until, "json"))
    lines = map(json.loads, listing.result().splitlines())
    expected = {
        line["id"]: line
        for line in lines
        if _compared(line.get("ticket_id"), line["kind"], line.get("rules"))
    }
    found = {(f.id, f.status) for f in findings if _compared(f.ticket_id, f.kind, f.rules)}
    differing = found ^ {(key, f["status"]) for key, f in expected.items()}
    for key, status in sorted(differing)[:20]:
        print(
            f"finding {key} is {status} only in",
            "Redis" if (key, status) in found else "check",
            file=sys.stderr,
        )
    unlike_tickets = _counts_unlike_tickets(counts, tickets)
    counts.apply((each for ticket in tickets if _old(ticket.id) for each in ticket.increments), -1)
    lost = {
        "events": sum((event["ticket_id"], event["id"]) not in stored for event in traffic.events),
        "dead_letters": len(set(traffic.poison) ^ {letter.raw for letter in letters}),
        "findings": len({key for key, _ in differing}),
        "counts": _counts_unlike_check(counts, summary, expected) + unlike_tickets,
        "published": _unpublished(cluster, findings, letters),
    }
    verdicts = sum(type(fact) is Judged for ticket in tickets for fact in ticket.facts)
    return lost, _duplicated(cluster, len(traffic.events) + verdicts), len(expected)


def _old(ticket_id):
    return ticket_id.startswith(OLD_TICKETS)


def _compared(ticket_id, kind, rules):
    return ticket_id and ((kind == "critical_underclassified" and rules) or not _old(ticket_id))


def _duplicated(cluster, events):
    """Each record is tallied in the commit that applies it, so one applied twice is tallied twice."""
    in_kafka = sum(extent.end for extent in cluster.admin.extents([cluster.topic]).values())
    tallies = Counter(cluster.events())
    return max(0, tallies["accepted"] - events, tallies.total() - in_kafka)


def _check(cluster, events, until, form):
    file = cluster.folder / f"for-{form}.jsonl"
    with file.open("w") as lines:
        lines.writelines(json.dumps(event) + "\n" for event in events)
    done = cluster.run("check", file, "--until", rfc3339(until), "--format", form)
    if done.returncode:
        raise RuntimeError(f"sevwatch check failed: {done.stderr}")
    return done.stdout


def _counts_unlike_check(counts, summary, expected):
    kinds = Counter()
    for cell, amount in counts.summed(Found).items():
        kinds[cell.kind] += 0 if cell.rule else amount.n
    metrics = to_builtins(five_metrics(counts, load_rubric(None).policy))
    pairs = [
        (to_builtins(overrides(counts)), summary["overrides"]),
        (to_builtins(rule_mismatch_rate(counts)), summary["rule_mismatches"]),
        # The two audited rates are left out: which tickets are drawn depends on what had arrived by then.
        *((metrics[name], summary["metrics"][name]) for name in metrics if "misclassification" not in name),
        *((kinds[kind], summary["findings"][kind]) for kind in {f["kind"] for f in expected.values()}),
    ]
    return sum(json.loads(json.dumps(ours)) != theirs for ours, theirs in pairs)


def _counts_unlike_tickets(counts, tickets):
    difference = Counts()
    for bucket, cells in counts.buckets.items():
        for cell, amount in cells.items() if bucket != ALL_TIME else ():
            difference.add(bucket, cell, amount.n, amount.total)
    difference.apply((increment for ticket in tickets for increment in ticket.increments), -1)
    return sum(bool(a.n or a.total) for cells in difference.buckets.values() for a in cells.values())


def _unpublished(cluster, findings, letters):
    findings_topic, refinement_topic, letters_topic = map(cluster.published, cluster.settings.output_topics)
    last_status = {record["id"]: record["status"] for record in findings_topic}
    overridden = {finding.id for finding in findings if finding.kind == "override"}
    return (
        sum(last_status.get(finding.id) != finding.status for finding in findings)
        + len(overridden - {record["id"] for record in refinement_topic})
        + len({letter.id for letter in letters} - {record["id"] for record in letters_topic})
    )
