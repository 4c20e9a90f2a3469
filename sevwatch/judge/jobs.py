"""The judge's work in the service. None of it is part of a batch's commit, and no page depends on it."""

import math
from collections.abc import Callable

import structlog
from msgspec import structs

from sevwatch.failures.repairs import Failure, unrepairable
from sevwatch.judge.client import Judge
from sevwatch.judge.pace import JudgePace
from sevwatch.judge.settings import JudgeSettings
from sevwatch.model.decoding import decode_event, encode_event
from sevwatch.model.events import Verdict
from sevwatch.model.time import HOUR, MINUTE, NEVER, Instant
from sevwatch.monitor.suspicions import verdict_event
from sevwatch.store.escalations import put_escalation
from sevwatch.store.outbox import Outbox
from sevwatch.store.tables import ONLY, read_texts
from sevwatch.store.tombstones import SWEEPS
from sevwatch.store.transaction import Table, Transaction, first_members, transact
from sevwatch.streams.batch import Batch
from sevwatch.streams.intake import Intake
from sevwatch.streams.loop import Loop
from sevwatch.streams.suspects import ANSWERS, STALE_AFTER, WAITS, Question

log = structlog.get_logger()

_AT_ONCE = 100
_TRIES = 3
_REST_BETWEEN_TRIES = 20.0
_TO_COMMIT = 0.5
"""What is kept of a page's wait, for its verdict to be stored."""
_WITHOUT_IT = "findings stand as they would without the judge; a cause is recorded once an hour"

_PACE = Table("judge_pace", JudgePace)
_REPORTED = Table("judge_failures", dict[str, float])


def submit_answers(loop: Loop, intake: Intake) -> bool:
    """An answer that is sent twice is a duplicate."""
    answers = ANSWERS.due(Transaction(loop.store), math.inf, _AT_ONCE)
    if not answers:
        return False
    intake.submit([decode_event(raw, NEVER) for raw in answers.values()])
    transact(loop.store, "judge", lambda tx: ANSWERS.remove(tx, *answers))
    return len(answers) == _AT_ONCE


def end_waits(loop: Loop, change: Callable[[Callable[[Batch], None], str], None]) -> bool:
    """A wait has an ordinary timer too, but that follows the monitor's clock, which stands if input lags."""
    over = first_members(loop.store, WAITS.name, _AT_ONCE, loop.wall())

    def release(batch: Batch) -> None:
        for ticket in map(batch.ticket, over):
            if ticket.facts:
                batch.touch(ticket)
            else:
                WAITS.remove(batch.tx, ticket.id)

    if over:
        change(release, "judge")
    return False


class Asker:
    """Puts one queue's questions to the judge, one at a time."""

    def __init__(
        self, settings: JudgeSettings, loop: Loop, queue: Outbox[Question], settled: Callable[[], bool]
    ) -> None:
        self._settings, self._store, self._wall = settings, loop.store, loop.wall
        self._queue, self._settled = queue, settled
        self._judge = Judge(settings)
        self.close = self._judge.close

    def run(self) -> bool:
        """True if more may be waiting."""
        if (self._queue.oldest(self._store) or NEVER) > self._wall():
            return False
        # Until its sweep is done, an erased customer's tickets still have their text.
        if not self._settled() or SWEEPS.depth(self._store):
            return False
        taken = transact(self._store, "judge", self._take)
        if isinstance(taken, bool):
            return taken
        key, question = taken
        texts = [text for text in read_texts(self._store, question.suspect.texts).values() if text.quotes]
        outcome: Verdict | Failure | None = None
        try:
            if texts:
                within = question.answer_by - _TO_COMMIT - self._wall()
                outcome = self._judge.ask(texts, question.suspect.own_emergencies, within)
        except Failure as failure:
            outcome = failure
        transact(self._store, "judge", lambda tx: self._finish(tx, key, question, outcome))
        return True

    def _take(self, tx: Transaction) -> tuple[str, Question] | bool:
        """Claim the next question and its share of the rate. Without one, whether to look again at once."""
        now = self._wall()
        for key, question in self._queue.due(tx, now, 1).items():
            pace = tx.get(_PACE, ONLY) or JudgePace()
            free_at = max(now, pace.free_at(self._settings.judge_per_minute))
            if question.done:
                self._queue.remove(tx, key)
            elif free_at + _TO_COMMIT >= question.answer_by:
                cause = "the judge had no room for a question in time, by its pace or its rate limit"
                self._give_up(tx, key, question, Failure("timeout", cause))
            elif free_at > now:
                return False
            else:
                pace.spend(now)
                tx.put(_PACE, ONLY, pace)
                question = structs.replace(question, tries=question.tries + 1)
                self._queue.put(tx, question, now + self._settings.judge_timeout + MINUTE, key)
                return key, question
            return True
        return False

    def _finish(
        self, tx: Transaction, key: str, question: Question, outcome: Verdict | Failure | None
    ) -> None:
        """`outcome` is None where the text has been erased."""
        now = self._wall()
        if not isinstance(outcome, Failure):
            self._answer(tx, key, question, outcome)
            return
        if outcome.retry_after:
            pace = tx.get(_PACE, ONLY) or JudgePace()
            tx.put(_PACE, ONLY, structs.replace(pace, paused_until=now + outcome.retry_after))
        if outcome.kind == "timeout" and question.tries < _TRIES and not question.suspect.paging:
            self._queue.put(tx, question, now + _REST_BETWEEN_TRIES * question.tries, key)
        else:
            self._give_up(tx, key, question, outcome)

    def _give_up(self, tx: Transaction, key: str, question: Question, failure: Failure) -> None:
        log.warning("no verdict", ticket_id=question.suspect.ticket_id, cause=str(failure))
        _record(tx, failure, self._wall())
        self._answer(tx, key, question, "failed")

    def _answer(self, tx: Transaction, key: str, question: Question, verdict: Verdict | None) -> None:
        now = self._wall()
        if verdict:
            event = verdict_event(question.suspect, verdict, now, self._judge.model)
            ANSWERS.put(tx, encode_event(event), now)
        # It stays for a while, so that it is not asked again while its answer is on the way.
        self._queue.put(tx, structs.replace(question, done=True), now + STALE_AFTER, key)


def _record(tx: Transaction, failure: Failure, now: Instant) -> None:
    """Put a cause on the failures page, unless it is there from the last hour."""
    recent = {cause: at for cause, at in (tx.get(_REPORTED, ONLY) or {}).items() if at > now - HOUR}
    if (cause := str(failure).partition(" in ")[0]) not in recent:
        tx.put(_REPORTED, ONLY, recent | {cause: now})
        put_escalation(tx, unrepairable(failure.kind, str(failure), "judge", _WITHOUT_IT, now))
