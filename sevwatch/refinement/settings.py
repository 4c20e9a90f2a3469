"""What may close an alert about the agent, and when the override report goes out."""

from typing import Literal

from pydantic import Field

from sevwatch.alerts.settings import AlertSettings
from sevwatch.streams.kafka.settings import KafkaSettings

Closing = Literal["recovered", "recovered_after_action", "contained"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


class RefinementSettings(KafkaSettings, AlertSettings):
    """With Kafka's, for the topic of overrides, and the alerts', for sending the weekly report."""

    closing_verdicts: tuple[Closing, ...] = Field(
        ("recovered",),
        description="The verdicts that close an alert about the agent: `recovered`, `recovered_after_action`,"
        " `contained`. With `[]` only a person can.",
    )
    override_report_day: Weekday | Literal["never"] = Field(
        "mon", description="The day on which the week's override report goes to Slack, or `never`."
    )
    override_report_hour: int = Field(8, ge=0, le=23, description="Its hour, in UTC.")
