"""What went into a model and what came out, under the current GenAI conventions and the older ones."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pydantic_core import from_json

from sevwatch.streams.otlp.records import OtlpRecord

_OLD_EVENTS = {"gen_ai.user.message": "user", "gen_ai.assistant.message": "assistant"}
_NUMBERED = re.compile(r"gen_ai\.(prompt|completion)\.(\d{1,6})\.(?:tool_calls\.(\d{1,6})\.)?(\w+)")


class Turn(NamedTuple):
    role: str
    text: str
    tool_calls: list[tuple[str, Any]]
    """Each tool's name and arguments."""


def prompt_of(record: OtlpRecord) -> list[Turn]:
    if role := _OLD_EVENTS.get(record.event):
        message = parsed(record.body or record.attributes)
        return [_turn(message if isinstance(message, dict) else {"content": record.body}, role)]
    return _turns(record, "gen_ai.input.messages", "prompt", "")


def answer_of(record: OtlpRecord) -> list[Turn]:
    if record.event == "gen_ai.choice":
        choice = parsed(record.body or record.attributes)
        said = choice.get("message") if isinstance(choice, dict) else None
        return [_turn(said if isinstance(said, dict) else {"content": said}, "assistant")]
    return _turns(record, "gen_ai.output.messages", "completion", "assistant")


def parsed(value: Any, cut: Literal["on", "trailing-strings"] = "on") -> Any:
    """Structured values may come as JSON text, which an exporter's limit on length may have cut short."""
    if not (isinstance(value, str) and value.lstrip().startswith(("{", "["))):
        return value
    try:
        return from_json(value, allow_partial=cut)
    except ValueError:
        return value


def _turns(record: OtlpRecord, name: str, old_name: str, role: str) -> list[Turn]:
    body = record.body if isinstance(record.body, dict) else {}
    messages = parsed(record.attributes.get(name) or body.get(name), "trailing-strings")
    if isinstance(messages, str):
        # Plain text has no roles. As input it may hold the system's instructions, so it is not the user's.
        return [Turn(role, messages, [])]
    return [_turn(each, role) for each in objects_of(messages) or _numbered(record.attributes, old_name)]


def _numbered(attributes: dict[str, Any], kind: str) -> Iterator[dict[str, Any]]:
    messages: dict[int, dict[str, Any]] = defaultdict(dict)
    calls: dict[int, dict[str, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for name, value in attributes.items():
        if (found := _NUMBERED.fullmatch(name)) and found[1] == kind:
            message = messages[int(found[2])]
            (calls[int(found[2])][found[3]] if found[3] else message)[found[4]] = value
    return (messages[n] | {"tool_calls": list(calls[n].values())} for n in sorted(messages))


def _turn(message: dict[str, Any], role: str) -> Turn:
    content = message.get("parts") or message.get("content")
    listed = parsed(content) if isinstance(content, str) and content.startswith('[{"') else content
    parts = [part for part in objects_of(listed) if "type" in part]
    texts = [part.get("content") or part.get("text") for part in parts if part["type"] == "text"]
    calls = [part for part in parts if part["type"] == "tool_call"]
    for call in objects_of(message.get("tool_calls")):
        calls += objects_of(call.get("function") or call)
    return Turn(
        str(message.get("role") or role).lower(),
        "\n\n".join(text for text in (texts if parts else [content]) if isinstance(text, str)),
        [(str(call.get("name")), call.get("arguments")) for call in calls],
    )


def objects_of(value: Any) -> list[dict[str, Any]]:
    """The JSON objects in a value that is one, or a list of them."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
