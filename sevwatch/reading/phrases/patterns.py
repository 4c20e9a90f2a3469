"""Compiles a rubric's wording into trees whose leaves are fixed runs of words.

A pattern has no repetition and every gap is bounded, so matching takes time linear in the text.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from sevwatch.reading.phrases.lexicon import Alphabet
from sevwatch.reading.phrases.spelling import CODE, inflections, number_kind, words_of
from sevwatch.reading.spec import Path, SignalError, unknown_name

MAX_GAP = 12
MAX_TERMS = 40
# Neighbouring terms are multiplied out into whole runs up to this many, which makes them rarer.
_MOST_RUNS = 160
_NOTHING = frozenset[str]()
_LIST = re.compile(r"<([\w-]+)>")
_NUMERAL = re.compile(r"(?<![\w~])\d[\w.,:]*")
_BUILT_IN = {
    "number": ("#small", "#large"),
    "large_number": ("#large",),
    "time": ("#time",),
    "code_name": (CODE,),
}
_RESERVED = re.compile(r"[<>~*+?\\()\[\]{}^]")


@dataclass(frozen=True, eq=False, slots=True)
class Choice:
    """Any one of some runs of encoded words, or of some chains."""

    runs: frozenset[str]
    chains: tuple["Chain", ...] = ()


class Step(NamedTuple):
    choice: Choice
    gap: int = 0
    optional: bool = False
    opens_clause: bool = False


Chain = tuple[Step, ...]


def either(choices: Iterable[Choice]) -> Choice:
    options = list(choices)
    if len(options) == 1:
        return options[0]
    chains = dict.fromkeys([chain for option in options for chain in option.chains])
    return Choice(_NOTHING.union(*[option.runs for option in options]), tuple(chains))


class Compiler:
    def __init__(self, lists: Mapping[str, Sequence[str]], texts: Iterable[str]) -> None:
        """`texts` is all the wording to come, whose numbers must also belong to the built-in lists."""
        self.alphabet = Alphabet()
        self._lists = lists
        self._terms: dict[str, Choice] = {}
        self._options: dict[str, Choice] = {}
        self._patterns: dict[str, Choice] = {}
        self._alternatives: dict[tuple[str, ...], Choice] = {}
        self._open: list[str] = []
        numerals = {word for chunk in set(_NUMERAL.findall(" ".join(texts))) for word in words_of(chunk)}
        for name, kinds in _BUILT_IN.items():
            if name not in lists:
                members = [*kinds, *(word for word in sorted(numerals) if number_kind(word) in kinds)]
                self._terms[f"<{name}>"] = Choice(frozenset(map(self.alphabet.__getitem__, members)))
        for name in lists:
            self._term(f"<{name}>", ("words", name))

    def phrase(self, text: str, path: Path) -> Choice:
        words = [word for chunk in text.split() for word in words_of(chunk)]
        _check_length(words, text, path)
        return self._joined([Step(self._word(word, exact=False)) for word in words])

    def pattern(self, text: str, path: Path) -> Choice:
        if text not in self._patterns:
            self._patterns[text] = self._joined(self._steps(text, path))
        return self._patterns[text]

    def any_of(self, texts: Sequence[str], path: Path) -> Choice:
        """The same list gives the same object, so that it is searched for once."""
        if (key := tuple(texts)) not in self._alternatives:
            patterns = [self.pattern(text, (*path, index)) for index, text in enumerate(texts)]
            self._alternatives[key] = either(patterns)
        return self._alternatives[key]

    def _steps(self, text: str, path: Path) -> list[Step]:
        anchored = text.startswith("^")
        terms = text.removeprefix("^").split()
        _check_length(terms, text, path)
        steps: list[Step] = []
        gap = 0
        for term in terms:
            if not term.startswith("~"):
                steps.append(Step(self._term(term.removesuffix("?"), path), gap, term.endswith("?")))
                gap = 0
            elif gap or not re.fullmatch("~[0-9]{1,2}", term) or not 1 <= int(term[1:]) <= MAX_GAP:
                raise SignalError(path, f"{term!r} in {text!r}: write one gap, from ~1 to ~{MAX_GAP} words")
            else:
                gap = int(term[1:])
        if gap or steps[0].gap or steps[0].optional:
            raise SignalError(path, f"{text!r} must start with a required word and not end with a gap")
        return [steps[0]._replace(opens_clause=True), *steps[1:]] if anchored else steps

    def _term(self, term: str, path: Path) -> Choice:
        if term not in self._terms:
            self._terms[term] = either(self._option(option, path) for option in term.split("|"))
        return self._terms[term]

    def _option(self, option: str, path: Path) -> Choice:
        if named := _LIST.fullmatch(option):
            return self._terms.get(option) or self._list(named[1], path)
        if option in self._options:
            return self._options[option]
        words = words_of(option)
        if not words or _RESERVED.search(option):
            raise SignalError(
                path,
                f"{option!r} is not a word. A pattern is made of words, <lists>, a|b, optional? and ~3 gaps;"
                " plain wording goes under phrases",
            )
        steps = [Step(self._word(word, exact=option.startswith("="))) for word in words]
        self._options[option] = self._joined(steps)
        return self._options[option]

    def _list(self, name: str, path: Path) -> Choice:
        if name not in self._lists:
            raise unknown_name(path, "word list", name, self._lists)
        if name in self._open:
            raise SignalError(path, f"the word list {name!r} contains itself")
        self._open.append(name)
        choice = self._terms[f"<{name}>"] = self.any_of(self._lists[name], ("words", name))
        self._open.pop()
        return choice

    def _word(self, word: str, *, exact: bool) -> Choice:
        key = f"={word}" if exact else word
        if key not in self._terms:
            forms = [word] if exact else sorted(inflections(word))
            self._terms[key] = Choice(frozenset(self.alphabet[form] for form in forms))
        return self._terms[key]

    def _joined(self, steps: list[Step]) -> Choice:
        chain = steps[:1]
        for step in steps[1:]:
            last = chain[-1]
            left, right = last.choice, step.choice
            fixed = not (step.gap or last.optional or left.chains or right.chains)
            if fixed and len(left.runs) * len(right.runs) <= _MOST_RUNS:
                runs = frozenset(map("".join, product(left.runs, right.runs)))
                chain[-1] = Step(Choice(runs | left.runs if step.optional else runs), *last[1:])
            else:
                chain.append(step)
        if len(chain) == 1 and not chain[0].opens_clause:
            return chain[0].choice
        return Choice(frozenset(), (tuple(chain),))


def _check_length(terms: list[str], text: str, path: Path) -> None:
    if not terms:
        raise SignalError(path, f"{text!r} has no words in it")
    if len(terms) > MAX_TERMS:
        raise SignalError(path, f"{text[:40]!r}… has over {MAX_TERMS} words; keep the telling part")
