"""Asks whether Kafka answers, because asking a broker that is down takes longer than a probe may."""

from sevwatch.failures.repairs import Failure
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.runner import Job


def kafka_job(deployment: Deployment) -> Job:
    from sevwatch.streams.kafka.admin import Admin

    admin, readiness = Admin(deployment.settings), deployment.readiness

    def look() -> None:
        try:
            admin.ping()
        except Failure:
            readiness.kafka_problems = ["Kafka does not answer"]
            raise
        readiness.kafka_problems = []

    return Job("kafka", 5.0, look, admin.close, leased=False)
