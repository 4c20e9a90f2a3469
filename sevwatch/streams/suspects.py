"""A batch's part in the judge's work: it queues questions, and keeps back a page that waits for its verdict.

A waiting page is not stored as a finding. When the wait ends it appears as it would have without the judge.
"""

from typing import Literal

from msgspec import Struct, structs

from sevwatch.detectors.mismatch import UNDER
from sevwatch.model.decoding import encode_event
from sevwatch.model.facts import Judged
from sevwatch.model.findings import Finding
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import MINUTE, NEVER, Instant
from sevwatch.monitor.admission import add_fact
from sevwatch.monitor.arrival import Reader
from sevwatch.monitor.step import Difference
from sevwatch.monitor.suspicions import LONGEST_WAIT, Suspect, suspect_in, verdict_event
from sevwatch.rules import Rubric
from sevwatch.store.outbox import Outbox
from sevwatch.store.tables import TEXTS, text_key
from sevwatch.store.transaction import Transaction

Powers = Literal["raise", "raise and hold"]

STALE_AFTER = 15 * MINUTE
"""An older suspect is backlog, and the judge is not asked about it."""


class Question(Struct, frozen=True):
    suspect: Suspect
    answer_by: Instant
    tries: int = 0
    done: bool = False


class Wait(Struct, frozen=True):
    suspect: Suspect
    until: Instant


ABOUT_REVIEWS = Outbox("judge:reviews", Question)
ABOUT_PAGES = Outbox("judge:pages", Question)
ANSWERS = Outbox("judge:answers", bytes)
"""Events on their way to the intake."""
WAITS = Outbox("judge:waits", Wait)
"""By ticket, due when the page must go."""


def in_time(ticket: Ticket, verdict: Judged, wall: Instant) -> Judged:
    """A verdict cannot hold a page that has gone. An old one is history being read again, and stands."""
    gone = any(_is_page(f) and f.at <= verdict.at <= (f.resolved_at or NEVER) for f in ticket.findings)
    return structs.replace(verdict, holds_page=False) if gone and verdict.at > wall - STALE_AFTER else verdict


class Suspects:
    def __init__(self, tx: Transaction, rubric: Rubric, powers: Powers, wall: Instant) -> None:
        self._tx, self._rubric, self._powers, self._wall = tx, rubric, powers, wall

    def screen(self, difference: Difference) -> Difference:
        """Look at a ticket that was just stepped, before it is written."""
        ticket, state = difference.ticket, difference.state
        if state is None or not (ticket.findings or difference.old_listed.get("timers")):
            return difference
        suspect = suspect_in(state)
        if suspect and (
            ticket.erased or suspect.since < self._wall - STALE_AFTER or not self._worded(suspect)
        ):
            suspect = None
        if suspect and not suspect.paging:
            self._ask(ABOUT_REVIEWS, Question(suspect, self._wall + STALE_AFTER))
        if self._powers == "raise":
            return difference
        wait = self._tx.get(WAITS.table, ticket.id)
        until = wait.until if wait else self._wall + LONGEST_WAIT
        is_new = any(before is None and _is_page(after) for before, after in difference.findings)
        if suspect and suspect.paging and is_new and not ticket.links and self._wall < until:
            WAITS.put(self._tx, Wait(suspect, until), until, ticket.id)
            self._ask(ABOUT_PAGES, Question(suspect, until))
            ticket.listed["timers"] = min(until, ticket.listed.get("timers", NEVER))
            return _without_page(difference)
        if wait:
            WAITS.remove(self._tx, ticket.id)
            if wait.suspect.about not in state.verdicts:
                self._went_unheard(ticket, wait.suspect)
        return difference

    def _worded(self, suspect: Suspect) -> bool:
        texts = self._tx.get_many(TEXTS, map(text_key, suspect.texts))
        return any(text.quotes for text in texts.values())

    def _ask(self, queue: Outbox[Question], question: Question) -> None:
        key = text_key((question.suspect.ticket_id, question.suspect.about))
        # Read outside the transaction, so that the asker's own commits cannot fail a batch.
        if queue.table.get(self._tx.store, key) is None:
            queue.put(self._tx, question, self._wall, key)

    def _went_unheard(self, ticket: Ticket, suspect: Suspect) -> None:
        """This commit bars a late answer. The event does the same for whoever reads the input again."""
        event = verdict_event(suspect, "failed", self._wall, None)
        add_fact(ticket.facts, Reader(self._rubric).read(event)[0])
        self._tx.tally("judge_verdicts", "failed")
        ANSWERS.put(self._tx, encode_event(event), self._wall)


def _is_page(finding: Finding) -> bool:
    return finding.kind == "critical_underclassified" and finding.status != "withdrawn"


def _without_page(difference: Difference) -> Difference:
    """The ticket's mismatches for P1 stay as they were, the review that the page would replace included."""
    ticket = difference.ticket
    kept_back = {
        after.id: before
        for before, after in difference.findings
        if after.kind in UNDER and after.expected == "P1"
    }
    ticket.findings = [kept for finding in ticket.findings if (kept := kept_back.get(finding.id, finding))]
    return difference._replace(findings=[pair for pair in difference.findings if pair[1].id not in kept_back])
