"""A clue as it waits in the store: without card numbers and secrets, and after an erasure without words.

The rules read a message as it was written. So where words are taken out, the signals that they set are kept
in their place, and reach the ticket as true fields.
"""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct, structs

from sevwatch.model.masking import data_without_secrets, without_secrets
from sevwatch.model.time import Instant
from sevwatch.rules import Rubric
from sevwatch.streams.otlp.clues import Clue

LONGEST_TEXT = 200_000

_ERASED = "[erased]"


class Words(NamedTuple):
    text: str
    signals: tuple[str, ...]
    """Those that it set as written, and sets no longer."""


class Kept(Struct):
    clue: Clue
    arrived_at: Instant
    sent: bool = False
    had_body: bool = False
    first_said: str = ""
    """A digest of its first user message. The words themselves are deleted once the ticket has them."""
    masked: bool = False
    signals: dict[int, tuple[str, ...]] = {}
    """By the place in `words`."""

    @property
    def words(self) -> list[Words]:
        """The subject, the body, and then the user messages."""
        texts = (self.clue.subject, self.clue.body, *self.clue.said)
        return [Words(text or "", self.signals.get(place, ())) for place, text in enumerate(texts)]

    def mark_sent(self) -> None:
        self.sent, self.signals = True, {}
        keys = self._keys_without("reasoning", "customer_id", "url")
        self.clue = structs.replace(self.clue, subject=None, body=None, said=(), fields={}, keys=keys)

    def mask(self, rubric: Rubric) -> None:
        """A field that a rule compares stays whole, since an account's number may look like a card's."""
        if self.masked:
            return
        self._rewrite(without_secrets, rubric)
        self.masked = True
        self.clue = structs.replace(
            self.clue,
            severity=data_without_secrets(self.clue.severity),
            keys=data_without_secrets(self.clue.keys, self._keys_without("reasoning", "confidence")),
            fields=data_without_secrets(self.clue.fields, rubric.ruleset.uses),
        )

    def erase(self, rubric: Rubric, *, has_tombstone: bool) -> None:
        """Until the ticket has a tombstone, the customer's id is what will give it one."""
        self._rewrite(lambda _: _ERASED, rubric)
        keys = self._keys_without("reasoning", "url", *["customer_id"] * has_tombstone)
        self.clue = structs.replace(self.clue, fields={}, keys=keys)

    def _keys_without(self, *names: str) -> dict[str, object]:
        return {key: value for key, value in self.clue.keys.items() if key not in names}

    def _rewrite(self, change: Callable[[str], str], rubric: Rubric) -> None:
        texts = []
        for place, (text, signals) in enumerate(self.words):
            texts.append(text and change(text))
            if texts[-1] != text and (lost := _signals(text, rubric) - _signals(texts[-1], rubric)):
                self.signals[place] = tuple(sorted(lost.union(signals)))
        subject, body, *said = texts
        self.clue = structs.replace(self.clue, subject=subject or None, body=body or None, said=tuple(said))


def _signals(text: str, rubric: Rubric) -> set[str]:
    reading, _ = rubric.read(None, text[:LONGEST_TEXT])
    return set(reading.signals if reading else ())
