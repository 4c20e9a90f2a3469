"""What a ticket's signals and fields demand so far, and which of it a ruling has already seen."""

from collections.abc import Collection, Iterable

from sevwatch.model.assessment import Assessment, Rule
from sevwatch.model.facts import SECOND_OPINION, Reading, Value
from sevwatch.model.findings import Evidence
from sevwatch.model.severity import Severity
from sevwatch.rules import Rubric

_OPINION = Rule(SECOND_OPINION, "The second opinion says P1", "P1", "review", signals=(SECOND_OPINION,))
_NONE: frozenset[str] = frozenset()


class Case:
    """A rule that has held keeps its demand until a ruling, whatever later facts or rubrics say."""

    __slots__ = (
        "_assessed_by",
        "assessment",
        "fields",
        "held",
        "known",
        "probabilities",
        "ruled_score",
        "shadow",
        "signals",
        "sources",
        "unchecked",
        "unreadable",
        "unseen",
        "weak",
    )

    def __init__(self) -> None:
        self.signals = self.weak = self.unreadable = _NONE
        self.known = _NONE
        """Every signal seen on this ticket or on one merged into it. Quoted again, it is nothing new."""
        self.probabilities: dict[str, float] = {}
        """For each signal, the highest probability among the texts that set it since the last ruling."""
        self.fields: dict[str, Value] = {}
        self.unchecked = False
        self.sources: dict[str, Evidence] = {}
        self.assessment: Assessment | None = None
        self._assessed_by: Rubric | None = None
        self.held: dict[tuple[Rule, bool], None] = {}
        """Each rule that ever held, with whether it was enforced, in the order they came."""
        self.unseen: dict[Rule, bool] = {}
        """The rules whose evidence no ruling has seen, with whether they are enforced."""
        self.shadow: tuple[tuple[Rule, str], ...] = ()
        """The shadow rules that held, each with the digest of the last rubric under which it did."""
        self.ruled_score: Severity | None = None

    def take(
        self, reading: Reading | None, rubric: Rubric, ticket_id: str, fact_id: str, *, new_words: bool
    ) -> list[tuple[Rule, bool]]:
        """Add a fact's reading, and return the rules it brought up.

        `new_words` is a customer's message, which may bring a rule back after a ruling. A classification
        that repeats the ticket's text may not.
        """
        named: tuple[str, ...] = ()
        if reading is not None:
            named = self._read(reading, ticket_id, fact_id)
        elif rubric is self._assessed_by:
            return []
        self._assessed_by = rubric
        assessment = self.assessment = rubric.assess(self.signals, self.weak, self.fields)
        if assessment.shadow:
            held = (*self.shadow, *((rule, rubric.digest) for rule in assessment.shadow))
            self.shadow = tuple({rule.id: (rule, digest) for rule, digest in held}.values())
        if not (assessment.enforced or assessment.review or SECOND_OPINION in named):
            return []
        holding = [(rule, True) for rule in assessment.enforced]
        holding += [(rule, False) for rule in assessment.review]
        if SECOND_OPINION in named:
            holding.append((_OPINION, False))
        brought = [
            (rule, enforced)
            for rule, enforced in holding
            if not self._has_held(rule, enforced) or (new_words and not set(named).isdisjoint(rule.signals))
        ]
        for rule, enforced in brought:
            self.held[rule, enforced] = None
            self.unseen[rule] = enforced or self.unseen.get(rule, False)
        return brought

    def absorb(self, other: "Case") -> None:
        self.sources = other.sources | self.sources
        self.probabilities = other.probabilities | self.probabilities
        self.held |= other.held
        self.unseen = other.unseen | self.unseen

    def set_aside(self, but: Collection[Rule] = ()) -> None:
        """The evidence so far was ruled on or dealt with, and asks for nothing `but` these suspicions."""
        self.unseen = dict.fromkeys(but, False)
        kept = {signal for rule in but for signal in rule.signals}
        self.probabilities = {signal: p for signal, p in self.probabilities.items() if signal in kept}
        self.ruled_score = self.assessment.risk.severity if self.assessment else None

    def demand(self, *, enforced: bool) -> Severity | None:
        """The most severe of the unseen enforced rules, or of the unseen review rules."""
        if not self.unseen:
            return None
        return min(
            (rule.severity for rule, strong in self.unseen.items() if strong == enforced), default=None
        )

    @property
    def floor(self) -> Severity | None:
        """The most severe enforced rule that ever held, ruled on or not."""
        return min((rule.severity for rule, enforced in self.held if enforced), default=None)

    def evidence(self, signals: Iterable[str]) -> tuple[Evidence, ...]:
        return tuple(self.sources[signal] for signal in dict.fromkeys(signals) if signal in self.sources)

    def probability(self, signals: Iterable[str]) -> float | None:
        return max((self.probabilities[s] for s in signals if s in self.probabilities), default=None)

    def _has_held(self, rule: Rule, enforced: bool) -> bool:
        """By id, so that rewording a rule does not bring back what a ruling dismissed."""
        return any(
            earlier.id == rule.id and earlier.severity == rule.severity and strong == enforced
            for earlier, strong in self.held
        )

    def _read(self, reading: Reading, ticket_id: str, fact_id: str) -> tuple[str, ...]:
        """Returns the signals that are new evidence: all but the weak ones that the ticket has had."""
        opinion = (SECOND_OPINION,) if reading.suspicion else ()
        named: tuple[str, ...] = ()
        if reading.signals or reading.weak or opinion:
            weak = tuple(signal for signal in reading.weak if signal not in self.known)
            named = reading.signals + weak + opinion
            pending = {signal for rule in self.unseen for signal in rule.signals}
            for signal in reading.signals + reading.weak + opinion:
                probability = reading.suspicion if signal == SECOND_OPINION else reading.probability
                likelier = probability is not None and probability > self.probabilities.get(signal, -1)
                if probability is not None and likelier:
                    self.probabilities[signal] = probability
                stronger = signal in reading.signals and signal not in self.signals
                # A quote never takes the place of the customer's own sentence.
                telling = likelier and signal in pending and (signal in named or signal not in self.signals)
                if stronger or telling or (signal in named and signal not in pending):
                    self.sources[signal] = Evidence(signal, ticket_id, fact_id)
            self.signals = self.signals.union(reading.signals)
            self.weak = self.weak.union(weak) - self.signals
            self.known = self.known.union(reading.signals, weak)
        self.fields.update(reading.fields)
        if reading.unreadable:
            self.unreadable = self.unreadable.union(reading.unreadable)
        self.unchecked = self.unchecked or reading.unchecked
        return named
