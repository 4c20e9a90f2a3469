"""Tells whether a text is in a language the rubric covers, from its commonest words and its script."""

import unicodedata
from collections.abc import Sequence

from sevwatch.reading.spec import SignalError

_COMMON = {
    "en": "the a an and or of to in on at for with from by is are was were be been have has had do does"
    " did not no i my me we our you your it this that there they can will would please what how why when if"
    " but so as all any get need want help thanks thank hi hello should some now up out just",
    "de": "ich nicht und ist das der mein meine meinem meinen wurde wurden ein eine mit auf habe bitte sie"
    " wir jemand konto kann von fur zu sich auch mehr wie sind mir dem gehackt rechnung",
    "fr": "je pas est les une mon mes vous nous pour avec dans sur que qui ete compte bonjour merci ne le la"
    " et de du au ai jai cest suis quelquun votre ma depuis",
    "es": "el los las una que por para con mi mis cuenta alguien hola gracias puedo esta ha han sido yo de la"
    " en se del es y pero tengo quiero tarjeta como lo",
    "pt": "nao uma meu minha conta foi para com que voce alguem ola obrigado obrigada esta de eu um os em"
    " cartao consigo por da tem",
    "it": "il non che una mio mia sono stato stata per con qualcuno ciao grazie di ho della nel mi gli la"
    " buongiorno posso questo",
    "nl": "ik niet het een mijn van voor iemand zijn heb heeft geen de en op dat kan wordt naar graag mij",
    "pl": "nie jest sie moje moj na ktos konto prosze jak mam moge mojego czy dzien dobry zostało ze",
    "sv": "jag inte och ar det mitt har nagon pa ett att som konto kan hej fran",
    "da": "jeg ikke og er det mit har nogen pa et til konto kan hej blevet",
    "no": "jeg ikke og er det mitt har noen pa et til kontoen kan hei blitt",
    "fi": "ei ja olen minun joku tilini etta mutta voi kiitos ole tama minulle",
    "tr": "bir ve bu benim hesabim hesabima degil icin lutfen merhaba ile biri ama yok ben",
    "id": "saya tidak dan yang akun ini dengan untuk tolong ada bisa dari sudah ke di",
    "ro": "nu si este meu mea contul cineva pentru fost sunt cu va rog buna",
    "cs": "jsem neni muj ucet nekdo prosim se na ze mi byl jak dobry nemohu",
    "hu": "nem az egy es hogy valaki fiokom kerem van meg",
    "vi": "toi khong cua tai khoan bi va la co nguoi duoc xin",
    "tl": "ang ng mga ako ko hindi sa ay po aking yung",
}
_WORDS = {language: frozenset(words.split()) for language, words in _COMMON.items()}
_SCRIPTS = {
    "CYRILLIC": ("ru", "uk", "bg", "sr"),
    "GREEK": ("el",),
    "ARABIC": ("ar", "fa", "ur"),
    "HEBREW": ("he",),
    "DEVANAGARI": ("hi", "mr"),
    "THAI": ("th",),
    "CJK": ("zh", "ja"),
    "HIRAGANA": ("ja",),
    "KATAKANA": ("ja",),
    "HANGUL": ("ko",),
}
_KNOWN = frozenset(_WORDS).union(*_SCRIPTS.values())
# Prose this long without one common word of a covered language is in some other language.
_LONG_ENOUGH = 8
_ALSO_FREQUENT = """about after again also am another because before both could day each email every go got he
    her him his into its last like more new number off one only order other over said same see send sent she
    since still such than their them then these those through time today two us use used very way week who"""
_FREQUENT = _WORDS["en"].union(_ALSO_FREQUENT.split())


def frequency(word: str) -> float:
    """A rough guess at a word's share of English text."""
    return 0.01 if word in _FREQUENT or word[0] == "#" else 0.001 / len(word) ** 2


class Languages:
    def __init__(self, names: Sequence[str]) -> None:
        covered = [name.lower().replace("_", "-").partition("-")[0] for name in names]
        for index, language in enumerate(covered):
            if language not in _KNOWN:
                message = f"{names[index]!r} is not a language code; use {', '.join(sorted(_KNOWN))}"
                raise SignalError(("languages", index), message)
        self._native = frozenset[str]().union(*(_WORDS.get(language, ()) for language in covered))
        self._foreign = frozenset[str]().union(*_WORDS.values()) - self._native
        self._scripts = {"LATIN"} | {name for name, users in _SCRIPTS.items() if set(users) & set(covered)}

    def is_foreign(self, word: str) -> bool:
        return word in self._foreign or self._script(word) not in self._scripts

    def cover(self, words: Sequence[str]) -> bool:
        """False where a fair part of the text is in another language, even beside a covered one."""
        words = [word for word in words if word.isalpha()]
        scripts = [script for script in map(self._script, words) if script != "LATIN"]
        unread = sum(script not in self._scripts for script in scripts)
        native = sum(word in self._native for word in words) + len(scripts) - unread
        foreign = len(self._foreign.intersection(words)) + unread
        if not native:
            return not words or (foreign < min(2, len(words) / 3) and len(words) < _LONG_ENOUGH)
        return foreign < 2 or (foreign < native / 2 and foreign - unread < 6)

    @staticmethod
    def _script(word: str) -> str:
        if word.isascii() or not word[0].isalpha():
            return "LATIN"
        return unicodedata.name(word[0], "").replace("-", " ").partition(" ")[0]
