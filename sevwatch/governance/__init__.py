"""Who may do what, and how long anything is kept: `access`, the audit log's checks, retention and erasure.

It reads and deletes in the store, and erases a ticket through the loop in `streams`. Audit entries are
written by `store.audit_log`, in the commit that they tell of.
"""
