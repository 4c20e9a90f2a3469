"""Splits a message into sentences, and tells the customer's own from quotes, signatures and footers."""

import re
from collections.abc import Iterator

from sevwatch.reading.voices import Passage, Voice

_QUOTE_MARK = re.compile(r"[ \t]*+>(?![=\d$.:_<])[> \t]*+")
_FORWARD = re.compile(r"[-_ ]*+(?:begin )?forwarded (?:message|by)\b", re.I)
_HISTORY = re.compile(
    r"[-_ ]*+(?:original message|previous message|reply above this line)[-_ :]*+$"
    r"|[-#_ ]++(?:please )?(?:type your )?reply above this line",
    re.I,
)
_ATTRIBUTION = re.compile(r"(?:on|am|le|el) .{4,200}(?:wrote|schrieb.{0,80}|écrit|escribió) ?:$", re.I)
_HEADER = re.compile(r"\*?(from|sent|date|to|cc|subject):", re.I)
_GREETING = re.compile(r"(?:hi|hello|hey|dear|good \w+)(?: \w+){0,2}[,!.]?$", re.I)
_SIGN_OFF = re.compile(
    r"(?:--|(?:(?:best|kind|warm|many|with) )?(?:regards|wishes|thanks)|thank you|best|cheers|br"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|sent from my .{1,30})[,.!]?$",
    re.I,
)
# A line under a sign-off is a name, a title or a slogan until it reads as the customer talking again.
_TALKING = re.compile(
    r"\b(?:p\.?s|i|my|me|someone|somebody|was|were|got|been|now|also|btw|just|is|are|has|have)\b"
    r"|^(?:the|our|all|it) (?-i:[a-z])",
    re.I,
)
_FIRST_PERSON = re.compile(r"\b(?:i|my|me|p\.?s)\b", re.I)
_LEGAL = re.compile(
    r"intended (?:recipient|(?:solely|only|exclusively) for)"
    r"|intended for the (?:sole |exclusive )?(?:use|address|named)"
    r"|confidentiality (?:notice|note|statement)"
    r"|^\W{0,9}(?:legal )?(?:disclaimer|notice|caution|warning)\W{0,3}:"
    r" (?:this|the information|external|e-?mail)|(?:is|are) (?:strictly )?(?:prohibited|forbidden)"
    r"|this (?:e-?mail|message|communication|transmission)[^.]{0,80}(?:confidential|privileged|scanned|virus)"
    r"|if you (?:have )?received? (?:this|it in error)|accepts? no (?:liability|responsibility)"
    r"|all rights reserved"
    r"|^\W{0,9}(?:fraud|scam|security|cyber ?crime) (?:warning|notice|reminder|tip)\W{0,3}:"
    r"|will never (?:ask|call|request|contact)|originated (?:from )?outside|may be unlawful"
    r"|contained herein|^\W{0,9}(?:private (?:and|&) )?confidential\W{0,3}: (?:this|the information)"
    r"|^\W{0,9}(?:be aware|beware)\b|(?:does|do) not accept (?:any )?(?:liability|responsibility)"
)
# Every legal phrase has one of these, and looking for them first is ten times quicker.
_LEGAL_STEMS = re.findall(
    r"\S+",
    """intended confidential privileged scanned virus disclaimer notice caution warning prohibited forbidden
    receive liability responsibility reserved never originated unlawful herein ware reminder tip:""",
)
_POINTER = re.compile(r"\b(?:below|fyi|fwd?|forward(?:ed|ing)?|passing (?:this )?on|see this)\b", re.I)
_RELAYED_SUBJECT = re.compile(r"\s*+(?:re|fwd?|aw|wg)\s?:", re.I)
_FENCE = re.compile(r"```|\{(?:code|noformat)(?::[^{}]{0,80})?\}")
_LOG_LINE = re.compile(
    r"\[?\d{2,4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d\S*+ ++\[?[A-Z]{4,7}\b"
    r"|\[(?:INFO|WARN|WARNING|ERROR|DEBUG)\]"
    r"|at [\w$.<>/]++\(|(?:Caused by: )?(?:[a-z]\w*+\.){2,12}[A-Z][\w$]*+:|File \"[^\"]++\", line \d"
)
_ITEM = re.compile(r"[ \t]*+(?:[-*•–]|\d{1,2}[.)] |[A-Z][\w /'-]{0,40}+\??: )")
# "Hacked? No" is a form's question and answer, and stays in one piece.
_SENTENCE_END = re.compile(
    r"[.!?。！？](?:(?<=[。！？])|(?<![.!?].)(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\be\.g\.)(?<!\bi\.e\.)"
    r"[.!?]*+[\"')”]*+(?:\s++|(?<=[a-z][.!?])(?=[A-Z][a-z]*+\s))(?!(?i:no|yes|nope)[ \t]*+(?:[.\r\n]|$)))"
)


def passages(subject: str, body: str, *, first: bool) -> list[Passage]:
    """The sentences of a plain-text message, in order. Each is a substring of the subject or the body."""
    found = [sentence for block in _blocks(body) for sentence in _sentences(block)]
    own = " ".join(text for text, voice in found if voice == "own")
    only_passes_on = not any(map(str.isalpha, own)) or _POINTER.search(own) or subject[:2].lower() == "fw"
    if not first:
        found = [Passage(text, "quoted" if voice == "relayed" else voice) for text, voice in found]
    elif only_passes_on:
        found = [Passage(text, "relayed" if voice == "quoted" else voice) for text, voice in found]
    title: Voice = "own"
    if _RELAYED_SUBJECT.match(subject):
        title = "relayed" if first else "quoted"
    return [*_sentences(Passage(subject, title)), *found]


def _blocks(body: str) -> Iterator[Passage]:
    """Paragraphs, list items and form lines. Lines wrapped by a mail program stay together."""
    lines = body.splitlines(keepends=True)
    block: list[str] = []
    current: Voice | None = None
    for line, voice in zip(lines, _voices(lines), strict=True):
        if voice != current or _ITEM.match(line):
            if current:
                yield Passage("".join(block), current)
            block, current = [], voice
        block.append(line)
    if current:
        yield Passage("".join(block), current)


def _voices(lines: list[str]) -> Iterator[Voice | None]:
    """Whose each line is; None for a blank one."""
    filled = [line.strip() for line in lines if line.strip()]
    rest: Voice = "own"
    index = 0
    fences = sum(len(_FENCE.findall(line)) for line in filled)
    fenced = False
    for line in map(str.strip, lines):
        if not line:
            yield None
            continue
        index += 1
        following = filled[index : index + 2]
        marks = len(_FENCE.findall(line)) if fences else 0
        fences -= marks
        # A fence that is never closed hides nothing.
        was_fenced, fenced = fenced, fences > 0 and fenced != marks % 2
        if rest == "own" and (was_fenced or _LOG_LINE.match(line) or (fenced and _FENCE.match(line))):
            yield "pasted"
        elif mark := _QUOTE_MARK.match(line):
            yield None if mark.end() == len(line) else "relayed" if rest == "relayed" else "quoted"
        elif rest in ("quoted", "relayed"):
            yield rest
        elif _FORWARD.match(line):
            rest = "relayed"
            yield rest
        elif _ATTRIBUTION.match(line) or _ATTRIBUTION.match(" ".join([line, *following[:1]])[:300]):
            # Over marked quotes the customer may answer inline; over unmarked ones, the rest is history.
            if not any(map(_QUOTE_MARK.match, following)):
                rest = "quoted"
            yield "quoted"
        elif _HISTORY.match(line) or (index > 1 and _opens_headers(line, following)):
            rest = "quoted"
            yield rest
        elif _SIGN_OFF.match(line) and index > 1 + bool(_GREETING.match(filled[0])):
            rest = "signature"
            yield rest
        else:
            if rest == "signature" and _TALKING.search(line):
                rest = "own"
            yield rest


def _opens_headers(line: str, following: list[str]) -> bool:
    header = _HEADER.match(line)
    return bool(header and header[1].lower() == "from" and following and all(map(_HEADER.match, following)))


def _sentences(block: Passage) -> Iterator[Passage]:
    start = 0
    in_footer = False
    may_be_legal = any(map(block.text.lower().__contains__, _LEGAL_STEMS))
    for end in [*(stop.end() for stop in _SENTENCE_END.finditer(block.text)), len(block.text)]:
        text = block.text[start:end].strip()
        start = end
        if text:
            legal = in_footer or (may_be_legal and bool(_LEGAL.search(" ".join(text.lower().split()))))
            in_footer = legal and not _FIRST_PERSON.search(text)
            yield Passage(text, "footer" if in_footer else block.voice)
