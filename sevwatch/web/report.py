"""The outcome of `check` as one HTML page that loads nothing and runs nothing."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256

from markupsafe import Markup

from sevwatch.check.outcome import Outcome
from sevwatch.check.summary import days_covered, notes, pages_by_rule
from sevwatch.model.counts import Found
from sevwatch.web.console.charts import Chart, totals
from sevwatch.web.console.figures import for_template, measure
from sevwatch.web.console.rendering import STATIC, TEMPLATES


def render_report(outcome: Outcome) -> str:
    policy = outcome.rubric.policy
    measured = measure(outcome.counts, policy)
    style = (STATIC / "console.css").read_text(encoding="utf-8")
    return TEMPLATES.get_template("report.html").render(
        for_template(measured, policy),
        style=Markup(style),
        style_hash=b64encode(sha256(style.encode()).digest()).decode(),
        outcome=outcome,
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
