"""A rubric's signals, compiled: each is set by groups of patterns, scores of clues, or the encoder."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from sevwatch.reading.estimate import Kind
from sevwatch.reading.phrases.patterns import Choice, Compiler, either
from sevwatch.reading.spec import Doubt, EncoderSpec, Path, Reach, SignalError, SignalSpec, unknown_name


@dataclass(frozen=True, eq=False, slots=True)
class Signal:
    name: str
    excluding: Choice
    unless: Choice
    unless_anywhere: Choice
    even_if: frozenset[Doubt]
    agreement: float | None
    """The encoder's probability below which the wording does not count."""


@dataclass(frozen=True, eq=False, slots=True)
class Group:
    """The sentence that holds the first part is the evidence."""

    signal: Signal
    parts: tuple[Choice, ...]
    topics: tuple[Choice, ...] = ()
    within: Reach = "sentence"
    unless: Choice | None = None


class Clue(NamedTuple):
    written: str
    pattern: Choice
    points: int


@dataclass(frozen=True, eq=False, slots=True)
class Score:
    """Clues that set a signal by adding up. They are listed heaviest first."""

    signal: Signal
    clues: tuple[Clue, ...]
    context: tuple[Clue, ...]
    at_least: int


@dataclass(frozen=True, eq=False, slots=True)
class Estimated:
    """The encoder sets a signal, beside one of some hints or alone."""

    signal: Signal
    kind: Kind | None
    at_least: float
    hints: Choice | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Meant:
    """A sentence sets a signal by being like what the signal means, which is the first of `match`."""

    signal: Signal
    match: tuple[str, ...]
    no_match: tuple[str, ...]
    at_least: float


Way = Group | Score | Estimated | Meant


def leads_of(way: Group | Score) -> list[Choice]:
    """Without one of these patterns, a text cannot set the signal this way."""
    return [way.parts[0]] if isinstance(way, Group) else [clue.pattern for clue in way.clues]


def patterns_of(way: Way) -> list[Choice]:
    """Every pattern that a close reading may look for."""
    if isinstance(way, Group):
        own = [*way.parts, *way.topics, way.unless]
    elif isinstance(way, Score):
        own = [clue.pattern for clue in (*way.clues, *way.context)]
    else:
        own = [way.hints] if isinstance(way, Estimated) else []
    return [*filter(None, own), way.signal.excluding, way.signal.unless, way.signal.unless_anywhere]


def compile_signals(specs: Mapping[str, SignalSpec], compiler: Compiler) -> list[Way]:
    """For each signal its groups, its scores, and then the encoder's ways."""
    groups: list[Way] = []
    for name, spec in specs.items():
        path = ("signals", name)
        sources = _sources(name, specs)
        signal = Signal(
            name,
            either(compiler.any_of(specs[s].excluding, ("signals", s, "excluding")) for s in sources),
            compiler.any_of(spec.unless, (*path, "unless")),
            compiler.any_of(spec.unless_anywhere, (*path, "unless_anywhere")),
            frozenset(spec.even_if),
            spec.encoder.with_wording,
        )
        for source in sources:
            groups += _groups(signal, specs[source], ("signals", source), compiler)
        scored: set[str] = set()
        for source in sources:
            if source not in scored and specs[source].at_least:
                scored.update(_sources(source, specs))
                groups += _scores(signal, source, specs, compiler)
        for source in sources:
            groups += _estimated(signal, specs[source].encoder, ("signals", source, "encoder"), compiler)
            means, examples = specs[source].means, specs[source].examples
            if means:
                groups.append(Meant(signal, (means, *examples.match), examples.no_match, spec.likeness))
            elif examples.match or examples.no_match:
                raise SignalError(("signals", source, "examples"), "give `means`: what these are examples of")
        if spec.clues and not any(
            specs[other].at_least and name in _sources(other, specs) for other in specs
        ):
            raise SignalError(
                (*path, "clues"), "give `at_least`: the points at which the clues set the signal"
            )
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
    # Plain wording is mostly a topic, which a question raises as well as a statement: "Can I get a refund?"
    asked = replace(signal, even_if=signal.even_if | {"uncertain"})
    for index, phrase in enumerate(spec.phrases):
        yield Group(asked, (compiler.phrase(phrase, (*path, "phrases", index)),))
    for index, pattern in enumerate(spec.patterns):
        yield Group(signal, (compiler.pattern(pattern, (*path, "patterns", index)),))
    for index, group in enumerate(spec.together):
        place = (*path, "together", index)
        parts = tuple(compiler.pattern(part, (*place, "all", n)) for n, part in enumerate(group.all))
        topics = tuple(compiler.pattern(part, (*place, "about", n)) for n, part in enumerate(group.about))
        unless = compiler.any_of(group.unless, (*place, "unless")) if group.unless else None
        lenient = replace(signal, even_if=signal.even_if.union(group.even_if)) if group.even_if else signal
        yield Group(lenient, parts, topics, group.within, unless)


def _estimated(signal: Signal, spec: EncoderSpec, path: Path, compiler: Compiler) -> Iterator[Estimated]:
    if bool(spec.hints) != bool(spec.with_hints):
        raise SignalError(path, "`hints` and `with_hints` go together; give both or neither")
    if spec.with_hints:
        yield Estimated(signal, spec.kind, spec.with_hints, compiler.any_of(spec.hints, (*path, "hints")))
    if spec.alone:
        yield Estimated(signal, spec.kind, spec.alone)


def _scores(
    signal: Signal, name: str, specs: Mapping[str, SignalSpec], compiler: Compiler
) -> Iterator[Score]:
    """Where a pattern is listed twice, the points in the signal that includes the other hold."""
    clues: dict[str, Clue] = {}
    context: dict[str, Clue] = {}
    for source in _sources(name, specs):
        spec = specs[source]
        for key, listed, kept in (("clues", spec.clues, clues), ("context", spec.context, context)):
            for text, points in listed.items():
                if text not in clues and text not in context:
                    kept[text] = Clue(text, compiler.pattern(text, ("signals", source, key, text)), points)
    if clues:
        heaviest_first = tuple(sorted(clues.values(), key=lambda clue: -clue.points))
        yield Score(signal, heaviest_first, tuple(context.values()), specs[name].at_least or 0)
    elif not specs[name].includes:
        raise SignalError(("signals", name, "at_least"), "there are no `clues` whose points could add up")
