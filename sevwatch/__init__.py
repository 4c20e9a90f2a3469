"""Catch support tickets that an AI agent filed at the wrong severity."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sevwatch.rules.gate import Gate, GateAnswer

__all__ = ["Gate", "GateAnswer"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that a command that needs no rubric does not pay for the rule engine.
    if name in __all__:
        from sevwatch.rules import gate

        return getattr(gate, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
