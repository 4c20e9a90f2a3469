"""Records as JSON answers."""

from fastapi import Response
from msgspec import json


def as_response(record: object, status: int = 200) -> Response:
    return Response(json.encode(record), status, media_type="application/json")
