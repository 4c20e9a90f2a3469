"""Reviewers and what follows from them: consensus, audits, estimates, calibration. Pure."""
