"""Access, the audit log, retention and erasure."""
