"""HTML mail as plain text.

No tree is built: an HTML5 parser takes quadratic time on deeply nested tags, and only the order of
the text and whether it is inside a quote matter here.
"""

import re
from html import unescape

_LINES = frozenset({"br", "div", "tr", "dt"})
_PARAGRAPHS = frozenset({"p", "ul", "ol", "table", "hr", "pre", "blockquote", *(f"h{n}" for n in "123456")})
_CELLS = frozenset({"td", "th", "dd"})
_UNSEEN = frozenset({"style", "script", "title"})
_LAYOUT = _LINES | _PARAGRAPHS | {"li", "html", "body"}
_INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "span", "font", "img", "mark", "code"})


def _any_tag(names: frozenset[str]) -> re.Pattern[str]:
    return re.compile(rf"</?(?:{'|'.join(sorted(names))})(?:\s[^<>]*+|/)?>", re.IGNORECASE)


_KNOWN_TAG = _any_tag(_LAYOUT | _CELLS | _UNSEEN | _INLINE)
_LAYOUT_TAG = _any_tag(_LAYOUT)
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<[!?][^<>]*+>|<(/?)([a-z][a-z0-9:]*+)(?:\s[^<>]*+|/)?>", re.I | re.S)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,10}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]{0,30}+[A-Za-z]")
_SPACES = re.compile(r"\s+")
_BLANK_LINES = re.compile(r"\n{3,}")


def plain_text(text: str) -> str:
    """The text as a person would see it. Quoted HTML comes out as lines that start with `>`."""
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    if "<" in text and _KNOWN_TAG.search(text):
        return _rendered(text)
    return _unescaped(text)


def _unescaped(text: str) -> str:
    if "&" not in text:
        return text
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text).replace("\xa0", " ")


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.line: list[str] = []
        self.quotes = 0

    def write(self, text: str, *, keep_newlines: bool) -> None:
        head, *rest = text.split("\n") if keep_newlines else [text]
        self.line.append(head)
        for line in rest:
            self.end_line(even_empty=True)
            self.line.append(line)

    def end_line(self, *, even_empty: bool) -> None:
        line = _SPACES.sub(" ", _unescaped("".join(self.line))).strip()
        self.line.clear()
        if line or even_empty:
            self.lines.append(f"> {line}" if self.quotes and line else line)

    def tag(self, name: str, *, closing: bool) -> None:
        if name in _CELLS:
            self.line.append(" ")
        elif name in _LAYOUT:
            self.end_line(even_empty=name == "br")
        if name in _PARAGRAPHS:
            self.lines.append("")
        if name == "li" and not closing:
            self.line.append("- ")
        if name == "blockquote":
            self.quotes = max(0, self.quotes + (-1 if closing else 1))


def _rendered(html: str) -> str:
    page = _Page()
    # Plain text with a stray <b> in it is still laid out by its newlines.
    plain_layout = preformatted = not _LAYOUT_TAG.search(html)
    unseen = False
    position = 0
    for tag in _TAG.finditer(html):
        if not unseen:
            page.write(html[position : tag.start()], keep_newlines=preformatted)
        position = tag.end()
        name, closing = (tag[2] or "").lower(), bool(tag[1])
        if name in _UNSEEN:
            unseen = not closing
        elif name == "pre":
            preformatted = plain_layout or not closing
        page.tag(name, closing=closing)
    # What follows the last tag is kept even after an unclosed <script>, which may be the customer's prose.
    page.write(html[position:], keep_newlines=True)
    page.end_line(even_empty=False)
    return _BLANK_LINES.sub("\n\n", "\n".join(page.lines)).strip()
