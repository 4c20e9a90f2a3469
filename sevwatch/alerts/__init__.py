"""From findings to people: `tracker` keeps incidents, and a `sender` brings each destination up to date."""
