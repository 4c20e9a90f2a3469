import re

import pytest

from tests.web.console.test_page_states import said

FORM = {"duration": "2 hours", "reason": "a drill"}


@pytest.fixture
def expert(alerting, console):
    return console("expert-1", alerting.deployment)


def previewed(answer):
    return {"previewed": re.search(r'name="previewed" value="(\w+)"', answer.text)[1]}


def save(expert, **matchers):
    form = FORM | matchers
    expert.post("/silences", data=form | previewed(expert.post("/silences", data=form)))
    return expert.get("/v1/silences").json()["silences"][0]


def test_a_silence_says_what_it_matches_before_it_is_saved(alerting, expert):
    alerting.takeover("Q-1").takeover("Q-2").takeover("Q-3").deliver().ticket("Q-2").escalated().deliver()

    shown = said(expert.post("/silences", data=FORM | {"tickets": "Q-1 Q-2"}).text)

    assert "Tickets Q-1 or Q-2 , until 2 Mar 2026 11:00" in shown
    assert "1 open incident , with 1 page among them. It also matches 1 " in shown
    assert ("Ticket Q-1: filed P3" in shown, "Q-3" in shown) == (True, False)
    assert expert.get("/v1/silences").json() == {"silences": []}


def test_a_name_that_matches_nothing_is_pointed_out(alerting, expert):
    alerting.takeover("Q-1").deliver()

    shown = said(expert.post("/silences", data=FORM | {"agents": "triage-bto"}).text)

    assert "No agent triage-bto is known" in shown
    assert "It matches nothing" in shown


def test_a_ticket_whose_id_has_a_space_is_one_ticket(alerting, expert):
    alerting.takeover("case 7")

    assert save(expert, tickets="case 7, Q-1 Q-2")["tickets"] == ["case 7", "Q-1", "Q-2"]


@pytest.mark.parametrize("edit", [{"tickets": "Q-2"}, {"duration": "2d"}])
def test_an_edit_after_the_preview_is_previewed_again(expert, edit):
    form = FORM | {"tickets": "Q-1"}

    answer = expert.post("/silences", data=form | previewed(expert.post("/silences", data=form)) | edit)

    assert "Not saved yet" in answer.text
    assert expert.get("/v1/silences").json() == {"silences": []}


def test_a_silence_holds_a_page_until_it_is_ended(alerting, expert):
    silence = save(expert, tickets="T-1, T-2", rules="")
    assert alerting.takeover("T-2").deliver().pagerduty.pages == []

    expert.post(f"/silences/{silence['id']}/end").raise_for_status()

    assert len(alerting.wait(30, step=10).pagerduty.pages) == 1


def test_a_silence_ended_by_mistake_is_put_back_until_its_own_end(alerting, expert):
    silence = save(expert, tickets="T-1")
    path = f"/silences/{silence['id']}"
    assert "Put it back" in expert.post(f"{path}/end").text

    expert.post(f"{path}/resume").raise_for_status()

    assert expert.get("/v1/silences").json() == {"silences": [silence]}
    assert alerting.takeover("T-1").deliver().pagerduty.pages == []
    expert.post(f"{path}/end")
    alerting.at("11:01")
    assert expert.post(f"{path}/resume").status_code == 422


def test_a_silence_of_everything_is_refused(expert):
    answer = expert.post("/silences", data=FORM | {"tickets": " , "})

    assert (answer.status_code, "name a ticket" in answer.text) == (422, True)
