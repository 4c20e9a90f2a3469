"""Refinement on a live deployment: its overrides, rubric versions and recovery verdicts."""
