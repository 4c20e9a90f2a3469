"""Counts of tickets, audits and reviews, written day by day."""

from sevwatch.detectors.estimates.samples import Ledger, pooled, weigh
from sevwatch.model.counts import MICRO, Audited, Bucket, Called, Clocked, Counts, Paired, Ruled, Stratum
from sevwatch.model.facts import Version
from sevwatch.model.time import DAY


class Desk:
    def __init__(self):
        self.counts = Counts()
        self.today = Bucket("day", 0)
        self.version = Version("bot")

    def next_day(self):
        self.today = Bucket("day", self.today.start + DAY)
        return self

    def by(self, agent, model=""):
        self.version = Version(agent, model)
        return self

    def _add(self, cell, n, confidence=None):
        self.counts.add(self.today, cell, n, n * round((confidence or 0) * MICRO))
        return self

    def called(self, n, call="P3", *, flagged=False, confidence=None, floor=None):
        cell = Called(self.version, Stratum(call, flagged), _band(confidence), floor)
        return self._add(cell, n, confidence)

    def audited(self, n, call="P3", truth="P3", *, probability=0.01, flagged=False):
        """`n` draws, with the tickets they stand for. A `truth` of None is still unanswered."""
        self.called(round(n / probability), call, flagged=flagged)
        return self._add(Audited(self.version, Stratum(call, flagged), probability, truth), n)

    def audited_alone(self, n, call="P3", truth="P3", *, probability=0.01):
        """As in a file that holds the audited tickets and no others."""
        self.called(n, call)
        return self._add(Audited(self.version, Stratum(call), probability, truth), n)

    def audits(self, wrong, of, **how):
        return self.audited(wrong, "P3", "P2", **how).audited(of - wrong, **how)

    def ruled(self, n, call, ruling, *, confidence=None):
        return self._add(Ruled(self.version, call, ruling, call != ruling, _band(confidence)), n, confidence)

    def paired(self, agreed, of):
        return self._add(Paired("P3", "P3"), agreed)._add(Paired("P3", "P2"), of - agreed)

    def clocked(self, n, severity, *, met):
        return self._add(Clocked(severity, met, 0 if met else None), n)

    @property
    def days(self):
        return list(Ledger(self.counts).daily().values())

    @property
    def sample(self):
        return weigh(pooled(self.days))


def _band(confidence):
    return None if confidence is None else min(int(confidence * 10), 9)
