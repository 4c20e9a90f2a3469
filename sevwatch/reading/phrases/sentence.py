"""A sentence as words and clauses, with the way back to the customer's own wording."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache

from sevwatch.reading.phrases.spelling import words_of

EXCERPT = 300
_CHUNK = re.compile(r"\S+")
_LONGEST_CITED, _LONGEST_LABEL = 120, 42
# A single mark quotes only at the edge of a word; inside one it is an apostrophe.
_CITED = re.compile(r"""["“][^"“”]++["”]|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w))++['’](?!\w)""")
# A ransom note or a warning mail is evidence, in whoever's words.
_REPORTS = re.compile(r"\b(?:says|said|saying|reads|shows|showing|stating|wrote)\b[\w ]{0,12}+[:, ]*+$", re.I)
_OPENS_A_CLAUSE = frozenset({"but", "however", "although", "though", "whereas", "because"})
_CLOSES_A_CLAUSE = (",", ";", ")", "…", "—", "–")
_ITEMS = 5
_ITEM_WORDS = 3
_SAYS_SOMETHING = _OPENS_A_CLAUSE | {"i", "we", "it", "someone", "is", "are", "was", "were", "has", "have"}
_remembered_words = lru_cache(maxsize=20_000)(words_of)


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self.breaks: set[int] = set()
        # Words that start a line with a capital: a new thought, or just where the line was wrapped.
        self.line_starts: set[int] = set()
        self._offsets: list[int] = []
        for found in _CHUNK.finditer(text):
            chunk, offset, position = found[0], found.start(), len(self.words)
            words = _remembered_words(chunk) if len(chunk) < 40 else words_of(chunk)
            if not words:
                if chunk[0] in "-–—|,;(":
                    self.breaks.add(position)
                continue
            if words[0] in _OPENS_A_CLAUSE or chunk[0] == "(":
                self.breaks.add(position)
            if offset and text[offset - 1] == "\n" and chunk[0].isupper():
                self.line_starts.add(position)
            self.words += words
            self._offsets += [offset] * len(words)
            if chunk.endswith(_CLOSES_A_CLAUSE):
                self.breaks.add(len(self.words))
            elif len(words) > 1 and (cut := max(map(chunk.find, ",;—"))) > 0:
                self.breaks.add(position + len(words_of(chunk[:cut])))
        self._edges = sorted({0, *self.breaks, len(self.words)})

    def clause_at(self, position: int) -> tuple[int, int]:
        index = bisect_right(self._edges, position)
        return self._edges[index - 1], self._edges[index]

    def statement_at(self, position: int) -> int:
        """Where the clause starts or, for an item of "no fire, smoke or sparks", where the list does."""
        index = bisect_right(self._edges, position) - 1
        last = index
        while last < min(index + _ITEMS, len(self._edges) - 2) and not self._ends_a_list(last):
            if not self._is_item(last):
                return self._edges[index]
            last += 1
        if self._ends_a_list(last):
            first = index
            while first > max(0, index - _ITEMS) and (self._is_item(first) or first == last):
                first -= 1
            index = first
        return self._edges[index]

    def _is_item(self, clause: int) -> bool:
        start, end = self._edges[clause : clause + 2]
        return end - start <= _ITEM_WORDS and _SAYS_SOMETHING.isdisjoint(self.words[start:end])

    def _ends_a_list(self, clause: int) -> bool:
        start, end = self._edges[clause : clause + 2]
        head = self.words[start : min(end, start + _ITEM_WORDS + 1)]
        return ("or" in head or "nor" in head) and _SAYS_SOMETHING.isdisjoint(head)

    def clauses(self) -> list[list[str]]:
        return [self.words[start:end] for start, end in zip(self._edges, self._edges[1:], strict=False)]

    def position_at(self, offset: int) -> int:
        """The first word from a character on, or else the last."""
        return min(bisect_left(self._offsets, offset), len(self.words) - 1)

    def mark_before(self, position: int) -> str:
        """The last character of what precedes a word, such as the colon of a form's label."""
        offset = self._offsets[position]
        return self.text[max(0, offset - 8) : offset].rstrip()[-1:]

    def is_cited(self, start: int, end: int) -> bool:
        """Whether the words are inside a short quotation, as the wording of a label or an error is."""
        first, last = self._offsets[start], self._offsets[end - 1]
        near = _CITED.finditer(self.text, max(0, last - _LONGEST_CITED), first + _LONGEST_CITED)
        cited = next((each for each in near if each.start() <= first and last < each.end()), None)
        # An export may wrap the customer's whole text in quotes.
        if cited is None or len(cited[0]) == len(self.text):
            return False
        is_label = cited.start() == first and len(cited[0]) <= _LONGEST_LABEL
        return is_label or not _REPORTS.search(self.text[max(0, cited.start() - 30) : cited.start()])

    def excerpt(self, position: int) -> str:
        """The sentence, or of a long one the whole words around a position."""
        if len(self.text) <= EXCERPT or not self.words:
            return self.text[:EXCERPT]
        start = self._offsets[bisect_right(self._offsets, self._offsets[position] - EXCERPT // 3)]
        cut = self.text[start : start + EXCERPT]
        return cut if start + EXCERPT >= len(self.text) else cut.rsplit(maxsplit=1)[0]
