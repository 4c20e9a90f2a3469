"""Making a customer's sentence fit to leave: short, on one line, without numbers, secrets or addresses."""

import re
import unicodedata

from sevwatch.inert import one_line

_LONGEST_READ = 1000
_SECRET_NAME = (
    r"pass(?:word|code|phrase|wd)?|pwd|pin(?: code| number)?|cv[vc]2?|otp|secret|token"
    r"|(?:api|access|secret|private)[ _-]?key"
    r"|(?:security|verification|recovery|backup|login|2fa|one[ -]time) code"
)
_STREET = (
    r"street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|drive|dr|way|court|ct|place|pl|square|terrace|close"
    r"|crescent|highway|hwy|parkway"
)
_PLAIN_STREET = r"street|road|avenue|ave|boulevard|blvd|lane|terrace|crescent|highway|parkway"
# What follows "my password is" or "was" when no password does.
_NOT_A_SECRET = (
    r"(?:[a-z]+(?:ed|ing|ly)|not|no|now|just|also|still|never|gone|stolen|taken|reset|wrong|invalid|incorrect"
    r"|correct|lost|sent|shown|known|visible|public|out|in|on|a|an|the|my|your|their|someone|something)\b(?![\w@#$%])"
)

_MASKS = [
    (re.compile(pattern), mask)
    for pattern, mask in (
        (r"(?i)-{3,}BEGIN [A-Z ]{0,30}KEY.*", "[secret]"),
        (r"(?i)\b(?:[a-z][a-z0-9+.-]{1,20}://|www\.)\S+", "[link]"),
        (r"[\w.+'%-]{1,64}@[\w-]+(?:\.[\w-]+)+", "[email]"),
        (r"(?i)\b(bearer|basic) (?=\S*[\d=])[\w.~+/=-]{8,}", r"\1 [secret]"),
        (
            rf"(?i)(?<![a-z])((?:{_SECRET_NAME})[\"']? ?(?:(?:is|was) ?)?[:=] ?)(?:\"[^\"]*\"|\S+)",
            r"\1[secret]",
        ),
        (
            rf"(?i)\b((?:{_SECRET_NAME}) (?:is|was|to|from) )(?!{_NOT_A_SECRET})(?:\"[^\"]*\"|\S+)",
            r"\1[secret]",
        ),
        (r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?\d{1,3})?\b", "[account]"),
        (r"(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)", "[address]"),
        (r"(?i)\b(?:[0-9a-f]{0,4}:){3,7}[0-9a-f]{1,4}\b", "[address]"),
        (r"(?<!\d)\d(?:[ ./_–-]{0,3}\d){12,}", "[card]"),
        (r"(?<![\w$€£,.:-])(?!\d{4}-\d\d-\d\d\b)\+?\(?\d(?:[ ().-]{0,2}\d){8,}", "[number]"),
        (rf"(?i)\b((?:{_SECRET_NAME})\b[^.!?\d\[]{{0,40}}? \(?)(?!\d\d? )[^\s$€£]*\d\S*", r"\1[secret]"),
        (r"(?<![\w+/=-])(?=[\w+/=-]*\d)(?=[\w+/=-]*[A-Za-z])[\w+/=-]{20,}(?:\.[\w-]{10,})*", "[secret]"),
        (r"\b(?:AKIA|ASIA|[sprw]k_(?:live|test)_|gh[pousr]_|xox[a-z]-|sk-)[\w-]{10,}", "[secret]"),
        (rf"\b\d{{1,5}}[A-Za-z]?,? (?:(?:[A-Z][\w'.-]*|\d+\w\w) ){{1,4}}(?i:{_STREET})\b", "[address]"),
        (rf"(?i)\b\d{{1,5}}[a-z]?,? (?:[\w'.-]+ ){{1,2}}(?:{_PLAIN_STREET})\b", "[address]"),
        (r"(?i)\b[\w-]{2,30}(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|straat) \d{1,4}[a-z]?\b", "[address]"),
        (r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]{2} \d{5}(?:-\d{4})?\b", "[address]"),
    )
]


def masked(text: str, most: int) -> str:
    """Masking comes before the cut, which could otherwise leave the start of a number unrecognised."""
    read = unicodedata.normalize("NFKC", text[:_LONGEST_READ])[:_LONGEST_READ]
    line = "".join(char for char in " ".join(read.split()) if char == "\u200d" or not _invisible(char))
    for pattern, mask in _MASKS:
        line = pattern.sub(mask, line)
    if len(text) > _LONGEST_READ:
        line = line.rstrip("0123456789 -") + "…"
    return one_line(line, most)


def _invisible(char: str) -> bool:
    return unicodedata.category(char) == "Cf"
