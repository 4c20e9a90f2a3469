"""A file's priorities as severities. The same word or number means different levels on different scales."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from sevwatch.check.files.helpdesks import PLAIN, VOCABULARY, Helpdesk, keys_of, meanings
from sevwatch.check.files.options import PriorityScale, ReadOptions
from sevwatch.check.files.rows import column_key, shown
from sevwatch.model.errors import UserError
from sevwatch.model.severity import SEVERITIES, Severity

_NUMBER = re.compile(r"(\d)(?:[.,]0+)?")
_CODE = re.compile(
    r"(?<![^\W_])(?:p|s|sev|severity|prio|priority|prioridade?|priorité|priorität)[ _-]?(\d)(?![^\W_])"
)
_LABELLED = re.compile(r"(\d) ?[-–—:.]? ?\(?([^\W\d][\w ]*)\)?|([^\W\d][^\d(-]*?) ?[-(] ?(\d)\)?")
_UNSET = frozenset(("", *keys_of(VOCABULARY.no_priority)))
_NUMBERS: dict[PriorityScale | None, list[str]] = {
    PriorityScale.ZERO: ["0", "1", "2", "3 4"],
    PriorityScale.ONE: ["1", "2", "3", "4 5"],
    PriorityScale.FOUR: ["4", "3", "2", "1 0"],
    PriorityScale.FIVE: ["5", "4", "3", "2 1"],
}
_USUAL = {word: level for word, (level, _) in VOCABULARY.priorities.items()}
_WORDS = meanings({word: f"{column_key(word)} {names}" for word, (_, names) in VOCABULARY.priorities.items()})
"""From a priority's name in any language to the English word."""


class Priorities:
    """Decides on a scale from all the values of a file, then reads each of them."""

    def __init__(
        self, helpdesk: Helpdesk, options: ReadOptions, mapped: Mapping[str, Severity], notes: list[str]
    ) -> None:
        self._helpdesk = helpdesk
        self._alias = options.severity or (lambda _: None)
        self._scale = options.priority_scale
        self._numbers = meanings(
            dict(zip(SEVERITIES, _NUMBERS.get(self._scale, helpdesk.numbers), strict=False))
        )
        self._mapped = {_key(name): severity for name, severity in mapped.items()}
        self._notes = notes
        self._counts: Counter[str] = Counter()
        self._first_row: dict[str, int] = {}
        self._read: dict[str, str] = {}

    def see(self, number: int, text: str) -> None:
        if text in self._first_row:
            self._counts[text] += 1
        elif len(self._first_row) < 1000:
            self._first_row[text] = number
            self._counts[text] = 1

    def settle(self, name: str) -> None:
        words = self._levels({_word(text) for text in self._counts})
        known = {text: severity for text in self._counts if (severity := self._severity(_key(text), words))}
        unset = {text: "" for text in self._counts if text not in known and column_key(text) in _UNSET}
        unknown = [text for text in self._counts if text not in known and text not in unset]
        bare = [text for text in unknown if _NUMBER.fullmatch(_key(text))]
        if not self._numbers and sum(self._counts[text] for text in bare) * 2 > self._counts.total():
            raise UserError(
                f"{name}: row {self._first_row[bare[0]]} has the priority {shown(bare[0])}, and helpdesks "
                "number theirs both ways; set --priority-scale 1-highest or --priority-scale 4-highest"
            )
        self._read = {**known, **unset}
        read_as = sorted({(severity, _key(text)) for text, severity in known.items()})
        if pairs := [f"{shown(key)} as {severity}" for severity, key in read_as if key != severity.lower()]:
            self._notes.append(f"Priorities were read so: {', '.join(pairs[:12])}.")
        if any(_code(_key(text)) == 0 for text in unknown):
            self._notes.append("If P0 is your most severe priority, set --priority-scale 0-highest.")
        if unknown:
            listed = ", ".join(f"{shown(text)} (row {self._first_row[text]})" for text in unknown[:5])
            self._notes.append(f"Priorities that are not known: {listed}. Give them a level with --mapping.")

    def read(self, text: str) -> str:
        """P1 to P4, "" for a word that means none, or the text itself where it is not known."""
        return self._read.get(text, text)

    def _levels(self, seen: set[str]) -> dict[str, Severity]:
        """The words to which this file's scale gives another level than the usual."""
        if self._scale in (PriorityScale.BLOCKER, PriorityScale.CRITICAL):
            return VOCABULARY.scales[self._scale].levels if self._scale in VOCABULARY.scales else {}
        return {
            word: level
            for name, scale in VOCABULARY.scales.items()
            if seen & scale.proves
            or (name == self._helpdesk.scale and (seen & scale.supports or not seen & scale.opposes))
            for word, level in scale.levels.items()
        }

    def _severity(self, key: str, words: dict[str, Severity]) -> Severity | None:
        word = _word(key)
        translated = word and word != key
        if severity := self._mapped.get(key) or (translated and self._alias(key)) or words.get(word):
            return severity
        code = _code(key)
        if code is not None and self._scale is PriorityScale.ZERO:
            return self._numbers.get(str(code))
        if numbered := self._numbers.get(key):
            return numbered
        usual = _USUAL.get(word) or meanings(self._helpdesk.priorities).get(column_key(key))
        if code is not None:
            # In `High (P3)` the code is the team's own answer.
            usual = SEVERITIES[min(code - 1, 3)] if 1 <= code <= 5 else None
        elif labelled := _LABELLED.fullmatch(key):
            by_word = _USUAL.get(_word(labelled[2] or labelled[3]))
            by_number = self._numbers.get(labelled[1] or labelled[4])
            usual = (by_number or by_word) if self._scale in _NUMBERS else (by_word or by_number)
        return (self._alias(key) or usual) if self._helpdesk is PLAIN else (usual or self._alias(key))


def _word(text: str) -> str:
    return _WORDS.get(column_key(text[:200]), "")


def _code(key: str) -> int | None:
    """The level in `P2`, `Sev 2` or `High (P2)`; None where there are several."""
    levels = set(_CODE.findall(key))
    return int(levels.pop()) if len(levels) == 1 and not re.match(r"(?:not?|non)\b", key) else None


def _key(text: str) -> str:
    text = unicodedata.normalize("NFKC", text[:200]).removesuffix(".")
    number = _NUMBER.fullmatch(text)
    return number[1] if number else " ".join(text.casefold().split())
