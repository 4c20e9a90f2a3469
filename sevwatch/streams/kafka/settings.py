"""How to reach Kafka, and the topics' names."""

import ssl
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, SecretStr, field_validator, model_validator

from sevwatch.model.errors import UserError
from sevwatch.model.setting_types import with_ports
from sevwatch.model.time import Duration

_TOPIC = r"[A-Za-z0-9._-]{1,249}"
_DEFAULT_PORT = 9092
TopicName = Annotated[str, Field(pattern=f"^{_TOPIC}$")]


class KafkaSettings(BaseModel):
    kafka_brokers: str | None = Field(None, description="Comma-separated `host:port` of some brokers.")
    kafka_topics: str = Field(
        "triage.events",
        pattern=f"^{_TOPIC}(, ?{_TOPIC})*$",
        description="Comma-separated topics to read. `serve` writes to the first. One that is missing is"
        " created with 12 partitions, and an output topic with 3.",
    )
    kafka_findings_topic: TopicName = Field(
        "sevwatch.findings",
        description="Gets each new or changed finding as `/v1/findings` gives it, keyed by its ticket's"
        " id or else its own. Records can repeat: de-duplicate on `id` and `status`. A"
        " finding's last record has its current status.",
    )
    kafka_refinement_topic: TopicName = Field(
        "sevwatch.rubric-refinement",
        description="Gets each override, keyed by its ticket's id: `id`, `status`, `ticket_id`, `at`,"
        " `agent_id`, `from`, `to`, `reviewers`, `reason`, `rules`, `rubric_version`,"
        " `annotation`, `synthetic`.",
    )
    kafka_dead_letter_topic: TopicName = Field(
        "sevwatch.dead-letters",
        description="Gets each unreadable record, keyed by the letter's id: `id`, `at`, `origin`"
        " (`topic/partition@offset`), `reason`, `ticket_id`, `raw` (the first 64 KiB),"
        " `truncated`.",
    )
    kafka_group: str = Field("sevwatch", min_length=1, description="The workers' consumer group.")
    kafka_session_timeout: Duration = Field(
        10.0, description="How long a silent worker keeps its partitions."
    )
    kafka_stall_timeout: Duration = Field(
        120.0,
        description="How long a worker may be behind without progress before its health fails. Keep it"
        " above the producers' transaction time-out.",
    )
    worker_port: int | None = Field(
        None, ge=0, le=65535, description="A worker's probes and metrics. Unset: 8081, or else a free port."
    )
    kafka_tls: bool | None = Field(
        None, description="Use TLS. Unset, a password turns it on. A CA or certificate file always does."
    )
    kafka_ca_file: Path | None = Field(
        None,
        description="PEM file of the authorities to trust. Certificates and host names are always verified.",
    )
    kafka_cert_file: Path | None = Field(None, description="PEM client certificate, for mutual TLS.")
    kafka_key_file: Path | None = Field(None, description="Unencrypted PEM key of the client certificate.")
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = Field(
        "PLAIN", description="`PLAIN`, `SCRAM-SHA-256` or `SCRAM-SHA-512`, if a user name is set."
    )
    kafka_username: str | None = Field(None, description="The SASL user name.")
    kafka_password: SecretStr | None = Field(None, description="The SASL password.")

    @field_validator("kafka_brokers")
    @classmethod
    def _with_ports(cls, brokers: str | None) -> str | None:
        return with_ports(brokers, "broker", _DEFAULT_PORT)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.kafka_username) != bool(self.kafka_password):
            raise ValueError("set SEVWATCH_KAFKA_USERNAME and SEVWATCH_KAFKA_PASSWORD together")
        if self.kafka_key_file and not self.kafka_cert_file:
            raise ValueError("SEVWATCH_KAFKA_KEY_FILE needs SEVWATCH_KAFKA_CERT_FILE")
        if looped := set(self.input_topics) & set(self.output_topics):
            raise ValueError(f"sevwatch writes to {looped.pop()}, so it cannot be in SEVWATCH_KAFKA_TOPICS")
        return self

    @property
    def input_topics(self) -> list[str]:
        return list(dict.fromkeys(topic.strip() for topic in self.kafka_topics.split(",")))

    @property
    def output_topics(self) -> list[str]:
        return [self.kafka_findings_topic, self.kafka_refinement_topic, self.kafka_dead_letter_topic]

    def kafka_connection(self) -> dict[str, Any]:
        """Keyword arguments that aiokafka's and kafka-python's clients both take."""
        if not self.kafka_brokers:
            raise UserError("no Kafka is set; set SEVWATCH_KAFKA_BROKERS to host:port")
        tls = self._tls()
        options: dict[str, Any] = {"bootstrap_servers": self.kafka_brokers.split(","), "ssl_context": tls}
        protocol = "SSL" if tls else "PLAINTEXT"
        if self.kafka_password:
            protocol = f"SASL_{protocol}"
            options["sasl_mechanism"] = self.kafka_sasl_mechanism
            options["sasl_plain_username"] = self.kafka_username
            options["sasl_plain_password"] = self.kafka_password.get_secret_value()
        return options | {"security_protocol": protocol, "client_id": "sevwatch"}

    def _tls(self) -> ssl.SSLContext | None:
        wanted = self.kafka_password is not None if self.kafka_tls is None else self.kafka_tls
        if not (wanted or self.kafka_ca_file or self.kafka_cert_file):
            return None
        path = self.kafka_ca_file
        try:
            context = ssl.create_default_context(cafile=path)
            if path := self.kafka_cert_file:
                context.load_cert_chain(path, self.kafka_key_file, password="")
        except OSError as error:
            raise UserError(f"cannot use {path} for Kafka's TLS: {error}; give an unencrypted PEM") from None
        return context
