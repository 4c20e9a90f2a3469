"""Whether a fix to the agent worked.

`verification` gathers the calls since a fix from any history, file or live, and `detectors.recovery` gives
the verdict. On a live deployment, `verdicts` asks for one, `actions` marks a fix, and `closing` closes an
alert.
"""
