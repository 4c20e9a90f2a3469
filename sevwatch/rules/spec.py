"""The shape of a rubric once its files are merged."""

import difflib
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, field_validator

from sevwatch.model.facts import SECOND_OPINION
from sevwatch.model.policy import Policy, Section
from sevwatch.model.severity import SEVERITIES, Severity
from sevwatch.reading import SignalSpec
from sevwatch.rules.severities import alias_key

KeyPath = tuple[str | int, ...]
FACTORS = ("issue_type", "customer_impact", "financial_impact", "time_sensitivity", "systemic_risk")
MAX_RULES = 5_000
MAX_RULE_TEXT = 500_000
MAX_SIGNALS = 500
RISK_SCORE = "risk_score"
"""The name under which the score is listed among rules."""

Points = Annotated[int, Field(ge=0, le=10_000)]
Amount = Annotated[float, Field(allow_inf_nan=False)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Line = Annotated[str, StringConstraints(max_length=500), AfterValidator(lambda text: " ".join(text.split()))]
Labels = Annotated[
    tuple[Label, ...],
    BeforeValidator(
        lambda given: [given] if isinstance(given, str) else given, json_schema_input_type=str | list[str]
    ),
]
_THRESHOLDS: dict[Literal["P1", "P2", "P3"], int] = {"P1": 100, "P2": 50, "P3": 20}


class Mistake(Exception):
    """Something wrong at one key of a rubric. The loader turns the path into a file and line."""

    def __init__(self, path: KeyPath, message: str) -> None:
        super().__init__(message)
        self.path = path


def suggestion(name: str, known: Iterable[str]) -> str:
    """What to write in place of an unknown name."""
    choices = sorted(known)
    if close := difflib.get_close_matches(name.lower(), choices, n=1):
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(choices)}" if choices else "none is defined"


class Example(Section):
    """A ticket's first message. Plain text stands for `{body: text}`."""

    subject: str | None = None
    body: str | None = None
    fields: dict[str, Any] | None = None


_Examples = tuple[
    Annotated[
        Example,
        BeforeValidator(
            lambda given: {"body": given} if isinstance(given, str) else given,
            json_schema_input_type=str | Example,
        ),
    ],
    ...,
]


class Examples(Section):
    match: _Examples = ()
    no_match: _Examples = ()


class RuleSpec(Section):
    id: Label = Field(
        description="Names the rule on findings. `risk_score` and `second_opinion` are reserved."
    )
    rule: str = Field(examples=["IF customer_angry AND order_value > $1000 THEN P2"])
    mode: Literal["enforce", "review", "shadow", "off"] = "enforce"
    category: Labels = Field((), description="Tags, such as `security`, for `reviews` and alert routes.")
    description: str = ""
    runbook: Line = Field("", description="What to do, in up to 500 characters, or a link. Shown on alerts.")
    examples: Examples = Examples()

    @field_validator("id")
    @classmethod
    def _not_reserved(cls, name: str) -> str:
        if name in (RISK_SCORE, SECOND_OPINION):
            raise ValueError(f"{name} is reserved; give the rule another id")
        return name


class Factor(Section):
    """One part of the risk score. It earns the highest points among the entries that apply."""

    signals: dict[str, Points] = Field(default={}, description="Points for a signal.")
    fields: dict[str, dict[str, Points]] = Field(default={}, description="Points for a field's value.")
    amounts: dict[str, dict[Amount, Points]] = Field(
        default={}, description="Points for a numeric field of at least an amount."
    )


class RiskSpec(Section):
    thresholds: dict[Literal["P1", "P2", "P3"], Annotated[int, Field(ge=1)]] = Field(
        _THRESHOLDS, description="The points that each severity takes."
    )
    issue_type: Factor = Factor()
    customer_impact: Factor = Factor()
    financial_impact: Factor = Factor()
    time_sensitivity: Factor = Factor()
    systemic_risk: Factor = Factor()

    @field_validator("thresholds")
    @classmethod
    def _descending(cls, given: dict[Any, int]) -> dict[Any, int]:
        scores = _THRESHOLDS | given
        if not scores["P1"] > scores["P2"] > scores["P3"]:
            raise ValueError(f"P1 must need more points than P2, and P2 more than P3, but they are {scores}")
        return scores


class RubricSpec(Policy):
    """A sevwatch rubric."""

    version: Label | None = Field(None, description="Shown on findings. By default, a digest of the content.")
    languages: Labels = Field(("en",), description="The languages that the signals cover.")
    words: dict[str, tuple[str, ...]] = Field(default={}, description="Named word lists, for signals to use.")
    signals: dict[str, SignalSpec] = Field(
        default={}, max_length=MAX_SIGNALS, description="What to look for in the text."
    )
    fields: Labels = Field((), description="Fields whose names would be taken for a misspelt signal.")
    aliases: dict[Label, Severity] = Field(default={}, description="Your own names for the severities.")
    rules: tuple[RuleSpec, ...] = Field((), max_length=MAX_RULES)
    risk: RiskSpec = RiskSpec()

    @field_validator("rules")
    @classmethod
    def _quick_to_compile(cls, rules: tuple[RuleSpec, ...]) -> tuple[RuleSpec, ...]:
        if sum(len(rule.rule) for rule in rules) > MAX_RULE_TEXT:
            raise ValueError(f"together they are over {MAX_RULE_TEXT:,} characters; use IN for long lists")
        return rules

    @field_validator("aliases")
    @classmethod
    def _one_meaning_each(cls, aliases: dict[str, Severity]) -> dict[str, Severity]:
        meanings = {alias_key(severity): severity for severity in SEVERITIES}
        for name, severity in aliases.items():
            if (earlier := meanings.setdefault(alias_key(name), severity)) != severity:
                raise ValueError(f"{name!r} already means {earlier}, so it cannot also mean {severity}")
        return aliases
