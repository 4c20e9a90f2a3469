"""Turns text into a string with one character for each word, so that C code can search it."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from sevwatch.reading.language import Languages
from sevwatch.reading.phrases.spelling import number_kind, weighed_words, words_of
from sevwatch.reading.phrases.typos import Typos

UNKNOWN = "\x01"
FOREIGN = "\x02"
_FIRST_CODE = 0x100
_SURROGATES = range(0xD800, 0xE000)

_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 40


T = TypeVar("T")


class _Memo(dict[str, T], Generic[T]):
    """A bounded cache whose hits never leave C. Racing threads at worst compute a value twice."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> T:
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
    def __init__(self, alphabet: Alphabet, languages: Languages, gravity: Mapping[str, int]) -> None:
        self._codes = dict(alphabet)
        self._languages = languages
        self._typos = Typos(word for word in alphabet if word.isalpha())
        self._words = _Memo(self._word_code)
        self._gravity = gravity
        self._codes_of = _Memo(self._chunk_codes).__getitem__
        self._points_of = _Memo(self._chunk_points).__getitem__

    def encode(self, text: str) -> str:
        return "".join(map(self._codes_of, text.split()))

    def weigh(self, text: str) -> list[int]:
        """The gravity of each run of text between spaces."""
        return list(map(self._points_of, text.split()))

    def _chunk_points(self, chunk: str) -> int:
        gravity = self._gravity
        return sum([gravity.get(w) or gravity.get(self._typos.mend(w), 0) for w in weighed_words(chunk)])

    def _chunk_codes(self, chunk: str) -> str:
        return "".join(map(self._words.__getitem__, words_of(chunk)))

    def _word_code(self, word: str) -> str:
        if code := self._codes.get(word):
            return code
        if word[:1].isdigit():
            return self._codes.get(number_kind(word) or "", UNKNOWN)
        if self._languages.is_foreign(word):
            return FOREIGN
        return self._codes.get(self._typos.mend(word), UNKNOWN)
