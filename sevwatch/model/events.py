"""The events sevwatch reads. `sevwatch.model.decoding` turns bytes into these."""

from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints

from sevwatch.model.annotation import Annotation

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=256)]
Author = Literal["customer", "staff", "bot"]
Status = Literal["open", "pending", "resolved"]
Outcome = Literal["action_taken", "no_action", "duplicate"]
Purpose = Literal["override", "audit", "calibration"]
Cause = Literal["agent_error", "severity_changed"]
Verdict = Literal["emergency", "unsure", "routine", "failed"]
Role = Literal["reviewer", "expert"]
Action = Literal["pause", "resume", "fix", "rollback", "model_switch"]


class _Event(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, ser_json_inf_nan="constants")

    at: AwareDatetime
    id: Name | None = Field(
        None,
        description="A second event with this id on the same ticket is a duplicate. Without it the"
        " content decides.",
    )
    seq: int = Field(0, ge=-(2**63), lt=2**63, description="Orders a ticket's events with the same `at`.")
    synthetic: bool = Field(False, description="A test event: checked like any other, counted in no rate.")


class _TicketEvent(_Event):
    ticket_id: Name

    @property
    def key(self) -> str:
        """What the event is about. Events with one key belong in one partition."""
        return self.ticket_id


class _WithContent(_TicketEvent):
    subject: str | None = None
    body: str | None = None
    fields: dict[str, Any] | None = Field(
        None, description="A flat object of the team's own data. A later value replaces an earlier one."
    )
    customer_id: Name | None = None
    url: str | None = Field(None, max_length=2048)


class TicketOpened(_WithContent):
    """A customer opened a ticket."""

    type: Literal["ticket.opened"] = "ticket.opened"
    default_severity: Name | None = Field(None, description="The agent's call, if it makes no other in time.")


class TicketClassified(_WithContent):
    """The agent called a severity. An unusable severity or confidence is a finding, not a rejection."""

    type: Literal["ticket.classified"] = "ticket.classified"
    severity: Any = Field(None, description="P1 to P4, or one of the rubric's aliases.")
    confidence: Any = Field(None, description="From 0 to 1.")
    reasoning: str | None = None
    agent_id: Name | None = None
    model: Name | None = None
    prompt_version: Name | None = None
    started_at: AwareDatetime | None = Field(None, description="When the agent began, for recovery verdicts.")
    opened_at: AwareDatetime | None = Field(
        None,
        description="When the ticket was received, which starts its clock. It is ignored if it is after"
        " `at`, or over ten years before.",
    )


class TicketMessage(_TicketEvent):
    """Someone wrote on the ticket. Only the customer's words are evidence."""

    type: Literal["ticket.message"] = "ticket.message"
    body: str
    author: Author = Field("customer", description="By default, the customer.")
    fields: dict[str, Any] | None = Field(
        None, description="Changed fields. `tags: []` removes the last tag."
    )


class TicketEscalated(_TicketEvent):
    """The ticket was handed to the people who must act on it."""

    type: Literal["ticket.escalated"] = "ticket.escalated"
    to: Name | None = None
    by: Name | None = None
    severity: Name | None = Field(None, description="The level it was handed over at.")


class TicketStatus(_TicketEvent):
    """The ticket was opened again, set to wait for the customer, or resolved."""

    type: Literal["ticket.status"] = "ticket.status"
    status: Status
    author: Author = Field("staff", description="By default, staff.")
    outcome: Outcome | None = None


class TicketMerged(_TicketEvent):
    """The ticket was merged into another, which takes over its clock."""

    type: Literal["ticket.merged"] = "ticket.merged"
    into: Name


class TicketReviewed(_TicketEvent):
    """A person said what the severity should be."""

    type: Literal["ticket.reviewed"] = "ticket.reviewed"
    reviewer: Name
    severity: Name
    reason: str | None = None
    purpose: Purpose = "override"
    role: Role = "reviewer"
    annotation: Annotation | None = None
    audit_probability: float | None = Field(
        None, gt=0, le=1, description="Counts in `sevwatch check` only. The service draws its own audits."
    )
    session: Name | None = Field(None, description="The calibration session the review belongs to.")
    relayed_by: Name | None = Field(
        None, description="Set by the service: the token or helpdesk that vouched for `reviewer`."
    )
    cause: Cause | None = Field(
        None,
        description="Why the severity differs from the call. Without it, the ticket's history decides. To"
        " change only this, send the review again with a later `at`.",
    )
    corrects: Name | None = Field(
        None, description="The id of this reviewer's last review, if that was a slip. This takes its place."
    )


class TicketJudged(_TicketEvent):
    """The judge gave its verdict on a suspect, or failed to. sevwatch makes these itself."""

    type: Literal["ticket.judged"] = "ticket.judged"
    about: Name = Field(description="The id of the latest alarming event that the judge was asked about.")
    verdict: Verdict
    holds_page: bool = Field(False, description="With `routine`: hold the page down to a review.")
    model: Name | None = None


class AgentAction(_Event):
    """Someone paused, fixed or replaced the agent."""

    type: Literal["agent.action"] = "agent.action"
    agent_id: Name
    action: Action
    by: Name | None = None
    reason: str | None = None
    model: Name | None = None
    prompt_version: Name | None = None
    removes: Name | None = Field(
        None, description="Not a new action: the one with this id was a mistake. Not for an ingest token."
    )
    relayed_by: Name | None = Field(None, description="Set by the service: the token that vouched for `by`.")

    @property
    def key(self) -> str:
        return self.agent_id


class TicketErased(_TicketEvent):
    """Delete a ticket's text, and keep none that arrives for it later. Its findings and counts stay."""

    type: Literal["ticket.erased"] = "ticket.erased"
    by: Name | None = None
    redacts: Name | None = Field(None, description="Delete only the body of the event with this id.")


class CustomerErased(_Event):
    """Erase every ticket that names this customer in an event dated up to `at`, whenever it arrives."""

    type: Literal["customer.erased"] = "customer.erased"
    customer_id: Name
    by: Name | None = None

    @property
    def key(self) -> str:
        return self.customer_id


TicketEvent = (
    TicketOpened
    | TicketClassified
    | TicketMessage
    | TicketEscalated
    | TicketStatus
    | TicketMerged
    | TicketReviewed
    | TicketJudged
)
Erasure = TicketErased | CustomerErased
Event = TicketEvent | AgentAction | Erasure
