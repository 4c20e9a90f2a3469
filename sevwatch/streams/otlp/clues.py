"""What one span or log record tells of a ticket.

- The severity comes from an attribute, a tool's arguments or the model's answer: never from its input.
- The customer's words come from an attribute, a ticket that a tool fetched, or the prompt's user messages:
  never from the system's instructions or from what the model wrote.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct, structs

from sevwatch.model.setting_types import names_in
from sevwatch.model.time import Instant
from sevwatch.rules import Rubric
from sevwatch.rules.values import canonical_name
from sevwatch.streams.otlp.messages import Turn, answer_of, objects_of, parsed, prompt_of
from sevwatch.streams.otlp.records import OtlpRecord
from sevwatch.streams.otlp.settings import OtlpSettings

EXAMPLE_ENDS = ""
"""Among user messages, where the model gave a severity: what came before is an example, or was checked."""

_DEEPEST = 4
_NOT_A_LETTER = re.compile(r"[\W_]+")
_WRAPPER = re.compile(r"^(app|(.*\.)?(metadata|association\.properties))\.")
_READS = re.compile(r"(?i:(?:^|[\W_])(get|list|search|find|fetch|look_?up|query|read|load|count))(?![a-z])")
_LEVEL = re.compile(r"\b[Pp][1-4]\b")
_LINE = re.compile(r"^[ *#-]{0,9}(\w[\w ]{0,39})\*{0,2}:[ *]{0,9}([^\n*]{1,100})", re.MULTILINE)
_STANDARD = ("tags", "organization")
_CONVENTIONS = {
    "agent_id": ("gen_ai.agent.name", "gen_ai.agent.id"),
    "model": ("gen_ai.response.model", "gen_ai.request.model"),
    "prompt_version": ("gen_ai.prompt.version", "prompt.version", "gen_ai.agent.version"),
    "reasoning": ("triage.reasoning", "ticket.reasoning", "reasoning"),
    "url": ("ticket.url",),
}


class Clue(Struct, frozen=True, omit_defaults=True):
    """A record gives one for itself, and one for each answer or fetched ticket in it."""

    span: str
    parent: str | None
    start: Instant
    end: Instant
    ticket: str | None = None
    in_passing: bool = False
    """A tool was given this ticket and no severity, so it may be another than the one being triaged."""
    severity: Any = None
    preference: int = 0
    """The place of the severity's name in the setting."""
    keys: dict[str, Any] = {}
    """Further keys of the event, other than the customer's words and the fields."""
    service: str | None = None
    subject: str | None = None
    body: str | None = None
    said: tuple[str, ...] = ()
    """The prompt's user messages."""
    fields: dict[str, Any] = {}
    by_model: bool = False
    """It follows the GenAI conventions."""
    has_answer: bool = False


class _Values:
    """Attributes or a JSON object. `ticket.id`, `ticket_id`, `ticketId` and `{"ticket": {"id"}}` are one."""

    def __init__(self, data: Mapping[str, Any], *, is_document: bool) -> None:
        self.leaves = {
            _WRAPPER.sub("", name): value for name, value in _leaves(data) if value not in (None, "")
        }
        self._by_name = {_squeezed(name): value for name, value in self.leaves.items()}
        # A model may wrap its answer, as in {"classification": {"severity": "P3"}}.
        inner = (name for name in self.leaves if is_document and "." in name)
        self._wrapped = {_squeezed(name.partition(".")[2]): self.leaves[name] for name in inner}

    def find(self, names: Sequence[str]) -> tuple[Any, int]:
        for values in (self._by_name, self._wrapped):
            for place, name in enumerate(names):
                if (value := values.get(_squeezed(name))) is not None:
                    return value, place
        return None, 0

    def text(self, names: Sequence[str]) -> str | None:
        value = self.find(names)[0]
        if isinstance(value, list):
            value = value[0] if len(value) == 1 else None
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return None if value is None else str(value).strip() or None


class ClueFinder:
    def __init__(self, settings: OtlpSettings, rubric: Rubric) -> None:
        self._rubric = rubric
        self._ticket, self._severity = names_in(settings.otlp_ticket), names_in(settings.otlp_severity)
        self._subject, self._body = names_in(settings.otlp_subject), names_in(settings.otlp_body)
        self._confidence, self._customer = (
            names_in(settings.otlp_confidence),
            names_in(settings.otlp_customer),
        )
        self._prefixes = [canonical_name(name) + "_" for name in names_in(settings.otlp_fields)]
        named = self._ticket + self._severity + self._subject + self._body + self._confidence + self._customer
        self._not_fields = {_squeezed(name) for names in (named, *_CONVENTIONS.values()) for name in names}

    def clues(self, record: OtlpRecord) -> list[Clue]:
        attributes, body = record.attributes, parsed(record.body)
        by_model = any(name.startswith("gen_ai.") for name in (record.event, *attributes))
        logged = body if isinstance(body, dict) and not record.event.startswith("gen_ai.") else {}
        values = _Values(record.resource | logged | attributes, is_document=False)
        prompt, answer = prompt_of(record), answer_of(record)
        blank = Clue(record.span, record.parent, record.start, record.end, by_model=by_model)
        own = self._with_call(self._with_content(blank, values), values)
        unknown = own.severity is not None and self._rubric.severity(own.severity) is None
        if unknown and not by_model and "." not in self._severity[own.preference]:
            # Logs and queues have severities and priorities of their own, such as INFO or 5.
            own = structs.replace(own, severity=None)
        said, given = self._said(prompt)
        service = values.text(("service.name",))
        clues = [structs.replace(own, said=said, service=service, has_answer=bool(answer))]
        clues += (self._of_ticket(blank, document) for document in given)
        calls = [call for turn in answer for call in turn.tool_calls]
        if tool := attributes.get("gen_ai.tool.name") or "gen_ai.tool.call.arguments" in attributes:
            calls.append((str(tool), attributes.get("gen_ai.tool.call.arguments")))
        answers = [each for turn in answer for each in self._answers(blank, turn.text)]
        answers += (each for name, arguments in calls for each in self._tool_call(blank, name, arguments))
        asked_for = next((each.ticket for each in answers if each.in_passing), None)
        for result in _documents(attributes.get("gen_ai.tool.call.result")):
            fetched = self._of_ticket(blank, result)
            if ticket := asked_for or fetched.ticket:
                answers.append(structs.replace(fetched, ticket=ticket, in_passing=True))
        return clues + answers

    def _with_content(self, clue: Clue, values: _Values) -> Clue:
        fields = {}
        for name, value in values.leaves.items():
            plain = canonical_name(name)
            prefix = "" if plain in _STANDARD else next(filter(plain.startswith, self._prefixes), None)
            if prefix is not None and _squeezed(name) not in self._not_fields:
                fields[plain.removeprefix(prefix)] = value
        customer = values.text(self._customer)
        return structs.replace(
            clue,
            ticket=values.text(self._ticket),
            subject=values.text(self._subject),
            body=values.text(self._body),
            fields=fields,
            keys={"customer_id": customer} if customer else {},
        )

    def _with_call(self, clue: Clue, values: _Values) -> Clue:
        severity, preference = values.find(self._severity)
        keys = {key: values.text(names) for key, names in _CONVENTIONS.items()}
        keys["confidence"] = values.find(self._confidence)[0]
        known = {key: value for key, value in keys.items() if value is not None}
        return structs.replace(clue, severity=severity, preference=preference, keys=clue.keys | known)

    def _of_ticket(self, blank: Clue, document: dict[str, Any]) -> Clue:
        """A ticket as JSON. Its priority is what it had before the agent's call."""
        inner = document.get("ticket")
        ticket = document | (inner if isinstance(inner, dict) else {})
        return self._with_content(blank, _Values(ticket | {"ticket": ticket}, is_document=False))

    def _said(self, prompt: list[Turn]) -> tuple[tuple[str, ...], list[dict[str, Any]]]:
        """The user messages, and the last of them as data if it is a ticket in JSON."""
        blank, said = Clue("", None, 0, 0), []
        for turn in prompt:
            if turn.role in ("user", "human") and turn.text.strip():
                said.append(turn.text)
            elif turn.role in ("assistant", "ai", "model"):
                calls = (each for call in turn.tool_calls for each in self._tool_call(blank, *call))
                if any(each.severity is not None for each in (*self._answers(blank, turn.text), *calls)):
                    said.append(EXAMPLE_ENDS)
        last = parsed(next(filter(None, reversed(said)), None), "trailing-strings")
        return tuple(said), [last] if isinstance(last, dict) else []

    def _answers(self, blank: Clue, text: str) -> list[Clue]:
        start = min(filter((-1).__ne__, (text.find("{"), text.find("[{"))), default=0)
        answers = [self._answer(blank, document) for document in _documents(text[start:])]
        return [
            answer
            for answer in answers or self._answer_in_prose(blank, text)
            if answer.ticket or answer.severity is not None or answer.keys
        ]

    def _answer_in_prose(self, blank: Clue, text: str) -> list[Clue]:
        """A level that opens the text or follows its name. Other prose may be a reply to the customer."""
        answer = self._answer(blank, dict(_LINE.findall(text)))
        said = str(answer.severity or text).strip(" .*`\"'\n")
        levels = {level.upper() for level in _LEVEL.findall(said)}
        if len(levels) == 1 and _LEVEL.match(said):
            return [structs.replace(answer, severity=levels.pop(), in_passing=False)]
        if answer.severity and self._rubric.severity(said):
            return [structs.replace(answer, severity=said)]
        return []

    def _tool_call(self, blank: Clue, name: str, arguments: Any) -> list[Clue]:
        answers = [self._answer(blank, document) for document in _documents(arguments)]
        if _READS.search(name):
            return [
                structs.replace(blank, ticket=one.ticket, in_passing=True) for one in answers if one.ticket
            ]
        return answers

    def _answer(self, blank: Clue, document: dict[str, Any]) -> Clue:
        values = _Values(document, is_document=True)
        answer = self._with_call(structs.replace(blank, ticket=values.text(self._ticket)), values)
        return structs.replace(answer, in_passing=answer.ticket is not None and answer.severity is None)


@lru_cache(maxsize=4096)
def _squeezed(name: str) -> str:
    return _NOT_A_LETTER.sub("", name).lower()


def _documents(value: Any) -> list[dict[str, Any]]:
    return objects_of(parsed(value))


def _leaves(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in data.items():
        if isinstance(value, dict) and prefix.count(".") < _DEEPEST:
            yield from _leaves(value, f"{prefix}{name}.")
        elif isinstance(value, list):
            items = [_single(item) for item in value if not isinstance(item, dict | list)]
            yield f"{prefix}{name}"[:256], items
        elif not isinstance(value, dict):
            yield f"{prefix}{name}"[:256], _single(value)


def _single(value: Any) -> Any:
    """The store keeps whole numbers of 64 bits."""
    return str(value) if isinstance(value, int) and abs(value) >= 2**63 else value
