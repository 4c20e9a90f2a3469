"""A rubric's signals, compiled: every way to set one is a group of patterns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sevwatch.rules.text.patterns import Choice, Compiler
from sevwatch.rules.text.spec import Doubt, Path, Reach, SignalError, SignalSpec, unknown_name


@dataclass(frozen=True, eq=False, slots=True)
class Signal:
    name: str
    excluding: Choice
    unless: Choice
    unless_anywhere: Choice
    even_if: frozenset[Doubt]


@dataclass(frozen=True, eq=False, slots=True)
class Group:
    """The sentence that holds the first part is the evidence."""

    signal: Signal
    parts: tuple[Choice, ...]
    within: Reach = "sentence"
    unless: Choice | None = None


def compile_groups(specs: Mapping[str, SignalSpec], compiler: Compiler) -> list[Group]:
    groups: list[Group] = []
    for name, spec in specs.items():
        path = ("signals", name)
        signal = Signal(
            name,
            compiler.any_of(spec.excluding, (*path, "excluding")),
            compiler.any_of(spec.unless, (*path, "unless")),
            compiler.any_of(spec.unless_anywhere, (*path, "unless_anywhere")),
            frozenset(spec.even_if),
        )
        for source in _sources(name, specs):
            groups += _groups(signal, specs[source], ("signals", source), compiler)
    return groups


def _sources(name: str, specs: Mapping[str, SignalSpec]) -> list[str]:
    """A signal and all that it includes, however indirectly."""
    sources = [name]
    for source in sources:
        for index, included in enumerate(specs[source].includes):
            path = ("signals", source, "includes", index)
            if included not in specs:
                raise unknown_name(path, "signal", included, specs)
            if included == name:
                raise SignalError(path, f"the signal {name!r} includes itself")
            if included not in sources:
                sources.append(included)
    return sources


def _groups(signal: Signal, spec: SignalSpec, path: Path, compiler: Compiler) -> Iterator[Group]:
    for index, phrase in enumerate(spec.phrases):
        yield Group(signal, (compiler.phrase(phrase, (*path, "phrases", index)),))
    for index, pattern in enumerate(spec.patterns):
        yield Group(signal, (compiler.pattern(pattern, (*path, "patterns", index)),))
    for index, group in enumerate(spec.together):
        place = (*path, "together", index)
        parts = tuple(compiler.pattern(part, (*place, "all", n)) for n, part in enumerate(group.all))
        unless = compiler.any_of(group.unless, (*place, "unless")) if group.unless else None
        yield Group(signal, parts, group.within, unless)
