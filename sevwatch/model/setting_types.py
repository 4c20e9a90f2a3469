"""URLs and keys as settings hold them, checked when they are read."""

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


def _token(secret: SecretStr) -> SecretStr:
    text = secret.get_secret_value().strip()
    if not (text and text.isascii() and text.isprintable()):
        raise ValueError("it is empty, or holds a character that no key has; copy it again")
    return SecretStr(text)


Url = Annotated[str, AfterValidator(whole_url)]
SecretUrl = Annotated[SecretStr, AfterValidator(lambda url: SecretStr(whole_url(url.get_secret_value())))]
Token = Annotated[SecretStr, AfterValidator(_token)]
