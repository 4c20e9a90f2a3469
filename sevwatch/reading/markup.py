"""A message as a person would see it: decoded, and without HTML or Jira markup.

No tree is built: an HTML5 parser takes quadratic time on deeply nested tags, and only the order of
the text and whether it is inside a quote or a table cell matter here.
"""

import re
from html import unescape

from sevwatch.model.masking import without_secrets
from sevwatch.reading.decoding import GAP, Clip, without_escapes, without_json, without_mime, without_mojibake

_PARAGRAPHS = {"p", "ul", "ol", "table", "hr", "pre", "blockquote", *(f"h{n}" for n in "123456")}
_LAYOUT = _PARAGRAPHS | {"br", "div", "tr", "dt", "dd", "li", "html", "body"}
_OTHERS = "td|th|style|script|title|a|b|i|u|em|strong|span|font|img|mark|code|input|label"
_LAYOUT_TAG = re.compile(rf"</?(?:{'|'.join(sorted(_LAYOUT))})(?:\s[^<>]*+|/)?>", re.I)
_OTHER_TAG = re.compile(rf"</?(?:{_OTHERS})(?:\s[^<>]*+|/)?>", re.I)
_TAG = re.compile(r"<[!?][^<>]*+>|<(/?)([a-z][a-z0-9:]*+)(\s[^<>]*+|/)?>", re.I)
_ESCAPED_TAG = re.compile(r"&(?:amp;)?(?:lt|#60|#x3[cC]);(?:/?p|/?div|br ?/?|/td|/li|/span)&")
_BRACKETS = {"<": ("lt;", "#60;", "#x3c;", "#x3C;"), ">": ("gt;", "#62;", "#x3e;", "#x3E;")}
_ENTITY = re.compile(r"&(?:amp;|#38;){0,2}([a-zA-Z]{2,10}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
_DATA = re.compile(r";base64,[A-Za-z0-9+/=]{99,}+")
_UNSEEN = re.compile(
    r"!(?:[^\s!|][^\n!|]{0,200}\|(?:thumbnail|(?:width|height|alt|align|border)=)[^\n!]{0,200}+!"
    r"|(?:[^\s!|]{1,200}|(?<!\S!)\w[\w .()-]{1,80})\.(?i:png|jpe?g|gif|svg|webp|bmp|heic)!"
    r"|\[[^\[\]\n]{0,200}+\]\([^()\n]{0,999}+\))"
    r"|\[(?:\^|~|cid:|image: )[^\[\]\n]{1,200}+\]|\[([^\[\]|\n]{1,200}+)\|(?:http|mailto)[^\[\]\n]{1,999}+\]"
    r"|\{(?:color|panel|anchor)(?::[^{}\n]{0,200}+)?\}|\{[*_]\}|\x1b\[[0-9;]{0,30}+[A-Za-z]"
)
_JIRA_QUOTE = re.compile(r"\{quote\}(.*?)\{quote\}|^bq\. ([^\n]*)", re.S | re.M)


def plain_text(text: str, clip: Clip = str, clip_html: Clip = str) -> str:
    """Quotes come out as lines that start with `>`. The two clips shorten a text before costly steps."""
    text = without_json(without_mime(text.replace("\r\n", "\n"), clip), clip)
    if ";base64," in text:
        text = _DATA.sub("", text)
    if "&" in text and _ESCAPED_TAG.search(text[:8000]) and not _LAYOUT_TAG.search(text[:8000]):
        text = clip(text)
        for bracket, names in _BRACKETS.items():
            text = re.sub(f"&(?:amp;)?(?:{'|'.join(names)})", bracket, text)
    if "<" in text:
        head, *comments = clip_html(text).split("<!--")
        text = head + "".join(
            c.partition("-->")[2] if "-->" in c and GAP not in c else "<!--" + c for c in comments
        )
        if (laid_out := bool(_LAYOUT_TAG.search(text))) or _OTHER_TAG.search(text):
            text = _rendered(text, laid_out)
    text = without_escapes(clip(text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: unescape(f"&{entity[1]};"), text)
    text = without_mojibake(text).replace("\xa0", " ")
    if "!" in text or "[" in text or "{" in text:
        text = _UNSEEN.sub(lambda markup: markup[1] or "", text)
    if "{quote}" in text or "bq. " in text:
        text = _JIRA_QUOTE.sub(
            lambda m: f"\n{(m[1] or m[2] or '').strip()}".replace("\n", "\n> ") + "\n", text
        )
    return clip(text)


def _rendered(html: str, laid_out: bool) -> str:
    """Text that is not `laid_out` by its tags, such as one with a stray <b>, keeps its line breaks."""
    lines: list[str] = []
    line: list[str] = []
    quotes, position, unseen, preformatted, cell = 0, 0, False, not laid_out, False

    def end_line(even_empty: bool) -> None:
        words = "".join(line).replace(GAP, f"\n{GAP}\n").strip(" |\n" if laid_out else "")
        line.clear()
        if words or even_empty:
            lines.append("> " + words.replace("\n", "\n> ") if quotes and words else words)

    for tag in _TAG.finditer(html):
        if (words := html[position : tag.start()]) and (not unseen or GAP in words):
            line.append(words if preformatted else words.replace("\n", " ").replace("\t", " "))
        position, name, closing = tag.end(), (tag[2] or "").lower(), bool(tag[1])
        if name in ("style", "script", "title"):
            unseen = not closing
        elif name in ("td", "th"):
            cell = not closing
            line.append(" | " * cell)
        elif name == "input" and ("checkbox" in tag[0] or "radio" in tag[0]):
            line.append(" [x] " if "checked" in tag[0] else " [ ] ")
        elif cell and name in ("p", "div") and sum(map(len, line[:30])) < 100 and len(line) < 30:
            line.append(" ")  # A form's short cells stay on their row.
        elif name in _LAYOUT:
            end_line(name == "br")
            lines += [""] * (name in _PARAGRAPHS)
            line += ["- "] * (name == "li" and not closing)
            quotes = max(0, quotes + (name == "blockquote") * (-1 if closing else 1))
            preformatted = not closing if name == "pre" else preformatted
    # What follows the last tag is kept even after an unclosed <script>, which may be the customer's prose.
    line.append(html[position:])
    end_line(False)
    text = "\n".join(lines)
    for long, short in [(" " * 16, " "), *[("  ", " ")] * 4, *[("\n\n\n", "\n\n")] * 6]:
        text = text.replace(long, short)
    return text.strip()


def shown_text(text: str) -> str:
    """`plain_text` for a person to read. Decoding may bring out secrets that masking could not see."""
    plain = plain_text(text)
    return plain if plain == text else without_secrets(plain)
