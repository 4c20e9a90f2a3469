"""Settings, wiring and background jobs."""
