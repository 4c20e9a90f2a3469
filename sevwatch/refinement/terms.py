"""The phrases and field values of a ticket: what patterns are named by and rules are made of."""

from collections.abc import Iterator, Sequence

from sevwatch.reading import clauses
from sevwatch.rules.labelled import LabelledMessage
from sevwatch.rules.language import RuleSyntaxError, parse_rule
from sevwatch.rules.values import canonical_name, parse_number

Phrase = tuple[str, ...]

LONGEST_PHRASE = 3
_MOST_CHARACTERS = 4000
_MOST_MESSAGES = 10
_LONGEST_VALUE = 40
_FILLER = """
    a about after again all also am an and any are as at be because been before being but by can could
    dear did do does for from get got had has have he hello help her here hi him his how i if in into is
    it its just me my no not now of on one or our out please regards she should so some still than thank
    thanks that the their them then there these they this those to too up us very was we were what when
    where which who why will with would you your
"""
FILLER = frozenset(_FILLER.split())
"""Words that name nothing by themselves."""


def phrases_of(messages: Sequence[LabelledMessage]) -> set[Phrase]:
    """Runs of the customer's own words within a clause, without numbers and addresses."""
    found: set[Phrase] = set()
    for message in messages[:_MOST_MESSAGES]:
        subject, body = (part and part[:_MOST_CHARACTERS] for part in (message.subject, message.body))
        for clause in clauses(subject, body):
            for start in range(len(clause)):
                for end in range(start + 1, min(start + LONGEST_PHRASE, len(clause)) + 1):
                    if not clause[end - 1].isalpha():
                        break
                    found.add(tuple(clause[start:end]))
    return found


def fields_of(messages: Sequence[LabelledMessage]) -> dict[str, str | float]:
    """The latest value of each field that a rule could name: a number, or a short word."""
    return dict(pair for message in messages for pair in _fields(message))


def _fields(message: LabelledMessage) -> Iterator[tuple[str, str | float]]:
    for key, raw in (message.fields or {}).items():
        name = canonical_name(str(key))
        if (number := parse_number(raw)) is not None:
            yield name, number
        elif isinstance(raw, str | bool):
            word = canonical_name(str(raw))
            if len(word) <= _LONGEST_VALUE and word.replace("_", "").isalnum():
                yield name, word


def can_be_named(field: str) -> bool:
    if not field.isidentifier():
        return False
    try:
        parse_rule(f"IF {field} > 1 THEN P1")
    except RuleSyntaxError:
        return False
    return True
