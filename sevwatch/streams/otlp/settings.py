"""Where an agent's traces hold what no OpenTelemetry convention names."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

_Attributes = Annotated[
    str, BeforeValidator(lambda names: ", ".join(map(str, names)) if isinstance(names, list) else names)
]
"""Comma-separated, or a list in the settings file. An earlier name is preferred."""


class OtlpSettings(BaseModel):
    otlp_ticket: _Attributes = Field(
        "ticket.id, ticket.key, ticket.number",
        description="In traces and logs, the names of the ticket's id.",
    )
    otlp_severity: _Attributes = Field(
        "triage.severity, triage.priority, ticket.severity, severity, severity_level, priority, "
        "ticket.priority",
        description="The names of the severity that the agent gave.",
    )
    otlp_confidence: _Attributes = Field(
        "triage.confidence, ticket.confidence, confidence, confidence_score",
        description="The names of its confidence, from 0 to 1.",
    )
    otlp_customer: _Attributes = Field(
        "ticket.customer_id, customer.id", description="The names of the customer's id, which erasure needs."
    )
    otlp_subject: _Attributes = Field(
        "ticket.subject, ticket.title", description="The names of the ticket's subject."
    )
    otlp_body: _Attributes = Field(
        "ticket.body, ticket.description, ticket.text, ticket.message",
        description="The names of the customer's words. Without one, the prompt's user messages are read.",
    )
    otlp_fields: _Attributes = Field(
        "ticket.fields, ticket.custom_fields, ticket",
        description="Attributes under these prefixes are the ticket's fields, such as `ticket.tags`.",
    )
