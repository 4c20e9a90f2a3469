import json
from collections import Counter

import pytest

from sevwatch.reviews.session_tables import CALIBRATIONS
from tests.support.processes import sevwatch
from tests.support.services import unique

SESSION = "/v1/calibrations/2026-03-02"


@pytest.fixture
def tickets(unaudited):
    calls = ["P1"] * 2 + ["P2"] * 3 + ["P3"] * 20 + ["P4"] * 5
    event = unaudited.event
    unaudited.send(
        *(
            event("ticket.classified", ticket_id=f"T-{n}", severity=call, body=f"words {n}")
            for n, call in enumerate(calls)
        ),
        event("ticket.classified", ticket_id="wordless", severity="P1"),
        event("ticket.classified", ticket_id="test", severity="P1", body="words", synthetic=True),
    )
    return {f"T-{n}": call for n, call in enumerate(calls)}


def draw(console, size=4, **more):
    return console("expert-1").post("/v1/calibrations", json={"size": size} | more).raise_for_status().json()


def label(client, *severities, reason=""):
    for severity in severities:
        number = client.get(f"{SESSION}/next").json()["ticket"]["number"]
        given = {"number": number, "severity": severity, "blank": severity is None, "reason": reason}
        client.post(f"{SESSION}/labels", json=given).raise_for_status()


def close(console, session=SESSION):
    return console("expert-1").post(f"{session}/close").raise_for_status().json()


def drawn(timeline):
    return CALIBRATIONS.get(timeline.deployment.store, "2026-03-02").session.tickets


def test_the_draw_is_stratified_and_its_seed_repeats_it(tickets, console):
    draws = []
    for seed in ("one", "one", "two"):
        draws.append(close(console, f"/v1/calibrations/{draw(console, 11, seed=seed)['id']}"))

    assert [each["id"] for each in draws] == ["2026-03-02", "2026-03-02.2", "2026-03-02.3"]
    assert draws[0]["tickets"] == draws[1]["tickets"] != draws[2]["tickets"]
    assert Counter(tickets[each] for each in draws[0]["tickets"]) == {"P1": 2, "P2": 3, "P3": 3, "P4": 3}


def test_an_open_session_gives_away_no_ticket_and_no_label(unaudited, tickets, console):
    draw(console)
    label(console("reviewer-1"), "P2", reason="my own view")
    expert, first = console("expert-1"), drawn(unaudited)[0]

    shown = [expert.get(path).text for path in (SESSION, f"{SESSION}/next", "/v1/calibrations")]

    assert not any("T-" in text or "my own view" in text for text in shown)
    assert expert.get(SESSION).json()["labelled"] == {"reviewer-1": 1}
    assert [each["type"] for each in expert.get(f"/v1/tickets/{first}").json()["events"]] == [
        "ticket.classified"
    ]
    assert (
        expert.post(
            f"{SESSION}/adjudications", json={"number": 1, "severity": "P1", "reason": "x"}
        ).status_code
        == 422
    )


def test_whoever_opens_a_drawn_ticket_does_not_label_it(unaudited, tickets, console):
    draw(console)
    client = console("reviewer-1")

    client.get(f"/v1/tickets/{drawn(unaudited)[0]}")

    assert client.get(f"{SESSION}/next").json()["ticket"]["number"] == 2
    assert client.post(f"{SESSION}/labels", json={"number": 1, "severity": "P1"}).status_code == 422


def test_a_label_stays_as_given(tickets, console):
    draw(console)
    client = console("reviewer-1")
    label(client, "P3")

    again, changed = (
        client.post(f"{SESSION}/labels", json={"number": 1, "severity": s}) for s in ("P3", "P1")
    )
    close(console)
    late = client.post(f"{SESSION}/labels", json={"number": 2, "severity": "P3"})

    assert (again.status_code, changed.status_code, late.status_code) == (202, 422, 422)
    assert "T-" not in changed.text


def test_adjudication_is_kept_beside_the_labels_and_changes_no_figure(unaudited, tickets, console):
    draw(console)
    label(console("reviewer-1"), "P3", "P3", "P1", "P3", reason="first view")
    label(console("reviewer-2"), "P3", "P3", "P2", None)
    before = close(console)["report"]
    for name in ("expert-1", "expert-2"):
        given = {"number": 3, "severity": "P2", "reason": f"settled by {name}"}
        console(name).post(f"{SESSION}/adjudications", json=given).raise_for_status()

    after = console("viewer-1").get(SESSION).json()["report"]

    [split] = after["disagreements"]
    assert [(each["severity"], each["reason"]) for each in split["labels"]] == [
        ("P1", "first view"),
        ("P2", ""),
    ]
    assert split["adjudication"]["reason"] == "settled by expert-2"
    assert after["agreement"] == before["agreement"]
    assert (after["agreement"]["agreed"], after["agreement"]["n"], after["left_out"]) == (2, 3, 1)
    overview = console("viewer-1").get("/v1/overview").json()
    assert overview["metrics"]["reviewer_agreement_rate_percent"]["n"] == 3
    assert overview["overridden_of_ruled"]["of"] == 0
    assert "view" not in repr(CALIBRATIONS.get(unaudited.deployment.store, "2026-03-02")).replace(
        "review", ""
    )
    logged = console("owner-1").get("/v1/audit-log?limit=100").text
    assert all(f"calibration.{step}" in logged for step in ("opened", "closed", "adjudicated"))


def test_labels_sent_as_events_join_the_session_and_kappa_may_be_undefined(unaudited, tickets, console):
    draw(console)
    label(console("reviewer-1"), *["P3"] * 4)
    for ticket_id in drawn(unaudited):
        unaudited.ticket(ticket_id).reviewed("P3", "reviewer-2", purpose="calibration", session="2026-03-02")

    agreement = close(console)["report"]["agreement"]

    assert (agreement["percent"], agreement["n"], agreement["kappa"]) == (100, 4, None)
    assert "Undefined for these labels" in console("viewer-1").get("/calibration/2026-03-02").text


def test_a_session_keeps_the_rubric_it_was_drawn_under(unaudited, tickets, console):
    frozen = draw(console)["rubric_version"]

    unaudited.rubric("version: later\nrules: [{id: new-rule, rule: IF order_value > 5 THEN P2}]")

    rubric = console("reviewer-1").get(f"{SESSION}/next").json()["rubric"]
    assert rubric["version"] == frozen != "later"
    assert "new-rule" not in str(rubric)


def test_erasure_takes_the_reasons_and_leaves_the_figures(unaudited, tickets, console):
    draw(console, size=1)
    label(console("reviewer-1"), "P1", reason="zyzzyva")
    label(console("reviewer-2"), "P2")
    close(console)
    given = {"number": 1, "severity": "P2", "reason": "zyzzyva"}
    console("expert-1").post(f"{SESSION}/adjudications", json=given).raise_for_status()
    assert console("viewer-1").get(SESSION).text.count("zyzzyva") == 2

    console("owner-1").post("/v1/erasures", json={"tickets": drawn(unaudited)}).raise_for_status()

    assert not any(b"zyzzyva" in file.read_bytes() for file in (unaudited.folder / "data").iterdir())
    assert console("viewer-1").get(SESSION).json()["report"]["agreement"]["n"] == 1
    assert "were erased" in console("viewer-1").get("/calibration/2026-03-02").text
    assert "were erased" in console("viewer-1").get(f"/tickets/view?id={drawn(unaudited)[0]}").text


def test_a_session_and_an_audit_work_on_redis(audited, console, redis_server):
    audited.restart(redis_url=redis_server.url, redis_prefix=unique("console")).classified("P3", body="words")
    draw(console)
    label(console("reviewer-1"), "P3")
    label(console("reviewer-2"), "P2")
    auditor = console("reviewer-3")

    audit = auditor.get("/v1/audits/next").json()["audit"] | {"severity": "P3", "reason": "routine"}

    assert auditor.post("/v1/audits", json=audit).status_code == 202
    assert close(console)["report"]["agreement"]["percent"] == 0


def test_one_session_is_open_at_a_time(tickets, console):
    draw(console)

    assert "still open" in console("expert-1").post("/v1/calibrations").json()["detail"]


def test_there_is_no_session_without_tickets(console):
    assert "no recent classified ticket" in console("expert-1").post("/v1/calibrations").json()["detail"]


def test_calibration_is_overdue_until_a_session_reaches_a_verdict(unaudited, tickets, console):
    unaudited.look_at_trends()
    draw(console)
    label(console("reviewer-1"), *["P3"] * 4)
    assert unaudited.at("2026-04-02T08:00").look_at_trends().findings("calibration_overdue") == []
    assert unaudited.at("10:00").look_at_trends().only("calibration_overdue").status == "open"

    label(console("reviewer-2"), *["P3"] * 4)
    close(console)

    assert unaudited.at("10:01").look_at_trends().only("calibration_overdue").status == "resolved"


def test_closing_an_empty_session_does_not_count(unaudited, tickets, console):
    unaudited.look_at_trends().at("2026-04-02T08:00")
    close(console, f"/v1/calibrations/{draw(console)['id']}")

    assert unaudited.at("10:00").look_at_trends().only("calibration_overdue").status == "open"


def test_the_command_line_closes_and_reports_a_session(unaudited, tickets, console):
    draw(console)
    label(console("reviewer-1"), "P3", "P3", "P1", "P4")
    label(console("reviewer-2"), "P3", "P3", "P2", "P4")
    data = ("--data", unaudited.folder / "data")

    closed = sevwatch("calibration", "close", *data).stdout
    report = json.loads(sevwatch("calibration", "report", "--format", "json", *data).stdout)

    assert "Agreement: 75.0%" in closed
    assert f"{drawn(unaudited)[2]}: reviewer-1 P1, reviewer-2 P2" in closed
    assert report["verdict"] == "retrain"
