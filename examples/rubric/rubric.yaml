# The rubric of compose.yaml. The running cluster follows your edits.
extends: [default]
version: local-1
