"""OTLP over HTTP: traces and logs, in protobuf or JSON."""

from collections.abc import Callable, Coroutine, Mapping
from typing import Any

import structlog
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2 as logs
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as traces
from starlette.requests import ClientDisconnect

from sevwatch.model.decoding import InvalidEvent
from sevwatch.runtime.deployment import Deployment
from sevwatch.streams.otlp.receiving import receive
from sevwatch.streams.otlp.records import Signal, TooManyRecords, read_export
from sevwatch.web.access import Ingest
from sevwatch.web.bodies import MAX_OTLP_BYTES, read_body
from sevwatch.web.context import Deployed
from sevwatch.web.errors import TROUBLE, Refusal, ask_again, refusal_for, report_bug

log = structlog.get_logger()

_JSON, _PROTOBUF = "application/json", "application/x-protobuf"
_MOST_REASONS = 5


class _OtlpRoute(APIRoute):
    """Answers errors as OTLP says. An exporter sends a batch again after a 503, and drops it after a 500."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                return await handle(request)
            except InvalidEvent as error:
                refusal = Refusal(413 if isinstance(error, TooManyRecords) else 400, str(error))
            except (HTTPException, *TROUBLE) as error:
                refusal = refusal_for(request, error)
            except ClientDisconnect:
                refusal = ask_again("the body was cut short")
            except Exception as error:  # noqa: BLE001
                refusal = ask_again(report_bug(request, error, 503))
            return _reply(request, Status(message=refusal.cause), refusal.status, refusal.headers)

        return answer


router = APIRouter(route_class=_OtlpRoute)


@router.post("/v1/traces")
async def post_traces(request: Request, deployment: Deployed, caller: Ingest) -> Response:
    """OpenTelemetry traces, over OTLP/HTTP.

    A request may hold 32 MiB, unpacked, and 100,000 records; more gets 413. Records that cannot be used are
    reported in `partialSuccess`, and the rest is kept. Messages are read from `gen_ai.input.messages`, and
    from the older `gen_ai.user.message` events and `gen_ai.prompt.0.content`. Tools named for reading, such
    as `search_tickets`, give no severity.
    """
    rejected, message = await _take(request, deployment, "traces")
    partial = traces.ExportTracePartialSuccess(rejected_spans=rejected, error_message=message)
    return _reply(request, traces.ExportTraceServiceResponse(partial_success=partial if message else None))


@router.post("/v1/logs")
async def post_logs(request: Request, deployment: Deployed, caller: Ingest) -> Response:
    """OpenTelemetry logs, over OTLP/HTTP."""
    rejected, message = await _take(request, deployment, "logs")
    partial = logs.ExportLogsPartialSuccess(rejected_log_records=rejected, error_message=message)
    return _reply(request, logs.ExportLogsServiceResponse(partial_success=partial if message else None))


async def _take(request: Request, deployment: Deployment, signal: Signal) -> tuple[int, str]:
    """How many records were rejected, and what the sender should know."""
    if _media_type(request) not in (_JSON, _PROTOBUF):
        raise HTTPException(415, f"Content-Type must be {_PROTOBUF} or {_JSON}")
    body, is_json = await read_body(request, MAX_OTLP_BYTES), _media_type(request) == _JSON
    rejected, warnings = await run_in_threadpool(
        lambda: receive(deployment, read_export(signal, body, is_json=is_json))
    )
    message = "; ".join(list(dict.fromkeys(rejected + warnings))[:_MOST_REASONS])
    if message:
        log.warning("OTLP taken in part", signal=signal, rejected=len(rejected), cause=message)
    return len(rejected), message


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def _reply(
    request: Request, message: Message, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    if _media_type(request) == _PROTOBUF:
        return Response(message.SerializeToString(), status, headers, _PROTOBUF)
    return Response(MessageToJson(message, indent=None), status, headers, _JSON)
