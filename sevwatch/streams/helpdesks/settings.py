"""The helpdesks that sevwatch knows, and their settings together."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from sevwatch.model.setting_types import Names, is_among
from sevwatch.streams.helpdesks.base import Connector
from sevwatch.streams.helpdesks.intercom import Intercom, IntercomSettings
from sevwatch.streams.helpdesks.jira import Jira, JiraSettings
from sevwatch.streams.helpdesks.zendesk import Zendesk, ZendeskSettings

HELPDESKS: dict[str, type[Connector[Any]]] = {each.name: each for each in (Zendesk, Jira, Intercom)}


class HelpdeskSettings(ZendeskSettings, JiraSettings, IntercomSettings):
    write_back: str | None = Field(
        None, description=f"Where sevwatch raises priorities: {', '.join(HELPDESKS)}. Unset, it changes none."
    )
    write_back_on: Literal["ruling", "rule"] = Field(
        "ruling", description="ruling: after review. rule: also as soon as an enforced rule fires."
    )
    slack_reviewers: Names = Field(
        "", description="Slack user ids that may confirm or dismiss, or `all`. Unset: the `reviewer_names`."
    )

    @model_validator(mode="after")
    def _helpdesks_are_whole(self) -> Self:
        if self.write_back is not None and self.write_back not in HELPDESKS:
            raise ValueError(f"SEVWATCH_WRITE_BACK must be one of {', '.join(HELPDESKS)}")
        for name, kind in HELPDESKS.items():
            helpdesk = kind(self)
            own = helpdesk.setting("own_account")
            missing = helpdesk.missing_credentials() + ([] if own else [f"{name}_own_account"])
            if self.write_back == name and missing:
                raise ValueError(f"SEVWATCH_WRITE_BACK needs {', '.join(map(variable, missing))} too")
            if is_among(helpdesk.setting("agent_accounts"), *own.split(",")):
                raise ValueError(
                    "sevwatch and the agent need helpdesk accounts of their own, not the same one"
                )
        return self

    def reviews_in_slack(self, account: str) -> bool:
        """Anyone can be in a channel, and one who also reviews under another name would have two votes."""
        if self.slack_reviewers:
            return is_among(self.slack_reviewers, account, "all")
        return f"slack:{account}" in self.reviewer_names


def variable(setting: str) -> str:
    return f"SEVWATCH_{setting.upper()}"
