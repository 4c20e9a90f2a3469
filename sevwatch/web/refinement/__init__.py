"""The console pages and JSON routes of refinement. Each page and its route share one function."""
