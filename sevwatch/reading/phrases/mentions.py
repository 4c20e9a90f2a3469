"""Where a signal's wording stands in one voice of a message, and whether it counts there."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from sevwatch.reading.phrases.line import Line
from sevwatch.reading.phrases.matching import Span
from sevwatch.reading.phrases.patterns import Choice
from sevwatch.reading.phrases.scope import first_turn
from sevwatch.reading.phrases.signals import Clue, Group, Score, Signal
from sevwatch.reading.spec import Doubt

_PASSAGE = 3
_ANY_DOUBT = frozenset({*get_args(Doubt), "idiom"})
_NOT_CLAIMED = frozenset({"negated", "hypothetical", "advice", "uncertain"})
_NOT_THE_TOPIC = frozenset({"hypothetical", "hearsay", "resolved", "idiom"})
_NOT_SAID = frozenset({"negated", "idiom"})

# A pattern's matches, by the index of their sentence.
Places = dict[int, list[Span]]


class Mention(NamedTuple):
    """A place where a signal's wording stands. `why` says why it does not count, if it does not."""

    line: Line
    position: int
    why: str | None
    clues: tuple[tuple[str, int], ...] = ()


class Mentions:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.possible = set[Choice]().union(*(line.patterns for line in lines))
        """The patterns that may match."""
        self._spans: dict[Choice, list[tuple[int, Span]]] = {}
        self._ends: dict[Choice, tuple[int, int]] = {}
        self._kept: dict[tuple[Signal | None, Choice, frozenset[str]], Places] = {}

    def of(self, way: Group | Score) -> Iterator[Mention]:
        for mention in self._grouped(way) if isinstance(way, Group) else self._scored(way):
            excepted = not mention.why and self.excepts(way.signal, mention.line, mention.position)
            yield mention._replace(why="exception") if excepted else mention

    def excepts(self, signal: Signal, line: Line, position: int) -> bool:
        cancelled = (line.index, position) < self._cancelled_until(signal.unless_anywhere)
        return cancelled or bool(line.spans(signal.unless))

    def _cancelled_until(self, exception: Choice) -> tuple[int, int]:
        """An exception reaches back to the start, and on until the customer turns to something new."""
        if exception not in self._ends:
            self._ends[exception] = (0, 0)
            if places := self.claimed(exception):
                last = max(places)
                start = max(span[1] for span in places[last])
                turns = (
                    (line.index, turn)
                    for line in self.lines[last:]
                    if (turn := first_turn(line.sentence, start if line.index == last else 0)) is not None
                )
                self._ends[exception] = next(turns, (len(self.lines), 0))
        return self._ends[exception]

    def _grouped(self, group: Group) -> Iterator[Mention]:
        signal, (lead, *others) = group.signal, group.parts
        if not self._matches(lead):
            return
        needed = [self._reach(self._meant(signal, part), group) for part in others]
        needed += [self._reach(_places(self._matches(topic)), group) for topic in group.topics]
        cancelled = self._reach(self.claimed(group.unless), group) if group.unless else set()
        for index, span in self._matches(lead):
            line, place = self.lines[index], self._place(group, index, span[0])
            if all(place in reached for reached in needed):
                why = line.why_not(signal, span) or ("exception" if place in cancelled else None)
                yield Mention(line, span[0], why)

    def _scored(self, score: Score) -> Iterator[Mention]:
        """The evidence is the sentence of the heaviest clue."""
        signal = score.signal
        found = [(clue, places) for clue in score.clues if (places := self._meant(signal, clue.pattern))]
        leads = {index: None for _, places in found for index in places}
        if not leads:
            return
        anchors = len(found)
        found += [(c, places) for c in score.context if c.points > 0 and (places := self._topical(signal, c))]
        if sum(clue.points for clue, _ in found) < score.at_least:
            return
        ranked = sorted(found, key=lambda pair: -pair[0].points)
        for index in leads:
            # The subject speaks for the whole message. Small talk well before a report does not soften it.
            counted = _counted(ranked, {0, *range(index - _PASSAGE, index + _PASSAGE + 1)})
            if sum(clue.points for clue in counted) >= score.at_least:
                against = [(clue, self._against(signal, clue)) for clue in score.context if clue.points < 0]
                against.sort(key=lambda pair: pair[0].points)
                counted += _counted(against, set(range(index - 1, index + _PASSAGE + 2)))
                enough = sum(clue.points for clue in counted) >= score.at_least
                start = next(places[index][0][0] for _, places in found[:anchors] if index in places)
                points = tuple((clue.written, clue.points) for clue in counted)
                yield Mention(self.lines[index], start, None if enough else "outweighed", points)

    def _matches(self, pattern: Choice) -> list[tuple[int, Span]]:
        if pattern not in self.possible:
            return []
        if pattern not in self._spans:
            self._spans[pattern] = [
                (index, span)
                for index, line in enumerate(self.lines)
                if pattern in line.patterns
                for span in sorted(line.spans(pattern))
            ]
        return self._spans[pattern]

    def _meant(self, signal: Signal, pattern: Choice) -> Places:
        return self._unless(signal, pattern, _ANY_DOUBT)

    def _topical(self, signal: Signal, clue: Clue) -> Places:
        """Where a pattern is what the customer is talking about, even in a denial."""
        return self._unless(signal, clue.pattern, _NOT_THE_TOPIC)

    def _against(self, signal: Signal, clue: Clue) -> Places:
        return self._unless(signal, clue.pattern, _NOT_SAID)

    def claimed(self, exception: Choice) -> Places:
        """Where an exception stands, unless denied or supposed: "this is not a drill" cancels nothing."""
        return self._unless(None, exception, _NOT_CLAIMED)

    def _unless(self, signal: Signal | None, pattern: Choice, reasons: frozenset[str]) -> Places:
        """A pattern's matches, without those that are set aside for one of these reasons."""
        if pattern not in self.possible or not (matches := self._matches(pattern)):
            return {}
        if (signal, pattern, reasons) not in self._kept:
            self._kept[signal, pattern, reasons] = _places(
                (index, span)
                for index, span in matches
                for line in (self.lines[index],)
                if not span[2] and (line.why_not(signal, span) if signal else line.doubt(span)) not in reasons
            )
        return self._kept[signal, pattern, reasons]

    def _place(self, group: Group, index: int, position: int) -> tuple[int, int]:
        if group.within == "clause":
            return index, self.lines[index].sentence.clause_at(position)[0]
        return 0 if group.within == "message" else index, 0

    def _reach(self, places: Places, group: Group) -> set[tuple[int, int]]:
        """The places at which a group's first part has these within its reach."""
        if group.within == "passage":
            return {(index + step, 0) for index in places for step in range(-_PASSAGE, _PASSAGE + 1)}
        return {self._place(group, index, span[0]) for index, spans in places.items() for span in spans}


def _places(matches: Iterable[tuple[int, Span]]) -> Places:
    places: Places = {}
    for index, span in matches:
        places.setdefault(index, []).append(span)
    return places


def _counted(heaviest_first: list[tuple[Clue, Places]], sentences: set[int]) -> list[Clue]:
    """Each clue counts once, and not at all where it is only the start or the end of a heavier one."""
    counted = []
    # The furthest end of the matches from each start, and the earliest start of those up to each end.
    ends: dict[tuple[int, int], int] = {}
    starts: dict[tuple[int, int], int] = {}
    for clue, places in heaviest_first:
        here = [(index, start, end) for index in sentences for start, end, _ in places.get(index, ())]
        if any(ends.get((i, start), 0) < end and starts.get((i, end), end) > start for i, start, end in here):
            counted.append(clue)
        for index, start, end in here:
            ends[index, start] = max(end, ends.get((index, start), end))
            starts[index, end] = min(start, starts.get((index, end), start))
    return counted
