"""Masking what customers should not have written.

`without_secrets` is for text that is shown whole: it hides card numbers, security codes, passwords and
keys, and leaves all else as it is. `masked` is for a line that goes to another company's service: it
also hides whatever names or locates a person.
"""

import re
import unicodedata
from collections.abc import Callable, Container
from functools import lru_cache
from typing import Any

from sevwatch.model.escaping import one_line

_LONGEST_READ = 1000
_SECRET_NAME = (
    r"pass(?:word|wort|code|phrase|wd)|kennwort|mot de passe|contrase[ñn]a|pwd?|pin(?: code| number)?"
    r"|senha|palavra-passe|clave|geheimzahl|(?:karten)?pr[üu]f(?:nummer|ziffer)|sicherheitscode|cryptogramme"
    r"|code (?:secret|de s[ée]curit[ée]|confidentiel)|c[óo]digo de segur(?:idad|an[çc]a)"
    r"|cv[vc]2?|otp|secret|token|(?:api|access|secret|private)[ _-]?key"
    r"|(?:security|verification|recovery|backup|login|2fa|one[ -]time)[ _-]?code"
)
_SECRET_FIELD = re.compile(rf"(?i)(?<![a-z])(?:{_SECRET_NAME})$")
# What follows "my password is" or "was" when no password does.
_NOT_A_SECRET = (
    r"(?:[a-z]+(?:ed|ing|ly|ble|less)|not|no|now|just|also|still|never|gone|stolen|taken|reset|wrong|invalid"
    r"|incorrect|correct|lost|sent|shown|known|public|out|in|on|a|an|the|my|your|their|someone|something"
    r"|too|so|very|weak|strong|fine|ok|okay|right|valid|different|unique|long|short|old|new|safe|secure"
    r"|unknown|forgotten|broken|blank|empty|set|about|due|at|for|from|to|with|by|of|and|or|but|that|this|it"
    r"|what|one|all|part|already|always|again|only|even|there|here|somehow|over|up|dead|change|\d\d?)\b(?![\w@#$%])"
)
_REST_OF_PHRASE = rf"(?:(?<=[a-z]) (?!{_NOT_A_SECRET}|(?:i|we|if|can|please|thanks)\b)[a-z]{{3,20}}\b){{0,5}}"
_NEXT_CLAUSE = r" (?:and|but|so|gets|gives|returns|error|order|ticket) "
_TAG = r"</?[a-z]{1,10}(?: [^<>]{0,200}|/)?>"
_GAP = rf"(?:\s|&nbsp;|{_TAG})"
_WORD = rf"(?:(?!{_TAG})\S)"
_VALUE = rf"(?!\[[a-z]+\]|{_GAP})(?:\"[^\"\n]{{1,200}}\"|“[^”\n]{{1,200}}”|'[^'\n]{{1,200}}'|{_WORD}+)"
_KEY = re.compile(
    r"(?s)-{3,5}BEGIN [A-Z ]{0,30}KEY.*?(?:END [A-Z ]{0,30}KEY-+|\Z)"
    r"|\b(?:AKIA|ASIA|[sprw]k_(?:live|test)_|gh[pousr]_|xox[a-z]-|sk-)[\w-]{10,}"
)
_NAMED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b((?:bearer|basic) )(?=[\w.~+/-]*[\d=])[\w.~+/=-]{8,}",
        r"(://[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)",
        rf"(?<![a-z])((?:{_SECRET_NAME}|pass)[\"']?{_GAP}{{0,3}}"
        rf"(?:(?:is|was) ?)?[:=](?![:=]){_GAP}{{0,8}}){_VALUE}",
        rf"\b((?:{_SECRET_NAME})\s(?:is|was|ist|war|lautet|est|es|era|é){_GAP}{{1,8}})"
        rf"(?!{_NOT_A_SECRET}){_VALUE}{_REST_OF_PHRASE}",
        rf"\b((?:changed?|set|reset|updated?) (?:\w+ )?(?:{_SECRET_NAME}) (?:to|from) )"
        rf"(?!{_NOT_A_SECRET}){_VALUE}(?=$|\s(?:and|but|to)\b|(?<=[.,!\"'”]))",
        r"\b((?:cv[vc]|pin)[#-]?)\d{3,8}\b",
        # A word with a digit in it, soon after the name, that is no time, date, amount or ordinal.
        rf"\b((?:{_SECRET_NAME})\b(?:(?!{_NEXT_CLAUSE})[^.!?\d\[\n]){{0,40}}?{_GAP}\(?)"
        r"(?!\d{1,3}(?:,\d{3}\b|%))"
        r"(?!(?:\d\d?(?:[:/.-]\d\d?){0,2}(?:[ap]m|st|nd|rd|th|h|x|fa)?|\d{4}-\d\d-\d\d)[.,;!?)]?(?![^\s<]))"
        rf"[^\s$€£\d<>]{{0,40}}\d{_WORD}*",
    )
]
"""The first group of each is the name that stays."""
# Every message passes through here, so the patterns run only where one of these words is.
_HINTS_OF_KEYS = ("-BEGIN ", "AKIA", "ASIA", "_", "xox", "sk-")
_HINTS_OF_NAMES = (
    *("pass", "kennwort", "contrase", "pw", "pin", "cvv", "cvc", "otp", "secret", "token"),
    *("senha", "clave", "geheim", "prüf", "pruf", "cryptogramme", "digo de"),
    *("key", "code", "bearer ", "basic ", "@"),
)
_ANY_NAME = re.compile(rf"(?<![a-z])(?:{_SECRET_NAME}|pass|bearer|basic)(?![a-z])|://[^\s/@]{{1,300}}@")
_BEFORE_A_NAME, _AFTER_A_NAME = 100, 1500
_SPACE = re.compile(r"\s")
_DIGITS = re.compile(r"\d(?:(?:[\s\u200b-\u200d./_–-]|&nbsp;|</?(?:b|i|u|span|strong)>){0,3}\d){12,}")
_PARTS = re.compile(r"\w+")
_CARD_GROUPS = ([4, 4, 4, 4], [4, 6, 5])

_STREET = (
    r"street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|drive|dr|way|court|ct|place|pl|square|terrace|close"
    r"|crescent|highway|hwy|parkway"
)
_PLAIN_STREET = r"street|road|avenue|ave|boulevard|blvd|lane|terrace|crescent|highway|parkway"
_PERSONAL = [
    (re.compile(pattern), mask)
    for pattern, mask in (
        (r"(?i)\b(?:[a-z][a-z0-9+.-]{1,20}://|www\.)\S+", "[link]"),
        (r"[\w.+'%-]{1,64}@[\w-]+(?:\.[\w-]+)+", "[email]"),
        (r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?\d{1,3})?\b", "[account]"),
        (r"(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)", "[address]"),
        (r"(?i)\b(?:[0-9a-f]{0,4}:){3,7}[0-9a-f]{1,4}\b", "[address]"),
        (r"(?<!\d)\d(?:[ ./_–-]{0,3}\d){12,}", "[card]"),
        (r"(?<![\w$€£,.:-])(?!\d{4}-\d\d-\d\d\b)\+?\(?\d(?:[ ().-]{0,2}\d){8,}", "[number]"),
        (r"(?<![\w+/=-])(?=[\w+/=-]*\d)(?=[\w+/=-]*[A-Za-z])[\w+/=-]{20,}(?:\.[\w-]{10,})*", "[secret]"),
        (rf"\b\d{{1,5}}[A-Za-z]?,? (?:(?:[A-Z][\w'.-]*|\d+\w\w) ){{1,4}}(?i:{_STREET})\b", "[address]"),
        (rf"(?i)\b\d{{1,5}}[a-z]?,? (?:[\w'.-]+ ){{1,2}}(?:{_PLAIN_STREET})\b", "[address]"),
        (r"(?i)\b[\w-]{2,30}(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|straat) \d{1,4}[a-z]?\b", "[address]"),
        (r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]{2} \d{5}(?:-\d{4})?\b", "[address]"),
    )
]


def without_secrets(text: str) -> str:
    """The text with `[card]` and `[secret]` in place of each. Masking it again changes nothing."""
    text = _DIGITS.sub(lambda run: "[card]" if _is_card(run) else run[0], text)
    if any(hint in text for hint in _HINTS_OF_KEYS):
        text = _KEY.sub("[secret]", text)
    # "İ" is the one letter that is longer in lower case, which would shift every place after it.
    lowered = text.replace("İ", "I").lower()
    if not any(hint in lowered for hint in _HINTS_OF_NAMES):
        return text
    parts: list[str] = []
    done = 0
    for start, end in _around_names(lowered):
        stretch = text[start:end]
        for pattern in _NAMED:
            stretch = pattern.sub(r"\1[secret]", stretch)
        parts += text[done:start], stretch
        done = end
    return "".join([*parts, text[done:]])


def _around_names(lowered: str) -> list[tuple[int, int]]:
    """The stretches that may hold a secret. The patterns would take seconds on the whole of a long mail."""
    stretches: list[tuple[int, int]] = []
    for name in _ANY_NAME.finditer(lowered):
        start = max(0, name.start() - _BEFORE_A_NAME)
        if stretches and name.end() + _AFTER_A_NAME <= stretches[-1][1]:
            continue
        space = _SPACE.search(lowered, name.end() + _AFTER_A_NAME)
        if stretches and start <= stretches[-1][1]:
            start = stretches.pop()[0]
        stretches.append((start, space.start() if space else len(lowered)))
    return stretches


def masker_of_excerpts(*sources: str | None) -> Callable[[str], str]:
    """`without_secrets` for pieces of `sources`, where a cut may have parted a secret from its name."""
    whole = "\n".join(filter(None, sources))
    if (shown := without_secrets(whole)) == whole:
        return without_secrets
    hidden = set(_PARTS.findall(whole.lower())) - set(_PARTS.findall(shown.lower()))
    return lambda excerpt: _PARTS.sub(
        lambda part: "[secret]" if part[0].lower() in hidden else part[0], without_secrets(excerpt)
    )


def data_without_secrets(value: Any, keep: Container[str] = ()) -> Any:
    """JSON data with every string masked, and the whole value of a key such as `password` or `cvv`.

    The keys in `keep` hold ids, which may look like card numbers.
    """
    if isinstance(value, str):
        return without_secrets(value)
    if isinstance(value, dict):
        return {key: item if key in keep else _value_of(key, item, keep) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [data_without_secrets(item, keep) for item in value]
    if isinstance(value, int) and 10**12 <= value < 10**19 and _holds_card(str(value)):
        return "[card]"
    return value


def masked(text: str, most: int) -> str:
    """Masking comes before the cut, which could otherwise leave the start of a number unrecognised."""
    read = unicodedata.normalize("NFKC", text[:_LONGEST_READ])[:_LONGEST_READ]
    line = "".join(char for char in " ".join(read.split()) if char == "\u200d" or not _invisible(char))
    line = without_secrets(line)
    for pattern, mask in _PERSONAL:
        line = pattern.sub(mask, line)
    if len(text) > _LONGEST_READ:
        line = line.rstrip("0123456789 -") + "…"
    return one_line(line, most)


def _value_of(key: object, value: object, keep: Container[str]) -> Any:
    if value and not isinstance(value, bool) and _is_secret_field(str(key)[-40:]):
        return "[secret]"
    return data_without_secrets(value, keep)


@lru_cache(maxsize=1024)
def _is_secret_field(name: str) -> bool:
    return _SECRET_FIELD.search(name) is not None


def _is_card(run: re.Match[str]) -> bool:
    in_iban = re.match(r"[A-Z]{2}\d\d ", run.string[max(run.start() - 2, 0) : run.start() + 3])
    return not in_iban and _holds_card(run[0])


def _holds_card(run: str) -> bool:
    """Whether some of a run's groups of digits make a card number. An expiry date often follows one.

    A number grouped as on a card counts even with a digit mistyped. Others must pass the Luhn check,
    so that most order and tracking numbers stay readable.
    """
    groups = re.findall(r"\d+", run)
    lengths = [len(group) for group in groups]
    for first in range(len(groups)):
        if (first and lengths[first] < 4) or int(groups[first][0]) not in range(2, 7):
            continue
        if any(lengths[first : first + len(shape)] == shape for shape in _CARD_GROUPS):
            return True
        number = ""
        for group in groups[first : first + 19]:
            number += group
            if 13 <= len(number) <= 19 and _passes_luhn(number):
                return True
    return False


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number)]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _invisible(char: str) -> bool:
    return unicodedata.category(char) == "Cf"
