"""The monitor over files: gather every fact, then judge each ticket once, at the final clock."""
