"""Undoes what a message's transport did to it: MIME, Jira's JSON document, escapes and mojibake."""

import json
import re
from binascii import a2b_qp
from collections.abc import Callable
from contextlib import suppress
from email import message_from_string
from email.errors import MessageError
from email.header import decode_header, make_header
from html import escape
from typing import Any

GAP = "\ue000"
"""Stands on a line of its own where the middle of an overlong text was left out."""
Clip = Callable[[str], str]
_HEAD = 30_000  # Room for the headers that a chain of mail servers adds.

_MIME_HEADER = re.compile(r"\nContent-(?:Type: ?(?:text|multipart)/|Transfer-Encoding:)", re.I)
_BOUNDARY = re.compile(r"\n--[!-~]{1,72}+(?:(?=\n(?i:content-))|(?<=\w--)(?=\n|$))")
_HEADERS = re.compile(r"(?:[\w-]++:.*+\n(?:[ \t].++\n)*+)++\n?")
_SPOKEN_HEADER = re.compile(r"(?im)^(?!received|from|to|b?cc|date|sender|subject: ?(?:re|fwd?):)\w++:.*")
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{20,}+\n?)++[A-Za-z0-9+/]*+=*+\s*+")
_QUOTED_PRINTABLE = re.compile(
    r"=(?:0D=0A|0A=0A|[C-E][0-9A-F]=[89AB][0-9A-F]|20\n|(?<=[a-z]=)[EF][0-9A-F][a-z]|(?<=.{60}[\w ,.]=)\n)"
)
_ENCODED_WORDS = re.compile(r"=\?[\w-]{1,20}\?[bq]\?[^?\n]{0,999}+\?=(?:\s+(?==\?))?", re.I)
_DOCUMENT = re.compile(r"\s*+\{.{0,99}?[\"'](?:type[\"']: ?[\"']doc|content[\"']: ?\[\s*+\{)", re.S)
_DOCUMENT_TEXT = re.compile(rf"""["']text["']: ?(["'])((?:\\.|(?!\1)[^\\])*+)|{GAP}""")
_TAGS = {"text": "span", "blockquote": "blockquote", "tableRow": "tr", "tableCell": "td", "tableHeader": "td"}
_PATH_OR_ESCAPE = re.compile(
    r"(?:\b[A-Za-z]:|%\w++%|(?<!\S)\\(?=\\\w\w))(?:\\(?!r\\n|n(?![a-z]))[\w.$-]++(?: [A-Z(][\w()]*+){0,3})++"
    r"|(?:\\\\?r)?\\\\?(n)|\\(t|\"|u(?!d[89a-f]|D[89A-F])[0-9a-fA-F]{4})"
)
_MOJIBAKE = re.compile(r"[ÂÃÄÅÐÑâð][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™].{0,200}|Ã .{0,200}")


def without_mime(text: str, clip: Clip) -> str:
    """The readable parts of a mail or of a piece of one. Attachments are left out."""
    start = "\n" + text[:_HEAD]
    if "=?" in start:
        text = _ENCODED_WORDS.sub(_header, text[:_HEAD], count=50) + text[_HEAD:]
    if ("ontent-" in start or "ONTENT-" in start) and _MIME_HEADER.search(start):
        shown: dict[str, str] = {}
        pieces = _BOUNDARY.split("\n" + text, 40) if text.count("\n--") < 5000 else [text]
        parts = [part for piece in pieces if (part := _part(piece.lstrip("\n")))[1].strip()]
        for index, (kind, words) in enumerate(parts):
            # HTML straight after plain text says the same, unless that text is a short stand-in for it.
            before, plain = parts[index - 1] if index else ("", "")
            if (before, kind) != ("text/plain", "text/html") or len(plain) < 200:
                shown[words] = kind
        if "text/html" in shown.values():
            return "".join(
                w if kind == "text/html" else f"<pre>{escape(clip(w))}</pre>" for w, kind in shown.items()
            )
        return "\n\n".join(shown)
    if "=" in text and _QUOTED_PRINTABLE.search(start):
        return _text(a2b_qp(text.encode(errors="replace")), "utf-8")
    if " " not in start and _BASE64.fullmatch(text):
        words = _part("Content-Transfer-Encoding: base64\n\n" + text)[1]
        return words if " " in words and "".join(words[:200].split()).isprintable() else text
    return text


def _header(words: re.Match[str]) -> str:
    with suppress(MessageError, LookupError, ValueError):
        return str(make_header(decode_header(words[0].strip())))
    return words[0]


def _part(piece: str) -> tuple[str, str]:
    headers = _HEADERS.match(piece[:_HEAD])
    if not headers or "content-" not in headers[0].lower():
        return "", piece
    wanted = re.findall(r"(?im)^content-t.{0,200}(?:\n[ \t].{0,99})?", headers[0])[:4]
    part = message_from_string("\n".join(wanted).encode(errors="replace").decode())
    body = piece[headers.end() :]
    if part.get_content_maintype() not in ("text", "multipart", "message"):
        return "", ""
    encoding = str(part["Content-Transfer-Encoding"]).strip().lower()
    if encoding in ("base64", "quoted-printable"):
        encoded, _, after = body.strip().partition("\n\n") if encoding == "base64" else (body, "", "")
        if encoding != "base64" or re.match(r"[A-Za-z0-9+/=]++(?:\n|$)", encoded):
            part.set_payload(encoded.replace("\n", "") if encoding == "base64" else encoded, None)
            with suppress(LookupError, ValueError, TypeError):
                if isinstance(data := part.get_payload(decode=True), bytes):
                    body = f"{_text(data, part.get_content_charset('utf-8'))}\n\n{after}".strip()
    return part.get_content_type(), "\n\n".join([*_SPOKEN_HEADER.findall(headers[0]), body])


def _text(data: bytes, charset: str) -> str:
    with suppress(LookupError, ValueError):
        if charset not in ("punycode", "idna"):  # No mail uses these, and they take quadratic time.
            return data.decode(charset).replace("\r\n", "\n")
    return data.decode("cp1252", "replace").replace("\r\n", "\n")


def without_json(text: str, clip: Clip) -> str:
    """Jira's JSON document as HTML, or just its words if it is broken or too long."""
    if "{" not in text[:20] or not _DOCUMENT.match(text):
        return text
    text = clip(text)
    with suppress(ValueError, RecursionError, TypeError, AttributeError):
        return "<div>" + json.loads(text, object_hook=_node)["html"]  # type: ignore[no-any-return]
    return (
        " ".join(found[2] or f"\n{GAP}\n" * (found[0] == GAP) for found in _DOCUMENT_TEXT.finditer(text))
        or text
    )


def _node(node: dict[str, Any]) -> dict[str, Any]:
    kind, tag = node.get("type"), _TAGS.get(node.get("type", ""), "p")
    inner = escape(node.get("text", ""), False) + "".join(child["html"] for child in node.get("content", ()))
    if kind == "taskItem":
        inner = ("[x] " if node.get("attrs", {}).get("state") == "DONE" else "[ ] ") + inner
    html = f"<pre>```\n{inner}\n```</pre>" if kind == "codeBlock" else f"<{tag}>{inner}</{tag}>"
    return {**node, "html": "<br>" if kind == "hardBreak" else html if inner else " "}


def without_escapes(text: str) -> str:
    """A literal backslash and n is a line break, except in a Windows path."""
    if "\\n" not in text and "\\u" not in text:
        return text
    return _PATH_OR_ESCAPE.sub(lambda m: "\n" if m[1] else json.loads(f'"{m[0]}"') if m[2] else m[0], text)


def without_mojibake(text: str) -> str:
    if text.isascii() or not _MOJIBAKE.search(text):
        return text
    from ftfy import fix_encoding  # It takes a quarter of a second to import, and few messages need it.

    return _MOJIBAKE.sub(lambda garbled: fix_encoding(garbled[0]), text, count=30)
