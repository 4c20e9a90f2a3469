"""Whether a fix to the agent worked.

`verification` gathers the calls since a fix from any history, file or live, and `detectors.recovery` gives
the verdict. `actions` and `closing` act on a live deployment: they mark a fix, and close an alert.
"""
