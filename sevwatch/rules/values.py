"""Field values as people write them: amounts, yes and no, words, and lists of them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

from sevwatch.model.facts import Value

_LONGEST = 200
_SEPARATORS = re.compile(r"[\s_.-]+")
_FLAGS = dict.fromkeys(("true", "yes", "y", "t", "on", "1", "1.0"), True) | dict.fromkeys(
    ("false", "no", "n", "f", "off", "0", "0.0"), False
)
_SYNONYMS = {"true": "yes", "yes": "true", "false": "no", "no": "false"}
_PLACEHOLDERS = frozenset(("", "?", "n/a", "#n/a", "na", "nan", "null", "undefined", "unknown", "tbd"))

_BETWEEN_ITEMS = re.compile(r"[,;|\n]")
_ROUND_ITEMS = "[]{}\"' \t\r"
_TAG_FIELDS = frozenset(("tag", "tags", "labels", "flags", "keywords"))

_CURRENCY = (
    r"(?:[a-z]{0,2}\$|[€£¥₹₩₪₺₽]|zł|kr\.?|dollars?|euros?"
    r"|usd|eur|gbp|jpy|cny|inr|aud|cad|nzd|chf|sek|nok|dkk|pln|czk|huf|brl|mxn|zar|sgd|hkd|krw|aed)"
)
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_CURRENCY})? ?(?P<late_sign>-?)"
    rf"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?|\.[0-9]+) ?(?P<after>{_CURRENCY})?"
)
_SCIENTIFIC = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?e[-+]?[0-9]+")
_POINT_DECIMAL = re.compile(r"([0-9]*|[1-9][0-9]{0,2}(([,' ][0-9]{3})+|(,[0-9]{2})+,[0-9]{3}))(\.[0-9]+)?")
_COMMA_DECIMAL = re.compile(r"([0-9]+|[1-9][0-9]{0,2}([.' ][0-9]{3})+)(,[0-9]+)?")
_ONE_POINT_THREE_DIGITS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


def canonical_name(text: str) -> str:
    """The form in which field names and words are compared: `Order Value` is `order_value`."""
    return _short_name(text) if len(text) <= _LONGEST else _canonical(text)


def _canonical(text: str) -> str:
    return _SEPARATORS.sub("_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


_short_name = lru_cache(maxsize=4096)(_canonical)


def typed_fields(pairs: Iterable[tuple[str, str]]) -> dict[str, str | list[str]]:
    """Fields that a person gave one by one. A name that is given again makes a list."""
    given: dict[str, list[str]] = {}
    for name, value in pairs:
        given.setdefault(name, []).append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in given.items()}


def parse_flag(raw: object) -> bool | None:
    if isinstance(raw, str):
        return _FLAGS.get(raw.strip().lower())
    return bool(raw) if isinstance(raw, int | float) and raw in (0, 1) else None


def parse_number(raw: object) -> float | None:
    """A finite number, or None where there is none or it could be read in two ways."""
    if isinstance(raw, str):
        number = _written_number(raw) if len(raw) <= _LONGEST else None
    elif isinstance(raw, int | float | Decimal) and not isinstance(raw, bool):
        try:
            number = float(raw)
        except (OverflowError, ValueError):
            return None
    else:
        return None
    return number if number is not None and math.isfinite(number) else None


def _written_number(raw: str) -> float | None:
    text = " ".join(unicodedata.normalize("NFKC", raw).lower().replace("’", "'").replace("−", "-").split())
    if _SCIENTIFIC.fullmatch(text):
        return float(text)
    if not (amount := _AMOUNT.fullmatch(text)):
        return None
    digits = amount["digits"]
    sign = -1 if "-" in (amount["sign"], amount["late_sign"]) else 1
    if _ONE_POINT_THREE_DIGITS.fullmatch(digits):
        # 1.200 is twelve hundred in Berlin and little over one in Boston. Only a euro sign settles it.
        euros = (amount["before"] or amount["after"] or "").startswith(("€", "eur"))
        return sign * float(digits.replace(".", "")) if euros else None
    if _POINT_DECIMAL.fullmatch(digits):
        return sign * float(re.sub("[,' ]", "", digits))
    if _COMMA_DECIMAL.fullmatch(digits):
        return sign * float(re.sub("[.' ]", "", digits).replace(",", "."))
    return None


@dataclass
class FieldUse:
    """The ways in which a rubric reads one field. They decide how its value is parsed."""

    number: bool = False
    flag: bool = False
    words: set[str] = field(default_factory=set)
    numbers: set[float] = field(default_factory=set)
    """Those that `IN` or `=` names."""
    name: str = ""

    def parse(self, raw: object) -> Value | None:
        """The value to keep, or None where it is unreadable.

        Of a list, the items that the rubric mentions are kept, as one text with spaces between them.
        """
        if isinstance(raw, list | tuple):
            return self._mentioned(raw) if self.words or self.numbers else None
        whole = self.parse_one(raw)
        if not (self.words and isinstance(raw, str)) or isinstance(whole, bool | float):
            return whole
        items = _BETWEEN_ITEMS.split(raw)
        # Spaces part tags, but elsewhere "not verified" must not count as "verified".
        if len(items) == 1 and not _TAG_FIELDS.isdisjoint(self.name.split("_")):
            items = raw.split()
        return self._mentioned([raw, *(item.strip(_ROUND_ITEMS) for item in items)]) or whole

    def parse_one(self, raw: object) -> Value | None:
        """A single value. A word the rubric never mentions is ""."""
        if self.number and (number := parse_number(raw)) is not None:
            return number
        if self.flag and (flag := parse_flag(raw)) is not None:
            return flag
        if not self.words or (word := _word(raw)) is None:
            return None
        if word in self.words:
            return word
        if _SYNONYMS.get(word) in self.words:
            return _SYNONYMS[word]
        broken_number = self.number and any(map(str.isdigit, word))
        return None if broken_number or word in _PLACEHOLDERS else ""

    @property
    def types(self) -> frozenset[type]:
        """The types of the values that count as known."""
        read_as = {
            float: self.number,
            int: self.number,
            bool: self.flag,
            str: bool(self.words or self.numbers),
        }
        return frozenset(kind for kind, used in read_as.items() if used)

    def _mentioned(self, items: Sequence[object]) -> str | None:
        if any(isinstance(item, dict | list) for item in items):
            return None
        # No word has a space or a point, so neither two items nor a word and a number can be confused.
        values = {self.parse_one(item) for item in items}
        return " ".join(
            sorted(str(value) for value in values if value in self.words or value in self.numbers)
        )


def use_of(written: str, uses: dict[str, FieldUse]) -> FieldUse:
    """A field's entry in `uses`, which is added if it is new."""
    name = canonical_name(written)
    return uses.setdefault(name, FieldUse(name=name))


def _word(raw: object) -> str | None:
    if isinstance(raw, str | bool):
        return canonical_name(str(raw))
    number = parse_number(raw)
    return None if number is None else canonical_name(f"{number:.15g}")
