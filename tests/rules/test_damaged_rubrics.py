"""Whatever is done to a rubric, it either works or is refused with a RubricError."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from sevwatch.rules import Rubric, RubricError, parse_rubric
from sevwatch.rules.examples import run_examples
from tests.support.labels import RUBRIC

PIECES = [
    *":-[]{}&*!|>'\"#,()\n\t\0",
    "null",
    "&a ",
    "*a",
    "<<: ",
    " NOT ",
    " IN ",
    "p1",
    "1e400",
    "٣",
    "\x1b",
    "",
]
EDITS = st.tuples(st.integers(0, len(RUBRIC)), st.integers(0, 12), st.sampled_from(PIECES))


@settings(max_examples=300)
@given(st.lists(EDITS, min_size=1, max_size=3))
def test_a_damaged_rubric_is_refused_or_runs_and_can_be_stored(edits):
    text = RUBRIC
    for at, length, piece in edits:
        text = text[:at] + piece + text[at + length :]
    rubric = None
    with suppress(RubricError):
        rubric = parse_rubric(text)

    if rubric:
        assert list(run_examples(Rubric.restore(rubric.dump()))) == list(run_examples(rubric))
