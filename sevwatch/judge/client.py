"""One question to an OpenAI-compatible API, within one limit for the whole exchange."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from typing import Literal

import httpx
import msgspec
from msgspec import Struct

from sevwatch.failures.repairs import Failure, FailureClass, symptom_of
from sevwatch.judge.prompt import request_body
from sevwatch.judge.settings import JudgeSettings
from sevwatch.model.events import Verdict
from sevwatch.model.facts import Text

_LONGEST_REPLY = 256_000
_LONGEST_PAUSE = 300.0
_PAUSE_AFTER_429 = 10.0


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


class _Answer(Struct):
    verdict: Literal["emergency", "unsure", "routine"]


class Judge:
    """For one thread. It is asynchronous inside, since only a cancellation ends a reply that drips."""

    def __init__(self, settings: JudgeSettings) -> None:
        assert settings.judge_url
        self.model = (settings.judge_model or "").strip()
        self._timeout = settings.judge_timeout
        base, mark, query = settings.judge_url.get_secret_value().partition("?")
        self._url = base.rstrip("/").removesuffix("/chat/completions") + "/chat/completions" + mark + query
        headers = {"Accept-Encoding": "identity"}
        if settings.judge_key:
            headers["Authorization"] = f"Bearer {settings.judge_key.get_secret_value().strip()}"
        self._loop = asyncio.new_event_loop()
        self._client = httpx.AsyncClient(headers=headers, timeout=None)

    def ask(self, texts: Sequence[Text], own_emergencies: Iterable[str], within: float) -> Verdict:
        """Raises `Failure`, whose message holds nothing of the address, the key or the reply."""
        body, limit = request_body(self.model, texts, own_emergencies), min(within, self._timeout)
        try:
            return _verdict(self._loop.run_until_complete(asyncio.wait_for(self._post(body), limit)))
        except TimeoutError:
            raise Failure("timeout", f"the judge gave no whole answer in {round(limit, 1):g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Failure(
                "timeout",
                f"the connection to the judge failed ({type(error).__name__})",
                symptom="no_connection",
            ) from None

    def close(self) -> None:
        self._loop.run_until_complete(self._client.aclose())
        self._loop.run_until_complete(self._loop.shutdown_asyncgens())
        self._loop.close()

    async def _post(self, body: object) -> bytes:
        async with self._client.stream("POST", self._url, json=body) as response:
            if response.status_code != 200:
                raise _refusal(response)
            reply = b""
            async for piece in response.aiter_raw():
                reply += piece
                if len(reply) > _LONGEST_REPLY:
                    raise Failure("malformed_output", f"the judge's reply is over {_LONGEST_REPLY:,} bytes")
            return reply


def _refusal(response: httpx.Response) -> Failure:
    status, asked = response.status_code, response.headers.get("retry-after", "")
    pause = _PAUSE_AFTER_429 if status == 429 else None
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", asked):
        pause = min(float(asked), _LONGEST_PAUSE)
    kind: FailureClass
    if status in (408, 429) or status >= 500:
        kind, advice = "timeout", ""
    elif status in (401, 403):
        kind, advice = "authorization", "; check SEVWATCH_JUDGE_KEY"
    else:
        kind, advice = "malformed_output", "; check SEVWATCH_JUDGE_URL and SEVWATCH_JUDGE_MODEL"
    return Failure(
        kind, f"the judge answered HTTP {status}{advice}", retry_after=pause, symptom=symptom_of(status)
    )


def _verdict(reply: bytes) -> Verdict:
    try:
        [choice] = msgspec.json.decode(reply, type=_Completion).choices
        if choice.finish_reason == "length":
            raise Failure("malformed_output", "the judge's answer was cut off; use a model that reasons less")
        # llama.cpp's grammar lets a model put its answer in a code fence.
        answer = (choice.message.content or "").strip().removeprefix("```json").removesuffix("```")
        return msgspec.json.decode(answer, type=_Answer).verdict
    except (ValueError, msgspec.MsgspecError, RecursionError):
        raise Failure("malformed_output", "the judge's answer is not a verdict in the given schema") from None
