"""Flags that several commands share, declared once and handed to each command as one value."""

import functools
import inspect
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any

Command = Callable[..., None]


def filled_from(
    name: str, flags: Mapping[str, object], make: Callable[..., AbstractContextManager[object]]
) -> Callable[[Command], Command]:
    """A decorator that puts `flags` in place of a command's parameter `name`. `make` gives its value."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        parameters = [parameter for parameter in signature.parameters.values() if parameter.name != name]
        parameters += [
            inspect.Parameter(flag, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for flag, annotation in flags.items()
        ]

        @functools.wraps(command)
        def with_flags(**arguments: Any) -> None:
            with make(**{flag: arguments.pop(flag) for flag in flags}) as value:
                command(**arguments, **{name: value})

        with_flags.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_flags

    return decorate
