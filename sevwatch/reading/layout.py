"""Splits a message, as it arrives, into a bounded number of sentences, and says whose each one is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sevwatch.reading.boilerplate import ANSWER, BOX, YES_OR_NO, judged
from sevwatch.reading.decoding import GAP
from sevwatch.reading.markup import plain_text
from sevwatch.reading.voices import LOG, QUOTE, REPLY, Passage, Voice, voices

__all__ = ["Message", "Passage", "Voice", "lay_out", "own_sentences"]

MOST_CHARACTERS, MOST_SENTENCES, LONGEST_PASSAGE = 40_000, 400, 1000
_NOT_PROSE = re.compile(rf"{QUOTE.pattern}|\s*+(?:{LOG.pattern})|[A-Za-z0-9+/]{{60,}}+=*+$")
_ITEM = re.compile(rf"[-*•–#|]|\d{{1,2}}[.)] |{BOX}|[A-Z][\w /'-]{{0,40}}+\??: ")
# "Hacked? No" is a form's question and answer, and stays in one piece.
_SENTENCE_END = re.compile(
    r"[.!?。！？](?:(?<=[。！？])|(?<![.!?].)(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\be\.g\.)(?<!\bi\.e\.)"
    rf"[.!?]*+[\"')”]*+(?:\s++|(?<=[a-z][.!?])(?=[A-Z][a-z]*+\s))"
    rf"(?![-*_|\s]*+(?:(?:A|Answer): )?(?:{BOX} ?)?{YES_OR_NO}[*_| ]*+(?:[.\n]|$|{BOX})))"
)
_NEXT_FIELD = re.compile(rf" (?={BOX} ?(?!{YES_OR_NO}\b)\w)(?<=\w )|[,;] (?<=: No[,;] )(?=[\w ]{{1,40}}:)")
_PIECE = re.compile(rf"\S.{{0,{LONGEST_PASSAGE - 1}}}(?!\S)|\S{{1,{LONGEST_PASSAGE}}}", re.S)


class Message(NamedTuple):
    """The subject's sentences come first. `cut` says that some of the customer's own words were left out."""

    passages: list[Passage]
    subject_sentences: int
    cut: bool


def lay_out(subject: str | None, body: str | None) -> Message:
    title = plain_text(_ends(subject, 1000, "", 1)).strip() if subject else ""
    reply = bool(title and REPLY.match(title))
    found = (
        [
            Passage(text, "quoted" if reply else "own")
            for text in _sentences(_ends(title, 1010, ".!?。！？", 40))
        ]
        if title
        else []
    )
    heading = [passage for passage in found if GAP not in passage.text]
    title_size = len(found)
    text = plain_text(_ends(body, 2_000_000, "", 1), _clip, _clip_html) if body else ""
    found += _passages(text, title)
    cut = False
    if GAP in text or len(heading) < title_size:
        cut = any(voice in ("own", "unsure", "boilerplate") for words, voice in found if GAP in words)
        found = [passage for passage in found if GAP not in passage.text]
    if len(found) <= MOST_SENTENCES and (
        len(text) < 9000 or sum(len(p.text) for p in found) <= MOST_CHARACTERS
    ):
        return Message(found, len(heading), cut)
    rank = {"own": 0, "boilerplate": 2}
    rest = found[len(heading) :]
    order: list[int] = []
    for level in range(3):
        places = [place for place, passage in enumerate(rest) if rank.get(passage.voice, 1) == level]
        order += dict.fromkeys(place for pair in zip(places, reversed(places), strict=True) for place in pair)
    room = MOST_CHARACTERS - sum(len(passage.text) for passage in heading)
    kept = {p for p in order[: MOST_SENTENCES - len(heading)] if (room := room - len(rest[p].text)) >= 0}
    cut = cut or any(rest[place].voice == "own" for place in order if place not in kept)
    return Message(heading + [rest[place] for place in sorted(kept)], len(heading), cut)


def own_sentences(subject: str | None, body: str | None) -> list[str]:
    return [text for text, voice in lay_out(subject, body).passages if voice == "own"]


def _ends(text: str, size: int, marks: str, most: int) -> str:
    """The text or its two ends, within `size` characters and `most` of the marks that are slow to read."""
    if len(text) <= most or (len(text) <= size and sum(map(text.count, marks)) <= most):
        return text
    half = min(size, len(text)) // 2
    head, tail = text[:half], text[-half:]
    while sum(map(head.count, marks)) > most / 2:
        head = head[: len(head) * 3 // 4]
    while sum(map(tail.count, marks)) > most / 2:
        tail = tail[len(tail) // 4 + 1 :]
    return f"{head}\n{GAP}\n{tail}"


def _clip(text: str) -> str:
    """Quotes, logs and base64 in the middle of a long text go first."""
    if len(text) > 8000 and 500 < text.count("\n") < 25_000:
        lines = text.split("\n")
        text = "\n".join(
            [*lines[:200], *(x for x in lines[200:-50] if not _NOT_PROSE.match(x)), *lines[-50:]]
        )
    return _ends(_ends(text, 48_000, "\n\r", 1000), 48_010, ".!?。！？[{|☐☒", 2500)


def _clip_html(text: str) -> str:
    return _ends(text, 2_000_000, "<", 5000)


def _passages(text: str, subject: str) -> Iterator[Passage]:
    """Lines that a mail program wrapped stay together, and so do a form's question and its answer."""
    raw = [line.strip() for line in text.replace("\r", "\n").split("\n")]
    places = [place for place, line in enumerate(raw) if line.strip("> ")]
    lines = [raw[place] for place in places]
    paragraphs: list[tuple[Voice, list[str]]] = []
    for index, voice in enumerate(voices(lines, subject)):
        line, last = lines[index], lines[index - 1]
        below = lines[index + 1 : index + 3]
        same = bool(paragraphs) and paragraphs[-1][0] == voice and GAP not in line + last
        if same and ANSWER.match(line):
            paragraphs[-1][1][-1] += "\n" * (places[index] - places[index - 1]) + line
            continue
        if not same or places[index] > places[index - 1] + 1:
            paragraphs.append((voice, []))
        blocks = paragraphs[-1][1]
        if "|" in line and (columns := _columns(line, below)):
            blocks += columns
        elif (
            not blocks
            or voice == "pasted"
            or _ITEM.match(line)
            or (below and ANSWER.match(below[0]))
            or (line[0].isupper() and (_stands_alone(last) or last[-1] in ".!?:" or _ITEM.match(last)))
        ):
            blocks.append(line)
        else:
            blocks[-1] += "\n" + line
    said = 0
    for voice, blocks in paragraphs:
        sentences = [sentence for block in blocks for sentence in _sentences(block)]
        if voice == "own":
            yield from judged(sentences, opening=said < 20)
            said += sum(map(len, sentences))
        else:
            yield from (Passage(sentence, voice) for sentence in sentences)


def _stands_alone(line: str) -> bool:
    """Too short to have been wrapped. After capitals, another capital says nothing."""
    return len(line) < 50 and not line.isupper()


def _columns(line: str, below: list[str]) -> list[str]:
    """A table's row of questions, each with the answer that stands under it."""
    row = next((other for other in below if other.strip("|-: ")), "")
    questions, answers = ([cell.strip() for cell in text.split("|") if cell.strip()] for text in (line, row))
    if len(questions) != len(answers) or not answers or not ANSWER.match(answers[0]):
        return []
    return [f"{question}: {answer}" for question, answer in zip(questions, answers, strict=True)]


def _sentences(block: str) -> list[str]:
    ends = [stop.end() for stop in _SENTENCE_END.finditer(block)]
    if not block.isascii() or "[" in block or ": No" in block:
        ends = sorted([*ends, *(stop.end() for stop in _NEXT_FIELD.finditer(block))])
    if GAP in block:
        ends = sorted([*ends, block.index(GAP), block.index(GAP) + 1])
    found = [block[start:end].strip() for start, end in zip([0, *ends], [*ends, len(block)], strict=True)]
    if len(block) > LONGEST_PASSAGE:
        return [piece.strip() for sentence in found for piece in _PIECE.findall(sentence)]
    return [sentence for sentence in found if sentence]
