"""Times as exports and spreadsheets write them."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from dateutil import parser

from sevwatch.check.files.helpdesks import VOCABULARY
from sevwatch.check.files.options import DateOrder, ReadOptions
from sevwatch.check.files.rows import shown, unaccented
from sevwatch.model.errors import UserError
from sevwatch.model.time import DAY

# Only abbreviations with one usual meaning: CST and IST are left out.
_OFFSETS = {"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_OFFSETS |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_OFFSETS |= {"AEST": 10, "AEDT": 11}

_CLOCK = re.compile(r"(?:T| )(\d\d?(?:[:.H]\d\d| ?[AP]\.? ?M)[^(]*)(?:\([A-Z ]+\))?$")
_RESPELLINGS = (
    (r"^(\d\d?)\.(\d\d)", r"\1:\2"),
    (r"^(\d\d?:\d\d)\.(\d\d)", r"\1:\2"),
    (r"([AP])\.? ?M\b\.?", r"\1M"),
    (r"^((?:1[3-9]|2\d):[\d:]+) ?PM", r"\1"),
    # dateutil reads `GMT+1` as POSIX does, an hour behind. Exports mean an hour ahead.
    (r"[A-Z]{3,4} ?(?=[-+])", ""),
)
"""For clocks that dateutil refuses or misreads: `14.05`, `14.05.30`, `2 P.M.`, `14:05 PM` and `GMT+1`."""
_IN_ENGLISH = [
    (re.compile(written), english)
    for written, english in (
        (r"^[A-Z-]{2,13}\.?,? (?:DEN |LE )?(?=\d\d?(?:ER|O)?\W+(?:DE )?[A-Z]{3}|\d\d?[-/.]\d\d?[-/.])", ""),
        (r" (?:DA MANHA|VORM\.?)$", " AM"),
        (r" (?:DA TARDE|DA NOITE|NACHM\.?)$", " PM"),
        (r" (?:DEL?|A LAS?|AS|A|UM|-)(?= \d| [A-Z]{3})| (?:UHR|HRS?\.?|H)$|(?<=^1)(?:ER|O)\b", ""),
        (r"(?<= )(\d\d?) ?H ?(\d\d)(?:MIN)?$", r"\1:\2"),
        (r"(?<=[A-Z]{3})\.(?=[-/])", ""),
    )
]
"""For `mar., 3 de marzo de 2026 a las 9:05`, `1er mars 2026 à 9 h 05`, `um 9:05 Uhr` and `02/févr./26`."""
_NAMED_ZONE = re.compile(r" ?[ (\[]([A-Z][a-z]+/[\w/-]+)[)\]]?$")
_SIGNS = str.maketrans("年月日−", "-- -")
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
"""dateutil fills what is missing from a default, so a date is whole only if both give the same."""
_NUMERIC = re.compile(r"\s*(?:[^\W\d][^\s\d]* )?(\d\d?)([-/.]) ?(\d\d?)[-/.] ?\d\d")
_PLAINLY_NUMERIC = re.compile(r"[\d/.-]+ [\d:]+")
_NUMBER = re.compile(r"\d{5}(?:[.,]\d+)?|\d{9,10}(?:\.\d+)?|\d{12,13}(?:\.0)?")
_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001


class _UnknownZone(Exception):
    pass


class _Spellings(parser.parserinfo):
    MONTHS: list[Any] = [  # noqa: RUF012
        tuple(
            name[:length]
            for name in unaccented(names).split()
            for length in (3, 4, None)
            if name[:length] != "jui"
        )
        for names in VOCABULARY.months
    ]


_PARSER = parser.parser(_Spellings())


def zone_named(name: str) -> tzinfo:
    """A zone from a name such as `Europe/Berlin`, or an offset such as `+02:00`."""
    if name.upper() in ("UTC", "Z"):
        return UTC
    if offset := re.fullmatch(r"(?:UTC|GMT)?([-+])([01]?\d):?([0-5]\d)?", name):
        sign, hours, minutes = offset.groups("0")
        return timezone(int(sign + "1") * timedelta(hours=int(hours), minutes=int(minutes)))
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
        # Dates and clocks repeat far more than whole times do, and dateutil is slow.
        self._date = lru_cache(4096)(self._read_date)
        self._clock = lru_cache(DAY)(self._read_clock)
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
            moment = self._parse(_plain(text))
            if moment.tzinfo is None:
                self._met_zoneless = True
                moment = moment.replace(tzinfo=self._zone)
            moment = moment.astimezone(UTC)
        except _UnknownZone:
            raise ValueError("has a zone that could be several; set --timezone") from None
        except (ValueError, ArithmeticError, KeyError, OSError):
            form = f"a {self._order} date" if self._order and _NUMERIC.match(text) else "a time"
            raise ValueError(f"is not {form}; write it as 2026-03-02T03:07:00Z") from None
        if moment.year < 1971:
            raise ValueError("is before 1971")
        if moment.timestamp() > self._options.latest:
            raise ValueError("is too far in the future")
        return moment

    def _parse(self, text: str) -> datetime:
        if _NUMBER.fullmatch(text):
            return _from_number(float(text.replace(",", ".")))
        if zone := _NAMED_ZONE.search(text[:200]):
            moment = self._parse(text[: zone.start()])
            return moment.replace(tzinfo=moment.tzinfo or ZoneInfo(zone[1]))
        if text[:4].isdigit():
            try:
                return datetime.fromisoformat(text)
            except ValueError:
                pass
        text = " ".join(unaccented(text[:200]).upper().translate(_SIGNS).split())
        for written, english in () if _PLAINLY_NUMERIC.fullmatch(text) else _IN_ENGLISH:
            text = written.sub(english, text)
        if clock := _CLOCK.search(text):
            return datetime.combine(self._date(text[: clock.start()]), self._clock(clock[1]))
        return datetime.combine(self._date(text), time())

    def _read_date(self, text: str) -> date:
        numeric = _NUMERIC.match(text)
        day_first = numeric is not None and self._order != DateOrder.MONTH_FIRST
        one, other = (_PARSER.parse(text, each, ignoretz=True, dayfirst=day_first) for each in _DEFAULTS)
        # Where the order gives no date, dateutil tries the other.
        swapped = numeric and one.day != int(numeric[1 if day_first else 3])
        if one != other or swapped or one.time() != time() or text.isdigit():
            raise ValueError(text)
        return one.date()

    def _read_clock(self, text: str) -> time:
        for written, respelt in _RESPELLINGS:
            text = re.sub(written, respelt, text)
        parsed = _PARSER.parse(text, _DEFAULTS[0], tzinfos=self._zone_of)
        if parsed.date() != _DEFAULTS[0].date():
            raise ValueError(text)
        return parsed.timetz()

    def _zone_of(self, name: str | None, seconds: int | None) -> tzinfo | None:
        if seconds is not None:
            return timezone(timedelta(seconds=seconds))
        if name in _OFFSETS:
            return timezone(timedelta(hours=_OFFSETS[name]))
        if name and not self._options.timezone:
            raise _UnknownZone
        return None


def _plain(text: str) -> str:
    """Without full-width digits, odd spaces, or the apostrophe that marks a spreadsheet's cell as text."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text[:200])).lstrip("'")


def _from_number(number: float) -> datetime:
    """A spreadsheet's count of days, or Unix seconds or milliseconds."""
    if number < 100_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86400))
    return datetime.fromtimestamp(number if number < 1e11 else number / 1000, UTC)
