"""Comparing what the cluster stored and published with what was sent, and with `sevwatch check`."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from msgspec import to_builtins

from sevwatch.detectors.estimates.figures import overrides, rule_mismatch_rate
from sevwatch.detectors.estimates.metrics import five_metrics
from sevwatch.model.counts import ALL_TIME, Counts, Found
from sevwatch.model.time import rfc3339
from sevwatch.rules import load_rubric
from sevwatch.store.tables import DEAD_LETTERS, TICKETS
from sevwatch.store.transaction import read_counts, stored_buckets


def losses(cluster, traffic, until):
    """By kind, how many things are missing or not as they should be; and how many findings were due."""
    file = cluster.folder / "events.jsonl"
    file.write_text("".join(json.dumps(event) + "\n" for event in traffic.events))
    tickets = list(TICKETS.listed(cluster.store, TICKETS.name))
    letters = list(DEAD_LETTERS.listed(cluster.store, DEAD_LETTERS.name))
    counts = read_counts(cluster.store, stored_buckets(cluster.store))
    findings = [finding for finding in cluster.findings() if finding.ticket_id]

    stored = {(ticket.id, fact.id) for ticket in tickets for fact in ticket.facts}
    with ThreadPoolExecutor() as pool:
        listing, figures = pool.map(partial(_check, cluster, file, until), ["jsonl", "json"])
    lines, summary = map(json.loads, listing.splitlines()), json.loads(figures)
    expected = {line["id"]: line for line in lines if line.get("ticket_id")}
    differing = {(f.id, f.status) for f in findings} ^ {(key, f["status"]) for key, f in expected.items()}
    return {
        "events": sum((event["ticket_id"], event["id"]) not in stored for event in traffic.events),
        "dead_letters": len(set(traffic.poison) ^ {letter.raw for letter in letters}),
        "findings": len({key for key, _ in differing}),
        "counts": _counts_unlike_check(counts, summary, expected) + _counts_unlike_tickets(counts, tickets),
        "published": _unpublished(cluster, findings, letters),
    }, len(expected)


def duplicated(cluster, traffic):
    """Each record is tallied in the commit that applies it, so one applied twice is tallied twice."""
    in_kafka = sum(extent.end for extent in cluster.admin.extents([cluster.topic]).values())
    tallies = Counter(cluster.events())
    accepted_twice = tallies["accepted"] - len(traffic.events)
    seen_twice = tallies["duplicate"] + tallies["rejected"] - (in_kafka - len(traffic.events))
    return max(0, accepted_twice) + max(0, seen_twice)


def _check(cluster, file, until, form):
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
