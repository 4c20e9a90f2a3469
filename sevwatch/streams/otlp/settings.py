"""Where an agent's traces hold what no OpenTelemetry convention names. An earlier name is preferred."""

from pydantic import BaseModel, Field

from sevwatch.model.setting_types import Names


class OtlpSettings(BaseModel):
    otlp_ticket: Names = Field(
        "ticket.id, ticket.key, ticket.number",
        description="In traces and logs, the names of the ticket's id.",
    )
    otlp_severity: Names = Field(
        "triage.severity, triage.priority, ticket.severity, severity, severity_level, priority, "
        "ticket.priority",
        description="The names of the severity that the agent gave.",
    )
    otlp_confidence: Names = Field(
        "triage.confidence, ticket.confidence, confidence, confidence_score",
        description="The names of its confidence, from 0 to 1.",
    )
    otlp_customer: Names = Field(
        "ticket.customer_id, customer.id", description="The names of the customer's id, which erasure needs."
    )
    otlp_subject: Names = Field(
        "ticket.subject, ticket.title", description="The names of the ticket's subject."
    )
    otlp_body: Names = Field(
        "ticket.body, ticket.description, ticket.text, ticket.message",
        description="The names of the customer's words. Without one, the prompt's user messages are read.",
    )
    otlp_fields: Names = Field(
        "ticket.fields, ticket.custom_fields, ticket",
        description="Attributes under these prefixes are the ticket's fields, such as `ticket.tags`.",
    )
