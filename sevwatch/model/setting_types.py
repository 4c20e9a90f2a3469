"""URLs, addresses, keys and lists of names as settings hold them, checked when they are read."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, SecretStr


def names_in(names: str) -> list[str]:
    """The entries of a comma-separated list."""
    return list(filter(None, map(str.strip, names.split(","))))


def is_among(names: str, *candidates: object) -> bool:
    """Whether a comma-separated list holds one of the candidates, whatever its case."""
    known = names_in(names.casefold())
    return any(str(each).strip().casefold() in known for each in candidates if each is not None)


def revealed(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""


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
    for address in names_in(text or ""):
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


def _joined(value: object) -> object:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value) if isinstance(value, int) else value


Names = Annotated[str, BeforeValidator(_joined)]
"""Comma-separated, or a list in the settings file."""
Url = Annotated[str, AfterValidator(whole_url)]
SecretUrl = Annotated[SecretStr, AfterValidator(lambda url: SecretStr(whole_url(url.get_secret_value())))]
Token = Annotated[SecretStr, AfterValidator(_token)]
