"""Tells whether a text is in the languages that a rubric covers."""

import re
from functools import cache
from typing import Any

_CODES = """en de fr es pt it nl pl sv da no fi tr id ro cs hu vi tl ru uk bg sr el ar fa ur he hi mr th zh
    ja ko lv lt et sk sl hr sq sw is az bn ta te kn ml gu pa ka hy am km my si ca eu cy"""
KNOWN = frozenset(_CODES.split())
_ENGLISH = """the and with from were been has does did our you your it this that there they would please
    what how why when if but any get need thanks thank hello should some now out i'm it's can't don't
    doesn't cant dont very good great down thx pls work works working love like card nice easy use new about
    after than
    got lol hacked stolen broken upgrade"""
_ALSO_ELSEWHERE = (
    "a i am in on at to of or by for is are was be have had do not no my me we can will all so up as"
)
_ONLY_ENGLISH = frozenset(_ENGLISH.split())
_COMMON_ENGLISH = _ONLY_ENGLISH.union(_ALSO_ELSEWHERE.split())
_PIECE = re.compile(r"[.!?;:]\s|\n")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1cff\u3040-\ud7af]{2,}")
_WORD = re.compile(r"(?<![^\s(¿¡\"])[^\W\d_]++(?:['’-][^\W\d_]++)*+(?![^\s,.!?)\"]|\.\w)")
_MARGIN, _MARGIN_FOR_NAMES, _FAIR_PART = 1.0, 7.0, 0.25


@cache
def _identifier() -> Any:
    """Loading takes most of a second, so it waits for the first text that is not plainly English."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # The model also knows dialects so close to the big languages that sloppy writing passes for them.
    identifier.set_languages(KNOWN)
    return identifier


def covers(text: str, languages: frozenset[str]) -> bool:
    """False if a fair part of the text is in another language. Names, numbers and code are in none."""
    if len(text) > 2000:
        text = f"{text[:1000]}\n{text[len(text) // 2 :][:500]}\n{text[-500:]}"
    english = "en" in languages
    if english and text.isascii() and _is_plain_english(text, 0.4):
        return True
    pieces = _PIECE.split(text)
    if not text.isascii() and (foreign := _OTHER_SCRIPT.findall(text)):
        pieces = [*_PIECE.split(_OTHER_SCRIPT.sub("", text)), " ".join(foreign)]
    doubted, size = [], 0
    for piece in pieces:
        if english and _is_plain_english(piece, 0.25):
            size += len(piece)
        elif piece:
            doubted.append(piece if _OTHER_SCRIPT.match(piece) else " ".join(_words(piece)))
    if not doubted:
        return True
    sizes = {piece: len(piece.encode(errors="replace")) for piece in doubted}
    fair = min(_FAIR_PART * (size + sum(sizes.values())), 120)
    if not fair or sum(sizes.values()) < fair:
        return True
    if _is_foreign(" ".join(sizes), languages):
        return False
    return len(sizes) == 1 or sum(n for p, n in sizes.items() if n > 15 and _is_foreign(p, languages)) < fair


def _words(piece: str) -> list[str]:
    """Without numbers, addresses, identifiers and acronyms."""
    return [word for word in _WORD.findall(piece) if piece.isupper() or word[1:] == word[1:].lower()]


def _is_plain_english(text: str, share: float) -> bool:
    words = text.lower().split()
    common = sum(map(_COMMON_ENGLISH.__contains__, words))
    telling = common > max(1, 0.6 * len(words)) or not _ONLY_ENGLISH.isdisjoint(words)
    return common >= share * len(words) and telling


def _is_foreign(text: str, languages: frozenset[str]) -> bool:
    ranked = _identifier().rank(f" {text.lower()} ")
    covered = next((score for code, score in ranked if code in languages), float("-inf"))
    names = text.isascii() and (len(text) < 6 or (len(text) < 60 and " " in text and text.istitle()))
    return bool(ranked[0][1] - covered > (_MARGIN_FOR_NAMES if names else _MARGIN) * len(text) ** 0.5)
