"""What these routes share: records as JSON, and one long study of the history at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import Response
from msgspec import json

from sevwatch.streams.intake import Overloaded

_WAIT = 20.0
_studying = threading.Lock()


def as_response(record: object, status: int = 200) -> Response:
    return Response(json.encode(record), status, media_type="application/json")


@contextmanager
def studying() -> Iterator[None]:
    """These read every ticket in the process that also takes events, so they must not pile up."""
    if not _studying.acquire(timeout=_WAIT):
        raise Overloaded
    try:
        yield
    finally:
        _studying.release()
