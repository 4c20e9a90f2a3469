"""An OTLP request, in protobuf or JSON, as plain spans and log records."""

import base64
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.trace.v1.trace_pb2 import SPAN_FLAGS_CONTEXT_IS_REMOTE_MASK, Span

from sevwatch.model.decoding import InvalidEvent, load_json
from sevwatch.model.time import Instant

Signal = Literal["traces", "logs"]

MAX_RECORDS = 100_000
_MOST_OBJECTS = 2_000_000
_DEEPEST = 100
_NESTING = {
    "traces": ("resourceSpans", "scopeSpans", "spans"),
    "logs": ("resourceLogs", "scopeLogs", "logRecords"),
}
_WRONG_JSON = (ParseError, TypeError, ValueError, AttributeError, OverflowError)


class TooManyRecords(InvalidEvent):
    def __init__(self) -> None:
        super().__init__(
            f"over {MAX_RECORDS:,} spans or log records, or too many values; send smaller batches"
        )


class OtlpRecord(NamedTuple):
    """A span, or a log record or event that belongs to the span it names."""

    trace: str
    span: str
    parent: str | None
    """Empty for the first span that a service adds to a trace. None if this is no span."""
    start: Instant
    end: Instant
    attributes: dict[str, Any]
    resource: dict[str, Any]
    """With the attributes of the instrumentation scope."""
    event: str = ""
    body: Any = None


class Export(NamedTuple):
    records: list[OtlpRecord]
    malformed: list[str]
    """Where in a JSON request each span or log record stands that is not OTLP."""


def read_export(signal: Signal, body: bytes, *, is_json: bool) -> Export:
    """Raises `InvalidEvent` if the request as a whole cannot be read."""
    request = ExportTraceServiceRequest() if signal == "traces" else ExportLogsServiceRequest()
    malformed = []
    if is_json:
        malformed = _parse_json(signal, body, request)
    else:
        try:
            request.ParseFromString(body)
        except DecodeError:
            raise InvalidEvent(f"the body is not an OTLP request with {signal} in protobuf") from None
    if isinstance(request, ExportTraceServiceRequest):
        return Export(list(_spans(request)), malformed)
    return Export(list(_logs(request)), malformed)


def _parse_json(signal: Signal, body: bytes, request: Message) -> list[str]:
    """The parser's own errors quote the input, which may be the customer's words."""
    if body.count(b"{") > _MOST_OBJECTS:
        raise TooManyRecords
    data, malformed = load_json(body, _DEEPEST), []
    resources, scopes, items = _NESTING[signal]
    try:
        if data and not data.keys() & {resources, request.DESCRIPTOR.fields[0].name}:
            raise ValueError
        try:
            ParseDict(data, request, ignore_unknown_fields=True)
        except _WRONG_JSON:
            for r, resource in enumerate(data[resources]):
                for s, scope in enumerate(resource.get(scopes) or ()):
                    sound = {n: item for n, item in enumerate(scope.get(items) or ()) if _fits(signal, item)}
                    wrong = (n for n in range(len(scope.get(items) or ())) if n not in sound)
                    malformed += [f"{resources}[{r}].{scopes}[{s}].{items}[{n}]" for n in wrong]
                    scope[items] = list(sound.values())
            request.Clear()
            ParseDict(data, request, ignore_unknown_fields=True)
    except (*_WRONG_JSON, KeyError):
        raise InvalidEvent(f"the body is not OTLP's JSON: {resources}[].{scopes}[].{items}[]") from None
    if len(malformed) > MAX_RECORDS:
        raise TooManyRecords
    return malformed


def _fits(signal: Signal, item: Any) -> bool:
    try:
        ParseDict(item, Span() if signal == "traces" else LogRecord(), ignore_unknown_fields=True)
    except _WRONG_JSON:
        return False
    return isinstance(item, dict)


def _spans(request: ExportTraceServiceRequest) -> Iterator[OtlpRecord]:
    if sum(len(scope.spans) for each in request.resource_spans for scope in each.scope_spans) > MAX_RECORDS:
        raise TooManyRecords
    for each in request.resource_spans:
        for scope in each.scope_spans:
            resource = _mapping(each.resource.attributes) | _mapping(scope.scope.attributes)
            for span in scope.spans:
                trace, own = _id(span.trace_id), _id(span.span_id)
                parent = "" if span.flags & SPAN_FLAGS_CONTEXT_IS_REMOTE_MASK else _id(span.parent_span_id)
                start, end = span.start_time_unix_nano / 1e9, span.end_time_unix_nano / 1e9
                start, end = start or end, end or start
                yield OtlpRecord(trace, own, parent, start, end, _mapping(span.attributes), resource)
                for event in span.events:
                    attributes = _mapping(event.attributes)
                    yield OtlpRecord(trace, own, None, start, end, attributes, resource, event.name)


def _logs(request: ExportLogsServiceRequest) -> Iterator[OtlpRecord]:
    scopes = [(each, scope) for each in request.resource_logs for scope in each.scope_logs]
    if sum(len(scope.log_records) for _, scope in scopes) > MAX_RECORDS:
        raise TooManyRecords
    for each, scope in scopes:
        resource = _mapping(each.resource.attributes) | _mapping(scope.scope.attributes)
        for log in scope.log_records:
            trace, span, attributes = _id(log.trace_id), _id(log.span_id), _mapping(log.attributes)
            at = (log.time_unix_nano or log.observed_time_unix_nano) / 1e9
            event, body = log.event_name or str(attributes.get("event.name", "")), _plain(log.body)
            yield OtlpRecord(trace, span, None, at, at, attributes, resource, event, body)


def _id(raw: bytes) -> str:
    """OTLP's JSON has ids in hex, which protobuf's parser decodes as base64. Encoding gives the hex back."""
    text = base64.b64encode(raw).decode().lower() if len(raw) in (12, 24) else raw[:16].hex()
    return text if text.strip("0") else ""


def _mapping(pairs: Iterable[KeyValue]) -> dict[str, Any]:
    return {pair.key: _plain(pair.value) for pair in pairs}


def _plain(value: AnyValue) -> Any:
    match kind := value.WhichOneof("value"):
        case "array_value":
            return [_plain(item) for item in value.array_value.values]
        case "kvlist_value":
            return _mapping(value.kvlist_value.values)
        case "bytes_value":
            return value.bytes_value.decode(errors="replace")
    return getattr(value, kind) if kind else None
