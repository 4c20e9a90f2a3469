"""`sevwatch serve`."""

import structlog

from sevwatch.cli.deployment_options import Config, Data, Host, Model, Port, RubricSource, service_settings

log = structlog.get_logger()


def command(
    data: Data = None,
    port: Port = None,
    host: Host = None,
    rubric: RubricSource = None,
    model: Model = None,
    config: Config = None,
) -> None:
    """Run the service and its console. With Kafka and Redis set, it is the cluster's API."""
    from sevwatch.runtime.deployment import open_deployment
    from sevwatch.runtime.jobs.kafka import kafka_job
    from sevwatch.runtime.service import running, shared_jobs, tune_interpreter
    from sevwatch.web.access import check_exposure
    from sevwatch.web.app import create_app
    from sevwatch.web.server import address_of, listen, serve_until_signalled

    settings = service_settings(config, data_dir=data, port=port, host=host, rubric=rubric, model=model)
    with open_deployment(settings) as deployment:
        check_exposure(deployment)
        if settings.redis_url and not settings.kafka_brokers:
            deployment.readiness.recognise_redis()
        own_jobs = [kafka_job(deployment)] if settings.kafka_brokers else shared_jobs(deployment)
        with listen(settings.host, settings.port) as listener, running(deployment, own_jobs) as jobs:
            app = create_app(deployment, jobs.problems)
            tune_interpreter()
            log.info("listening", url=address_of(listener), rubric=deployment.loop.rubric().version)
            serve_until_signalled(app, listener)
    log.info("stopped")
