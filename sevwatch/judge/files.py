"""The judge over files, for `sevwatch check`. It is asked what the service would have asked it."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

from sevwatch.check.gathering import FileHistory, Progress
from sevwatch.detectors.mismatch import UNDER
from sevwatch.failures.repairs import Failure
from sevwatch.history.tickets import Past
from sevwatch.judge.client import Judge
from sevwatch.judge.pace import JudgePace
from sevwatch.judge.settings import JudgeSettings
from sevwatch.model.events import TicketJudged
from sevwatch.model.facts import Judged, Text
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.family import judge
from sevwatch.monitor.suspicions import (
    LONGEST_WAIT,
    MOST_VERDICTS,
    Suspect,
    is_alarming,
    suspect_in,
    verdict_event,
)
from sevwatch.rules import Rubric

_FAILURES_IN_A_ROW = 5
_MOMENTS_LOOKED_AT = 20
_GAVE_UP = f"not asked, after {_FAILURES_IN_A_ROW} failures in a row"


@dataclass
class Hearings:
    """What came of asking."""

    verdicts: list[TicketJudged] = field(default_factory=list)
    failures: Counter[str] = field(default_factory=Counter)

    def counts(self) -> dict[str, int]:
        said = Counter[str](event.verdict for event in self.verdicts)
        return {
            "judged": len(self.verdicts),
            **{verdict: said[verdict] for verdict in ("emergency", "unsure", "routine")},
            "held": sum(event.holds_page for event in self.verdicts),
            "failed": self.failures.total(),
        }

    def lines(self) -> list[str]:
        n = self.counts()
        held = f" ({n['held']:,} held down from a page)" if n["held"] else ""
        return [
            f"Suspects judged: {n['judged']:,}, of which {n['emergency']:,} emergency,"
            f" {n['unsure']:,} unsure and {n['routine']:,} routine{held}. Failed: {n['failed']:,}.",
            *(f"  {count:,}: {cause}" for cause, count in self.failures.most_common()),
        ]


def hear_suspects(history: FileHistory, settings: JudgeSettings, progress: Progress) -> Hearings:
    """Ask about every suspect that the files hold no verdict on, and add the verdicts to the history."""
    progress("Looking for suspects", None)
    questions = [
        (suspect, texts)
        for past in history.tickets()
        for suspect in _suspects(past, history.rubric, history.now)
        if (settings.judge_holds_pages or not suspect.paging) and (texts := _texts(past, suspect))
    ]
    hearings, pace, failures = Hearings(), JudgePace(), 0
    with closing(Judge(settings)) as asked:
        for done, (suspect, texts) in enumerate(questions):
            progress(f"Asking the judge: {done:,} of {len(questions):,}", done / len(questions))
            try:
                if failures >= _FAILURES_IN_A_ROW:
                    raise Failure("timeout", _GAVE_UP)
                time.sleep(max(0.0, pace.free_at(settings.judge_per_minute) - time.time()))
                pace.spend(time.time())
                verdict = asked.ask(texts, suspect.own_emergencies, LONGEST_WAIT if suspect.paging else NEVER)
                hearings.verdicts.append(verdict_event(suspect, verdict, suspect.since, asked.model))
                failures = 0
            except Failure as failure:
                failures += 1
                hearings.failures[str(failure)] += 1
                pace.paused_until = time.time() + (failure.retry_after or 0)
    history.add(hearings.verdicts)
    return hearings


def _suspects(past: Past, rubric: Rubric, now: Instant) -> Iterator[Suspect]:
    """The ticket is told again up to each moment at which it may have become one."""
    ticket = past.ticket
    moments = {finding.at for finding in past.findings if finding.kind in UNDER and finding.expected == "P1"}
    if not moments:
        return
    moments.update(fact.at for fact in ticket.facts if is_alarming(fact))
    heard = {fact.about for fact in ticket.facts if type(fact) is Judged}
    for moment in sorted(moments)[:_MOMENTS_LOOKED_AT]:
        so_far = Ticket(ticket.id, [fact for fact in ticket.facts if fact.at <= moment])
        state = judge([so_far], {rubric.digest: rubric}, min(now, moment + 1), None).get(ticket.id)
        suspect = suspect_in(state) if state else None
        if suspect and suspect.about not in heard and len(heard) < MOST_VERDICTS:
            heard.add(suspect.about)
            if not (suspect.paging and ticket.links):
                yield suspect


def _texts(past: Past, suspect: Suspect) -> list[Text]:
    return [text for _, fact_id in suspect.texts if (text := past.texts.get(fact_id)) and text.quotes]
