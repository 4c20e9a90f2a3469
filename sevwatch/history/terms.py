"""What a ticket is found by: the words of its texts, and tags for the things that a query can name.

Terms are stored. A change to how they are made needs a new store format and a new index.
"""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise

_ALIKE = str.maketrans(
    dict.fromkeys("'\u2018\u2019\u02bc\u00b4`\u2032\u2010\u2011\u2013", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
    | {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"}
)
_ACCENTS = re.compile("[\u0300-\u036f\u3099\u309a]")
_WRITTEN_WITHOUT_SPACES = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_WORD = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"(?<![^\W_])[^\W_]++(?:-[^\W_]++)+")
_SHORTEST_PREFIX = 4


def words_in(text: str) -> set[str]:
    """Each word, and each two that a hyphen or an apostrophe joins: `didn't` is also `didnt`."""
    folded = _folded(text)
    return {*_WORD.findall(folded), *_joined(folded)}


def words_asked(query: str) -> set[str]:
    """One that ends in `*` stands for all that start with it. Ids and numbers must match whole."""
    folded = _folded(query)
    words = (*_WORD.findall(_COMPOUND.sub(" ", folded)), *_joined(folded))
    return {word + "*" * (word.isalpha() and len(word) >= _SHORTEST_PREFIX) for word in words}


@lru_cache(1024)
def tag(kind: str, value: str) -> str:
    """A term that no word can equal, and that does not spell out its value."""
    return f"_{kind}_{blake2b(value.encode(errors='replace'), digest_size=8).hexdigest()}"


def holds(terms: str, asked: str) -> bool:
    return (f" {asked[:-1]}" if asked.endswith("*") else f" {asked} ") in f" {terms} "


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower().replace("'", "-").replace("`", "-")
    text = unicodedata.normalize("NFKD", text.replace("\u00b4", "-")).casefold()
    text = _ACCENTS.sub("", text).translate(_ALIKE)
    return _WRITTEN_WITHOUT_SPACES.sub(r"-\g<0>-", text).replace("--", "-")


def _joined(folded: str) -> list[str]:
    compounds = _COMPOUND.findall(folded) if "-" in folded else []
    return [first + second for compound in compounds for first, second in pairwise(compound.split("-"))]
