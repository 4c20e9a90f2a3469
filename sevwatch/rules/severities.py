"""Reading a severity as an agent or a helpdesk writes it."""

import re
import unicodedata
from collections.abc import Mapping

from sevwatch.model.severity import SEVERITIES, Severity

_NAMES: dict[Severity, tuple[str, ...]] = {
    "P1": ("urgent", "critical", "blocker", "highest"),
    "P2": ("high",),
    "P3": ("medium", "normal", "moderate"),
    "P4": ("low", "lowest", "planning"),
}
_LONGEST = 100
_FILLER = re.compile(r"(?<=\w)[\s_:()/–—-]+|\s+")


def alias_key(text: str) -> str:
    """Case, spaces and the punctuation between words do not count: `1 - Critical` is `1critical`."""
    return _FILLER.sub("", unicodedata.normalize("NFKC", text).casefold())


def _built_in() -> dict[str, Severity]:
    known: dict[str, Severity] = {"5planning": "P4", "5lowest": "P4"}
    for severity, names in _NAMES.items():
        level = severity[1]
        codes = [prefix + level for prefix in ("p", "sev", "severity", "priority")]
        labelled = [code + name for code in (level, *codes) for name in names]
        known |= dict.fromkeys([*codes, *names, *labelled, *(f"{name}p{level}" for name in names)], severity)
    return known


class SeverityNames:
    """The built-in names and a rubric's aliases. A bare number is not built in: scales run both ways."""

    def __init__(self, aliases: Mapping[str, Severity]) -> None:
        self._known = _built_in() | {alias_key(name): severity for name, severity in aliases.items()}
        self._known |= {severity: severity for severity in SEVERITIES}

    def read(self, raw: object) -> Severity | None:
        if isinstance(raw, str):
            return self._known.get(raw) or (self._known.get(alias_key(raw)) if len(raw) <= _LONGEST else None)
        if isinstance(raw, int | float) and not isinstance(raw, bool) and abs(raw) < 1e6:
            return self._known.get(f"{raw:g}")
        return None
