"""A past ticket's own words and fields, and what another rubric would make of them."""

from collections.abc import Sequence

from sevwatch.history.tickets import Past
from sevwatch.model import facts
from sevwatch.model.assessment import Assessment
from sevwatch.model.escaping import one_line
from sevwatch.model.facts import Reading, Value
from sevwatch.reading.markup import shown_text
from sevwatch.rules import Rubric
from sevwatch.rules.labelled import LabelledMessage

_EXCERPT = 200


def message_of(fact: facts.Fact, text: facts.Text | None) -> LabelledMessage | None:
    """What a rubric reads of one event. Staff and bots contribute fields, but no words."""
    if text is None:
        return None
    if isinstance(fact, facts.Opened | facts.Classified):
        return LabelledMessage(text.subject, text.body, text.fields)
    if isinstance(fact, facts.Message):
        return LabelledMessage(None, text.body if fact.author == "customer" else None, text.fields)
    return None


def messages_of(past: Past) -> tuple[LabelledMessage, ...]:
    found = (message_of(fact, past.texts.get(fact.id)) for fact in past.ticket.facts)
    return tuple(each for each in found if each and (each.subject or each.body or each.fields))


def excerpt(messages: Sequence[LabelledMessage]) -> str | None:
    for message in messages:
        if words := [shown_text(part[: 20 * _EXCERPT]) for part in (message.subject, message.body) if part]:
            return one_line(": ".join(words), _EXCERPT)
    return None


def read_whole(rubric: Rubric, messages: Sequence[LabelledMessage]) -> tuple[Reading, dict[str, str]]:
    """What a rubric sees in all of a ticket's messages together, and the sentence behind each signal."""
    signals: set[str] = set()
    weak: set[str] = set()
    fields: dict[str, Value] = {}
    quotes: dict[str, str] = {}
    for message in messages:
        reading, sentences = rubric.read(message.subject, message.body, message.fields)
        quotes = (sentences or {}) | quotes
        if reading:
            signals.update(reading.signals)
            weak.update(reading.weak)
            fields.update(reading.fields)
    return Reading(
        tuple(sorted(signals)), tuple(sorted(weak - signals)), tuple(sorted(fields.items()))
    ), quotes


def assess(rubric: Rubric, messages: Sequence[LabelledMessage]) -> Assessment:
    return rubric.assess_reading(read_whole(rubric, messages)[0])
