"""What the hooks share: refusing the unsigned, and handing events in."""

import json
from collections.abc import Callable, Sequence

from fastapi import HTTPException, Request
from pydantic import SecretStr

from sevwatch.runtime.deployment import Deployment
from sevwatch.streams.helpdesks.changes import Raw
from sevwatch.streams.intake import Incoming, Result, admit, relayed_by
from sevwatch.web.bodies import read_body

_LONGEST_BODY = 5_000_000


async def signed_body(
    request: Request, service: str, secret: SecretStr | None, is_signed: Callable[[str, bytes], bool]
) -> bytes:
    if secret is None:
        raise HTTPException(404, f"no signing secret is set for {service}")
    body = await read_body(request, _LONGEST_BODY)
    if not is_signed(secret.get_secret_value(), body):
        raise HTTPException(401, "the signature is missing, wrong or too old")
    return body


def relay(deployment: Deployment, service: str, events: Sequence[Raw]) -> tuple[list[Incoming], list[Result]]:
    """An event that cannot be used becomes a dead letter."""
    reader, wall = deployment.loop.reader(), deployment.loop.wall()
    incoming = [
        admit(json.dumps(e, ensure_ascii=False).encode(), relayed_by(service), reader, wall) for e in events
    ]
    return incoming, deployment.intake.submit(incoming) if incoming else []
