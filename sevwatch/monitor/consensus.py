"""How reviews become a ruling.

- An expert's review is a ruling. So is anyone's, unless the ticket needs two.
- Where it needs two, two different people must agree. If they differ, a third may side with one of
  them. Three different answers wait for an expert.
- An audit that would lower a ruling or close a page is no opinion, but a challenge for an expert.
- A person has one opinion in a round: their latest. A ruling ends the round.
- Calibration reviews are never rulings.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from sevwatch.model.facts import Reviewed
from sevwatch.model.identity import identity
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant

EDITION = 2
"""In edition 1 one person could end a split or lower a P1, audits were opinions and slips stood."""


class Ruling(NamedTuple):
    severity: Severity
    at: Instant
    reviews: tuple[Reviewed, ...]
    """The reviews that carried it."""


class Panel:
    """The reviews of one ticket, heard in order."""

    def __init__(self) -> None:
        self.rulings: list[Ruling] = []
        self.opinions: dict[str, Reviewed] = {}
        """This round's reviews, by reviewer."""
        self.challenge: Reviewed | None = None
        """An audit that came out lower than what stands, since the last ruling."""
        self._blind: dict[tuple[str, object], dict[str, Reviewed]] = {}
        """Groups of reviews whose authors cannot have seen each other's answer."""

    def count_audit(self, audit: Reviewed, *, challenges: bool) -> None:
        """Take an audit for the error rates alone."""
        self._blind.setdefault((audit.purpose, audit.session), {})[identity(audit.reviewer)] = audit
        if challenges:
            self.challenge = audit

    def hear(self, review: Reviewed, *, needs_two: bool) -> Ruling | None:
        """Take a review, and return the ruling if it makes one."""
        person = identity(review.reviewer)
        if review.purpose != "override":
            self._blind.setdefault((review.purpose, review.session), {})[person] = review
        elif needs_two and len(self.opinions.keys() - {person}) < 2:
            self._blind.setdefault(("round", len(self.rulings)), {})[person] = review
        if review.purpose == "calibration":
            return None

        self.opinions[person] = review
        agreeing = tuple(other for other in self.opinions.values() if other.severity == review.severity)
        voices = len(self.opinions)
        agreed = len(agreeing) >= 2 and voices <= 3
        if not (review.role == "expert" or not needs_two or agreed or (voices >= 3 and review.edition < 2)):
            return None
        self.opinions, self.challenge = {}, None
        self.rulings.append(Ruling(review.severity, review.at, agreeing))
        return self.rulings[-1]

    @property
    def disputed(self) -> bool:
        return len(self.opinions) >= 2

    @property
    def waiting(self) -> int:
        """How many opinions wait for a ruling. A lone one that agrees with the last ruling does not."""
        settled = self.rulings and not self.disputed and self.proposed == self.rulings[-1].severity
        return 0 if settled else len(self.opinions)

    @property
    def proposed(self) -> Severity | None:
        """The most severe opinion that awaits consensus."""
        return min((review.severity for review in self.opinions.values()), default=None)

    @property
    def audits(self) -> list[Reviewed]:
        groups = (group for (purpose, _), group in self._blind.items() if purpose == "audit")
        return [review for group in groups for review in group.values()]

    def audited(self) -> Severity | None:
        """The auditors' answer: an expert's, else the majority's. The last ruling breaks a tie."""
        audits = self.audits
        votes = Counter(review.severity for review in [r for r in audits if r.role == "expert"] or audits)
        ruled = self.rulings[-1].severity if self.rulings else None
        return max(votes, key=lambda severity: (votes[severity], severity == ruled), default=None)

    def blind_pairs(self) -> Iterator[tuple[Reviewed, Reviewed]]:
        for group in self._blind.values():
            yield from combinations(group.values(), 2)
