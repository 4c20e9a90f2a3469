"""The console in headless Chromium. Every field holds text that would act if it were taken for markup."""

import json

import pytest
from playwright.sync_api import expect

from sevwatch.runtime.jobs.alerts import alert_jobs
from sevwatch.web import background
from sevwatch.web.console.navigation import NAVIGATION
from sevwatch.web.console.rendering import url
from tests.support.processes import sevwatch
from tests.support.timeline import TAKEOVER

HOSTILE = "\"'></textarea></title><script>alert(1)</script><img src=x onerror=alert(2) data-injected>{{7*7}}"


@pytest.fixture
def visit(visit):
    return lambda name, role, path, **options: visit(f"{name} {HOSTILE}", role, path, **options)


def hostile_ticket(timeline, ticket_id, **keys):
    named = dict.fromkeys(
        ("subject", "reasoning", "agent_id", "model", "prompt_version", "customer_id"), HOSTILE
    )
    said = {
        "body": f"{TAKEOVER} &lt;script&gt;alert(3)&lt;/script&gt; {HOSTILE}",
        "fields": {HOSTILE: HOSTILE},
    }
    timeline.ticket(f"{ticket_id} {HOSTILE}").classified(
        "P3", url="javascript:alert(4)", **named | said | keys
    )


def is_inert(page):
    return page.locator("[data-injected], main script, [href^=javascript]").count() == 0


def give(page, key, reason):
    assert is_inert(page)
    page.keyboard.press(key)
    page.keyboard.press("Enter")
    page.keyboard.insert_text(reason)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def go(page, *keys):
    with page.expect_navigation():
        for key in keys:
            page.keyboard.press(key)


def test_a_review_takes_one_key_and_a_reason(unaudited, visit):
    for ticket_id in ("T-1", "T-2"):
        hostile_ticket(unaudited, ticket_id)
    page = visit("one", "expert", "/")
    go(page, "g", "q")
    go(page, "j", "Enter")
    expect(page.locator("mark").first).to_contain_text("a password reset")
    go(page, "s")
    expect(page.locator(".heading p")).to_contain_text("T-2")

    give(page, "1", f"1 takeover {HOSTILE}")

    expect(page.get_by_role("status")).to_contain_text(f"Recorded P1 for T-2 {HOSTILE}")
    assert unaudited.only("override").ticket_id == f"T-2 {HOSTILE}"
    go(page, "g", "p")
    page.get_by_text("Write it up").click()
    page.get_by_label("Owner").fill(HOSTILE)
    page.get_by_label("What went wrong").fill(HOSTILE)
    page.get_by_role("button", name="Save and close").click()
    page.get_by_role("link", name="Closed", exact=True).click()
    expect(page.locator("p.words")).to_have_text(HOSTILE)
    assert is_inert(page)


def test_a_disagreement_is_blind_until_an_expert_decides(unaudited, visit):
    hostile_ticket(unaudited, "T-1")
    give(visit("one", "reviewer", "/queue/review"), "1", f"first view {HOSTILE}")
    second = visit("two", "reviewer", "/queue/review")
    expect(second.locator("main")).not_to_contain_text("first view")
    give(second, "3", f"second view {HOSTILE}")
    expect(second.locator("main")).to_contain_text("Nothing is waiting for you")

    expert = visit("three", "expert", "/queue/review")
    expect(expert.locator(".timeline .review .words")).to_have_text(
        [f"first view {HOSTILE}", f"second view {HOSTILE}"]
    )
    give(expert, "1", HOSTILE)

    assert unaudited.only("review_disagreement").status == "resolved"
    assert unaudited.only("override").expected == "P1"


def test_a_calibration_from_the_draw_to_adjudication(unaudited, visit):
    for ticket_id in ("T-1", "T-2"):
        hostile_ticket(unaudited, ticket_id)
    expert = visit("three", "expert", "/calibration")
    expert.get_by_label("Seed").fill(HOSTILE[:64])
    expert.get_by_role("button", name="Draw a session").click()
    expect(expert.locator(".heading code")).to_have_text(HOSTILE[:64])
    for name, keys in (("one", "11"), ("two", "12")):
        page = visit(name, "reviewer", f"{expert.url}/label")
        for key in keys:
            expect(page.locator("main")).not_to_contain_text("T-")
            give(page, key, HOSTILE)

    expert.get_by_text("Close the session").click()
    expert.get_by_role("button", name="Take no more labels").click()
    expect(expert.locator(".figure").first).to_have_text("50%")
    expert.get_by_label("High").check()
    expert.get_by_label("Reason").fill(HOSTILE)
    expert.get_by_role("button", name="Record beside the labels").click()

    expect(expert.locator("#ticket-2 .note")).to_contain_text(f"P2 Adjudicated by three {HOSTILE}: {HOSTILE}")
    expect(expert.locator(".figure").first).to_have_text("50%")
    assert is_inert(expert)
    assert unaudited.findings("override") == []


def test_every_page_is_inert_and_fits_a_phone(audited, visit):
    hostile_ticket(audited, "T-1", confidence=0.3)
    hostile_ticket(audited, "T-2")
    audited.reviewed("P1", HOSTILE, role="expert", reason=HOSTILE, annotation={"pattern": HOSTILE})
    audited.escalated(to=HOSTILE, by=HOSTILE).send({"type": HOSTILE, "ticket_id": HOSTILE})
    tracker = next(job for job in alert_jobs(audited.deployment) if job.name == "incidents")
    tracker.run()
    page = visit("one", "owner", "/silences", viewport={"width": 380, "height": 700}, color_scheme="dark")
    page.request.post("/v1/silences", data={"tickets": HOSTILE, "duration": "1h", "reason": HOSTILE})
    others = [url("/tickets/view", id=f"T-2 {HOSTILE}"), url("/tickets", q=HOSTILE), url("/", agent=HOSTILE)]

    faults = {}
    for path in [link.path for link in NAVIGATION] + others:
        status = page.goto(path).status
        too_wide = page.evaluate("document.documentElement.scrollWidth - innerWidth")
        if (status, is_inert(page), too_wide) != (200, True, 0):
            faults[path] = status, is_inert(page), too_wide
    page.goto("/explain")
    for label in ("Subject", "Message", "Fields"):
        page.get_by_label(label).fill(f"{HOSTILE}={TAKEOVER}")
    go(page, "Control+Enter")

    assert faults == {}
    expect(page.get_by_label("Message")).to_have_value(f"{HOSTILE}={TAKEOVER}")
    assert is_inert(page)


def test_the_report_is_styled_and_inert_with_nothing_beside_it(browser, tmp_path):
    call = {"type": "ticket.classified", "at": "2026-03-02T09:00:00Z", "severity": "P3", "body": TAKEOVER}
    event = call | {"ticket_id": HOSTILE, "subject": HOSTILE, "url": "javascript:alert(1)"}
    sevwatch("check", "-", "--report", tmp_path / "report.html", stdin=json.dumps(event))
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))

    page.goto((tmp_path / "report.html").as_uri())

    expect(page.locator("h1")).to_have_text("1 likely missed P1 in 1 ticket")
    expect(page.locator("td b")).to_have_text(HOSTILE)
    expect(page.locator(".card").first).to_have_css("border-radius", "12px")
    assert (is_inert(page), len(requests)) == (True, 1)
    page.close()


def test_a_filter_is_set_shown_and_dropped(unaudited, visit):
    hostile_ticket(unaudited, "T-1")
    unaudited.ticket("T-2").classified("P3", model="plain")
    page = visit("vera", "viewer", "/tickets")

    page.get_by_label("Model").fill(HOSTILE)
    page.get_by_role("button", name="Search").click()
    expect(page.locator("main tbody tr")).to_have_count(1)
    assert is_inert(page)
    page.get_by_title("Drop this filter").click()

    expect(page.locator("main tbody tr")).to_have_count(2)


def test_a_slow_backtest_shows_its_progress_and_then_its_result(unaudited, visit, app_for, monkeypatch):
    hostile_ticket(unaudited, "T-1")
    monkeypatch.setattr(background, "PATIENCE", 0.05)
    page = visit("erin", "expert", "/rubric/backtest")
    patch = f"# {HOSTILE}\nrules: [{{id: big, rule: IF order_value > $5 THEN P1}}]"

    with app_for(unaudited.deployment).state.jobs._heavy:
        page.locator("textarea").fill(patch)
        page.get_by_role("button", name="Backtest").click()
        expect(page.get_by_role("progressbar")).to_be_visible()

    expect(page.get_by_text("P1s gained")).to_be_visible()
    expect(page.locator("textarea")).to_have_value(patch)
