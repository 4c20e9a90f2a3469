"""A chat's transcript, as lines of `(10:01:02) Name: words`, taken apart into its messages."""

import re
from typing import NamedTuple

from sevwatch.model.time import HOUR, MINUTE, Instant

_LINE = re.compile(r"^\((\d\d?):(\d\d):(\d\d)(?: ?[AP]M)?\) (?:([^:\n]{1,100}): )?", re.MULTILINE)


class ChatLine(NamedTuple):
    at: Instant
    speaker: str
    words: str


def chat_lines(text: str, began: Instant, ended: Instant) -> list[ChatLine]:
    """Empty if the text is no transcript.

    Its times have no date or zone, so each line is put in the last hour that fits before the next.
    """
    before, *parts = _LINE.split(text.strip())
    lines, at = [], ended
    for start in reversed(range(0, 0 if before else len(parts), 5)):
        _, minutes, seconds, speaker, words = parts[start : start + 5]
        at -= (at - int(minutes) * MINUTE - int(seconds)) % HOUR
        if speaker and words.strip():
            lines.append(ChatLine(max(at, began), speaker, words.strip()))
    return lines[::-1]
