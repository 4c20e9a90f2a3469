"""The connections to the Redis primary: at a fixed address, or wherever its Sentinels say that it is."""

from typing import Any
from urllib.parse import urlsplit

import hiredis
import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry
from redis.sentinel import MasterNotFoundError, Sentinel

from sevwatch.store.base import UnusableStore
from sevwatch.store.settings import RedisSettings

_TIMEOUT = 10.0
_SENTINEL_TIMEOUT = 1.0


class _Packer:
    """The client's own checks each argument in Python, which was a tenth of a worker's time."""

    def pack(self, name: str, *arguments: bytes | str | float) -> list[bytes]:
        command: Any = (*name.split(), *arguments)
        return [hiredis.pack_command(command)]


class _Sentinels(Sentinel):
    _primary: tuple[str, int] | None = None

    def discover_master(self, service_name: str) -> tuple[str, int]:
        """The library believes the first that answers, but one that was cut off still names the old primary.

        While none answers, no fail-over can be heard of, and the last primary is kept.
        """
        views: list[Any] = []
        errors = []
        for sentinel in self.sentinels:
            try:
                views.append(sentinel.sentinel_master(service_name))
            except redis.RedisError as error:
                errors.append(error)
        if latest := max(views, key=lambda view: int(view["config-epoch"]), default=None):
            self._primary = latest["ip"], latest["port"]
        if self._primary:
            return self._primary
        refused = any(isinstance(error, redis.AuthenticationError) for error in errors)
        causes = "; ".join(dict.fromkeys(map(str, errors)))
        raise (redis.AuthenticationError if refused else MasterNotFoundError)(
            f"no Sentinel names it: {causes}"
        )


def open_client(url: str, settings: RedisSettings) -> tuple[Any, str]:
    """A client that has not connected yet, and what to call the server in a message."""
    # The client must not resend: a commit whose reply was lost would be applied twice.
    options: dict[str, Any] = {
        "protocol": 2,
        "socket_timeout": _TIMEOUT,
        "socket_connect_timeout": _TIMEOUT,
        "socket_keepalive": True,
        "retry": Retry(NoBackoff(), 0),
        "command_packer": _Packer(),
    }
    try:
        parts = urlsplit(url)
        host = parts.netloc.rpartition("@")[2]
        if settings.redis_sentinels:
            # Not `parts.hostname`, which is in small letters.
            name = host.partition(":")[0]
            client = _through_sentinels(name, settings, options | parse_url(url))  # type: ignore[no-untyped-call]
            where = f"Redis {name} under the Sentinels at {settings.redis_sentinels}"
        else:
            client, where = redis.Redis.from_url(url, **options), f"Redis at {host or parts.path}"
        # The URL's options are only checked when a connection is made of them.
        pool = client.connection_pool
        pool.connection_class(**pool.connection_kwargs)
    except (ValueError, TypeError, redis.RedisError):
        raise UnusableStore(
            "the Redis URL is not usable; write redis://[user:password@]host:port/db, or rediss:// for"
            " TLS, with any special characters of the password percent-encoded"
        ) from None
    return client, where


def follow_primary(client: Any) -> None:
    """An old primary takes writes until it hears of its successor, so open connections must be dropped."""
    if isinstance(client.connection_pool, redis.SentinelConnectionPool):
        client.connection_pool.get_master_address()  # type: ignore[no-untyped-call]


def _through_sentinels(name: str, settings: RedisSettings, options: dict[str, Any]) -> Any:
    """The Sentinels share the primary's TLS options, and have a login of their own."""
    options["ssl"] = options.pop("connection_class", None) is redis.SSLConnection
    password = settings.redis_sentinel_password
    own = {key: value for key, value in options.items() if key.startswith("ssl")} | {
        "protocol": 2,
        "username": settings.redis_sentinel_username,
        "password": password and password.get_secret_value(),
        "socket_timeout": _SENTINEL_TIMEOUT,
        "socket_connect_timeout": _SENTINEL_TIMEOUT,
    }
    addresses = (address.rpartition(":") for address in (settings.redis_sentinels or "").split(","))
    sentinels = _Sentinels(
        [(host.strip("[]"), int(port)) for host, _, port in addresses], sentinel_kwargs=own
    )
    return sentinels.master_for(name, **options)
