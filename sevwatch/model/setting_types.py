"""URLs, addresses and keys as settings hold them, checked when they are read."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, SecretStr


def whole_url(text: str) -> str:
    text = text.strip()
    try:
        parts = urlsplit(text)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not text.isprintable() or " " in text:
        raise ValueError("write a whole URL, starting with https:// or http://")
    return text


def with_ports(text: str | None, server: str, default_port: int) -> str | None:
    """Comma-separated addresses, each as `host:port`."""
    addresses = []
    for address in filter(None, map(str.strip, (text or "").split(","))):
        if "/" in address or "@" in address:
            raise ValueError(f"write each {server} as host:port, without a scheme or credentials")
        has_port = ":" in address.rpartition("]")[2]
        port = address.rpartition(":")[2]
        if has_port and not (port.isdecimal() and 0 < int(port) < 2**16):
            raise ValueError(f"{port!r} is not a port")
        addresses.append(address if has_port else f"{address}:{default_port}")
    return ",".join(addresses) or None


def _token(secret: SecretStr) -> SecretStr:
    text = secret.get_secret_value().strip()
    if not (text and text.isascii() and text.isprintable()):
        raise ValueError("it is empty, or holds a character that no key has; copy it again")
    return SecretStr(text)


Url = Annotated[str, AfterValidator(whole_url)]
SecretUrl = Annotated[SecretStr, AfterValidator(lambda url: SecretStr(whole_url(url.get_secret_value())))]
Token = Annotated[SecretStr, AfterValidator(_token)]
