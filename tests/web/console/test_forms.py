"""Every form that saves something, in a browser, as people use it when tired. Each form is a row of FORMS.

One test takes a form through an expired sign-in, a double click, Back, a correction and a colleague,
since opening a browser for each would cost several times as much.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pytest
from playwright.sync_api import expect

from sevwatch.model.facts import Reviewed
from sevwatch.monitor.corrections import corrected
from sevwatch.recovery.tables import CLOSED, DECISIONS
from sevwatch.refinement.overrides import notes_of
from sevwatch.reviews import sessions
from sevwatch.reviews.reviewer import Person, ReviewerView
from sevwatch.store.tables import FINDINGS, ONLY, TICKETS, read_texts
from tests.support.access import token_for
from tests.support.timeline import MONDAY, TAKEOVER
from tests.web.console.conftest import AUDIT_ALL, NO_AUDITS


@dataclass
class Form:
    path: str
    role: str
    given: Callable
    """Takes the timeline, and sets up what the form is about."""
    field: str
    """The label of a text field. It is given the words `slip`, `meant` or `other`."""
    button: str
    saved: Callable
    """Takes an owner's HTTP client, and lists the words that stand in the store."""
    prepare: Callable = lambda page, words: None
    """Unfolds the form and fills in its other fields."""
    undo: Callable = lambda page: None
    """After Back, what it takes to withdraw the slip, where sending the form again does not replace it."""
    colleague: str = "kept"
    """A form that a colleague had open meanwhile is `kept` beside the first answer, or `refused`."""


def takeovers(timeline, rubric=NO_AUDITS):
    timeline.rubric(rubric).at("09:00")
    for ticket_id in ("T-1", "T-2"):
        timeline.ticket(ticket_id).classified("P3", body=f"{TAKEOVER} {ticket_id}")


def choose(page, words):
    page.get_by_label("Critical" if words == "slip" else "Medium").check()


def reasons(owner):
    store = owner.app.state.deployment.store
    tickets = map(corrected, TICKETS.get_many(store, ("T-1", "T-2")).values())
    reviews = [(t.id, fact) for t in tickets for fact in t.facts if type(fact) is Reviewed]
    # Of a person's labels the latest stands. A slip in any other review must be gone.
    standing = {(key, f.reviewer if f.purpose == "calibration" else f.id): (key, f.id) for key, f in reviews}
    return [text.reason for text in read_texts(store, standing.values()).values()]


def ruled_p1(timeline):
    timeline.rubric(NO_AUDITS).at("09:00").classified("P3", body=TAKEOVER).reviewed("P1", role="expert")


def unfold(page, words):
    page.locator("main details").evaluate("details => (details.open = true)")


def write_ups(owner):
    return [item["note"] for item in owner.get("/v1/post-incident").json()["items"] if item["note"]]


def calibration(timeline, labels=()):
    takeovers(timeline)
    loop, intake = timeline.deployment.loop, timeline.deployment.intake
    views = [ReviewerView(loop, intake, timeline.wall, Person(name)) for name in "xyz"]
    sessions.open_session(views[0])
    for view, severity in zip(views, labels, strict=False):
        sessions.give_label(view, MONDAY, 1, severity, "")
    if labels:
        sessions.close_session(views[0], MONDAY)


def choose_unfolded(page, words):
    unfold(page, words)
    choose(page, words)


def preview_a_silence(page, words):
    page.get_by_label("Tickets").fill("T-1")
    page.get_by_label("Reason").fill(words)
    page.get_by_role("button", name="See what it matches").click()
    expect(page.locator("#preview")).to_be_visible()


def end_the_silence(page):
    with page.expect_navigation():
        page.get_by_role("button", name="End now").click()


def silences(owner):
    return [each["reason"] for each in owner.get("/v1/silences").json()["silences"]]


def give_scores(page, words):
    for zero in page.locator("[type=radio][value='0']").all():
        zero.check()


def evidence(owner):
    [past] = owner.app.state.deployment.history().named(["T-1"])
    return [note.annotation.evidence_note for note in notes_of(past)]


def pressing(name):
    def press(page):
        with page.expect_navigation():
            page.get_by_role("button", name=name).click()

    return press


def actions(owner):
    return [
        each["reason"] for each in owner.get("/v1/recovery/actions").json()["actions"] if not each["removed"]
    ]


def decisions(owner):
    listed = DECISIONS.listed(owner.app.state.deployment.store, DECISIONS.name)
    return list({each.by: each.note for each in listed}.values())


def unsure_agent(timeline):
    timeline.rubric(NO_AUDITS).at("09:00")
    call = {"severity": "P3", "agent_id": "triage-bot", "confidence": 0.62}
    timeline.send(*(timeline.event("ticket.classified", ticket_id=f"T-{n}", **call) for n in range(110)))
    timeline.at("09:01").look_at_trends()


def closing_notes(owner):
    store = owner.app.state.deployment.store
    closed = (CLOSED.get(store, ONLY) or {}).values()
    return [FINDINGS.get(store, each.alert.id).details["note"] for each in closed]


def one_call(timeline):
    timeline.rubric(NO_AUDITS).at("09:00").classified("P3", body=TAKEOVER, agent_id="triage-bot")


FORMS = {
    "scores": Form("/overrides/score", "reviewer", ruled_p1, "Evidence", "Save", evidence, give_scores),
    "action": Form("/recovery", "expert", one_call, "Reason", "Record", actions, undo=pressing("Remove")),
    "verdict": Form(
        "/recovery?agent_id=triage-bot&kind=critical_underclassified",
        "expert",
        one_call,
        "Note",
        "Confirm",
        decisions,
    ),
    "closing": Form(
        "/recovery",
        "expert",
        unsure_agent,
        "Why it needs",
        "Close",
        closing_notes,
        undo=pressing("Open it again"),
        colleague="refused",
    ),
    "silence": Form(
        "/silences", "expert", takeovers, "Reason", "Silence", silences, preview_a_silence, end_the_silence
    ),
    "ruling": Form(
        "/tickets/view?id=T-1",
        "expert",
        takeovers,
        "Reason",
        "Give the ruling",
        reasons,
        choose,
        colleague="refused",
    ),
    "queue": Form("/queue/review", "reviewer", takeovers, "Reason", "Send review", reasons, choose),
    "audit": Form(
        "/audits", "reviewer", partial(takeovers, rubric=AUDIT_ALL), "Reason", "Send audit", reasons, choose
    ),
    "write-up": Form(
        "/post-incident",
        "reviewer",
        ruled_p1,
        "What went wrong",
        "Save",
        write_ups,
        unfold,
        colleague="refused",
    ),
    "label": Form(
        f"/calibration/{MONDAY}/label", "reviewer", calibration, "Reason", "Send label", reasons, choose
    ),
    "adjudication": Form(
        f"/calibration/{MONDAY}#ticket-1",
        "expert",
        partial(calibration, labels=("P1", "P2")),
        "Reason",
        "Record beside",
        reasons,
        choose_unfolded,
        colleague="refused",
    ),
}


def fill(page, form, words):
    form.prepare(page, words)
    page.get_by_label(form.field).first.fill(words)
    return page.get_by_role("button", name=form.button).first


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_form_loses_nothing_and_saves_once(form, timeline, visit, console):
    form.given(timeline)
    page = visit("ann", form.role, form.path, token=True)
    colleague = visit("bob", form.role, form.path, token=True)
    owner, opened = console("owner"), page.url
    owner.headers["Authorization"] = f"Bearer {token_for(timeline, 'olga', 'owner')}"

    button = fill(page, form, "slip")
    page.context.clear_cookies()
    button.click()
    expect(page.locator("form [role=alert]")).to_contain_text("sign-in has expired")
    expect(page.get_by_label(form.field).first).to_have_value("slip")
    assert form.saved(owner) == []

    page.request.post("/sign-in", form={"token": page.token}, max_redirects=0)
    with page.expect_navigation():
        button.dblclick()
    expect(page.locator("main > .note.good")).to_be_visible()
    expect(page.locator("form[method=post] [type=radio]:checked")).to_have_count(0)
    assert form.saved(owner) == ["slip"]

    if page.url != opened:
        page.go_back()
    assert page.url == opened
    form.undo(page)
    with page.expect_navigation():
        fill(page, form, "meant").click()
    assert form.saved(owner) == ["meant"]

    button = fill(colleague, form, "other")
    button.click()
    if form.colleague == "refused":
        expect(colleague.locator("form [role=alert]")).to_contain_text("ann")
        # The second half of a double click must not overrule her.
        assert button.is_disabled() or not colleague.locator("[name=seen]").count()
        expect(colleague.get_by_label(form.field).first).to_have_value("other")
        assert form.saved(owner) == ["meant"]
    else:
        expect(colleague.locator("main > .note.good")).to_be_visible()
        assert sorted(form.saved(owner)) == ["meant", "other"]


def test_a_refusal_shows_in_the_form_and_unsent_text_outlasts_leaving_the_page(timeline, visit):
    takeovers(timeline)
    page = visit("ann", "reviewer", "/tickets/view?id=T-1")
    choose(page, "slip")
    page.get_by_label("Reason").fill("   ")
    page.keyboard.press("Enter")
    expect(page.locator("form [role=alert]")).to_contain_text("Reason")

    page.get_by_label("Reason").fill("half a thought")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.locator("form [role=alert]")).to_contain_text("did not answer")
    page.context.set_offline(False)

    page.goto("/tickets/view?id=T-2")
    expect(page.get_by_label("Reason")).to_have_value("")
    page.go_back()
    expect(page.get_by_label("Reason")).to_have_value("half a thought")


def test_a_draft_follows_its_item_when_a_colleague_closes_it(timeline, visit, console):
    ruled_p1(timeline)
    page = visit("ann", "expert", "/post-incident")
    unfold(page, "")
    page.get_by_label("What went wrong").fill("half a thought")
    console("owner").post("/v1/post-incident", json={"ticket_id": "T-1", "status": "closed", "note": "done"})

    page.goto("/post-incident?status=closed")

    expect(page.get_by_label("What went wrong")).to_have_value("half a thought")


def test_a_second_digit_changes_the_choice_and_enter_reopens_no_closed_item(timeline, visit, console):
    takeovers(timeline)
    page = visit("ann", "expert", "/queue/review")
    for key in ("3", "1", "Enter", "2", "F", "A"):
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    owner = console("owner")
    assert (timeline.only("override").expected, reasons(owner)) == ("P1", ["2FA"])

    owner.post("/v1/post-incident", json={"ticket_id": "T-1", "status": "closed", "note": "done"})
    page.goto("/post-incident?status=closed")
    unfold(page, "")
    page.get_by_label("Owner").press("Enter")

    expect(page.get_by_role("status")).to_contain_text("saved, and closed")


def test_a_reason_typed_straight_after_the_choice_neither_skips_nor_chooses_again(timeline, visit, console):
    takeovers(timeline)
    page = visit("ann", "expert", "/queue/review")

    page.keyboard.type("1stolen, 2 logins")
    with page.expect_navigation():
        page.keyboard.press("Enter")

    assert (timeline.only("override").expected, reasons(console("owner"))) == ("P1", ["stolen, 2 logins"])


def test_back_from_a_preview_returns_to_the_form_and_enter_destroys_nothing(timeline, visit):
    takeovers(timeline)
    page = visit("olga", "owner", "/erasure")
    page.get_by_label("Ticket ids").fill("T-1")
    page.keyboard.press("Control+Enter")
    erase = page.get_by_role("button", name="Erase for good")
    erase.evaluate("button => button.before(document.createElement('input'))")

    page.locator("main input:not([type])").press("Enter")

    assert page.locator("form[aria-busy]").count() == 0
    expect(erase).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Ticket ids")).to_have_value("T-1")


@pytest.mark.parametrize("path", ["/nowhere", "/tickets/view", "/post-incident?status=x", "/sign-out"])
def test_a_wrong_address_gives_a_page_with_the_navigation(console, path):
    answer = console("viewer-1").get(path, headers={"Accept": "text/html"})

    assert 400 <= answer.status_code < 500
    assert 'aria-label="Pages"' in answer.text
    assert console("viewer-1").get("/v1/nowhere", headers={"Accept": "text/html"}).json()["detail"]
