"""One entry of a rubric's `signals:`, as its owner writes it."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from sevwatch.model.errors import UserError
from sevwatch.model.policy import Section
from sevwatch.reading.estimate import Kind

Path = tuple[str | int, ...]
Reach = Literal["clause", "sentence", "passage", "message"]
Doubt = Literal["negated", "hypothetical", "advice", "uncertain", "resolved", "hearsay", "cited"]


class SignalError(UserError):
    """A mistake in `signals:`, `words:` or `languages:`. `path` leads to it from the top of the rubric."""

    def __init__(self, path: Path, message: str) -> None:
        super().__init__(path, message)
        self.path = path
        self.message = message

    def __str__(self) -> str:
        return self.message


def unknown_name(path: Path, kind: str, name: str, known: Iterable[str]) -> SignalError:
    close = get_close_matches(name, list(known), n=1)
    advice = f"; did you mean {close[0]!r}?" if close else ""
    return SignalError(path, f"there is no {kind} named {name!r}{advice}")


class Together(Section):
    """Patterns that count only beside each other, in any order."""

    all: tuple[str, ...] = Field(min_length=1, max_length=6)
    about: tuple[str, ...] = Field(
        (), max_length=6, description="Topics: patterns that need only be mentioned, even in a denial."
    )
    within: Reach = Field("sentence", description="A passage is a sentence and the three on either side.")
    unless: tuple[str, ...] = Field((), description="Patterns that cancel this group, within the same reach.")
    even_if: tuple[Doubt, ...] = Field((), description="Further doubts that do not cancel this group.")


Probability = Annotated[float, Field(gt=0, le=1)]


class EncoderSpec(Section):
    """The encoder's part in a signal. Each figure is its least probability of an emergency."""

    kind: Kind | None = Field(None, description="The kind that it must see, for `with_hints` and `alone`.")
    with_wording: Probability | None = Field(None, description="Below it, the wording does not count.")
    with_hints: Probability | None = Field(None, description="From it, one of the hints sets the signal.")
    hints: tuple[str, ...] = Field((), description="Patterns that are too common to count without it.")
    alone: Probability | None = Field(None, description="From it, the signal is set with no wording at all.")


Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]


class SignalExamples(Section):
    """Sentences as customers write them. A plain list stands for `match`."""

    match: tuple[Wording, ...] = Field((), max_length=20)
    no_match: tuple[Wording, ...] = Field((), max_length=20)


class SignalSpec(Section):
    """Any one phrase, pattern or group sets the signal, and so do enough clues or a field of its name."""

    description: str = ""
    means: Wording | None = Field(None, description="What happened, in one plain sentence.")
    examples: Annotated[
        SignalExamples,
        BeforeValidator(
            lambda given: {"match": given} if isinstance(given, list) else given,
            json_schema_input_type=list[Wording] | SignalExamples,
        ),
    ] = SignalExamples()
    likeness: Probability = Field(0.5, description="How like `means` and the examples a sentence must be.")
    phrases: tuple[str, ...] = Field((), description="Plain wording; no character has a special meaning.")
    patterns: tuple[str, ...] = Field((), description="Wording with `<list>`, `a|b`, `maybe?` and `~3`.")
    together: tuple[Together, ...] = ()
    clues: dict[str, Annotated[int, Field(ge=1, le=100)]] = Field(
        default={}, description="Patterns too weak to count alone, each with its points."
    )
    context: dict[str, Annotated[int, Field(ge=-100, le=100)]] = Field(
        default={}, description="Patterns that add or take away points, but only near a clue."
    )
    at_least: int | None = Field(
        None, ge=1, description="The points, within one passage, that set the signal."
    )
    encoder: EncoderSpec = EncoderSpec()
    includes: tuple[str, ...] = Field(
        (), description="Signals whose wording, clues and idioms this one shares."
    )
    excluding: tuple[str, ...] = Field((), description="Idioms: patterns that cancel a match they overlap.")
    unless: tuple[str, ...] = Field((), description="Patterns that cancel a match in their sentence.")
    unless_anywhere: tuple[str, ...] = Field(
        (), description="Patterns that cancel the message, up to a turn such as 'but'."
    )
    even_if: tuple[Doubt, ...] = Field((), description="Doubts that do not cancel a match.")
