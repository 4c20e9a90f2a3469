"""Error rates and the five metrics, estimated from random audits.

`audit_plan` says which tickets are audited, `samples` weighs the answers, and `error_rates` puts bounds on
them. All of it is arithmetic on the counts.
"""
