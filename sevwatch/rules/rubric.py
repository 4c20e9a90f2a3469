"""A compiled rubric: it reads an event's text and fields once, and assesses what was read."""

import copy
import hashlib
import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sevwatch.model.assessment import Assessment, Rule
from sevwatch.model.facts import Reading, Value
from sevwatch.model.policy import Policy
from sevwatch.model.severity import Severity
from sevwatch.reading import Scan, Scanner, SignalError
from sevwatch.reading.encoder.supply import load_encoder
from sevwatch.reading.layout import own_sentences
from sevwatch.rules.document import Document, RubricError, parse_document
from sevwatch.rules.layers import Layers
from sevwatch.rules.released import without_gravity
from sevwatch.rules.ruleset import RuleSet
from sevwatch.rules.severities import SeverityNames
from sevwatch.rules.spec import Mistake, RubricSpec
from sevwatch.rules.validation import validate
from sevwatch.rules.values import canonical_name, parse_flag

if TYPE_CHECKING:
    from sevwatch.reading.encoder.encoder import Encoder

EncoderSource = Callable[[], "Encoder | None"]

FORMAT = 2
_REMEMBERED_ASSESSMENTS = 4096
_TEXT_KEYS = ("signals", "words", "languages")


@dataclass(frozen=True)
class _ScannerKey:
    written: str
    spec: RubricSpec = field(compare=False)


@lru_cache(maxsize=8)
def _scanner(vocabulary: _ScannerKey) -> Scanner:
    """Compiling signals is most of loading, and versions that differ in rules or policy share them."""
    spec = vocabulary.spec
    return Scanner(spec.signals, spec.words, spec.languages)


class Rubric:
    """Immutable. Get one from `load_rubric`, `parse_rubric`, `restore` or `patched`."""

    def __init__(self, layers: Layers, *, format: int = FORMAT) -> None:
        self.format = format
        """A version keeps the format it was stored in, and so does a patch on it, until it is upgraded."""
        self.encoder: EncoderSource = load_encoder
        """Asked for the encoder when text is first read."""
        self._data = layers.merged()
        try:
            self.spec = validate(without_gravity(self._data))
            self.scanner = _scanner(
                _ScannerKey(json.dumps([self._data.get(key) for key in _TEXT_KEYS]), self.spec)
            )
            self.ruleset = RuleSet(self.spec)
        except SignalError as error:
            raise layers.error(tuple(error.path), error.message) from None
        except Mistake as error:
            raise layers.error(error.path, str(error)) from None
        content = json.dumps(self._data, sort_keys=True).encode()
        self.digest: str = hashlib.sha256(content).hexdigest()[:10]
        self.version: str = self.spec.version or self.digest
        self.policy = Policy.model_construct(**{key: getattr(self.spec, key) for key in Policy.model_fields})
        self.rules: Mapping[str, Rule] = self.ruleset.rules
        """By id, without those that are switched off."""
        self.files: tuple[Path, ...] = tuple(layers.files)
        self._severities = SeverityNames(self.spec.aliases)
        self._assess_signals = lru_cache(_REMEMBERED_ASSESSMENTS)(
            lambda signals, weak: self.ruleset.assess(signals, weak, {})
        )
        self._nothing = self.ruleset.assess(frozenset(), frozenset(), {})

    def __repr__(self) -> str:
        return f"<Rubric {self.version} ({self.digest})>"

    def reading_with(self, encoder: EncoderSource) -> "Rubric":
        other = copy.copy(self)
        other.encoder = encoder
        return other

    @property
    def lacks_encoder(self) -> bool:
        return self.scanner.uses_encoder and self.encoder() is None

    def severity(self, raw: object) -> Severity | None:
        """The severity that `raw` names, or None."""
        return self._severities.read(raw)

    def read(
        self, subject: str | None, body: str | None, fields: Mapping[str, Any] | None = None
    ) -> tuple[Reading | None, dict[str, str] | None]:
        """What to keep of a customer's message, and for each signal in the text the sentence that set it."""
        return self.keep(self.scan(subject, body), fields)

    def glance(self, subject: str | None, body: str | None, fields: Mapping[str, Any] | None) -> float:
        """How grave it looks, at a fifth of the cost of `read`. Routine is below zero."""
        sentences = own_sentences(subject, body)
        if self.assess_reading(self.keep(self.scanner.glance(sentences), fields)[0]).enforced:
            return math.inf
        encoder = self.encoder() if self.scanner.estimates and sentences else None
        return encoder.glance(sentences) if encoder else -math.inf

    def scan(self, subject: str | None, body: str | None) -> Scan:
        if not (subject or body):
            return Scan()
        return self.scanner.scan(subject, body, self.encoder() if self.scanner.uses_encoder else None)

    def keep(
        self, scan: Scan, fields: Mapping[str, Any] | None
    ) -> tuple[Reading | None, dict[str, str] | None]:
        flagged, values, unreadable = self._read_fields(fields or {})
        if not (scan.hits or scan.unchecked or flagged or values or unreadable):
            return None, None
        signals = flagged.union(name for name, hit in scan.hits.items() if not hit.weak)
        reading = Reading(
            tuple(sorted(signals)),
            tuple(sorted(scan.hits.keys() - signals)),
            tuple(sorted(values.items())),
            tuple(sorted(unreadable)),
            scan.unchecked,
            probability=round(scan.estimate.probability, 3) if scan.estimate and scan.hits else None,
        )
        return reading, {name: hit.sentence for name, hit in scan.hits.items()} or None

    def assess(
        self, signals: frozenset[str], weak: frozenset[str], fields: Mapping[str, Value]
    ) -> Assessment:
        """The rules that are true, and the risk score. The readings may come from another version."""
        if fields:
            return self.ruleset.assess(signals, weak, fields)
        return self._assess_signals(signals, weak) if signals or weak else self._nothing

    def assess_reading(self, reading: Reading | None) -> Assessment:
        """`assess` for a ticket of one message."""
        if reading is None:
            return self._nothing
        return self.assess(frozenset(reading.signals), frozenset(reading.weak), dict(reading.fields))

    @property
    def data(self) -> dict[str, Any]:
        """The keys and values as written, with what it extends written out. Do not change it."""
        return self._data

    def with_data(self, data: dict[str, Any]) -> "Rubric":
        """Another version, made of data that extends nothing."""
        return Rubric(Layers([Document("the merged rubric", data)])).reading_with(self.encoder)

    def dump(self) -> bytes:
        """The whole rubric, with what it extends written out, for `restore`."""
        return json.dumps({"format": self.format, "rubric": self._data}, separators=(",", ":")).encode()

    @classmethod
    def restore(cls, dumped: bytes) -> "Rubric":
        name = "the stored rubric"
        try:
            stored = json.loads(dumped)
        except ValueError:
            stored = None
        match stored:
            case {"format": int(found)} if found > FORMAT:
                raise RubricError(name, None, f"format {found} is newer than this sevwatch reads; upgrade it")
            case {"format": int(found), "rubric": dict(data)}:
                return cls(Layers([Document(name, data)]), format=found)
        raise RubricError(name, None, "it is damaged")

    def patched(self, text: str) -> "Rubric":
        """The rubric that a file with this text would be if it extended this one."""
        layers = Layers([Document(f"rubric {self.version}", self._data)])
        layers.add(parse_document(text, "the patch"))
        return Rubric(layers, format=self.format).reading_with(self.encoder)

    def _read_fields(self, fields: Mapping[str, Any]) -> tuple[set[str], dict[str, Value], set[str]]:
        """The signals that fields set, the values that rules read, and the names of unreadable ones."""
        flagged: set[str] = set()
        values: dict[str, Value] = {}
        unreadable: set[str] = set()
        uses, signals = self.ruleset.uses, self.spec.signals
        for key, raw in fields.items():
            name = key if key in uses else canonical_name(str(key))
            use = uses.get(name)
            if (
                (use is None and name not in signals)
                or raw is None
                or (isinstance(raw, str) and not raw.strip())
            ):
                continue
            value = parse_flag(raw) if use is None else use.parse(raw)
            if name in signals and parse_flag(raw):
                flagged.add(name)
            # Two spellings of one field that disagree leave it unknown.
            if value is None or (use is not None and values.setdefault(name, value) != value):
                unreadable.add(name)
        for name in unreadable:
            values.pop(name, None)
        return flagged, values, unreadable
