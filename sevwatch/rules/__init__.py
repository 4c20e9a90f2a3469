"""Rubrics: their files, the IF…THEN language, text signals, the risk score and the gate."""

from sevwatch.rules.document import RubricError
from sevwatch.rules.loading import load_rubric, parse_rubric
from sevwatch.rules.rubric import Rubric

__all__ = ["Rubric", "RubricError", "load_rubric", "parse_rubric"]
