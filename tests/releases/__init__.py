"""Stores and models of each format, which every later release must open. To keep them opening:

- Facts, tickets and counts are stored by position, so a new field goes last and has a default.
- A key added to an event stays out of the id derived from its content, or replays would count twice.
- Any other change raises `FORMAT` in `store/base.py`, brings a migration, and adds a folder here with
  `python -m tests.releases.record`.
"""
