"""The Prometheus endpoint."""

from fastapi import APIRouter, Request, Response
from prometheus_client import generate_latest

from sevwatch.runtime.metrics.scrape import Scraper
from sevwatch.web.context import Deployed

router = APIRouter()

# The library's own constant names format 1.0.0, and nothing here needs more than every scraper reads.
_TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"


@router.get("/metrics")
def metrics(request: Request, deployment: Deployed) -> Response:
    """The [metrics](#metrics), for Prometheus. It asks for `metrics_token` if that is set."""
    state = request.app.state
    if not hasattr(state, "scraper"):
        state.scraper = Scraper(deployment)
    return Response(generate_latest(state.scraper), media_type=_TEXT_FORMAT)
