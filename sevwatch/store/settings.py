"""How to reach Redis."""

from typing import Self

from pydantic import BaseModel, Field, SecretStr, field_validator, model_validator

from sevwatch.model.setting_types import with_ports

_SENTINEL_PORT = 26379


class RedisSettings(BaseModel):
    redis_url: SecretStr | None = Field(
        None,
        description="Replaces SQLite. `redis://`, or with TLS"
        " `rediss://user:password@host:6380/0?ssl_ca_certs=/path/ca.pem`. The `ssl_` options"
        " apply to Sentinels too, and the login does not.",
    )
    redis_prefix: str = Field("sevwatch", min_length=1, description="The start of every Redis key.")
    redis_sentinels: str | None = Field(
        None,
        description="Comma-separated `host:port` of the Sentinels. The URL's host is then the name that they"
        " know the primary by. While none answers, a process keeps the primary that it has,"
        " and a new one does not start. With TLS, the primary's certificate must name the"
        " address that they give: an IP address, unless they have `announce-hostnames yes`.",
    )
    redis_sentinel_username: str | None = Field(
        None, description="The user name for the Sentinels. It needs `sentinel|master`."
    )
    redis_sentinel_password: SecretStr | None = Field(None, description="The password for the Sentinels.")

    @field_validator("redis_sentinels")
    @classmethod
    def _sentinels_with_ports(cls, sentinels: str | None) -> str | None:
        return with_ports(sentinels, "Sentinel", _SENTINEL_PORT)

    @model_validator(mode="after")
    def _sentinels_are_whole(self) -> Self:
        if self.redis_sentinels and not self.redis_url:
            raise ValueError("name the Sentinels' primary too, as in SEVWATCH_REDIS_URL=redis://mymaster/0")
        if self.redis_sentinel_password and not self.redis_sentinels:
            raise ValueError("SEVWATCH_REDIS_SENTINEL_PASSWORD needs SEVWATCH_REDIS_SENTINELS")
        if self.redis_sentinel_username and not self.redis_sentinel_password:
            raise ValueError("SEVWATCH_REDIS_SENTINEL_USERNAME needs SEVWATCH_REDIS_SENTINEL_PASSWORD")
        return self
