"""The phrase reader: a rubric's wording, found in sentences that mean it."""
