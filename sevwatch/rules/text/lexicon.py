"""Turns text into a string with one character for each word, so that C code can search it."""

import re
from collections.abc import Callable, Iterable

from sevwatch.rules.text.language import Languages
from sevwatch.rules.text.spelling import words_of

UNKNOWN = "\x01"
FOREIGN = "\x02"
_FIRST_CODE = 0x100
_SURROGATES = range(0xD800, 0xE000)

_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 40
_SHORTEST_SWAP = 6
_SHORTEST_SLIP = 7
_REPEATS = re.compile(r"(.)\1+")
_VOWELS = re.compile("(?<=.)[aeiou]")
# Real words one slip away from a word that rubrics are likely to use.
_NOT_TYPOS = frozenset(
    re.findall(
        r"\w+",
        """comprise comprised comprises comprising beached beaches breath breaths scared scarred exploded
        explored expose exported changed charged sacred strange stolid smoky crashed crushed""",
    )
)


class _Memo(dict[str, str]):
    """A bounded cache whose hits never leave C. Racing threads at worst compute a value twice."""

    def __init__(self, compute: Callable[[str], str]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> str:
        value = self._compute(key)
        if len(key) <= _LONGEST_REMEMBERED:
            if len(self) >= _REMEMBERED:
                self.clear()
            self[key] = value
        return value


class Alphabet(dict[str, str]):
    """Gives each word of a rubric its character, the first time it is asked for."""

    def __missing__(self, word: str) -> str:
        point = _FIRST_CODE + len(self)
        self[word] = code = chr(point + len(_SURROGATES) if point >= _SURROGATES.start else point)
        return code


class Lexicon:
    def __init__(self, alphabet: Alphabet, written: Iterable[str], languages: Languages) -> None:
        """Typos are mended only towards `written`, the words a rubric spells out, and their plurals."""
        self._codes = dict(alphabet)
        self._languages = languages
        self._slips = {
            slip: alphabet[word]
            for word in sorted(written)
            if len(word) >= _SHORTEST_SWAP and word.isalpha()
            for slip in _slips(word)
        }
        self._words = _Memo(self._word_code)
        self.chunk_codes = _Memo(self._chunk_codes).__getitem__

    def encode(self, text: str) -> str:
        return "".join(map(self.chunk_codes, text.split()))

    def _chunk_codes(self, chunk: str) -> str:
        return "".join(map(self._words.__getitem__, words_of(chunk)))

    def _word_code(self, word: str) -> str:
        if code := self._codes.get(word):
            return code
        if self._languages.is_foreign(word):
            return FOREIGN
        if not _SHORTEST_SWAP - 1 <= len(word) <= _LONGEST_REMEMBERED or word in _NOT_TYPOS:
            return UNKNOWN
        return self._slips.get(word) or self._slips.get(_sound(word), UNKNOWN)


def _sound(word: str) -> str:
    """The same for spellings that differ in doubled letters or, in a long word, in their vowels."""
    single = _REPEATS.sub(r"\1", word)
    return "~" + (_VOWELS.sub("a", single) if len(single) >= 9 else single)


def _slips(word: str) -> list[str]:
    """Likely mistypings. The first and last letters stay, since changing those mostly gives real words."""
    inner = range(1, len(word) - 1)
    slips = [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in inner]
    if len(word) >= _SHORTEST_SLIP:
        slips += [word[:i] + word[i + 1 :] for i in inner]
    return [*slips, _sound(word)]
