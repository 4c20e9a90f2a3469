"""Who is who in a helpdesk, what counts as an escalation, and whether priorities are written back."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from sevwatch.model.events import Name
from sevwatch.model.identity import account_name
from sevwatch.model.setting_types import Token, Url
from sevwatch.model.severity import Severity

_JIRA_PRIORITIES: dict[str, Severity] = {
    "Highest": "P1",
    "High": "P2",
    "Medium": "P3",
    "Low": "P4",
    "Lowest": "P4",
    "Blocker": "P1",
    "Critical": "P2",
    "Major": "P3",
    "Minor": "P4",
    "Trivial": "P4",
}


def _joined(value: object) -> object:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value) if isinstance(value, int) else value


Names = Annotated[str, BeforeValidator(_joined)]
"""Comma-separated, or a list in the settings file."""


def is_among(names: str, *candidates: object) -> bool:
    known = {name.strip().casefold() for name in names.split(",")} - {""}
    return any(str(each).strip().casefold() in known for each in candidates if each is not None)


class HelpdeskSettings(BaseModel):
    zendesk_webhook_secret: Token | None = Field(None, description="Switches `/v1/hooks/zendesk` on.")
    zendesk_agent_accounts: Names = Field("", description="The user ids that the AI agent acts as.")
    zendesk_own_account: Names = Field("", description="The user id that sevwatch writes back as.")
    zendesk_escalation_groups: Names = Field("", description="Ids of the groups that mean escalated.")
    zendesk_escalation_statuses: Names = Field("", description="Ids of custom statuses that mean escalated.")
    zendesk_url: Url | None = Field(None, description="`https://NAME.zendesk.com`: links and write-back.")
    zendesk_client_id: Token | None = Field(None, description="The OAuth client that writes back.")
    zendesk_client_secret: Token | None = Field(None, description="Its secret.")
    jira_webhook_secret: Token | None = Field(None, description="Switches `/v1/hooks/jira` on.")
    jira_agent_accounts: Names = Field("", description="The account ids that the AI agent acts as.")
    jira_own_account: Names = Field("", description="The account id that sevwatch writes back as.")
    jira_escalation_statuses: Names = Field("Escalated", description="Statuses that mean escalated.")
    jira_escalation_groups: Names = Field("", description="Teams, components or assignees that mean it.")
    jira_priorities: dict[str, Severity] = Field(
        _JIRA_PRIORITIES, description="Priority names as severities. Write-back uses the first of each."
    )
    jira_url: Url | None = Field(None, description="`https://NAME.atlassian.net`: links and write-back.")
    jira_email: Token | None = Field(None, description="The address of the account that writes back.")
    jira_api_token: Token | None = Field(None, description="Its API token.")
    write_back: Literal["zendesk", "jira"] | None = Field(
        None, description="The helpdesk in which sevwatch raises priorities. Unset, it changes none."
    )
    write_back_on: Literal["ruling", "rule"] = Field(
        "ruling", description="ruling: after review. rule: also as soon as an enforced rule fires."
    )
    slack_reviewers: Names = Field(
        "", description="Slack user ids that may confirm or dismiss, or `all`. Unset: the `reviewer_names`."
    )
    reviewer_names: dict[str, Name] = Field(
        default={}, description="A name for each `slack:ID`, `zendesk:ID` or `jira:ID`: one person, one vote."
    )

    @model_validator(mode="after")
    def _helpdesks_are_whole(self) -> Self:
        needs = {
            "zendesk_webhook_secret": ["zendesk_agent_accounts"],
            "jira_webhook_secret": ["jira_agent_accounts"],
            "write_back": ["zendesk_url", "zendesk_client_id", "zendesk_client_secret", "zendesk_own_account"]
            if self.write_back == "zendesk"
            else ["jira_url", "jira_email", "jira_api_token", "jira_own_account"],
        }
        for name, others in needs.items():
            missing = [f"SEVWATCH_{other.upper()}" for other in others if not getattr(self, other)]
            if getattr(self, name) and missing:
                raise ValueError(f"SEVWATCH_{name.upper()} needs {', '.join(missing)} too")
        for own, agents in (
            (self.zendesk_own_account, self.zendesk_agent_accounts),
            (self.jira_own_account, self.jira_agent_accounts),
        ):
            if is_among(agents, *own.split(",")):
                raise ValueError(
                    "sevwatch and the agent need helpdesk accounts of their own, not the same one"
                )
        return self

    def person(self, service: str, account: str) -> str:
        return account_name(service, account, self.reviewer_names)

    def reviews_in_slack(self, account: str) -> bool:
        """Anyone can be in a channel, and one who also reviews under another name would have two votes."""
        if self.slack_reviewers:
            return is_among(self.slack_reviewers, account, "all")
        return f"slack:{account}" in self.reviewer_names
