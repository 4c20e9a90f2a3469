"""Following a rubric file as it is edited. A version with a mistake leaves the last good one in force."""

from pathlib import Path

from sevwatch.failures.repairs import Failure, decide, escalation
from sevwatch.rules import RubricError, load_rubric
from sevwatch.store.escalations import Escalations
from sevwatch.store.rubrics import log_adoption
from sevwatch.streams.loop import Loop

_Stamp = tuple[int, int, int] | None


class RubricFile:
    def __init__(self, source: str, loop: Loop, escalations: Escalations) -> None:
        self._source, self._loop, self._escalations = source, loop, escalations
        self._read: dict[Path, _Stamp] = {}
        """The files as they were when last read."""
        self._seen: dict[Path, _Stamp] = {}

    def adopt(self) -> None:
        before = self._stamps()
        rubric = load_rubric(self._source)
        if adoption := self._loop.rubrics.adopt_file(rubric, self._source, self._loop.wall()):
            log_adoption(adoption)
        self._read = {path: before.get(path) or _stamp(path) for path in rubric.files} | before

    def reload(self) -> None:
        """A change is taken once it has stood still for a turn: half a file can be a valid rubric."""
        seen, self._seen = self._seen, self._stamps()
        if self._seen == self._read or self._seen != seen:
            return
        try:
            self.adopt()
        except RubricError as error:
            self._read = seen
            step = decide(Failure("policy", str(error)), (), self._loop.wall())
            state = f"rubric {self._loop.rubric().version} stays in force"
            self._escalations.report(escalation("rubric", state, (step,)))

    def _stamps(self) -> dict[Path, _Stamp]:
        # The name as given is watched too: a mounted file changes by its link being pointed elsewhere.
        return {path: _stamp(path) for path in (Path(self._source), *self._read)}


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
