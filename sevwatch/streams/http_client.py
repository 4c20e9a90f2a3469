"""The one way in which sevwatch asks destinations and helpdesks, and what their answers mean."""

import asyncio
import ssl
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from functools import cache
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx
import msgspec

from sevwatch.failures.repairs import Failure, Symptom, symptom_of

_DEFAULT_RETRY_AFTER = 5.0
_SHARE_TO_CONNECT = 0.9
"""Giving up on a connection first tells a request that was never sent from one without an answer."""


class Unanswered(Failure):
    """The service may have acted on the request."""

    def __init__(
        self, message: str, *, retry_after: float | None = None, symptom: Symptom | None = None
    ) -> None:
        super().__init__("timeout", message, retry_after=retry_after, symptom=symptom)


class Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: float | None
    headers: Mapping[str, str] = {}

    def json(self) -> dict[str, Any]:
        try:
            return msgspec.json.decode(self.body, type=dict[str, Any])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise Failure("malformed_output", "the answer is not a JSON object") from None


class HttpClient:
    """For one thread at a time."""

    def __init__(self, url: str, timeout: float, longest_answer: int = 2_000_000) -> None:
        self.url, self._timeout, self._longest_answer = url, timeout, longest_answer
        # A socket's time-out starts afresh with every byte. Only a task can be cancelled as a whole.
        self._loop = asyncio.new_event_loop()
        self._client = httpx.AsyncClient(
            timeout=httpx.Timeout(None, connect=timeout * _SHARE_TO_CONNECT),
            verify=_certificates(),
            trust_env=not _is_local(url),
            headers={"User-Agent": "sevwatch", "Accept-Encoding": "identity"},
        )

    def close(self) -> None:
        if not (self._loop.is_closed() or self._loop.is_running()):
            self._loop.run_until_complete(self._client.aclose())
            self._loop.run_until_complete(self._loop.shutdown_asyncgens())
            self._loop.close()

    def ask(self, method: str, url: str, body: object = None, headers: Mapping[str, str] = {}) -> Reply:
        """No error names the URL, which may be a credential. Redirects are not followed."""
        content = body if isinstance(body, bytes | None) else msgspec.json.encode(body)
        sent = {"Content-Type": "application/json; charset=utf-8", **headers} if content else headers
        try:
            return self._loop.run_until_complete(self._exchange(method, url, content, sent))
        except TimeoutError:
            raise Unanswered("no whole answer in time") from None
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            cause = "its certificate is not trusted" if "CERTIFICATE" in str(error) else type(error).__name__
            raise Failure("timeout", f"could not connect: {cause}", symptom="no_connection") from None
        except httpx.HTTPError as error:
            raise Unanswered(f"no answer: {type(error).__name__}") from None
        except (httpx.InvalidURL, UnicodeError):
            raise Failure("authorization", "the URL or a credential is not usable") from None

    async def _exchange(
        self, method: str, url: str, content: bytes | None, headers: Mapping[str, str]
    ) -> Reply:
        received, request = bytearray(), self._client.stream(method, url, content=content, headers=headers)
        async with asyncio.timeout(self._timeout), request as response:
            async for chunk in response.aiter_raw():
                received += chunk
                if len(received) > self._longest_answer:
                    raise Unanswered("the answer did not end")
        retry_after = _seconds(response.headers.get("retry-after"))
        return Reply(response.status_code, bytes(received), retry_after, response.headers)


def accepted(answer: Reply, detail: str = "") -> Reply:
    """Raise the failure that a status stands for. The body is never quoted: it may repeat what was sent."""
    status = answer.status
    said = f"HTTP {status} {detail}".strip()
    if 200 <= status < 300:
        return answer
    if status == 429:
        raise Failure(
            "timeout", said, retry_after=answer.retry_after or _DEFAULT_RETRY_AFTER, symptom="rate_limit"
        )
    if status >= 500 or status == 408:
        raise Unanswered(said, retry_after=answer.retry_after, symptom=symptom_of(status))
    if status == 409:
        raise Failure("stale_state", said)
    if status in (401, 403, 404, 410) or status < 400:
        raise Failure("authorization", f"{said}; check the URL and the credentials")
    raise Failure("malformed_output", f"{said}; the payload was refused")


def _seconds(retry_after: str | None) -> float | None:
    """`Retry-After` is a number of seconds or a date."""
    if retry_after is None:
        return None
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return seconds if seconds > 0 else None


@cache
def _certificates() -> ssl.SSLContext:
    """Slow to load. `SSL_CERT_FILE` names other authorities to trust."""
    return httpx.create_ssl_context()


def _is_local(url: str) -> bool:
    """A proxy from the environment is no way to this machine."""
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
