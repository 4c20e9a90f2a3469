"""The outcome of `check` as one HTML page that loads nothing and runs nothing."""

from collections import Counter

from sevwatch.check.outcome import Outcome
from sevwatch.check.summary import days_covered, headline_without_text, notes, pages_by_rule
from sevwatch.model.counts import Found
from sevwatch.web.console.charts import Chart, totals
from sevwatch.web.console.figures import Period, for_template, measure
from sevwatch.web.console.rendering import standalone


def render_report(outcome: Outcome) -> str:
    policy = outcome.rubric.policy
    measured = measure(outcome.counts, policy)
    return standalone(
        "report.html",
        **for_template(measured, policy, Period(outcome.counts)),
        outcome=outcome,
        headline=headline_without_text(outcome),
        likely=[miss for miss in outcome.misses if miss.finding.kind == "critical_underclassified"],
        possible=[miss for miss in outcome.misses if miss.finding.kind != "critical_underclassified"],
        pages=pages_by_rule(outcome),
        paged=_paged(outcome, [day.day for day in measured.trends]),
        days=round(days_covered(outcome)),
        totals=outcome.accounts.totals(),
        notes=notes(outcome),
    )


def _paged(outcome: Outcome, days: list[int]) -> Chart:
    pages: Counter[int] = Counter()
    for day, cell, amount in outcome.counts.dated(Found):
        if cell.lane == "page" and not cell.rule:
            pages[day] += amount.n
    return totals("Findings that page", {day: pages[day] for day in days})
