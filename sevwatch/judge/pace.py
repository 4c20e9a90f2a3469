"""The judge's rate limit. The service stores it, so that workers share it and a restart does not reset it."""

from msgspec import Struct

from sevwatch.model.time import MINUTE, Instant


class JudgePace(Struct):
    asked: list[Instant] = []
    paused_until: Instant = 0.0
    """Set by a 429 or by `Retry-After`."""

    def free_at(self, per_minute: int) -> Instant:
        """When the next question may be put."""
        room_at = self.asked[-per_minute] + MINUTE if len(self.asked) >= per_minute else 0.0
        return max(room_at, self.paused_until)

    def spend(self, now: Instant) -> None:
        self.asked = [at for at in self.asked if at > now - MINUTE] + [now]
