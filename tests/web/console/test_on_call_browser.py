"""Being on call in a browser. The page's clock is the test's, so nothing here waits for time to pass."""

from playwright.sync_api import expect

from sevwatch.alerts.tracker import Tracker
from sevwatch.runtime.jobs.surges import SurgeJob
from tests.support.browser import press, press_while_signed_out
from tests.support.timeline import TAKEOVER

PHONE = {"viewport": {"width": 390, "height": 664}}


def takeover(timeline, ticket_id):
    timeline.ticket(ticket_id).classified("P3", body=TAKEOVER)
    tracker = Tracker(timeline.deployment)
    while tracker.run() or tracker.run():
        pass
    return timeline


def with_a_still_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.reload()
    return page


def test_an_open_page_counts_down_learns_of_new_pages_and_says_when_it_is_cut_off(unaudited, visit):
    takeover(unaudited, "T-1").at("09:28")
    page = with_a_still_clock(visit("ann", "reviewer", "/", token=True))
    left, lost = page.locator("[data-row*='T-1'] [data-left]"), page.locator("#lost")
    expect(left).to_have_text("2m left")

    page.context.set_offline(True)
    page.clock.fast_forward(90_000)
    expect(left).to_have_text("30s left")
    expect(lost).to_contain_text("Lost contact")
    page.clock.fast_forward(31_000)
    expect(left).to_have_text("Deadline missed")

    page.get_by_role("button", name="Acknowledge").focus()
    takeover(unaudited.at("09:31"), "T-2")
    page.context.set_offline(False)
    expect(page.locator("#open-pages tr")).to_have_count(2)
    expect(page).to_have_title("(2) Overview · sevwatch")
    expect(lost).to_have_count(0)
    expect(left).to_have_text("Deadline missed 1m ago")
    expect(page.locator("[data-row*='T-1'] button")).to_be_focused()

    page.context.clear_cookies()
    page.clock.fast_forward(15_000)
    expect(lost).to_contain_text("sign-in has expired")


def test_acknowledging_survives_an_expired_sign_in_a_colleague_back_and_a_slip(unaudited, visit):
    takeover(unaudited, "T-1")
    page = visit("ann", "reviewer", "/tickets/view?id=T-1", token=True)
    colleague = with_a_still_clock(visit("bob", "reviewer", "/incidents", token=True))
    button = page.get_by_role("button", name="Acknowledge")

    page.context.clear_cookies()
    button.click()
    expect(page.locator("form [role=alert]")).to_contain_text("sign-in has expired")
    page.request.post("/sign-in", form={"token": page.token}, max_redirects=0)
    button.click()
    expect(page.locator(".incidents")).to_contain_text("Acknowledged by ann")
    colleague.get_by_role("button", name="Acknowledge").click()
    expect(colleague.locator("form [role=alert]")).to_contain_text("acknowledged already, by ann")

    page.goto("/silences")
    page.go_back()
    page.get_by_role("button", name="Undo").click()

    expect(page.locator(".timeline")).to_contain_text("Acknowledgement undone by ann")
    expect(button).to_be_visible()


def test_a_button_that_has_just_come_under_the_finger_takes_no_press(unaudited, visit):
    takeover(takeover(unaudited, "T-1").at("09:01"), "T-2")
    page = with_a_still_clock(visit("ann", "reviewer", "/", **PHONE))
    animations = page.context.new_cdp_session(page)
    animations.send("Animation.setPlaybackRate", {"playbackRate": 0})
    first, second = (page.locator(f"[data-row*='{ticket_id}'] button") for ticket_id in ("T-1", "T-2"))

    with page.expect_navigation():
        first.press("Enter")
    expect(second).to_have_css("pointer-events", "none")

    takeover(unaudited.at("09:02"), "T-3")
    page.clock.fast_forward(15_000)
    expect(page.locator("#open-pages tr")).to_have_count(3)
    expect(second).to_have_css("pointer-events", "auto")
    expect(page.locator("[data-row*='T-3'] button")).to_have_css("pointer-events", "none")
    expect(first).to_have_css("pointer-events", "none")


def test_a_ticket_that_is_escalated_elsewhere_stops_counting_and_keeps_what_was_typed(unaudited, visit):
    takeover(unaudited, "T-1")
    page = with_a_still_clock(visit("ann", "reviewer", "/queue/review"))
    page.get_by_label("Reason").fill("half a thought")

    takeover(unaudited.escalated(by="lee"), "T-2")
    page.clock.fast_forward(15_000)

    expect(page.locator(".timeline")).to_contain_text("Escalated by lee")
    expect(page.locator("[data-left], #lost")).to_have_count(0)
    expect(page.get_by_label("Reason")).to_have_value("half a thought")
    expect(page.get_by_label("Reason")).to_be_focused()


def test_a_phone_has_the_page_on_its_first_screen_and_figures_keep_their_labels(unaudited, visit):
    takeover(unaudited, "RULED").reviewed("P1", role="expert").escalated()
    takeover(unaudited, "T-1")
    page = visit("ann", "expert", "/", **PHONE)

    for path in ("/", "/incidents", "/tickets/view?id=T-1"):
        page.goto(path)
        button = page.get_by_role("button", name="Acknowledge")
        expect(page.locator(".incidents [data-left]")).to_be_in_viewport(ratio=1)
        expect(button).to_be_in_viewport(ratio=1)
        assert button.bounding_box()["height"] >= 44

    page.goto("/overrides")
    expect(page.locator("td.num").first).to_be_visible()
    labelled = (
        "cell => cell.closest('table').tHead?.offsetHeight || getComputedStyle(cell, ':before').content"
    )
    assert "none" not in [each.evaluate(labelled) for each in page.locator("tr:has(.wide) td.num").all()]


def test_an_expected_surge_survives_an_expired_sign_in_a_colleague_back_and_a_slip(unaudited, visit):
    for n in range(12):
        unaudited.at(f"{9 + n:02}:00").ticket(f"old-{n}").classified(
            "P3", body="My invoice?", customer_id=str(n)
        )
    for n in range(25):
        unaudited.at(f"22:{n // 3:02}").ticket(f"T-{n}").classified(
            "P3", body="No screen", customer_id=str(n)
        )
    SurgeJob(unaudited.at("22:10").deployment).run()
    path = f"/surges/{unaudited.only('ticket_surge').id}"
    page, colleague = (visit(name, "expert", path, token=True) for name in ("ann", "bob"))
    for each in (page, colleague):
        each.get_by_text("Mark as expected").click()

    press_while_signed_out(page, "End its alert")
    press(page, "End its alert", "marked by ann")
    press(colleague, "End its alert", "marked by ann")
    assert unaudited.only("ticket_surge").status == "resolved"
    page.goto("/surges")
    page.go_back()
    press(page, "Alert for it after all", "no longer marked")

    assert unaudited.only("ticket_surge").status == "open"
