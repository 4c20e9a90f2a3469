"""`sevwatch worker`."""

import signal
import threading
from contextlib import ExitStack, closing
from typing import Annotated

import structlog
import typer

from sevwatch.cli.deployment_options import Config, Host, Model, RubricSource, service_settings
from sevwatch.model.errors import UserError

log = structlog.get_logger()

_USUAL_PORT = 8081


def command(
    port: Annotated[
        int | None, typer.Option(help="The port of /healthz, /readyz and /metrics (8081, or a free one).")
    ] = None,
    host: Host = None,
    rubric: RubricSource = None,
    model: Model = None,
    config: Config = None,
) -> None:
    """Run one member of a cluster: read events from Kafka, keep state in Redis, send alerts."""
    from sevwatch.runtime.deployment import needing_kafka_extra, open_deployment
    from sevwatch.runtime.service import running, shared_jobs, tune_interpreter
    from sevwatch.web.app import PROBES, create_app
    from sevwatch.web.server import address_of, listen_anywhere, server_for

    settings = service_settings(config, worker_port=port, host=host, rubric=rubric, model=model)
    if not settings.kafka_brokers:
        raise UserError("a worker needs SEVWATCH_KAFKA_BROKERS and SEVWATCH_REDIS_URL; or run sevwatch serve")
    with needing_kafka_extra():
        from sevwatch.runtime.worker import Worker

    stopping = threading.Event()
    with ExitStack() as stack:
        listener = stack.enter_context(listen_anywhere(settings.host, settings.worker_port, _USUAL_PORT))
        deployment = stack.enter_context(open_deployment(settings))
        worker = stack.enter_context(closing(Worker(deployment)))
        worker.prepare()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: stopping.set())
        jobs = stack.enter_context(running(deployment, [*shared_jobs(deployment), *worker.jobs]))
        server = server_for(create_app(deployment, lambda: jobs.problems() + worker.problems(), PROBES))
        probes = threading.Thread(target=server.run, args=([listener],), name="probes", daemon=True)
        probes.start()
        tune_interpreter()
        log.info("listening", url=address_of(listener), rubric=deployment.loop.rubric().version)
        try:
            worker.consume(stopping)
        finally:
            server.should_exit = True
            probes.join(5)
    log.info("stopped")
