"""One day in all three helpdesks at once, fed in each way."""

import threading
import time

from sevwatch.model.time import DAY as SECONDS_A_DAY
from sevwatch.model.time import MINUTE
from sevwatch.store.tables import TICKETS
from sevwatch.streams.helpdesks.polling import CURSORS
from tests.support.helpdesks import DAY, DROPPED, HELPDESKS, RUBRIC, SECRET_WORDS, Connected
from tests.support.services import eventually


def play(world, midnight, acts):
    for minute, number, *act in acts:
        world.advance_to(midnight + minute * MINUTE)
        (world.poll() if minute % 5 == 0 else world).do(number, *act)


def outcome(world, now):
    """By helpdesk. A finding that a late event withdrew is left out."""
    world.advance_to(now)
    assert [helpdesk.refused for helpdesk in world.helpdesks] == [[]] * 3
    found = {}
    for helpdesk in world.helpdesks:
        numbers = {helpdesk.id(number): number for _, number, *_ in DAY}
        tickets = TICKETS.get_many(world.deployment.store, numbers).values()
        world.helpdesk = helpdesk
        assert SECRET_WORDS not in repr(world.texts(2))
        found[helpdesk.name] = {
            "findings": sorted(
                (numbers[f.ticket_id], f.kind, f.expected, f.status, f.at, f.assigned, f.rules, f.resolved_at)
                for f in world.findings()
                if f.ticket_id in numbers
            ),
            "events": [
                (numbers[ticket.id], type(fact).__name__, fact.at)
                for ticket in tickets
                for fact in ticket.facts
                if getattr(fact, "author", None) != "bot"
            ],
        }
    return found


def test_a_day_gives_the_same_findings_by_webhook_by_polling_and_by_both_through_a_crash(tmp_path, serve):
    midnight = (time.time() - SECONDS_A_DAY) // MINUTE * MINUTE
    with Connected(tmp_path, *HELPDESKS).rubric(RUBRIC) as both:
        both.advance_to(midnight).poll()
        play(both, midnight, [act for act in DAY if act[0] < DROPPED.start])
        both.close()
        webhooks = []
        for minute, number, *act in (act for act in DAY if act[0] >= DROPPED.start):
            both.wall = midnight + minute * MINUTE
            sent = both.do(number, *act, dropped=True)
            webhooks += [] if minute in DROPPED else sent

        # Each helpdesk answers for the latest tickets, and then hangs with the round half done.
        hanging = threading.Event()
        for helpdesk in both.helpdesks:
            helpdesk.clock = time.time
            helpdesk.requests.clear()
            helpdesk.hangs = {f"/{helpdesk.id(7)}": hanging}
        settings = both.settings | {"rubric": tmp_path / "rubric.yaml"}
        service = serve(**settings)
        for helpdesk, body in webhooks:
            headers = helpdesk.signed(body, time.time())
            service.http.post(f"/v1/hooks/{helpdesk.name}", content=body, headers=headers).raise_for_status()
        eventually(lambda: all(each.hung for each in both.helpdesks), "polling to be half done")
        service.process.kill()
        service.process.wait()
        hanging.set()

        restarted_at, service = time.time(), serve(**settings)
        store = both.deployment.store
        eventually(
            lambda: all(c.read_until > restarted_at for c in CURSORS.get_many(store, HELPDESKS).values())
        )
        service.stop()
        now = time.time()
        crashed = outcome(both, now)

    with Connected(tmp_path / "webhooks", *HELPDESKS, polling=False).rubric(RUBRIC) as by_webhook:
        play(by_webhook, midnight, DAY)
        heard = outcome(by_webhook, now)
    with Connected(tmp_path / "polling", *HELPDESKS, webhooks=False).rubric(RUBRIC) as by_polling:
        by_polling.advance_to(midnight).poll()
        play(by_polling, midnight, DAY)
        polled = outcome(by_polling.poll(120, step=120), now)

    assert polled == heard
    assert crashed == heard
    for found in heard.values():
        mismatches = [finding[:4] for finding in found["findings"] if "classified" in finding[1]]
        assert mismatches == [
            (1, "critical_underclassified", "P1", "resolved"),
            (5, "critical_underclassified", "P1", "resolved"),
            (6, "critical_underclassified", "P1", "open"),
            (7, "underclassified", "P2", "open"),
            (8, "critical_underclassified", "P1", "open"),
        ]
