"""Surges from their first sight to their end. The service and `check` both move a `SurgeWatch` along."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from sevwatch.detectors.surges.crowds import Crowd, Window, crowd_in, direction_of, kinship, likeness
from sevwatch.detectors.surges.feed import Feed, Receipt
from sevwatch.detectors.surges.sketches import Sketches, SubjectReader
from sevwatch.detectors.surges.surge import Surge
from sevwatch.detectors.surges.usual import Baselines, Usual, worded
from sevwatch.model.findings import finding_id
from sevwatch.model.time import DAY, HOUR, MINUTE, Instant
from sevwatch.rules import Rubric

STEP = 30
"""The feed is looked at on each whole multiple of this that follows a ticket."""
WINDOWS = {5 * MINUTE: STEP, 10 * MINUTE: 2 * MINUTE, 30 * MINUTE: 10 * MINUTE, HOUR: 20 * MINUTE}
"""Each with how often it is looked at, unless it holds only a few tickets."""
_REMEMBERED = 3 * HOUR
"""An ended surge is handed in for this long, so that its tickets start no other."""
_MOST_ASKED, _CORE, _MOST_OPEN = 200, 60, 10
_FEW, _LATELY = 20, 30 * MINUTE
_THE_SAME, _SURELY_THE_SAME, _A_SUBJECT_OF_ITS_OWN = 0.2, 0.7, 0.1
_ROUNDING = 1e-3


def look_after(at: float) -> int:
    """The first look that sees a ticket received at this time."""
    return int(at // STEP + 1) * STEP


def subjects_of(rubric: Rubric) -> SubjectReader | None:
    """Without the encoder, only volume is watched."""
    # Imported here, so that a command that reads no text does not wait for the libraries.
    from sevwatch.reading.encoder.subjects import Subjects

    encoder = rubric.encoder() if rubric.scanner.uses_encoder else None
    return Subjects(encoder) if encoder else None


class SurgeWatch:
    """It keeps only what it could work out again. `subjects` is None where there is no encoder."""

    def __init__(self, feed: Feed, subjects: SubjectReader | None) -> None:
        self.sketches = Sketches(feed, subjects)
        self.baselines = Baselines(self.sketches)

    def look(
        self, surges: list[Surge], recent: Sequence[Receipt], end: int, now: Instant, rubric: Rubric
    ) -> None:
        """Bring `surges` up to `end`. `recent` holds the hour before it, and `now` is later after a delay."""

        def last(span: int) -> list[Receipt]:
            return list(recent[bisect_left(recent, (end - span, "")) : bisect_left(recent, (end, ""))])

        for surge in surges:
            if surge.ended_at is None:
                self._follow(surge, last(_calm(surge)), now)
                self._see_if_expected(surge, now, rubric)
        for span, every in WINDOWS.items() if rubric.policy.surges.enabled else ():
            receipts, looked_already = last(span), len(last(end % every + STEP)) > len(last(STEP))
            if looked_already and len(receipts) >= _FEW:
                continue
            lately = (len(last(span + _LATELY)) - len(receipts)) * span / _LATELY if span < HOUR else 0.0
            for surge in surges:
                if surge.clear or surge.expected or surge.ended_at:
                    receipts = [each for each in receipts if each[1] not in surge.tickets]
            window = Window(receipts, span, lately)
            if self._crowd(surges, window, end, rubric):
                self.baselines.refresh()
                if crowd := self._crowd(surges, window, end, rubric):
                    self._take(surges, crowd, receipts, now, rubric)

    def _crowd(self, surges: list[Surge], window: Window, end: int, rubric: Rubric) -> Crowd | None:
        least = rubric.policy.surges.min_customers
        if len(window.receipts) < least or not (usual := self.baselines.at(end)).known:
            return None
        # During a sale the volume says nothing, but another subject still does.
        by_volume = not any(surge.expected and surge.ended_at is None for surge in surges)
        return crowd_in(window, usual, self.sketches, least, by_volume=by_volume)

    def _follow(self, surge: Surge, period: list[Receipt], now: Instant) -> None:
        if not surge.add(self._joining(surge, period, now)):
            return
        own = sum(n for minute, n in surge.minutes.items() if minute + MINUTE > period[0][0])
        by_chance = surge.share * len(period)
        if surge.loose:
            by_chance = 2 * self._usual(surge, now).per_hour * _calm(surge) / HOUR
        if own > 2 * by_chance + 2:
            surge.busy_at = now

    def _joining(self, surge: Surge, receipts: list[Receipt], now: Instant) -> list[Receipt]:
        began = surge.began
        customers = self.sketches.customers([receipt for receipt in receipts if receipt[0] >= began])
        tickets, core, usual = worded(customers), self.sketches.vectors(surge.core), self._usual(surge, now)
        if surge.loose and (not surge.expected or len(core) < 2):
            return list(customers)
        if not (tickets.receipts and len(core) >= 2 and usual.sample.receipts):
            return []
        direction = direction_of(core, usual)
        edge = np.quantile(direction.closeness(usual.sample.vectors), 1 - surge.share)
        close = direction.closeness(tickets.vectors) > edge + _ROUNDING
        if surge.expected:
            # Being unusual is not enough, or it would take in an outage.
            close &= tickets.vectors[:, :-1] @ core[:, :-1].mean(axis=0) > likeness(core) / 2
        return list(compress(tickets.receipts, close))

    def _usual(self, surge: Surge, now: Instant) -> Usual:
        """As it was before the surge, which becomes usual itself only after a day."""
        return self.baselines.at(max(surge.at, now - DAY))

    def _is_part_of(self, crowd: Crowd, surge: Surge) -> bool:
        ids = [ticket_id for _, ticket_id in crowd.receipts]
        if crowd.loose or (surge.loose and not surge.expected):
            return True
        if 3 * sum(ticket_id in surge.tickets for ticket_id in ids) >= len(ids):
            return True
        vectors = self.sketches.vectors(ids)
        alike = kinship(vectors, self.sketches.vectors(surge.core))
        if surge.expected:
            return alike >= _SURELY_THE_SAME
        # Tickets with no subject of their own are what the surge has left over, such as "same here".
        return alike >= _THE_SAME or likeness(vectors) < _A_SUBJECT_OF_ITS_OWN

    def _take(
        self,
        surges: list[Surge],
        crowd: Crowd,
        window: list[Receipt],
        now: Instant,
        rubric: Rubric,
    ) -> None:
        ids = [ticket_id for _, ticket_id in crowd.receipts]
        going = [each for each in surges if each.ended_at is None]
        surge = next((each for each in going if self._is_part_of(crowd, each)), None)
        if surge is None and not crowd.clear and not all(each.expected for each in going):
            # While one surge is going on, it takes a clear case to start another.
            return
        if surge is None and len(going) >= _MOST_OPEN:
            surge = going[-1]
        if surge is None:
            # Of those that join by subject, about one in six is a stranger.
            share = min(crowd.share / 6, 0.08)
            surge = Surge(finding_id("ticket_surge", min(crowd.receipts)), now, now, crowd.loose, share, [])
            surge.rubric_version = rubric.version
            surges.append(surge)
        surge.busy_at, surge.loose = now, surge.loose or crowd.loose
        surge.core = list(dict.fromkeys(surge.core + ids))[:_CORE]
        surge.add(crowd.receipts)
        surge.add(self._joining(surge, window, now))
        per_hour = self._usual(surge, now).per_hour
        surge.usual_per_hour = per_hour if surge.loose else per_hour * surge.share
        if crowd.clear and not surge.clear:
            surge.clear, surge.handled = True, self._handled(list(surge.tickets)[-_MOST_ASKED:], now)
        self._see_if_expected(surge, now, rubric)
        surge.choose_lane(rubric.policy, now)

    def _handled(self, ticket_ids: list[str], now: Instant) -> bool:
        feed = self.sketches.feed
        letters = feed.letters(ticket_ids).values()
        merged = [each.merged_into if each.merged_at <= now else None for each in letters]
        survivors = feed.letters(sorted(set(filter(None, merged))))
        urgent = sum(
            letter.urgent(now) or (into in survivors and survivors[into or ""].urgent(now))
            for letter, into in zip(letters, merged, strict=True)
        )
        return 2 * urgent >= max(len(letters), 1)

    def _see_if_expected(self, surge: Surge, now: Instant, rubric: Rubric) -> None:
        for planned in () if surge.expected or surge.unexpected else rubric.policy.surges.expected:
            if not planned.starts.timestamp() <= surge.at < planned.ends.timestamp():
                continue
            said = [letter.words.casefold() for letter in self.sketches.feed.letters(surge.core).values()]
            naming = sum(any(word.casefold() in text for word in planned.words) for text in said)
            if not planned.words or naming >= len(said) / 4:
                surge.expected, surge.expected_at = planned.name, now
                return


def _calm(surge: Surge) -> int:
    """How long it takes to see that a rate has fallen. A small feed needs longer."""
    return HOUR if surge.loose and surge.usual_per_hour < 10 else 15 * MINUTE


def end_the_calm(surges: Iterable[Surge], now: Instant) -> list[Surge]:
    """End those whose rate has fallen, and return all that are still to be handed in."""
    for surge in surges:
        if surge.ended_at is None and surge.busy_at + _calm(surge) <= now:
            surge.ended_at = surge.busy_at + _calm(surge)
    return [surge for surge in surges if now < (surge.ended_at or now) + _REMEMBERED]
