"""From a learned conjunction to a rubric's own signals and condition."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, get_args

from sevwatch.history.wording import assess
from sevwatch.reading import Scanner, SignalSpec
from sevwatch.reading.spec import Doubt
from sevwatch.refinement.induction import Conjunction
from sevwatch.refinement.patches import as_yaml
from sevwatch.rules import Rubric, parse_rubric
from sevwatch.rules.labelled import LabelledMessage

Messages = Sequence[LabelledMessage]


class Draft(NamedTuple):
    name: str
    signals: dict[str, dict[str, Any]]
    condition: str
    reads_as: str
    probe: Rubric
    """A rubric of this one condition."""

    def holds(self, messages: Messages) -> bool:
        return bool(assess(self.probe, messages).enforced)


def draft(rule: Conjunction, wanted: Iterable[Messages], unwanted: Iterable[Messages]) -> Draft:
    """`wanted` and `unwanted` are the tickets it was learned from that have its wording."""
    signals: dict[str, dict[str, Any]] = {}
    parts, spoken = [], []
    # Names come from content, so that two patches can be merged and a second run repeats the first.
    tag = f"{zlib.crc32(repr([[term.text for term in part] for part in rule]).encode()):08x}"[:4]
    for condition in rule:
        texts = [term.text for term in condition]
        if condition[0].is_phrase:
            signal = f"says_{_slug(texts[0])}_{tag}"
            parts.append(f"{signal}_2" if signal in signals else signal)
            signals[parts[-1]] = {"phrases": texts}
            either = " or ".join(f'"{text}"' for text in texts)
            spoken.append(f"({either})" if len(texts) > 1 and len(rule) > 1 else either)
        else:
            parts.append(texts[0])
            spoken.append(texts[0])
    for name, doubts in _harmful_doubts(signals, wanted, unwanted).items():
        signals[name]["even_if"] = doubts
    condition_text = " AND ".join(parts)
    rules = [{"id": "probe", "rule": f"IF {condition_text} THEN P1"}]
    probe = parse_rubric(as_yaml({"signals": signals, "rules": rules}))
    name = "-".join([*(_slug(part[0].text).replace("_", "-")[:24] for part in rule[:2]), tag])
    return Draft(name, signals, condition_text, " and ".join(spoken), probe)


def _slug(text: str) -> str:
    words = "".join(c if c.isascii() and c.isalnum() else " " for c in text).split()
    return "_".join(words)[:30].strip("_") or "phrase"


def _harmful_doubts(
    signals: dict[str, dict[str, Any]], wanted: Iterable[Messages], unwanted: Iterable[Messages]
) -> dict[str, list[Doubt]]:
    """Negation and the like cancel a match. They are waived only where they cancel mostly right matches."""
    scanner = Scanner({name: SignalSpec(**spec) for name, spec in signals.items()}, {})
    balance: Counter[tuple[str, str]] = Counter()
    for sign, tickets in ((1, wanted), (-2, unwanted)):
        for messages in tickets:
            scans = (scanner.scan(m.subject, m.body) for m in messages)
            for cancelled in {
                (each.signal, each.why)
                for scan in scans
                for each in scan.ignored
                if each.signal not in scan.hits
            }:
                balance[cancelled] += sign
    waived = {name: [doubt for doubt in get_args(Doubt) if balance[name, doubt] > 0] for name in signals}
    return {name: doubts for name, doubts in waived.items() if doubts}
