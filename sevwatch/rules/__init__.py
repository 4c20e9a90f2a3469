"""Rubrics: their files, the IF…THEN language, the risk score and the gate.

It reads rubric files, and takes a message's signals from `reading`. It touches no store or clock.
"""

from sevwatch.rules.document import RubricError
from sevwatch.rules.loading import load_rubric, parse_rubric
from sevwatch.rules.rubric import Rubric

__all__ = ["Rubric", "RubricError", "load_rubric", "parse_rubric"]
