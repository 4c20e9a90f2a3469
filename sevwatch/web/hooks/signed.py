"""What the hooks share: refusing the unsigned, and handing events in."""

from collections.abc import Callable, Sequence

from fastapi import HTTPException, Request
from pydantic import SecretStr

from sevwatch.runtime.deployment import Deployment
from sevwatch.streams.intake import Incoming, Result
from sevwatch.streams.payloads import Raw, admitted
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
    incoming = admitted(events, service, deployment.loop.reader(), deployment.loop.wall())
    return incoming, deployment.intake.submit(incoming) if incoming else []
