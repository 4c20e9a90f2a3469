"""Request bodies, within stated limits."""

import codecs
import json
import zlib
from collections.abc import Mapping
from io import BytesIO
from itertools import islice

import msgspec
from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from sevwatch.model.decoding import MAX_NESTING, InvalidEvent, envelope, load_json

MAX_BODY_BYTES = 10_000_000
MAX_OTLP_BYTES = 32 * 2**20
"""An exporter sends 512 spans at once, each with its prompt, and does not split a batch that is refused."""
MAX_EVENTS = 10_000
_GZIP_SLICE = 8192

_split_array = msgspec.json.Decoder(list[msgspec.Raw]).decode
_one_value = msgspec.json.Decoder(msgspec.Raw).decode


async def read_body(request: Request, limit: int = MAX_BODY_BYTES) -> bytes:
    """The body, unpacked if it came as gzip. The limit holds for both forms."""
    too_large = HTTPException(413, f"the body is over the limit of {limit:,} bytes")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    encoding = request.headers.get("content-encoding", "identity").lower()
    if encoding not in ("identity", "gzip"):
        raise HTTPException(415, "Content-Encoding must be gzip, or absent")
    plain = await run_in_threadpool(_gunzip, bytes(body), limit + 1) if encoding == "gzip" else bytes(body)
    if len(plain) > limit:
        raise too_large
    return plain


def split_events(body: bytes, headers: Mapping[str, str]) -> list[bytes]:
    """One event, an array or JSON Lines, as the bytes of each event. None is checked yet."""
    body = body.removeprefix(codecs.BOM_UTF8).strip()
    if "ce-specversion" in headers:
        return [envelope({name[3:]: headers[name] for name in headers if name.startswith("ce-")}, body)]
    events = _array(body) if body.startswith(b"[") else _lines(body)
    if not events:
        raise HTTPException(400, "the body holds no event")
    if len(events) > MAX_EVENTS:
        raise HTTPException(413, f"over {MAX_EVENTS:,} events in one request; send them in several")
    return events


def _gunzip(packed: bytes, most: int) -> bytes:
    """In slices, because zlib copies all the input that follows a member's end."""
    plain, member, members = bytearray(), None, 0
    for start in range(0, len(packed), _GZIP_SLICE):
        rest = packed[start : start + _GZIP_SLICE]
        while rest:
            if member is None or member.eof:
                member, members = zlib.decompressobj(zlib.MAX_WBITS | 16), members + 1
            if members > MAX_EVENTS:
                raise HTTPException(413, f"the gzip body has over {MAX_EVENTS:,} members; pack it as one")
            try:
                plain += member.decompress(rest, most - len(plain))
            except zlib.error:
                raise HTTPException(400, "the body is not gzip") from None
            if len(plain) >= most:
                return bytes(plain)
            rest = member.unused_data
    if member and not member.eof:
        raise HTTPException(400, "the gzip body is cut short")
    return bytes(plain)


def _array(body: bytes) -> list[bytes]:
    try:
        return [bytes(item) for item in _split_array(body)[: MAX_EVENTS + 1]]
    except (msgspec.DecodeError, RecursionError):
        pass
    # Strict JSON has no NaN, but an agent's confidence may be one, and that must not cost the whole array.
    try:
        return [json.dumps(item).encode() for item in load_json(body, MAX_NESTING + 1)[: MAX_EVENTS + 1]]
    except InvalidEvent as error:
        raise HTTPException(400, str(error)) from None


def _lines(body: bytes) -> list[bytes]:
    lines = list(islice(filter(None, map(bytes.strip, BytesIO(body))), MAX_EVENTS + 1))
    if len(lines) < 2 or lines[0].endswith(b"}"):
        return lines
    # Either one event spread over several lines, or JSON Lines with a broken first line.
    try:
        return [bytes(_one_value(body))]
    except (msgspec.DecodeError, RecursionError):
        whole = any(line.startswith(b"{") and line.endswith(b"}") for line in lines)
        return lines if whole else [body]
