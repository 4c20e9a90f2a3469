"""State. `base` is the one protocol that SQLite and Redis implement; the rest is typed access on top."""
