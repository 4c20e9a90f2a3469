"""Mail that no person sent just now: bounces, absence notes and receipts."""

import re2

_OPENING = 400
_SUBJECT = (
    r"^\W*(?:auto\b|ooo\b|undeliver|returned mail|failure notice|non.?deliver|non remis|unzustellbar"
    r"|(?:not )?read:|gelesen:|lu ?:|do not reply|no se puede entregar|n[ãa]o (?:é|foi) possível entregar"
    r"|message (?:blocked|too large|not delivered)|address not found|quarantine noti|after.hours"
    r"|vacation (?:notice|reply|response)|de vacaciones|absen(?:ce|t)\b|ausente|accusé de réception"
    r"|eingangsbestätigung|acuse de recibo)|mail(?:er.daemon| delivery)|delivery status notification"
    r"|abwesenheit"
)
_LABELLED = (
    r"\bauto(?:mat(?:ic|ed))?[- ]?(?:reply|response|message|note|notification|acknowledg)"
    r"|automatically[- ]generated|(?:created|generated|processed|sent) automatically"
    r"|automatische? (?:antwort|erzeugt|generiert|erstellt)|(?:réponse|message|courriel) automatique"
    r"|(?:respuesta|resposta|mensaje|mensagem) automátic"
    r"|do not (?:reply|respond) to this|ne pas répondre à ce|no responda a este|não responda a est"
    r"|unmonitored|(?:inbox|mailbox|address) is(?: not|n't) (?:being )?(?:monitored|read|checked)"
    r"|reply above this line"
)
_BOUNCED = (
    r"\byour (?:message|e-?mail|mail|post)\b[^.]{0,60}\b(?:(?:not|n't) (?:be |been )?(?:delivered|forwarded)"
    r"|rejected|blocked|being held)"
    r"|deliver your message|delivery (?:has failed to|incomplete|to the following)"
    r"|\b[45]\d\d[ -][45]\.\d\.\d|\([45]\.\d\.\d+\)|permanent (?:fatal )?error|recipient's (?:mailbox|inbox)"
    r"|message still undelivered|(?:ihre|die) nachricht [^.]{0,40}nicht zugestellt"
    r"|votre (?:message|courrier|courriel) n'a pas pu être (?:distribué|remis)|échec de la remise"
    r"|(?:mensaje fue|mensagem foi) dev[ou]"
)
_AWAY = (
    r"\bout of (?:the )?office|\baway from (?:the|my) (?:office|desk)|\baccess to (?:my )?e-?mail"
    r"|\bi(?: am|'m| will be) (?:currently )?(?:on (?:\w+ )?leave|away (?:until|from|till))"
    r"|\b(?:reply|respond|back to you)[^.]{0,30}"
    r"(?:my return|when i(?:'m| am) back|when i return|next working day)"
    r"|\bi no longer work|\bi have (?:now )?(?:left the company|retired)|\blimited e-?mail"
    r"|\bour (?:office|shop) (?:is|will be) (?:closed|shut|taking)"
    r"|outside (?:of )?(?:our )?(?:business|office) hours"
    r"|(?:fuera de la oficina|fora do escritório|nicht im büro|außer haus|betriebsferien|à mon retour"
    r"|dès mon retour|je (?:suis|serai) (?:actuellement )?absent|actuellement en congé|a mi regreso"
    r"|de férias e retorno)"
)
_RECEIVED = (
    r"\bwe(?: have|'ve)? received your (?:request|message|e-?mail|enquiry|inquiry|application)"
    r"|\bthank(?:s| you) for (?:contacting us|getting in touch|your (?:message|e-?mail|interest))"
    r"|\b(?:case|ticket) has been (?:opened|created) on your|\byour (?:request|incident|ticket|case) "
    r"(?:\S+ )?has been (?:received|recorded|logged|created)|hemos recibido (?:tu|su)\b"
    r"|recebemos (?:a )?sua|avons bien reçu votre|wir haben ihre? \w+ erhalten"
)
_BY_SUBJECT = re2.compile(_SUBJECT)
_BY_WORDING = re2.compile("|".join((_LABELLED, _BOUNCED, _AWAY, _RECEIVED)))


def is_automatic(subject: str | None, body: str | None) -> bool:
    """Now and then it takes a person's mail for one, so it is only good for counting."""
    title, opening = (_folded(text or "") for text in (subject, body))
    return bool(_BY_SUBJECT.search(title) or _BY_WORDING.search(f"{title}. {opening}"))


def _folded(text: str) -> str:
    return " ".join(text[:_OPENING].lower().replace("’", "'").split()).encode(errors="replace").decode()
