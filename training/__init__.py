"""Training the shipped encoder. `python -m training` does all of it; docs/detection.md has the method."""
