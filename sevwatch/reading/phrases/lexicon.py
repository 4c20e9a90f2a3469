"""Turns text into a string with one character for each word, so that C code can search it."""

from functools import lru_cache

from sevwatch.reading.phrases.spelling import number_kind, words_of
from sevwatch.reading.phrases.typos import Typos

_UNKNOWN = "\x01"
_FIRST_CODE = 0x100
_SURROGATES = range(0xD800, 0xE000)
_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 40


class Alphabet(dict[str, str]):
    """Gives each word of a rubric its character, the first time it is asked for."""

    def __missing__(self, word: str) -> str:
        point = _FIRST_CODE + len(self)
        self[word] = code = chr(point + len(_SURROGATES) if point >= _SURROGATES.start else point)
        return code


class Lexicon:
    def __init__(self, alphabet: Alphabet) -> None:
        self._codes = dict(alphabet)
        self._typos = Typos(word for word in alphabet if word.isalpha())
        self._remembered = lru_cache(_REMEMBERED)(self._chunk_codes)

    def encode(self, text: str) -> str:
        short, long = self._remembered, self._chunk_codes
        return "".join([short(c) if len(c) <= _LONGEST_REMEMBERED else long(c) for c in text.split()])

    def _chunk_codes(self, chunk: str) -> str:
        return "".join([self._codes.get(word) or self._unlisted(word) for word in words_of(chunk)])

    def _unlisted(self, word: str) -> str:
        stands_for = number_kind(word) if word[:1].isdigit() else self._typos.mend(word)
        return self._codes.get(stands_for or "", _UNKNOWN)
