"""An owner's forms in a browser, with slips, an expired sign-in and a colleague at work too."""

from playwright.sync_api import expect

from sevwatch.store.tables import TICKETS
from sevwatch.streams.intake import dead_letter
from sevwatch.web import background
from tests.support.browser import press, press_while_signed_out
from tests.support.refinement import BREACH, RUBRIC, under_small_rubric

PATCH = "signals: {dispute: {phrases: [%s]}}\nrules: [{id: dispute, rule: IF dispute THEN P1}]\n"


def test_what_goes_in_force_is_what_was_on_the_screen(timeline, visit):
    under_small_rubric(timeline).at("09:00").classified("P3", body="I will file a chargeback.")
    page, colleague = (visit(name, "owner", "/rubric/backtest", token=True) for name in ("ann", "bob"))
    box, in_force = page.get_by_label("A patch"), timeline.deployment.loop.rubric

    box.fill(PATCH % "chargebak" + "version: small")
    press(page, "Backtest", "give this version a new name")
    expect(box).to_have_value(PATCH % "chargebak" + "version: small")
    box.fill(PATCH % "chargebak")
    press(page, "Backtest", "No past ticket")
    box.fill(PATCH % "chargeback")
    press(page, "Run in shadow", "Nothing was approved")
    expect(page.locator("#p1_gained")).to_contain_text("T-1")
    assert in_force().version == "small"
    with page.expect_navigation():
        page.get_by_role("link", name="T-1").click()
    page.go_back()
    expect(box).to_have_value(PATCH % "chargeback")
    expect(page.locator("#p1_gained")).to_contain_text("T-1")

    colleague.get_by_label("A patch").fill("rules: [{id: big, rule: IF amount > 9 THEN P2}]")
    press(colleague, "Backtest", "What changes")
    press(colleague, "Run in shadow", "is in force.")
    press_while_signed_out(page, "Run in shadow")
    press(page, "Run in shadow", "bob has put version")
    press(page, "Run in shadow", "Backtest to promote")
    assert in_force().spec.signals["dispute"].phrases == ("chargeback",)
    page.go_back()
    expect(box).to_be_editable()
    page.goto("/rubric")

    page.locator("tr", has_text="dispute").get_by_role("button", name="Backtest to promote").click()
    page.get_by_label("dispute will").select_option("review")
    press(page, "Promote", "Nothing was approved")
    press(page, "Promote", "Asks for a review")
    press(page, "Backtest to enforce", "What changes")
    press(page, "Promote", "Versions")
    assert in_force().rules["dispute"].mode == "enforce"

    page.get_by_role("link", name="Change it").click()
    expect(page.locator("main pre")).to_have_text(["mode: enforce", "mode: review"])
    press(page, "Roll back", "Asks for a review")
    assert (in_force().rules["dispute"].mode, in_force().rules["big"].mode) == ("review", "shadow")


def test_a_misspelt_signal_is_named_and_a_refused_job_returns_to_its_form(timeline, visit, monkeypatch):
    under_small_rubric(timeline).at("09:00").classified("P3", body=BREACH).reviewed("P1", role="expert")
    [rule] = timeline.only("critical_underclassified").rules
    page = visit("ann", "owner", "/rubric/backtest")
    page.get_by_label("A patch").fill(f"rules: [{{id: {rule}, rule: IF braech THEN P1}}]")
    press(page, "Backtest", "The name braech")
    monkeypatch.setattr(background, "PATIENCE", 0)

    press(page, "Put in force", "Working on it")

    expect(page.locator("form [role=alert]")).to_contain_text("accept the loss")
    assert timeline.deployment.loop.rubric().version == RUBRIC.version
    page.get_by_label("I sign for the loss").check()
    press(page, "Put in force", "is in force.")


def test_a_dead_letter_is_mended_once_and_its_customer_erased_after_a_mistyped_id(timeline, visit):
    under_small_rubric(timeline).at("09:00")
    event = '{"type": "ticket.opened", "ticket_id": "T-1", "customer_id": "c-1", "body": "Hi", "at": "%s"}'
    deployment = timeline.deployment
    deployment.intake.submit([dead_letter((event % "soon").encode(), "http", "at: no time", timeline.wall)])
    page, colleague = (visit(name, "owner", "/dead-letters", token=True) for name in ("ann", "bob"))
    for each in (page, colleague):
        each.locator("main summary").click()

    page.get_by_label("The event").fill(event % "later")
    press(page, "Send it in again", "Still unusable")
    page.get_by_label("The event").fill(event % "2026-03-02T08:00:00Z")
    press_while_signed_out(page, "Send it in again")
    press(page, "Send it in again", "No dead letter")
    press(colleague, "Send it in again", "someone has sent it in again")
    colleague.reload()
    expect(colleague.locator("main")).to_contain_text("No dead letter")
    assert len(TICKETS.get(deployment.store, "T-1").facts) == 1

    page.goto("/erasure?customer_id=c-11")
    press(page, "Preview", "Nothing stored has c-11")
    press(page, "Change the ids", "Customer ids")
    expect(page.get_by_label("Customer ids")).to_have_value("c-11")
    page.get_by_label("Customer ids").fill("c-1")
    press(page, "Preview", "T-1")
    press_while_signed_out(page, "Erase for good")
    assert not TICKETS.get(deployment.store, "T-1").erased
    press(page, "Erase for good", "Erased by ann")
    assert TICKETS.get(deployment.store, "T-1").erased
    page.go_back()
    page.reload()
    expect(page.get_by_label("Customer ids")).to_be_editable()


def test_a_recheck_changes_only_what_was_listed_and_only_once(timeline, visit):
    under_small_rubric(timeline).at("09:00").classified("P3", body="I will file a chargeback.")
    page, colleague = (visit(name, "owner", "/rubric/recheck", token=True) for name in ("ann", "bob"))

    def put_in_force(patch):
        colleague.goto("/rubric/backtest")
        colleague.get_by_label("A patch").fill(patch)
        press(colleague, "Backtest", "What changes")
        press(colleague, "Run in shadow", "is in force.")
        press(colleague, "Backtest to promote", "What changes")
        press(colleague, "Promote", "is in force.")

    put_in_force(PATCH % "chargeback")
    page.reload()
    expect(page.locator("main")).to_contain_text("T-1")
    put_in_force("rules: [{id: big, rule: IF amount > 9 THEN P2}]")
    press(page, "Re-check now", "rubric has changed")
    page.reload()
    press_while_signed_out(page, "Re-check now")
    assert timeline.findings("critical_underclassified") == []

    press(page, "Re-check now", "holds on 1 of 1")
    page.go_back()

    expect(page.locator("main")).to_contain_text("holds on 0 of")
    assert timeline.only("critical_underclassified").ticket_id == "T-1"
