"""The risk score: points for five factors, each from signals or fields."""

from collections.abc import Collection, Mapping
from functools import lru_cache

from sevwatch.model.assessment import Risk
from sevwatch.model.facts import Value
from sevwatch.model.severity import Severity
from sevwatch.rules.spec import FACTORS, Factor, Mistake, RiskSpec, suggestion
from sevwatch.rules.values import FieldUse, canonical_name, use_of


def note_risk_fields(spec: RiskSpec, uses: dict[str, FieldUse]) -> None:
    """Add to `uses` the fields that the score reads."""
    for name in FACTORS:
        factor: Factor = getattr(spec, name)
        for field, points in factor.fields.items():
            use_of(field, uses).words.update(map(canonical_name, points))
        for field in factor.amounts:
            use_of(field, uses).number = True


class RiskScorer:
    """The weights, indexed by signal and field, so that the cost follows the ticket and not the rubric."""

    def __init__(self, spec: RiskSpec, signals: Collection[str], uses: Mapping[str, FieldUse]) -> None:
        self._risk = lru_cache(maxsize=4096)(self._add_up)
        self._thresholds = sorted(spec.thresholds.items())
        self._by_signal: dict[str, list[tuple[int, int]]] = {}
        self._by_value: dict[str, list[tuple[int, dict[Value | None, int]]]] = {}
        self._by_amount: dict[str, list[tuple[int, list[tuple[float, int]]]]] = {}
        for index, name in enumerate(FACTORS):
            factor: Factor = getattr(spec, name)
            for signal, points in factor.signals.items():
                if signal not in signals:
                    raise Mistake(
                        ("risk", name, "signals", signal),
                        f"there is no signal {signal!r}; {suggestion(signal, signals)}",
                    )
                self._by_signal.setdefault(signal, []).append((index, points))
            for written, table in factor.fields.items():
                field = canonical_name(written)
                values = {uses[field].parse_one(word): points for word, points in table.items()}
                self._by_value.setdefault(field, []).append((index, values))
            for written, steps in factor.amounts.items():
                highest_first = sorted(steps.items(), reverse=True)
                self._by_amount.setdefault(canonical_name(written), []).append((index, highest_first))

    def score(self, signals: Collection[str], fields: Mapping[str, Value]) -> Risk:
        parts: list[int | None] = [None] * len(FACTORS)
        earning = set()
        for signal in signals:
            for index, points in self._by_signal.get(signal, ()):
                parts[index] = max(points, parts[index] or 0)
                if points:
                    earning.add(signal)
        for field, value in fields.items():
            for index, values in self._by_value.get(field, ()):
                for item in value.split() if isinstance(value, str) else (value,):
                    if item in values:
                        parts[index] = max(values[item], parts[index] or 0)
            if not isinstance(value, str | bool):
                for index, steps in self._by_amount.get(field, ()):
                    parts[index] = max(_step(steps, value), parts[index] or 0)
        return self._risk(tuple(parts), frozenset(earning))

    def _add_up(self, parts: tuple[int | None, ...], earning: frozenset[str]) -> Risk:
        score = sum(filter(None, parts))
        named = tuple(zip(FACTORS, parts, strict=True))
        return Risk(score, self._severity(score), named, tuple(sorted(earning)))

    def _severity(self, score: int) -> Severity:
        for severity, least in self._thresholds:
            if score >= least:
                return severity
        return "P4"


def _step(highest_first: list[tuple[float, int]], amount: float) -> int:
    for least, points in highest_first:
        if amount >= least:
            return points
    return 0
