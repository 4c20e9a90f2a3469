"""Getting a rubric from a shipped name, a file or text."""

import os
from pathlib import Path

from sevwatch.rules.document import RubricError, parse_document
from sevwatch.rules.layers import Layers, shipped_rubrics
from sevwatch.rules.rubric import Rubric
from sevwatch.rules.spec import suggestion


def load_rubric(source: str | Path | None = None, *more: str | Path) -> Rubric:
    """A shipped rubric by name, or a file; the default without either. Several merge as in `extends`."""
    layers = Layers()
    for each in ("default" if source is None else source, *more):
        layers.add_file(_find(each))
    return Rubric(layers)


def parse_rubric(text: str) -> Rubric:
    """A rubric from YAML text. It may extend shipped rubrics but no file, so the text need not be trusted."""
    layers = Layers()
    layers.add(parse_document(text, "the rubric"))
    return Rubric(layers)


def _find(source: str | Path) -> Path:
    shipped, name = shipped_rubrics(), str(source)
    if name in shipped:
        return shipped[name]
    if not os.path.exists(name):
        raise RubricError(
            name, None, f"no such file, and no such shipped rubric ({suggestion(name, shipped)})"
        )
    return Path(name)
