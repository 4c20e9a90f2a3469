"""A destination's rate. It is stored, so that all workers share it and a restart does not reset it."""

from msgspec import Struct

from sevwatch.alerts.delivery import Traits
from sevwatch.model.time import Instant

_SHARE_FOR_THE_REST = 0.7


class Pace(Struct):
    sent: list[Instant] = []
    paused_until: Instant = 0.0
    """Set by `Retry-After`."""

    def allows(self, traits: Traits, now: Instant, *, page: bool) -> bool:
        """Part of the rate is kept for pages, so that a run of resolves cannot delay one."""
        most = traits.most if page else max(1, int(traits.most * _SHARE_FOR_THE_REST))
        return now >= self.paused_until and len(self._recent(traits, now)) < most

    def spend(self, traits: Traits, now: Instant) -> None:
        self.sent = [*self._recent(traits, now), now]

    def _recent(self, traits: Traits, now: Instant) -> list[Instant]:
        return [at for at in self.sent if abs(now - at) < traits.seconds]
