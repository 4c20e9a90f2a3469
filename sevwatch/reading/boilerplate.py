"""Finds the sentences that a form or a company's footer wrote, among those that seem the customer's."""

import re
from collections.abc import Iterator

import re2

from sevwatch.reading.voices import TALKING, Passage

_NO = r"(?:no|nope|none|n/a|false|not applicable|non|aucune?|ningun[oa]|n[ãa]o|nenhuma?|nein|keine?|☐|\[ \])"
YES_OR_NO = rf"(?i:{_NO}|yes|true|oui|s[ií]|sim|ja)"
ANSWER = re.compile(rf"[-*_|> ]*+(?:(?:A|Answer): )?{YES_OR_NO}[.*_| ]*+$")
_UNTICKED = r"(?:\[[ _]?\]|\( \)|[☐□⬜◻◯🔲❏])"
BOX = rf"(?:{_UNTICKED}|\[[xX✓]\]|\([xX•]\)|[☒☑✅■◉])"
_EMPTY_BOX = re.compile(rf"[-*+•|\d. ]*+{_UNTICKED}")
_CLAUSES = re.compile(
    r"[,;!] |\.\s*+\n| (?:and|but|et|mais|y|pero|e|mas|und|aber) |[a-z] ?[:|].*[a-z] ?[:|] ?\w"
)
_ENDS_IN_NO = re.compile(
    rf"(?:[:?|=\t\n]|\s[-–—]|\.\.)[-\s*_|>.]*+(?:(?:A|Answer): )?"
    rf"(?:{_UNTICKED} ?\w+\s+)?(?:{BOX} ?)?(?i:{_NO})(?:\s+{_UNTICKED} ?\w+)?[.,;*_|\s]*+$"
)
_LEGAL = (
    r"(?:not|are) (?:the|an) (?:intended|named) (?:recipient|addressee)"
    r"|intended (?:solely|only|exclusively) for"
    r"|confidentiality (?:notice|note|statement)|received? this [\w -]*in error|all rights reserved"
    r"|this (?:e-?mail|message|communication|transmission)[^.]*(?:confidential|privileged|scanned)"
    r"|(?:is|are) strictly (?:prohibited|forbidden)|accepts? (?:no|any) (?:liability|responsibility)"
    r"|(?:ce message|ce courriel|est[ea] (?:mensa|correo|e-?mail)"
    r"|diese (?:e-?mail|nachricht))[^.]*(?:confiden|vertraul)"
    r"|(?:pas le|no es el|não for o) destinat|nicht der (?:richtige"
    r"|beabsichtigte|vorgesehene) (?:adressat|empf)"
)
_WARNING = (
    r"(?:^|[.*] ?)(?:wire fraud|cyber ?crime|fraud"
    r"|scam|security) (?:is real|is on the rise|warning|notice|reminder|tip)"
    r"|(?:wire fraud|cyber ?crime) alert|will never (?:ask|call|request|contact|change|e-?mail|send|notify)"
    r"|originated (?:from )?outside|be ?a?ware of (?:\w+ )?(?:scam|fraud|phish|cyber)|always (?:phone"
    r"|call|verify|confirm)[^.]* before"
    r"|never (?:wire|share) (?:your|funds|money)"
    r"|(?:inbox|mailbox|address|e-?mail) is not (?:\w+ )?(?:monitored|watched|checked|read|staffed)"
    r"|\b(?:if (?:you|this)|for|in (?:case|an|the event))\b[^.]*\b(?:call|dial|ring|text|go to)\b[^.]*"
    r"(?:\b(?:911|999|112|988|111)\b|emergency|crisis|hotline|helpline)"
    r"|en cas d.{1,3}urgence|im notfall|in notfällen"
    r"|e[nm] caso de (?:emerg|urg)|demander\w+ jamais|nunca (?:le |te "
    r"|lhe )?(?:pedi|solicita)|wir \w+ (?:sie )?niemals"
)
# RE2 looks for all of these in one pass, several times quicker than `re` does.
_ANY_NOTICE, _LEGAL_NOTICE = re2.compile(f"{_LEGAL}|{_WARNING}".encode()), re2.compile(_LEGAL.encode())
_GENERAL = re.compile(
    r"\b(?:you|any|must|may|should|if|vous|toute?|usted|cualquier|você|qualquer|sie)\b", re.I
)


def judged(paragraph: list[str], *, opening: bool) -> Iterator[Passage]:
    """The voice of each sentence of a paragraph. An `opening` one comes before anything else was said."""
    whole = _folded(" ".join(paragraph))
    noticed = bool(_ANY_NOTICE.search(whole))
    legal = sum(1 for _ in _LEGAL_NOTICE.finditer(whole[:3000])) if noticed else 0
    warns = noticed and not legal and not TALKING.search(" ".join(paragraph)[:1500])
    in_notice = warns and not opening
    for index, text in enumerate(paragraph):
        if _declined(text):
            yield Passage(text, "boilerplate")
        elif not noticed or TALKING.search(text[:300]):
            yield Passage(text, "own")
        elif _ANY_NOTICE.search(_folded(text)) and (legal or index or not opening):
            in_notice = True
            yield Passage(
                text, "boilerplate" if legal > 1 and _LEGAL_NOTICE.search(_folded(text)) else "unsure"
            )
        else:
            yield Passage(text, "unsure" if in_notice and (warns or _GENERAL.search(text)) else "own")


def _declined(text: str) -> bool:
    if _EMPTY_BOX.match(text):
        return True
    if len(text) > 200 or not _ENDS_IN_NO.search(text[-40:]):
        return False
    # In "We were hacked, backups: none" the answer is to the last clause alone.
    asks = ("?" in text or " or " in text) and not TALKING.match(text) and not text.startswith("We ")
    return asks or not _CLAUSES.search(text)


def _folded(text: str) -> bytes:
    return text.lower().replace("\n", " ").encode(errors="replace")
