"""Mends a mistyped word towards a word of the rubric.

The first and last letters must be right, or swapped, since changing those mostly gives other real words.
"""

import re
from collections.abc import Iterable
from pathlib import Path

_SHORTEST_SWAP = 6
_SHORTEST_SLIP = 7
_SHORTEST_BY_EAR = 9
_LONGEST = 24
_REPEATS = re.compile(r"(.)\1+")
_VOWELS = str.maketrans("eiou", "aaaa")
# Real words one slip away from a word of the shipped rubrics.
REAL_WORDS = frozenset(Path(__file__).with_name("real_words.txt").read_text("utf-8").split())


class Typos:
    def __init__(self, words: Iterable[str]) -> None:
        self._words: dict[tuple[str, int], list[str]] = {}
        for word in words:
            if _SHORTEST_SWAP <= len(word) <= _LONGEST:
                self._words.setdefault((word[0] + word[-1], len(word)), []).append(word)

    def mend(self, typed: str) -> str:
        """The word that was probably meant, or else the word as typed."""
        size = len(typed)
        if not _SHORTEST_SWAP - 1 <= size <= _LONGEST or typed.isdigit() or typed in REAL_WORDS:
            return typed
        if typed[:-2] + typed[:-3:-1] in self._words.get((typed[0] + typed[-2], size), ()):
            return typed[:-2] + typed[:-3:-1]
        letters = set(typed)
        for length in (size, size + 1, size - 1):
            for word in self._words.get((typed[0] + typed[-1], length), ()):
                if len(letters.symmetric_difference(word)) <= 2 and _is_slip(typed, word):
                    return word
        return typed


def _is_slip(typed: str, word: str) -> bool:
    """Two letters swapped, one left out, one doubled or not, or in a long word a wrong vowel."""
    at = next((at for at, (one, other) in enumerate(zip(typed, word, strict=False)) if one != other), 0)
    if typed[at : at + 2] == word[at : at + 2][::-1] and typed[at + 2 :] == word[at + 2 :]:
        return True
    if len(word) >= _SHORTEST_SLIP and typed[at:] == word[at + 1 :]:
        return True
    typed, word = _REPEATS.sub(r"\1", typed), _REPEATS.sub(r"\1", word)
    if len(word) >= _SHORTEST_BY_EAR:
        return typed.translate(_VOWELS) == word.translate(_VOWELS)
    return typed == word
