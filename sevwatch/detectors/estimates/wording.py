"""What the five metrics are called in the terminal, the report and the console."""

METRIC_NAMES = {
    "severity_misclassification_rate_percent": ("Misclassified, by audit", "needs random audits"),
    "p1_misclassification_rate_percent": ("True P1s missed", "needs random audits"),
    "reviewer_agreement_rate_percent": ("Reviewers agree", "needs two blind reviews of a ticket"),
    "escalation_speed_by_severity_sla_met_percent": ("Escalated in time", "no clock could be judged"),
    "severity_classification_confidence_avg": ("Mean confidence", "no call has a confidence"),
}
"""Each metric's title, and what is lacking while it has no value."""
