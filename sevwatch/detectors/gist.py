"""What a later message is for: a new fact, a chaser, a thank-you. Signals say only how severe it is."""

import re

from sevwatch.model.facts import Gist
from sevwatch.reading.layout import own_sentences

_LONGEST_READ = 20_000
_WORDS_OF_A_FACT = 2

_CLAUSE_END = re.compile(r"[.!?;:,]+(?:\s|$)|\s[-–—]\s|\b(?:but|however|although|though|and now)\b")
_WORD = re.compile(r"[^\W\d_]+")
_AUTOMATIC = re.compile(
    r"\bauto(?:mat(?:ic|ed))?[- ]?(?:reply|response)|automatische antwort|réponse automatique"
    r"|respuesta automática"
)
_AWAY = re.compile(
    r"\bout of (?:the )?office|\baway from (?:the|my) (?:office|desk)"
    r"|\bon (?:\w+ )?(?:leave|vacation|holiday)\b"
    r"|\baccess to (?:my )?e-?mail|\b(?:be back|return(?:ing)?) (?:on|in|to the office)\b"
)
_THANKS = re.compile(r"\b(?:thank|thx|cheers|appreciate|grateful|kudos|gracias|merci|danke)")
_CHASER = re.compile(
    r"\b(?:any|an|status) (?:\w+ )?(?:update|news|progress|word|luck|eta|answer|response|reply)"
    r"|\b(?:follow(?:ing)?[- ]up|checking in|chasing|bump|reminder|waiting|heard (?:back|nothing|from))"
    r"|\b(?:no|nobody|no one) (?:\w+ ){0,2}(?:respon|repl|answer|update)|\bget back to\b|\bhear (?:back|from)"
    r"|\b(?:someone|anyone|somebody|anybody|you) (?:\w+ ){0,2}look(?:ed|ing)? (?:at|into)\b"
    r"|\b(?:when|how long) (?:will|can|is)\b|\b(?:novedad|des nouvelles|neuigkeiten)"
)
_FIXED = re.compile(
    r"\b(?:fix(?:ed|ing)|(?:re)?solv(?:ed|ing)|sorted|restored|recovered|contained|mitigated|rolled back"
    r"|back (?:up|online|to normal)|up and running|work(?:s|ing) (?:again|now|fine)|all good"
    r"|no (?:more|longer) (?:\w+ )?(?:error|fail|issue|problem|crash|down))"
)
_NOT_YET = re.compile(r"\b(?:will|once|when|until|if|should|be|being|are \w+ing|working on|trying)\b|'ll\b")
_NOT_WELL = re.compile(
    r"(?:\bnot|n't|\bnever|\bnothing|\bno longer|\bstopped) (?:\w+ ){0,2}"
    r"(?:work|fix|(?:re)?solv|load|restor|contain)"
    r"|\b(?:can't|cannot|unable to) (?!thank|reply|respond|answer|wait|attend)"
    r"|\b(?:happen\w*|started|doing it) again|\bsame (?:problem|issue|thing)|\b(?:problem|issue) is back\b"
    r"|\bstill (?:happen|see|get|hav|there|not|no\b(?! (?:respon|repl|answer|update|news)))"
)
_FAULT = re.compile(r"\b(?:down|offline|broke|broken|fail\w*|errors?|crash\w*|worse|stuck|missing)\b")
_FILLER = frozenset(
    _WORD.findall(
        """a about after again ago all already also am an and any anybody anyone anything are as asap at
        attention awesome back be been best brilliant broken by bye can case close closed could d day days
        dear did disappointed do does doesn down escalate ever everyone everything excellent failing fast
        fine first fix fixed for four from frustrated frustrating get getting going good got great guys
        happening has have having hello help helped helpful here hey hi hour hours how hurry i immediately
        important in is isn issue it job just kind know let ll look looks lot m manager many matter me
        message minutes morning much my need needs nice no not noted nothing now of ok okay on one our out
        perfect please pls possible priority problem quick quickly re really regards reply request resolved
        respond response ridiculous s same seriously since so somebody someone something soon status still
        support t team that the there this three ticket time to today too two unacceptable up update urgent
        urgently us ve very was we week weekend well were what why will with work working works would yes
        yesterday yet you your"""
    )
)
"""Words that tell nothing new on a ticket that is already open."""


def gist_of(body: str) -> tuple[Gist, ...]:
    """Of the writer's own words. A thank-you or an out-of-office reply has none."""
    text = " ".join(own_sentences(None, body[:_LONGEST_READ])).lower().replace("’", "'")
    if _AUTOMATIC.search(text[:200]):
        return ()
    away = bool(_AWAY.search(text))
    found: set[Gist] = set()
    telling = 0
    for clause in _CLAUSE_END.split(text):
        thanks, fixed = _THANKS.search(clause), _FIXED.search(clause)
        if _AWAY.search(clause):
            continue
        if _NOT_WELL.search(clause) or (_FAULT.search(clause) and not (thanks or fixed)):
            found.add("trouble")
        elif fixed and not _NOT_YET.search(clause):
            found.add("fixed")
            continue
        elif thanks or away:
            continue
        if _CHASER.search(clause):
            found.add("chaser")
        else:
            telling += sum(word not in _FILLER for word in _WORD.findall(clause))
    if telling >= _WORDS_OF_A_FACT:
        found.add("news")
    return tuple(sorted(found))
