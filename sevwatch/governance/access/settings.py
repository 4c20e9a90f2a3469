"""Credentials, the trusted proxy, and how long the audit log is kept."""

from functools import cached_property
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Literal, Self

from pydantic import BaseModel, Field, SecretStr, field_validator, model_validator

from sevwatch.governance.access.roles import PersonRole
from sevwatch.model.identity import tidy_name
from sevwatch.model.time import DAY, HOUR, Duration

_HOST = r"[A-Za-z0-9._-]+"


class AccessSettings(BaseModel):
    token: SecretStr | None = Field(
        None,
        min_length=16,
        description="A bearer token with the owner role. A token has at least 16 characters; `openssl"
        " rand -hex 32` makes a good one.",
    )
    ingest_token: SecretStr | None = Field(
        None, min_length=16, description="A bearer token that may only send events and ask the gate."
    )
    metrics_token: SecretStr | None = Field(
        None,
        min_length=16,
        description="The bearer token for /metrics. Unset, it is open, but not through a proxy.",
    )
    proxy_header: str | None = Field(
        None,
        pattern=r"^[A-Za-z0-9-]+$",
        description="The header in which a trusted proxy names the person. Two values, or one with a"
        " comma, are refused, and a valid token takes precedence.",
    )
    proxy_peers: str | None = Field(
        None,
        description="Comma-separated addresses or networks from which that header is believed."
        " `X-Forwarded-For` is never consulted.",
    )
    proxy_roles: dict[str, PersonRole] = Field({}, description="The role of each name the proxy may send.")
    proxy_default_role: PersonRole | Literal["none"] = Field(
        "none", description="The role of any other name; `none` refuses them."
    )
    allowed_hosts: str | None = Field(
        None,
        pattern=f"^{_HOST}(, ?{_HOST})*$",
        description="Comma-separated host names, without ports, that the service answers to besides IP"
        " addresses, `localhost` and the host of `public_url`. Any other gets 403. Off"
        " loopback, the machine's own name, probes, /metrics and requests with a bearer token"
        " are let through too.",
    )
    session_length: Duration = Field(
        12.0 * HOUR,
        description="How long a browser stays signed in. Its cookie is `HttpOnly` and `SameSite=Lax`, and"
        " `Secure` over HTTPS.",
    )
    keep_audit_log: Duration = Field(
        400.0 * DAY,
        description="How long an audit entry stays. Give `audit verify` the same value: it reports links"
        " that were cut sooner.",
    )
    compact_within: Duration = Field(
        1.0 * HOUR, description="How soon after an erasure event the store's files are rewritten."
    )

    @field_validator("token", "ingest_token", "metrics_token")
    @classmethod
    def _fits_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        """A secret read from a file often ends in a line break."""
        if token is None:
            return None
        text = token.get_secret_value().strip()
        if len(text) < 16 or not (text.isascii() and text.isprintable()):
            raise ValueError("a token must be 16 or more printable ASCII characters")
        return SecretStr(text)

    @field_validator("proxy_peers")
    @classmethod
    def _are_networks(cls, peers: str | None) -> str | None:
        if any(network.prefixlen == 0 for network in _networks(peers)):
            raise ValueError("that network holds every address, so anyone could give any name")
        return peers

    @field_validator("proxy_roles")
    @classmethod
    def _tidy_names(cls, roles: dict[str, PersonRole]) -> dict[str, PersonRole]:
        return {tidy_name(name) or "": role for name, role in roles.items()}

    @model_validator(mode="after")
    def _credentials_are_whole(self) -> Self:
        if bool(self.proxy_header) != bool(self.proxy_peers):
            raise ValueError("set SEVWATCH_PROXY_HEADER and SEVWATCH_PROXY_PEERS together")
        if self.token and self.token in (self.ingest_token, self.metrics_token):
            raise ValueError("SEVWATCH_TOKEN may do anything; give the other tokens values of their own")
        return self

    @cached_property
    def proxy_networks(self) -> list[IPv4Network | IPv6Network]:
        return _networks(self.proxy_peers)


def _networks(peers: str | None) -> list[IPv4Network | IPv6Network]:
    return [ip_network(peer.strip(), strict=False) for peer in peers.split(",")] if peers else []
