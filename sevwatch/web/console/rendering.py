"""Templates, and how values are written in them. Everything is escaped unless it is `Markup`."""

import re
from base64 import b64encode
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from sevwatch.model.escaping import one_line
from sevwatch.model.time import Instant, spell_duration
from sevwatch.model.wording import plural
from sevwatch.web.console.charts import meter

FOLDER = Path(__file__).parent
STATIC = FOLDER / "static"

_STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z")
_REORDERING = re.compile("[\x00\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def when(at: Instant | str | None) -> Markup:
    """A time in UTC, from an instant or from its RFC 3339 form."""
    if at is None:
        return Markup("–")
    time = datetime.fromisoformat(at) if isinstance(at, str) else datetime.fromtimestamp(at, UTC)
    return Markup('<time datetime="{0}" title="{0}">{1}</time>').format(
        f"{time:%Y-%m-%dT%H:%M:%SZ}", _minute(time)
    )


def prose(sentence: str) -> str:
    """One of the monitor's sentences, with its times cut to the minute."""

    def shortened(found: re.Match[str]) -> str:
        try:
            return _minute(datetime.fromisoformat(found[0])).replace(" ", "\xa0")
        except ValueError:
            return found[0]

    return _STAMP.sub(shortened, sentence)


def _minute(time: datetime) -> str:
    return f"{time.day} {time:%b %Y %H:%M}"


def number(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"


def percent(value: float | None) -> str:
    """Never rounds to 0% or 100% what is not."""
    if value is None:
        return "–"
    if 0 < value < 0.05 or 99.95 <= value < 100:
        return "<0.1%" if value < 1 else ">99.9%"
    return f"{value:.1f}".removesuffix(".0") + "%"


def words(name: str) -> str:
    """`sla_missed` as `SLA missed`."""
    text = re.sub(r"\b(sla|p[1-4])\b", lambda found: found[0].upper(), name.replace("_", " "))
    return text[:1].upper() + text[1:]


def url(path: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "", ())}
    return f"{path}?{urlencode(given, doseq=True, errors='replace')}" if given else path


def web_link(address: str | None) -> str | None:
    """An address that came with an event, if it is safe to link to."""
    return address if address and address.lower().startswith(("https://", "http://")) else None


def _in_reading_order(value: object) -> object:
    """No user's text may turn the rest of a line round."""
    return _REORDERING.sub("\ufffd", value) if type(value) is str else value


TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_in_reading_order,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    when=when,
    prose=prose,
    number=number,
    percent=percent,
    words=words,
    plural=plural,
    duration=spell_duration,
    one_line=one_line,
    web_link=web_link,
)
TEMPLATES.globals.update(url=url, meter=meter)
TEMPLATES.globals.update(ui=TEMPLATES.get_template("parts.html").module)


def standalone(template: str, /, **data: object) -> str:
    """One HTML page that loads nothing and runs nothing."""
    style = (STATIC / "console.css").read_text(encoding="utf-8")
    style_hash = b64encode(sha256(style.encode()).digest()).decode()
    return TEMPLATES.get_template(template).render(data, style=Markup(style), style_hash=style_hash)
