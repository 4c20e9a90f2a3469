"""How a route gets at the deployment it serves."""

from typing import Annotated

from fastapi import Depends, Request

from sevwatch.runtime.deployment import Deployment


async def _deployment(request: Request) -> Deployment:
    deployment: Deployment = request.app.state.deployment
    return deployment


Deployed = Annotated[Deployment, Depends(_deployment)]
