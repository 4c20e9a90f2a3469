"""Times as exports and spreadsheets write them."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from sevwatch.check.files.options import DateOrder, ReadOptions
from sevwatch.check.files.rows import shown
from sevwatch.model.errors import UserError

_MONTH_NAMES = (
    "january januar janvier enero janv jän ene gen",
    "february februar février febrero févr fev",
    "march märz mars marzo mrz mrt",
    "april avril abril",
    "may mai mayo mei mag",
    "june juni juin junio giu",
    "july juli juillet julio lug",
    "august août agosto",
    "september septembre septiembre set",
    "october oktober octobre octubre ott out",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
# Only abbreviations with one usual meaning: CST and IST are left out.
_OFFSETS = {
    "z": 0,
    "utc": 0,
    "gmt": 0,
    "wet": 0,
    "west": 1,
    "bst": 1,
    "cet": 1,
    "cest": 2,
    "eet": 2,
    "eest": 3,
}
_OFFSETS |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "jst": 9}
_OFFSETS |= {"aest": 10, "aedt": 11}

_WORD = r"[^\W\d_]{3,10}"
_DATES = (
    r"(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?",
    r"(?P<one>\d\d?)[-/.] ?(?P<two>\d\d?)[-/.] ?(?P<year>\d{4}|\d\d)",
    rf"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?P<name>{_WORD})\.?,?[-/ ]?(?P<year>\d{{4}}|\d\d)",
    rf"(?P<name>{_WORD})\.?[-/ ](?P<day>\d\d?)(?:st|nd|rd|th)?,?[-/ ](?P<year>\d{{4}}|\d\d)",
)
_CLOCK = (
    r"(?:(?:t|,? (?:at |- )?)(?P<hour>\d\d?)"
    r"(?:[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?|(?= ?[ap]))"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)?"
    r" ?(?P<zone>[a-z]{1,4})? ?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?: ?\([a-z ]+\))?)?"
)
_FORMS = [re.compile(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?{date}{_CLOCK}") for date in _DATES]
_NUMERIC = re.compile(r"\s*(?:[A-Za-z]+,? )?(\d\d?)([-/.]) ?(\d\d?)[-/.] ?\d\d")
_PLAIN_NUMERIC = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}) (\d\d?):(\d\d)(?::(\d\d))?")
"""The commonest of the forms, read without the cost of the general ones."""
_NUMBER = re.compile(r"\d{5}(?:[.,]\d+)?|\d{9,10}(?:\.\d+)?|\d{12,13}(?:\.0)?")
_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001


class _UnknownZone(Exception):
    pass


def zone_named(name: str) -> tzinfo:
    """A zone from a name such as `Europe/Berlin`, or an offset such as `+02:00`."""
    if name.upper() in ("UTC", "Z"):
        return UTC
    if offset := re.fullmatch(r"(?:UTC|GMT)?([-+])([01]?\d):?([0-5]\d)?", name):
        return _offset(*offset.groups())
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise UserError(
            f"--timezone: {name!r} is not a time zone; use a name such as Europe/Berlin"
        ) from None


class DateEvidence:
    """What a file's numeric dates show about the order of day and month."""

    def __init__(self) -> None:
        self._counts = dict.fromkeys(DateOrder, 0)
        self._proofs: dict[DateOrder, str] = {}
        self._open: str | None = None
        self._dotted = True
        self._others: DateEvidence | None = None

    @property
    def proven(self) -> bool:
        return bool(self._proofs)

    def see_other(self, number: int, text: str) -> None:
        """A date that will not be read. Such dates count only where the rest leave the order open."""
        self._others = self._others or DateEvidence()
        self._others.see(number, text)

    def see(self, number: int, text: str) -> None:
        if not (found := _NUMERIC.match(_plain(text))):
            return
        one, two = int(found[1]), int(found[3])
        if one != two and max(one, two) <= 12:
            self._open = self._open or f"row {number} has {shown(text)}"
            self._dotted = self._dotted and found[2] == "."
        elif min(one, two) <= 12 < max(one, two) <= 31:
            order = DateOrder.DAY_FIRST if one > 12 else DateOrder.MONTH_FIRST
            self._counts[order] += 1
            if order not in self._proofs:
                self._proofs[order] = f"row {number} has {shown(text)}"

    def order(self, name: str, notes: list[str]) -> DateOrder | None:
        """The order that the dates prove; None where no date needs one. Dots are day-first everywhere."""
        flag = "--date-order day-first or --date-order month-first"
        rare, common = sorted(DateOrder, key=self._counts.__getitem__)
        if self._counts[rare] * 10 > self._counts[common]:
            raise UserError(
                f"{name}: dates are written both ways ({self._proofs[common]}, {self._proofs[rare]}); "
                f"correct them, or set {flag} to reject the others"
            )
        if self._counts[common]:
            notes.append(f"Dates were read {common}, since {self._proofs[common]}.")
            return common
        if self._open is None:
            return None
        if self._others and len(self._others._proofs) == 1:
            return self._others.order(name, notes)
        if self._dotted:
            notes.append(
                f"Dates were taken to be day-first ({self._open}); set --date-order if they are not."
            )
            return DateOrder.DAY_FIRST
        raise UserError(f"{name}: {self._open}, and no date shows whether day or month is first; set {flag}")


class TimeReader:
    def __init__(self, order: DateOrder | None, options: ReadOptions) -> None:
        self.read = lru_cache(4096)(self._read)
        self._order = order
        self._options = options
        self._zone = zone_named(options.timezone or "UTC")
        self._met_zoneless = False

    def notes(self) -> list[str]:
        assumed = self._met_zoneless and not self._options.timezone
        return ["Times without a zone were read as UTC; set --timezone if they are local."] if assumed else []

    def _read(self, text: str) -> datetime:
        """The time in UTC. The ValueError says what is wrong, and reads on from the value."""
        try:
            time = self._parse(_plain(text))
            if time.tzinfo is None:
                self._met_zoneless = True
                time = time.replace(tzinfo=self._zone)
            time = time.astimezone(UTC)
        except _UnknownZone:
            raise ValueError("has a zone that could be several; set --timezone") from None
        except (ValueError, KeyError, OverflowError):
            form = f"a {self._order} date" if self._order and _NUMERIC.match(text) else "a time"
            raise ValueError(f"is not {form}; write it as 2026-03-02T03:07:00Z") from None
        if time.year < 1971:
            raise ValueError("is before 1971")
        if time.timestamp() > self._options.latest:
            raise ValueError("is too far in the future")
        return time

    def _parse(self, text: str) -> datetime:
        if self._order and (plain := _PLAIN_NUMERIC.fullmatch(text)):
            one, two, year, hour, minute, second = map(int, plain.groups("0"))
            day, month = (one, two) if self._order == DateOrder.DAY_FIRST else (two, one)
            return datetime(year, month, day, hour, minute, second)  # noqa: DTZ001
        if _NUMBER.fullmatch(text):
            return _from_number(float(text.replace(",", ".")))
        if text[:4].isdigit():
            try:
                return datetime.fromisoformat(text)
            except ValueError:
                pass
        text = " ".join(text.lower().replace("−", "-").split())
        for form in _FORMS:
            if found := form.fullmatch(text):
                return self._from_parts(found.groupdict())
        raise ValueError(text)

    def _from_parts(self, parts: dict[str, str]) -> datetime:
        if "one" in parts:
            day, month = int(parts["one"]), int(parts["two"])
            if self._order == DateOrder.MONTH_FIRST:
                day, month = month, day
        else:
            day, month = int(parts["day"]), _MONTHS[parts["name"]] if "name" in parts else int(parts["month"])
        year = int(parts["year"])
        if len(parts["year"]) == 2:
            year += 2000 if year < 70 else 1900
        hour = int(parts["hour"] or 0)
        if parts["half"] and hour <= 12:
            hour = hour % 12 + (12 if parts["half"] == "p" else 0)
        zone = None
        if parts["sign"]:
            zone = _offset(parts["sign"], parts["hours"], parts["minutes"])
        elif parts["zone"] in _OFFSETS:
            zone = timezone(timedelta(hours=_OFFSETS[parts["zone"]]))
        elif parts["zone"] and not self._options.timezone:
            raise _UnknownZone
        micro = int((parts["fraction"] or "0").ljust(6, "0")[:6])
        return datetime(
            year, month, day, hour, int(parts["minute"] or 0), int(parts["second"] or 0), micro, zone
        )


def _plain(text: str) -> str:
    """Without full-width digits, odd spaces, or the apostrophe that marks a spreadsheet's cell as text."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text[:200])).lstrip("'")


def _from_number(number: float) -> datetime:
    """A spreadsheet's count of days, or Unix seconds or milliseconds."""
    if number < 100_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86400))
    return datetime.fromtimestamp(number if number < 1e11 else number / 1000, UTC)


def _offset(sign: str, hours: str, minutes: str | None) -> tzinfo:
    return timezone(int(sign + "1") * timedelta(hours=int(hours), minutes=int(minutes or 0)))
