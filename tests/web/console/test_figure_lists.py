"""Every figure leads to exactly the tickets that it counts."""

import re
from html import unescape
from unittest.mock import ANY

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from sevwatch.cli import report
from sevwatch.detectors.estimates.headline import miss_trend
from sevwatch.detectors.estimates.samples import EVERYONE
from sevwatch.model.counts import Bucket, Called, Counts, Found, Stratum
from sevwatch.model.facts import Version
from sevwatch.store.tables import TICKETS
from sevwatch.store.transaction import transact
from tests.web.console.conftest import AUDIT_ALL, NO_AUDITS

HACKED = "We were hacked last night."


@pytest.fixture
def busy(timeline):
    """Two days and two models, with every kind of miss, ruling and deadline."""
    timeline.rubric(AUDIT_ALL + "sla: {track: all}")
    for day, model in (("2026-03-02", "old"), ("2026-03-03", "new")):

        def filed(name, severity, body="A question.", model=model, **keys):
            keys = {"confidence": 0.9, "model": model, "agent_id": f"bot-{model}"} | keys
            return timeline.ticket(f"{name}-{model}").classified(severity, body=body, **keys)

        timeline.at(f"{day}T09:00")
        filed("upheld", "P3", HACKED).reviewed("P1", role="expert").escalated()
        filed("dismissed", "P4", HACKED, confidence=0.55).reviewed("P4", role="expert")
        filed("waiting", "P3", HACKED)
        filed("by-review", "P3").reviewed("P1", role="expert")
        filed("news", "P3").at(f"{day}T09:10").message(HACKED)
        filed("audited", "P2", confidence=None).reviewed("P3", purpose="audit")
        timeline.reviewed("P2", "reviewer-2", purpose="audit")
        filed("merged", "P3").merged(f"audited-{model}")
        filed("recalled", "P1").classified("P2", model="other")
        filed("reopened", "P4").status("resolved").at(f"{day}T10:00").status("open").message(HACKED)
    return timeline.advance_to("2026-03-03T12:00")


def links(html):
    return {
        unescape(href): int(n) for href, n in re.findall(r'href="(/tickets\?[^"]+)" data-n="(\d+)"', html)
    }


def ids(client, figure, **given):
    days = {"first_day": "2026-03-01", "last_day": "2026-03-03"}
    found = client.get("/v1/tickets", params=days | given | {"figure": figure}).json()
    return {ticket["ticket_id"] for ticket in found["tickets"]}


@pytest.mark.parametrize("path", ["/", "/?model=old", "/?agent=bot-new&days=1", "/weekly"])
def test_each_link_lists_as_many_as_its_figure_says(busy, console, path):
    client = console("viewer-1")
    html = client.get(path).text
    linked = links(html)

    assert sum(n > 0 for n in linked.values()) > 15
    assert all(n == shown for n, shown in re.findall(r'class="counted"[^>]*data-n="(\d+)">(\d+)', html))
    for address, n in linked.items():
        found = client.get(f"/v1{address}").json()
        assert (found["total"], sum(row["times"] for row in found["tickets"])) == (n, n), address
        assert found["figure"]["unit"] != "ticket" or len(found["tickets"]) == n, address


@pytest.mark.parametrize("last_day", ["2026-03-02", "2026-03-03"])
def test_a_pattern_of_the_weekly_report_lists_the_tickets_of_that_week(busy, console, last_day):
    client = console("viewer-1")
    html = client.get(f"/weekly?last_day={last_day}").text
    linked = re.findall(r'href="(/overrides/tickets[^"]+)" data-n="(\d+)"', html)

    assert linked
    for address, n in linked:
        assert client.get(unescape(address)).text.count('href="/tickets/view') == int(n)


def test_a_number_of_days_is_the_same_days_on_every_page(busy, console):
    client = console("viewer-1")

    def listed(path):
        return set(re.findall(r'href="/tickets/view\?id=([\w-]+)', client.get(path).text))

    assert listed("/overrides/tickets?days=1") == {
        f"{name}-new" for name in ("upheld", "by-review", "audited")
    }
    assert "old" not in client.get("/fix-first?days=1").text.partition("Filed by")[2][:20]


def test_the_weekly_file_links_to_no_ticket(busy, console):
    text = (
        console("viewer-1", busy.restart(public_url="http://127.0.0.1").deployment).get("/weekly/file").text
    )

    assert ("figure=" in text, "like=" in text) == (True, False)


def test_models_stand_side_by_side_unless_one_is_chosen(busy, console):
    busy.ticket("extra").classified("P3", body="A question.", model="new")
    busy.ticket("nameless").classified("P3", body=HACKED)
    client = console("viewer-1")

    table = re.search(r'id="by-model".*?</section>', client.get("/").text, re.DOTALL)[0]

    cells = re.sub("<[^>]+>", " ", table.partition("<tbody>")[2]).split()
    caught = len(ids(client, "caught", model="old"))
    assert cells[8:] == ["Others,", "or", "none", "named", "1"]
    assert cells[:8] == [*("new", "10", f"{caught}", f"{caught * 100:.1f}"), *("old", "9", f"{caught}", ANY)]
    assert "by-model" not in client.get("/?model=old").text


def test_misses_are_told_apart_by_who_caught_them(busy, console):
    client = console("viewer-1")

    def named(figure):
        return {name.removesuffix("-old") for name in ids(client, figure, model="old")}

    assert named("caught") == {"upheld", "waiting", "by-review"}
    assert named("caught_in_review") == {"by-review"}
    assert named("caught_within_60") == {"upheld", "waiting"}
    assert (named("pages_upheld"), named("pages_dismissed")) == ({"upheld"}, {"dismissed"})
    assert ids(client, "classified", model="other") == set()
    assert ids(client, "caught", q="hacked", first_day="2026-03-03") == {"upheld-new", "waiting-new"}


def test_a_long_list_comes_in_pages_that_add_up(busy, console):
    client, seen, start = console("viewer-1"), [], "0"
    while start:
        query = f"figure=classified&first_day=2026-03-02&last_day=2026-03-03&limit=5&start={start}"
        found = client.get(f"/v1/tickets?{query}").json()
        seen, start = seen + [row["ticket_id"] for row in found["tickets"]], found["next"]

    assert len(seen) == len(set(seen)) == found["total"] == 18


def test_a_list_accounts_for_what_it_may_not_name_and_what_has_expired(audited, console):
    audited.classified("P3").ticket("T-2").classified("P3")
    transact(audited.deployment.store, "test", lambda tx: tx.put(TICKETS, "T-2", None))

    html = (
        console("reviewer-1").get("/tickets?figure=classified&first_day=2026-03-02&last_day=2026-03-02").text
    )

    assert "T-1" not in html
    assert "And 1 ticket that you may still be asked to review blind" in html
    assert "1 ticket no longer stored" in html


@pytest.mark.parametrize(
    "query",
    [
        "figure=nonesuch&first_day=2026-03-02&last_day=2026-03-02",
        "figure=caught",
        "figure=caught&first_day=2026-03-02&last_day=2026-03-01",
        "figure=caught&first_day=1026-03-02&last_day=2026-03-01",
        "first_day=2026-03-02",
    ],
)
def test_a_broken_address_is_refused_rather_than_listing_everything(console, query):
    assert console("viewer-1").get(f"/v1/tickets?{query}").status_code == 422


def test_a_filter_stays_visible_where_it_matches_nothing(busy, console):
    html = console("viewer-1").get("/?model=old&days=1").text

    assert '<option value="old" selected>' in html
    assert 'href="/?days=1#figures">Model: old' in html
    assert html.count('class="figure muted">Not known') == 4


def test_the_p1_card_gives_the_floor_alone_where_the_estimate_is_under_it(timeline, console):
    timeline.rubric(AUDIT_ALL).at("09:00").classified("P1").reviewed("P1", purpose="audit")
    timeline.ticket("T-2").classified("P3").reviewed("P1", role="expert")

    html = console("viewer-1").get("/").text

    card = html.partition('id="p1_misclassification_rate_percent"')[2].partition("Target")[0]
    assert re.findall(r"[\d.]+%", card) == ["50%"]
    assert "at least" in card


def test_misses_that_an_earlier_release_counted_are_no_models_zero(timeline, console):
    timeline.rubric(NO_AUDITS).at("09:00").classified("P3", body=HACKED, model="old")

    def forget(tx):
        ticket = tx.get(TICKETS, "T-1")
        tx.counts.apply(ticket.increments, -1)
        ticket.increments = [
            replace(each, cell=replace(each.cell, cause=None, version=None, speed=None))
            if type(each.cell) is Found
            else each
            for each in ticket.increments
        ]
        tx.counts.apply(ticket.increments)
        tx.put(TICKETS, "T-1", ticket)

    transact(timeline.deployment.store, "test", forget)

    client = console("viewer-1")
    assert ids(client, "caught") == {"T-1"}
    assert client.get("/?model=old").text.count('class="figure muted">Not known') == 4


def test_the_weekly_file_quotes_no_customer_and_loads_nothing(busy, console):
    answer = console("viewer-1").get("/weekly/file")

    assert "attachment" in answer.headers["content-disposition"]
    assert "P3 to P1" in answer.text
    assert not re.search("hacked|A question|upheld-|<script|href=|src=", answer.text)
    assert console("viewer-1").get("/weekly?last_day=2030-01-01").status_code == 422


@pytest.mark.parametrize(("flags", "quoted"), [([], False), (["--with-text"], True)])
def test_the_command_writes_the_week_and_quotes_only_if_asked(unaudited, flags, quoted):
    unaudited.classified("P3", body=HACKED).reviewed("P1", role="expert", reason="Ann Lee was locked out")
    folder = str(unaudited.deployment.settings.data_dir)

    done = CliRunner().invoke(
        report.command, ["weekly", "--data", folder, "--last-day", "2026-03-08", *flags]
    )

    assert "2 Mar 2026 to 8 Mar 2026" in done.output
    assert "1 ticket overridden, with 1 missed P1" in done.output
    assert ("Ann Lee" in done.output) == quoted


@pytest.mark.parametrize(
    ("before", "now", "direction"), [(2, 12, "rising"), (12, 2, "falling"), (3, 5, "no_clear_change")]
)
def test_a_trend_is_called_only_beyond_chance(before, now, direction):
    def week(misses):
        counts = Counts()
        counts.add(Bucket("day", 0), Called(Version("bot"), Stratum("P3"), None), 1000)
        counts.add(Bucket("day", 0), Found("critical_underclassified", "page", "open", cause="rule"), misses)
        return counts

    assert miss_trend(week(now), week(before), EVERYONE) == (now, before, direction)
    assert miss_trend(week(now), Counts(), EVERYONE) == (now, None, None)


def test_charts_tell_by_touch_and_keyboard_and_the_week_prints_on_a_page(busy, visit):
    from playwright.sync_api import expect

    page = visit("lead", "viewer", "/", has_touch=True, viewport={"width": 390, "height": 800})
    chart = page.locator("figure", has_text="Missed P1s caught")
    told = chart.locator(".told:visible")
    expect(page.locator("#fix-first")).to_contain_text("P3 to P1")
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    chart.locator(".hover").last.tap()
    expect(told).to_have_text("3 Mar 2026: 3")
    page.keyboard.press("ArrowLeft")
    expect(told).to_have_text("2 Mar 2026: 3")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(3)
    page.get_by_title("Drop this filter").click()
    expect(page.locator("h1")).to_have_text("Tickets")

    paper = page.context.new_page()
    paper.set_content(page.request.get("/weekly/file").text())
    expect(paper.locator("#fixes")).to_contain_text("P3 to P1")
    for size in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", paper.pdf(format=size))) == 1
