"""One spelling for each word, for rubrics and customers alike, and a word's inflections."""

import re
import unicodedata


def _table(text: str) -> dict[str, tuple[str, ...]]:
    """Reads `a b = c d, e = f` as a and b standing for (c, d), and e for (f,)."""
    rows = (row.split("=") for row in text.split(","))
    return {key: tuple(value.split()) for keys, value in rows for key in keys.split()}


_RESPELT = _table("""
    cant cannot can't = can not, wont won't = will not, aint ain't isnt = is not, dont = do not,
    didnt didint dint didn = did not, doesnt dosent doesent = does not, wasnt = was not, werent = were not,
    arent = are not, hasnt = has not, havent havnt = have not, hadnt = had not, couldnt = could not,
    wouldnt = would not, shouldnt = should not, im = i am, ive = i have, weve = we have,
    theyve = they have, theyre = they are, youre = you are, youve = you have, it's = it is,
    thats that's = that is, theres there's = there is, whats what's = what is, he's hes = he is,
    she's shes = she is, who's = who is, someones some1 sum1 somone someon sombody somebodys = someone,
    somebody smn = someone, anybody = anyone, everybody every1 everyones = everyone, noone nobody = no one,
    elses = else, others = other, u = you, ur = your, pls plz = please, acct acc acount accnt = account,
    pw pwd passwd pword pasword = password, msg = message, txn = transaction, ppl = people,
    wasn = was not, nvr = never, bc cuz coz = because, haxed hackd haked = hacked, stollen stoled = stolen,
    frod fruad = fraud, teh = the, wiht = with, abt = about, w/o = without, thru = through,
    info = information, pics = photos, prod = production, mum = mom, colour = color, licence = license
""")
_CLITICS = {"n't": ("not",), "'ve": ("have",), "'re": ("are",), "'ll": ("will",), "'m": ("am",), "'d": ()}
_IRREGULAR = _table("""
    take = took taken, steal = stole stolen, make = made, get = got gotten, break = broke broken,
    send = sent, spend = spent, buy = bought, pay = paid, withdraw = withdrew withdrawn, see = saw seen,
    give = gave given, go = went gone goes going, lose = lost, leave = left, catch = caught, burn = burnt,
    bleed = bled, fall = fell fallen, blow = blew blown, throw = threw thrown, swell = swelled swollen,
    overwrite = overwrote overwritten, write = wrote written, show = shown, find = found, tell = told,
    know = knew known, sell = sold, come = came, run = ran, hold = held, say = said, eat = ate eaten,
    drive = drove driven, draw = drew drawn, think = thought, die = dying, smell = smelt, bite = bitten,
    child = children, person = people, freeze = froze frozen, keep = kept, feel = felt, stick = stuck
""")
# Inflecting these would make other words of them ("not" and "noted", "the" and "thing"), or none at all.
_UNINFLECTED = re.compile(
    r".{1,2}|.*(?:[^e]ed|..ing|[^su]s|[^p]ly|ous|(?<!dis)(?<!en)[ai]ble(?<=.{7})|[a-z]{2}ful|[a-z]{2}less|where|thing|self)"
    r"|the|not|and|but|for|her|his|our|you|she|was|are|has|had|did|can|him|nor|yet|too|per|via|few|two|six|ten"
    r"|will|all|any|out|off|who|why|how|now|new|one|own|even|that|this|with|from|have|been|were|they|them"
    r"|their|there|your|into|never|some|someone|else|other|another|every|just|when|what|which|without|mine"
    r"|ever|could|would|should|each|again|both|none|neither|either|different|entire|whole|since|still|only"
    r"|everyone|anyone|these|those|here|than|then|while|after|before|about|over|under|onto|inside|through"
    r"|many|much|several|three|four|five|seven|eight|nine|same|very|today|tonight|yesterday|already|unknown"
)
_PAST = frozenset(form for forms in _IRREGULAR.values() for form in forms) - {"saw", "bit"}
_LOOK_ALIKES = str.maketrans(
    "авекмнорстухіјѕԁһԛԝαβεικνορτυχıɡ’‘ʼ`´′", "abekmhopctyxijsdhqwabeikvoptuxig''''''"
)
_DIGITS_AS_LETTERS = str.maketrans("0134", "oiea")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|\d++(?:[.,:]\d++)++|[^\W_{_UNSPACED}]++(?:'[a-z]{{1,2}}\b)?")
_ADDRESS = re.compile(r"://|\w@\w[\w-]*+\.\w|[a-z]\.[a-z]++\.[a-z]{2}")
# A name from source code: camelCase, or three words run together as in FileSystemCache.
_IDENTIFIER = re.compile(r"[a-z]{2}[A-Z][a-z]{2,20}+[A-Z]|(?<![A-Za-z])[a-z]{3,20}+[A-Z][a-z]{3}")
_SNAKE_CASE = re.compile("[a-z]_[a-z]")
CODE = "#code"
_DISGUISED = re.compile(r"[a-z]+[0134][a-z]{2,}")
_BRITISH = re.compile(r"(?<=[a-z]{3}[lmnrgt])is(?=(?:e|es|ed|ing|ation|able)$)(?<!promis)(?<!surpris)")
_TIME = re.compile(r"[0-9]{1,2}(?::[0-9]{2}){1,2}|[0-9]{1,2}[ap]m")
_NO_QUANTITY = re.compile("(?:19|20)[0-9][1-9]|20[1-9]0|0.+|[0-9]{5,}(?<!00)")
_NUMBER = re.compile(r"([0-9]{1,6}(?:,[0-9]{3}){0,3})(?:\.[0-9]{1,2})?(k|m|gb|tb)?")
_LARGE = 200
_LATIN = re.compile("[a-z]")


def words_of(chunk: str) -> list[str]:
    """The words in a run of text without spaces: lower case, unaccented, contractions written out."""
    # Order and reference numbers are new in every message, so no cache spares them the work below.
    if (digits := chunk.strip("#.,;:!?()")).isdigit() and digits.isascii():
        return [digits]
    if (not chunk.islower() and _IDENTIFIER.search(chunk)) or (
        chunk.endswith("()") and chunk[:-2].isidentifier()
    ):
        return [CODE]
    chunk = chunk.lower().replace("`", "'") if chunk.isascii() else _folded(chunk)
    if chunk.isalpha() and chunk.isascii():
        return list(_respelt(chunk))
    if _ADDRESS.search(chunk):
        # The "fraud" of fraud@example.com is not the customer's word.
        return [chunk.strip(".,;:!?()<>[]\"'")]
    words = [word for found in _WORD.findall(chunk) for word in _respelt(found)]
    return [*words, CODE] if _SNAKE_CASE.search(chunk) else words


def _folded(chunk: str) -> str:
    decomposed = unicodedata.normalize("NFKD", chunk[:2000].replace("´", "'")).casefold() + chunk[2000:]
    bare = "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf"))
    # A word wholly in another script is that language, not a disguise.
    return bare.translate(_LOOK_ALIKES) if _LATIN.search(bare) else bare


def _respelt(word: str) -> tuple[str, ...]:
    if word in _RESPELT:
        return _RESPELT[word]
    if "'" in word:
        for clitic, meaning in _CLITICS.items():
            if word.endswith(clitic) and word != clitic:
                return (word.removesuffix(clitic), *meaning)
        return _respelt(word.removesuffix("'s").replace("'", ""))
    if not word.isalpha() and _DISGUISED.fullmatch(word):
        word = word.translate(_DIGITS_AS_LETTERS)
    return (_BRITISH.sub("iz", word) if "is" in word else word,)


def inflections(word: str) -> frozenset[str]:
    """A base form with its -s, -ed and -ing forms. A word already inflected stands for itself alone."""
    forms = {word, *_IRREGULAR.get(word, ())}
    if word in _PAST or not (word.isascii() and word.isalpha()) or _UNINFLECTED.fullmatch(word):
        return frozenset(forms)
    if word.endswith("e"):
        forms |= {word + "s", word + "d", word + "ing" if word.endswith("ee") else word[:-1] + "ing"}
    elif word.endswith("y") and word[-2] not in "aeiou":
        forms |= {word[:-1] + "ies", word[:-1] + "ied", word + "ing"}
    else:
        forms.add(word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s"))
        stems = [word]
        if re.search("[^aeiou][aeiou][bdglmnprt]$", word):
            # One syllable always doubles ("scam", never "scamed"); longer words go either way.
            one_syllable = len(re.findall("[aeiou]+", word)) == 1
            stems = [word + word[-1]] if one_syllable else [word, word + word[-1]]
        forms |= {stem + ending for stem in stems for ending in ("ed", "ing")}
    return frozenset(forms)


def number_kind(word: str) -> str | None:
    """The word that stands for all numbers like this one. Years and reference numbers are no quantities."""
    if _TIME.fullmatch(word):
        return "#time"
    if _NO_QUANTITY.fullmatch(word) or not (number := _NUMBER.fullmatch(word)):
        return None
    return "#large" if number[2] or int(number[1].replace(",", "")) >= _LARGE else "#small"
