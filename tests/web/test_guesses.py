"""Guessing tokens is limited, and a guesser locks out nobody else."""

import pytest

from sevwatch.governance.access.guesses import MOST_GUESSES, WINDOW
from tests.support.access import OWNER_TOKEN, client_of, token_for

FINDINGS = "/v1/findings"
METRICS_TOKEN, LONG_TOKEN = "a-metrics-token-for-tests", "0f" * 32
WAYS_IN = {
    "bearer": lambda http, token: http.get(FINDINGS, headers={"Authorization": f"Bearer {token}"}),
    "sign-in": lambda http, token: http.post("/sign-in", data={"token": token}),
    "metrics": lambda http, token: http.get("/metrics", headers={"Authorization": f"Bearer {token}"}),
}


@pytest.fixture(autouse=True)
def with_tokens(timeline):
    timeline.restart(token=OWNER_TOKEN, ingest_token=LONG_TOKEN, metrics_token=METRICS_TOKEN)


def use_up_guesses(timeline, way="bearer", **client):
    http = client_of(timeline, **client)
    assert {WAYS_IN[way](http, f"guess-{n}").status_code for n in range(MOST_GUESSES)} == {401}
    assert WAYS_IN[way](http, "one more").status_code == 429
    return http


@pytest.mark.parametrize("way", WAYS_IN)
def test_past_the_limit_a_right_guess_looks_like_a_wrong_one_until_the_wait_is_over(timeline, way):
    http, right = use_up_guesses(timeline, way), METRICS_TOKEN if way == "metrics" else OWNER_TOKEN

    answer = WAYS_IN[way](http, right)
    assert (answer.status_code, answer.headers["retry-after"]) == (429, "300")
    assert WAYS_IN["bearer"](http, OWNER_TOKEN).status_code == 429

    timeline.wall += WINDOW
    assert WAYS_IN[way](http, right).status_code in (200, 303)


def test_a_guesser_at_the_same_address_locks_out_neither_people_nor_the_feed(timeline):
    in_use, browser = client_of(timeline, OWNER_TOKEN), client_of(timeline)
    assert in_use.get(FINDINGS).status_code == 200
    use_up_guesses(timeline)

    assert in_use.get(FINDINGS).status_code == 200
    assert WAYS_IN["sign-in"](browser, token_for(timeline, "on-call", "reviewer")).status_code == 303
    assert browser.get(FINDINGS).status_code == 200
    feed = client_of(timeline, LONG_TOKEN)
    assert feed.post("/v1/events", json=timeline.event("ticket.opened")).status_code == 202


@pytest.mark.parametrize(
    ("guesser", "caller", "status"),
    [("10.0.0.1", "10.0.0.2", 200), ("fd00::1", "fd00::2", 429), ("fd00::1", "fd00:0:0:1::1", 200)],
)
def test_the_limit_is_for_one_machine(timeline, guesser, caller, status):
    use_up_guesses(timeline, peer=guesser)

    assert client_of(timeline, OWNER_TOKEN, peer=caller).get(FINDINGS).status_code == status


def test_a_program_that_keeps_sending_an_old_token_is_told_so_and_uses_one_guess(timeline):
    stale = client_of(timeline, "a-token-that-was-replaced")

    assert {stale.get(FINDINGS).status_code for _ in range(2 * MOST_GUESSES)} == {401}
    assert client_of(timeline, OWNER_TOKEN).get(FINDINGS).status_code == 200


def test_a_proxy_that_passes_on_its_own_tokens_gets_in_those_who_have_a_role(timeline):
    timeline.restart(proxy_header="X-User", proxy_peers="127.0.0.1", proxy_roles={"lead": "viewer"})
    use_up_guesses(timeline)
    http = client_of(timeline, "the-proxy's-own")

    assert [http.get(FINDINGS, headers={"X-User": n}).status_code for n in ("lead", "other")] == [200, 403]
