"""Checking merged rubric data against its schema, in words that a rubric's author can act on."""

import copy
import re
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sevwatch.rules.spec import Mistake, RubricSpec, suggestion

_WANTED = {
    "tuple_type": "a list, such as [a, b]",
    "list_type": "a list, such as [a, b]",
    "dict_type": "keys and values, such as {key: value}",
    "model_type": "keys and values, such as {key: value}",
    "string_type": "text; put it in quotes if it holds a colon or starts with a bracket",
    "int_parsing": "a whole number",
    "float_parsing": "a number",
}


def validate(data: dict[str, Any]) -> RubricSpec:
    try:
        return RubricSpec.model_validate(data)
    except ValidationError as failure:
        if (recased := _recased(data, failure.errors())) != data:
            return validate(recased)
        # A misspelt key also shows as a missing one, and the spelling is the cause.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise Mistake(tuple(part for part in error["loc"] if part != "[key]"), _problem(error)) from None


def _recased(data: dict[str, Any], errors: list[ErrorDetails]) -> dict[str, Any]:
    """The data with `p1` as `P1` and `Enforce` as `enforce`, wherever a fixed choice was expected."""
    data = copy.deepcopy(data)
    # Errors name keys as written, so values are mended before any key is.
    for error in sorted(errors, key=lambda error: error["loc"][-1:] == ("[key]",)):
        given = error["input"]
        if error["type"] != "literal_error" or not isinstance(given, str):
            continue
        choices = {choice.lower(): choice for choice in re.findall(r"'(\w+)'", error["ctx"]["expected"])}
        if choice := choices.get(given.lower()):
            *path, last = (part for part in error["loc"] if part != "[key]")
            holder: Any = data
            for part in path:
                holder = holder[part]
            if error["loc"][-1] == "[key]":
                # The order is kept, so that of two spellings the later file's still wins.
                items = [(choice if key == last else key, value) for key, value in holder.items()]
                holder.clear()
                holder.update(items)
            else:
                holder[last] = choice
    return data


def _problem(error: ErrorDetails) -> str:
    kind, path, given = error["type"], error["loc"], error["input"]
    if kind == "extra_forbidden":
        return f"unknown key {path[-1]!r}; {suggestion(str(path[-1]), _keys_at(path[:-1]))}"
    if kind == "missing":
        overriding = path[0] == "rules" and path[-1] == "rule"
        return f"`{path[-1]}` is missing" + (", and no inherited rule has this id" if overriding else "")
    if kind == "too_long":
        return f"has too many entries; the limit is {error['ctx']['max_length']:,}"
    if kind == "value_error":
        return error["msg"].removeprefix("Value error, ")
    message = f"should be {_WANTED[kind]}" if kind in _WANTED else error["msg"].removeprefix("Input ")
    return f"{given[:60]!r} {message}" if isinstance(given, str) else message


def _keys_at(path: tuple[str | int, ...]) -> list[str]:
    model: type[BaseModel] = RubricSpec
    for part in path:
        if isinstance(part, str) and part in model.model_fields:
            model = next(_models_in(model.model_fields[part].annotation), model)
    keys = [field.alias or name for name, field in model.model_fields.items()]
    return keys if path else [*keys, "extends"]


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
