"""Error rates, estimated from audits."""
