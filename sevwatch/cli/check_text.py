"""The outcome of `check`, for a person at a terminal. What needs action comes first."""

from collections.abc import Iterator

import typer

from sevwatch.check.outcome import Outcome
from sevwatch.check.summary import days_covered, headline_without_text, notes, pages_by_rule
from sevwatch.check.tally import Miss
from sevwatch.detectors.estimates.figures import overrides, severity_changes
from sevwatch.detectors.estimates.metrics import Metric, five_metrics
from sevwatch.detectors.estimates.wording import METRIC_NAMES
from sevwatch.model.escaping import one_line
from sevwatch.model.findings import KINDS
from sevwatch.model.time import NEVER, Instant, rfc3339, spell_duration

_REJECTS_SHOWN = 5


def text_lines(outcome: Outcome, most: int) -> Iterator[str]:
    sections = [
        *_misses(outcome, most),
        *_surges(outcome, most),
        _pages(outcome),
        _findings(outcome),
        _metrics(outcome),
        _input(outcome),
    ]
    if said := notes(outcome):
        sections.append(("Notes", [f"- {one_line(note, 600)}" for note in said]))
    for index, (title, lines) in enumerate(sections):
        yield ("\n" if index else "") + typer.style(title, bold=True)
        yield from (f"  {line}" for line in lines)


def _minute(instant: Instant) -> str:
    return rfc3339(int(instant))[:16].replace("T", " ")


def _misses(outcome: Outcome, most: int) -> Iterator[tuple[str, list[str]]]:
    groups = (
        ("Likely missed P1s", True, outcome.likely_misses, most),
        ("Possible P1s, on weaker evidence", False, outcome.suspected_misses, most // 2),
    )
    for title, critical, total, room in groups:
        alike = [m for m in outcome.misses if (m.finding.kind == "critical_underclassified") == critical]
        listed = alike[:room]
        lines = [line for miss in listed for line in _miss(miss)]
        if total > len(listed):
            lines.append(f"… and {total - len(listed):,} more; --format jsonl lists them all")
        if critical and (headline := headline_without_text(outcome)):
            yield headline, [*lines, "The notes below say what the input lacks."]
        elif total or critical:
            yield f"{title}: {total:,}", lines


def _miss(miss: Miss) -> Iterator[str]:
    finding = miss.finding
    waited = f"{'still waiting after' if miss.waiting else 'waited'} {spell_duration(miss.waited)}"
    name = typer.style(one_line(finding.ticket_id or "", 60), fg="red" if miss.waiting else None, bold=True)
    yield f"{name}  {_minute(finding.at)}  {waited}  {one_line(miss.subject or '', 60)}".rstrip()
    if miss.sentence:
        yield f"    “{one_line(miss.sentence)}”"
    later = " The facts came after the agent's call." if finding.after_new_facts else ""
    yield f"    {one_line(finding.summary)}{later}"


def _surges(outcome: Outcome, most: int) -> Iterator[tuple[str, list[str]]]:
    lines = []
    for surge, label in sorted(outcome.surges, key=lambda each: -each[0].count)[:most]:
        seen = f"seen after {spell_duration(surge.at - surge.began)}"
        about = f"“{label.phrase}”" if label.phrase else ""
        lines += [
            f"{_minute(surge.at)}  {surge.lane}  {seen}  {about}".rstrip(),
            f"    {surge.finding().summary}",
        ]
    if len(outcome.surges) > most:
        lines.append(f"… and {len(outcome.surges) - most:,} smaller; --format jsonl lists them all")
    if outcome.surges:
        yield f"Surges: {len(outcome.surges):,}", lines


def _pages(outcome: Outcome) -> tuple[str, list[str]]:
    pages = pages_by_rule(outcome)
    width = max((len(each.cause) for each in pages), default=0)
    lines = [f"{each.cause:<{width}}  {each.per_day:8.2f}  ({each.pages:,} in all)" for each in pages]
    days = days_covered(outcome)
    return f"Pages per day by rule, over {days:,.0f} day{'s' * (days != 1)}", lines or ["none"]


def _findings(outcome: Outcome) -> tuple[str, list[str]]:
    lines = [f"{kind:<27}{outcome.findings[kind]:>9,}" for kind in KINDS if outcome.findings[kind]]
    for trend in [trend for trend in outcome.trends if trend.status == "open"][:10]:
        lines.append(f"Raised {_minute(trend.at)} and not cleared: {one_line(trend.summary, 300)}")
    changed = overrides(outcome.counts)
    if changed.tickets:
        lines.append(
            f"Tickets overridden: {changed.tickets:,}. In the end {changed.raised:,} were raised"
            f" ({changed.missed_p1:,} from P3 or P4 to P1) and {changed.lowered:,} lowered."
        )
    if (moved := severity_changes(outcome.counts)).raised or moved.lowered:
        lines.append(
            f"Changes of severity, which are not errors of the agent: {moved.raised:,} raised after new facts"
            f" and {moved.lowered:,} lowered once handled."
        )
    return f"Findings: {outcome.findings.total():,}", lines


def _metrics(outcome: Outcome) -> tuple[str, list[str]]:
    lines = []
    for name, metric in five_metrics(outcome.counts, outcome.rubric.policy).items():
        title, lacking = METRIC_NAMES[name]
        lines.append(f"{title:<27}{_metric(metric, lacking, name.endswith('percent'))}")
    return "The five metrics", lines


def _metric(metric: Metric, lacking: str, percent: bool) -> str:
    state = metric.state.replace("_", " ")
    floor = ""
    if metric.floor_percent is not None:
        floor = f"; at least {metric.floor_percent:.1f}%, from {metric.confirmed_misses:,} confirmed"
    if metric.value is None:
        return f"{state}: {lacking}{floor}" if metric.state != "alert" else f"alert: not audited{floor}"
    if metric.floor_says_more:
        return f"{state}{floor}"
    floor = floor and f"; {metric.confirmed_misses:,} confirmed"
    value = f"{metric.value:.1f}%" if percent else f"{metric.value:.2f}"
    if metric.low is not None and metric.high is not None:
        value += f" ({metric.low:.1f} to {metric.high:.1f})"
    return f"{value}, n = {metric.n:,}: {state}{floor}"


def _input(outcome: Outcome) -> tuple[str, list[str]]:
    accounts = outcome.accounts
    totals = accounts.totals()
    lines = [f"{one_line(file.name)}: {file.format}" for file in accounts.files]
    lines.append("Rows: " + ", ".join(f"{n:,} {result}" for result, n in totals.items()))
    lines += [
        f"  {one_line(row.file)}:{row.row}: {one_line(row.reason, 300)}"
        for row in accounts.first_rejected[:_REJECTS_SHOWN]
    ]
    if totals["rejected"] > _REJECTS_SHOWN:
        lines.append("  … --rejects FILE lists every rejected and duplicate row")
    if outcome.first_at != NEVER:
        span = f"{_minute(outcome.first_at)} to {_minute(outcome.now)} UTC"
        lines.append(f"Tickets: {outcome.tickets:,}, from {span}, under rubric {outcome.rubric.version}")
    return "Input", lines
