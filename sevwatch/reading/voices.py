"""Says whose each line is: the customer's, or part of a quote, a log, a header or a signature."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from sevwatch.reading.decoding import GAP

Voice = Literal["own", "quoted", "pasted", "unsure", "boilerplate"]


class Passage(NamedTuple):
    """Only `own` can page. `boilerplate` counts for nothing, and the other voices are weak evidence."""

    text: str
    voice: Voice


REPLY = re.compile(r"(?:\[[^\]]{0,40}\] ?)?(?:re|fwd?|aw|wg|tr|rv|res|enc) ?:", re.I)
QUOTE = re.compile(r">(?![=\d$.:_<])")
LOG = re.compile(
    r"\[?\d{2,4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d\S*+ ++\[?[A-Z]{4,7}\b"
    r"|\[(?:INFO|WARN|WARNING|ERROR|DEBUG)\]"
    r"|at [\w$.<>/]++\(|(?:Caused by: )?(?:[a-z]\w*+\.){2,12}[A-Z][\w$]*+:|File \"[^\"]++\", line \d"
)
TALKING = re.compile(
    r"\b(?:p\.?s|btw|i|my|some(?:one|body)|was|were|just|since (?!\d{4})|yesterday|last night|this morning"
    r"|we(?: have|.ve) (?:been|lost)|we (?:got|can.?t|cannot)|our \w+ (?:is|are|has|have|got)"
    r"|je|j.ai|mon|mes|quelqu.un|avons été|depuis (?!\d{4})|mis?|alguien|ayer|meu|minha|alguém|ontem|fomos"
    r"|desde (?!\d{4})|ich|mein\w*|jemand|wurden?|gestern|seit (?!\d{4}))\b|^(?:also|update|edit|oh)\b",
    re.I,
)
_FENCE = re.compile(r"```|\{(?:code|noformat)(?::[^{}]{0,80})?\}")
_HISTORY = re.compile(
    r"[-_#*= ]*+(?:(?:begin )?forwarded (?:message|by)|(?:original|previous) (?:message|e-?mail)"
    r"|(?:please )?(?:type your )?reply above this line"
    r"|(?:début du )?message (?:d.origine|transféré|réexpédié)"
    r"|(?:inicio del )?mensaje (?:original|reenviado)|(?:início da )?mensagem (?:original|encaminhada)"
    r"|(?:anfang der )?(?:ursprüngliche|weitergeleiteten?|original-?) ?nachricht)(?:[-_#*=: ]*+$|.*--$)",
    re.I,
)
_ATTRIBUTION = re.compile(
    r"(?:(?:on|am|le|el|em) .{4,200}|[^@]{0,80}+@.{1,80})(?:wrote"
    r"|schrieb.{0,80}|écrit|escribió|escreveu) ?:$",
    re.I,
)
_HEADER = re.compile(
    r"\**(?:(?P<sender>from|de|von)|(?P<sent>sent|envoyé|enviad[oa](?: el| em)?|gesendet)"
    r"|(?P<date>date|fecha|data|datum)"
    r"|(?P<to>to|cc|reply-to|à|pour|para|an)|(?P<subject>subject|objet|asunto|assunto|betreff)"
    r"|(?P<field>name|nom|nombre|nome|e-?mail|phone|t[eé]l[eé](?:phone|fono?|fone)|company|duration)) ?\**:",
    re.I,
)
_FORM = re.compile(
    r"\b(?:(?:web|kontakt)?form(?:ul\w+)?|voice ?(?:mail|message)|web ?(?:site|seite)"
    r"|submi\w+|visitor|missed call|vocale?|voz"
    r"|sprachnachricht|(?:new|nouveau|nuevo|nova|neue) (?:message|mensa\w+|nachricht|[ei]nquiry|anfrage))\b",
    re.I,
)
_CHAT = re.compile(r"\?|\b(?:i|my|je|ich|thanks?|merci|gracias|obrigad.|danke|fyi|fixed|works)\b", re.I)
_NAME = r"[A-ZÀ-Ý][\w.'-]*+"
_SIGN_OFF = re.compile(
    r"(?:[-_—]{2,}+|(?i:(?:(?:best|kind|warm|many|with) )*(?:regards|wishes|thanks)|thank you|best|cheers|br"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|sent from my .{1,30}"
    r"|(?:bien )?cordialement|merci|(?:un )?saludos?"
    r"|atentamente|gracias|atenciosamente|cumprimentos|obrigad[oa]|danke|mfg|(?:\w+ ){0,2}grü(?:ß|ss)en?))"
    rf"(?:, {_NAME}(?: {_NAME})?)?[,.!]?$"
)
_TITLE = re.compile(rf"{_NAME}(?:[ ,|&]++(?:{_NAME}|of|de|desk|team)){{0,7}}$|\w+$")
_CONTACT = re.compile(r"\d{3}[ .-]\d{3}|www\.|\w@\w|\b(?:Ltd|Inc|LLC|GmbH|SARL|Ltda)\b")
_SLOGAN = re.compile(r"\?\s+\w|24/7| \| |\b(?:call|contact|ask) us\b|\bwe (?:help|protect|stop|fix)\b", re.I)


def voices(lines: list[str], subject: str) -> Iterator[Voice]:
    """The voice of each line. The lines are stripped, and none is blank."""
    rest: Voice = "own"
    fences = sum(len(_FENCE.findall(line)) for line in lines if "`" in line or "{" in line)
    fenced = named = False
    headers_end = 0
    for index, whole in enumerate(lines):
        line, following = whole[:300], lines[index + 1 : index + 7]
        marks = len(_FENCE.findall(whole)) if fences else 0
        fences -= marks
        # A fence that is never closed hides nothing.
        was_fenced, fenced = fenced, fences > 0 and fenced != marks % 2
        header = _HEADER.match(line)
        if header and header.lastgroup == "sender" and rest != "quoted" and index >= headers_end:
            block = list(takewhile(_HEADER.match, following))
            if _heads_a_mail(block, lines[: min(index, 6)], subject):
                rest = "quoted"
            elif block:
                rest, headers_end = "own", index + 1 + len(block)
        if rest == "quoted" or QUOTE.match(line):
            yield "quoted"
        elif was_fenced or LOG.match(line) or (_FENCE.match(line) and (fenced or marks == 2)):
            yield "pasted"
        elif header and index < headers_end:
            yield "own" if header.lastgroup == "subject" or line.count(" ") > 6 else "boilerplate"
        elif _HISTORY.match(line):
            yield (rest := "quoted")
        elif _attributes(line, following[0][:200] if following else ""):
            # Over marked quotes the customer may answer inline; over unmarked ones, the rest is history.
            rest = rest if any(map(QUOTE.match, following[:2])) else "quoted"
            yield "quoted"
        elif index and _SIGN_OFF.match(line):
            named = line[-1].isalpha() and ", " in line
            yield (rest := "unsure")
        elif rest == "unsure":
            # Under a sign-off come a name, titles and slogans, until a line reads as the customer again.
            titled = bool(_TITLE.match(line)) and not (line.isupper() and not named)
            if line == GAP or not (titled or _SLOGAN.search(line) or (named and not TALKING.search(line))):
                rest = "own"
            named = True
            yield "own" if re.match(r"(?i)p\.?s\b|i\b|my\b", line) else rest
        else:
            yield rest
            if index and len(following) < 6 and _opens_a_signature(line, following):
                rest, named = "unsure", True


def _heads_a_mail(block: list[str], above: list[str], subject: str) -> bool:
    """Whether the lines under a From: line head a forwarded or earlier mail, rather than a form's entry."""
    headers = {header.lastgroup: line[header.end() :] for line in block if (header := _HEADER.match(line))}
    if len(block) < 2 and not headers.keys() & {"sent", "date", "subject"}:
        return False
    if REPLY.match(subject) or REPLY.match(headers.get("subject", "").strip("* ")):
        return True
    before = " ".join(line[:200] for line in above)
    if "sent" not in headers and len(above) < 2 and not before.endswith((".", "?", "!")):
        before = f"{subject} {before}" if above else "form"
    announced = len(above) < 6 and _FORM.search(before) and not _CHAT.search(" ".join(above)[:999])
    return not announced and "field" not in headers


def _opens_a_signature(line: str, following: list[str]) -> bool:
    """A name, then a title, then a way to reach the writer."""
    titles = 0 < line.count(" ") < 3 and following and _TITLE.match(line) and _TITLE.match(following[0][:99])
    return bool(titles) and any(len(other) < 60 and _CONTACT.search(other) for other in following[:3])


def _attributes(line: str, below: str) -> bool:
    """Whether this is "On 4 May, Ann wrote:", which a mail program may have wrapped."""
    if (
        below.endswith(":")
        and line[-1] not in ".!?:"
        and re.search(r"\d", line)
        and not _ATTRIBUTION.match(below)
    ):
        line = f"{line} {below}"
    return line.endswith(":") and bool(_ATTRIBUTION.match(line))
