"""Improving the rubric from what reviewers overrode: the report, suggested rules, backtests and training.

Most of it is arithmetic on any history, file or live. `approval`, `override_index`, `recheck`,
`rubric_changes`, `score_entry`, `topic` and `weekly_report` read and change a live deployment, and `topic`
reads Kafka.
"""
