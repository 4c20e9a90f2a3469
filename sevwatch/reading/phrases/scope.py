"""Whether the customer is asserting what a match says, judged from the English around it.

Negation and hypotheticals hold within their clause. Every look is bounded, so that a clause of any
length costs the same for each match.
"""

import re

from sevwatch.reading.phrases.sentence import Sentence
from sevwatch.reading.spec import Doubt

NEGATIONS = frozenset({"not", "no", "never", "neither", "nor", "none", "nothing", "without", "zero"})
_LOOK = 20


def _cues(text: str) -> re.Pattern[str]:
    """Comma-separated cues, to be searched for in words joined and surrounded by single spaces."""
    cues = (" ".join(cue.split()).replace("| ", "|") for cue in re.split(r",\s", text))
    return re.compile(f" (?:{'|'.join(cues)})(?= )")


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A negation reaches its target over these, and over a couple of other words.
_TRANSPARENT = _set("""a an the any my our your their this that these those it there is are was were be been
    being has have had do did does get got of or one ever actually really yet even as about like to think
    thinks believe suspect saying say claiming reporting report suggesting mean evidence sign signs
    indication reason seem seems appear appears look looks seen aware kind sort case such""")
_BELIEF = _set("""think thinks believe suspect saying claiming suggesting evidence sign signs indication
    reason seem appear look like that mean""")
_STOPS_NEGATION = _set("""and so since then now when after until while how why who what where which me
    please help sure idea know understand only just joke joking kidding happy ok okay acceptable good fair
    work working works anymore again longer doubt wonder realize realized notice noticed in on can""")
_SUBJECTS = _set("i we he she they someone my our your the it there this all everything everyone")
_NOT_A_DENIAL = _cues("can not, could not, will not, or not, why not, if not, no longer")

_UNCERTAIN = _cues("""(?:sure|know|tell|wonder|wondering|check|see|confirm|idea|unsure|verify|out)
    (?:me |us )?(?:if|whether), as if, whether, is it possible (?:that|someone), maybe, perhaps, possibly,
    possible, potential, (?:might|may|could) (?:have|be), (?:worried|afraid|concerned|scared|fear),
    (?:i|we) (?:thought|assumed|feared|said|hear), (?:was|were) (?:sure|convinced|certain)""")
_HYPOTHETICAL = _cues(r"""if, unless, in case, incase, in the event, suppose, supposing, imagine,
    hypothetical(?:ly)?, theoretically, in theory, let us say, like i am, lets say, what happens, what would,
    were to, should (?:someone|anyone|there|we ever|i ever|my|our|a|an), prevent(?:s|ing|ion)?, avoid(?:ing)?,
    protect(?:s|ed|ing|ion)?(?: \w+){0,3} (?:against|from), (?:guard|insured?|insurance|defend) against,
    (?:risk|risks|chance|chances|possibility|fear|likelihood) of, (?:not|never) want, not afford,
    what to do when, make sure, ensure, so that, before (?:someone|anyone|it|we|they|there),
    (?:policy|policies|procedure|process|plan|sla|coverage|liability|protocol)
    (?:on|for|about|regarding|around|when|after|during), do you (?:cover|offer|notify|handle|have a),
    how (?:do|does|would|will|quickly|soon|fast) (?:do |would |will )?you, have you (?:ever|had), would hate,
    (?:could|can|might|may|would) (?:lead to|cause|result in|allow), (?:would|will) be, one day, someday,
    stop(?: \w+)? from, (?:safe|secure) from""")
# People often report their own trouble as "what do I do if…".
_ADVICE = _cues("""what (?:do|should|can|shall|must) (?:i|we)(?: need to)? do (?:if|when), what to do if,
    what (?:steps|actions?) (?:do|should|can) (?:i|we) take if,
    who (?:do|should|can) (?:i|we) (?:contact|call) if""")
_SUSPECTS = _cues("if (?:i|we) (?:think|believe)")
_AWAITED = _cues(r"""(?:when|once|until|till|soon as|hope|need|want|before)(?: \w+){0,3}
    (?:is|are|been|gets?|be)(?: \w+)? (?:resolved|sorted|fixed|settled|restored|refunded|back|working|
    closed)""")
# "If I log in I see…" tells what happens, and "sorry if…" supposes nothing.
_NOT_A_SUPPOSITION = _cues("""(?:sorry|apologies|appreciate it|grateful|great|even) if,
    if (?:you|i) (?:can|could|look|check|log|open|click|go|try|refresh), if possible""")
_NEW_STATEMENT = _cues("""and now, and today, so now, and then i, and i (?:just|have|am), as my, since my,
    also(?= (?:$|(?:i|we|my|our|someone|there|all|the) ))""")
_MODAL = _cues("""(?:could|would|might|may|will|should)(?: ever| easily| potentially)?(?! not| have| see),
    can(?= be| cause| lead| result| happen| occur| get (?!in))""")
_WOULD_DO = _cues("(?:would|could|may|might) (?:be able|lose|be (?:lost|exposed|affected)|cause|lead)")
# "I will file a chargeback" states what the customer means to do.
_INTENT = _cues("(?:i|we) will, why (?:can|could|would|will)")
_QUESTION = _cues("""(?:has|have|was|were|is|are|did|am|can|could) (?:i|we|my|our|someone|anyone|this|it|
    there|the|you|your|other|a), (?:do|does|will|would)(?! not), which, how (?:many|much|long|often|do your),
    what (?:is|are) (?:the|your), what (?!is|are|has|was|happened|the|do|should|can|on|a|an)[a-z]+""")
# "Do you know why all our files are gone?" asks about something that it takes as a fact.
_PRESUPPOSES = _cues("why, that, know, aware, realize, help, explain, how, as, since, after, who")
_REQUEST = _cues("""(?:can|could|would|will|should|may) (?:someone|anyone|a|an|other|another|people),
    (?:will|would) (?:the|my|our|your|we|i)""")

_LONG_AGO = _cues(r"""last (?:year|spring|summer|autumn|fall|winter), (?:years?|months) (?:ago|back),
    back in (?:\d{4}|january|february|march|april|may|june|july|august|september|october|november|december),
    in (?:19|20)\d\d, (?:over|during) the (?:summer|winter), in the (?:spring|autumn),
    a while (?:ago|back), long (?:time )?ago, years since, used to (?:be|have|get),
    in the past(?! (?:\w+ )?(?:minute|hour|day|week)),
    (?:previous|old|last)(?: \w+){0,2} (?:provider|vendor|employer|supplier),
    (?:previous|old|last) (?:bank|job|host)""")
_PRESENT = _cues("is, are, has, have, am, can")
_LAST_YEARS = re.compile("last year['’]?s", re.I)
_SETTLED = _cues(r"""(?:was|been|is|got|all|now|since|already|long)(?: now| all| since| fully| long)?
    (?:resolved|sorted|fixed|settled), false alarm, never mind, nevermind,
    (?:thanks|thank you)(?: \w+){0,4} for (?:\w+ly )?(?:fixing|resolving|sorting|restoring|recovering|
    refunding|handling), (?:is|are|came) back (?:up|online|to normal)""")
_STILL = _cues("""again, still, today, yesterday, tonight, this morning, last night, right now, just,
    not(?! a problem), never""")
_HEARSAY = _cues("""(?:read|heard|reading|hearing) (?:about|that|of|an|a|in|on),
    (?:in|on) the (?:news|television|tv|radio),
    (?:article|podcast|documentary|headline|webinar|novel|movie|essay|thesis|blog post) (?:about|on|where)""")
_DENIALS = _set("no none false nope never n negative 0")
_TURNS = _set("but however also separately unfortunately meanwhile anyway ps btw")
_FRESH = _cues("""today, tonight, this morning, last night, right now, by the way,
    (?:another|other|more|new) (?:thing|issue|problem)""")


def first_turn(sentence: Sentence, start: int) -> int | None:
    """Where, from `start` on, the customer turns to a new matter."""
    if not start and (sentence.words[:1] == ["now"] or _FRESH.search(_joined(sentence.words))):
        return 0
    return next((at for at in range(start, len(sentence.words)) if sentence.words[at] in _TURNS), None)


def doubt(sentence: Sentence, start: int, end: int) -> Doubt | None:
    """The strongest reason not to take the words from `start` to `end` as a present fact."""
    words = sentence.words
    opening = max(sentence.statement_at(start), start - _LOOK)
    opening = next((at for at in range(start, opening, -1) if at in sentence.line_starts), opening)
    if _negated(words, opening, start) or _answered_no(sentence, end):
        return "negated"
    before, matched = _joined(words[opening:start]), _joined(words[start:end])
    lead = _NOT_A_SUPPOSITION.sub("", _NEW_STATEMENT.split(before)[-1])
    through = before + matched[1:]
    if _ADVICE.search(lead):
        return "uncertain" if _SUSPECTS.search(lead) else "advice"
    if _AWAITED.search(through):
        return "hypothetical"
    if _HYPOTHETICAL.search(_UNCERTAIN.sub("", lead)) or _REQUEST.match(through):
        return "hypothetical"
    around = _AWAITED.sub("", _joined(words[max(0, start - _LOOK) : end + _LOOK]))
    # In "the account I opened years ago has been hacked", the date is not that of the harm.
    present = _PRESENT.search(_joined(words[max(opening, start - 2) : end])) and " in the past " not in around
    dated = not present and _LONG_AGO.search(around) and not _LAST_YEARS.search(sentence.excerpt(start))
    settled = _SETTLED.search(around) and "but" not in words[max(0, start - _LOOK) : start]
    if (dated or settled) and not _STILL.search(around.replace(matched, " ")):
        return "resolved"
    if _HEARSAY.search(before):
        return "hearsay"
    if end not in sentence.breaks and _WOULD_DO.match(_joined(words[end : end + 3])):
        return "hypothetical"
    if sentence.is_cited(start, end):
        return "cited"
    last_words = _joined(words[max(opening, start - 3) : end])
    asked = sentence.text.endswith("?") and _QUESTION.match(through) and not _PRESUPPOSES.search(before)
    if asked or _UNCERTAIN.search(lead + matched[1:]):
        return "uncertain"
    return "hypothetical" if not _INTENT.search(through) and _supposed(last_words, matched) else None


def _joined(words: list[str]) -> str:
    return " ".join(["", *words, ""])


def _supposed(last_words: str, matched: str) -> bool:
    """A modal inside the match or just before it, as in "we could get hacked"."""
    modal = _MODAL.search(last_words)
    if modal is None or " can " in matched or " could " in matched[:7]:
        return False
    return last_words[modal.end() :].split()[:1] not in (["you"], ["i"], ["we"], ["please"], ["help"])


def _negated(words: list[str], opening: int, start: int) -> bool:
    # "I did not sleep my account was hacked": past a new subject, only a denied belief still negates.
    new_subject = words[start] in _SUBJECTS
    believed = False
    others = 0
    for position in range(start - 1, opening - 1, -1):
        word = words[position]
        if word in ("or", "nor"):
            others = min(others, 0) - 1
        if word in NEGATIONS:
            pair = _joined(words[max(0, position - 1) : position + 2])
            direct = not others and words[position - 1] not in ("do", "did")
            return not _NOT_A_DENIAL.search(pair) and (believed or direct or not new_subject)
        believed = believed or word in _BELIEF
        new_subject = new_subject or word in _SUBJECTS
        others += word not in _TRANSPARENT and word not in _SUBJECTS
        if word in _STOPS_NEGATION or others > 2:
            break
    return False


def _answered_no(sentence: Sentence, end: int) -> bool:
    """A form's line, such as "Account hacked: No"."""
    for position in range(end, min(end + 5, len(sentence.words))):
        if sentence.mark_before(position) in (":", "?", "=", "-", "|"):
            rest = sentence.words[position : position + 3]
            alone = len(rest) == 1 or any(
                position + 1 in at for at in (sentence.breaks, sentence.line_starts)
            )
            return (rest[0] in _DENIALS and alone) or rest[:2] in (["n", "a"], ["not", "applicable"])
    return sentence.words[end : end + 2] == ["no"]
