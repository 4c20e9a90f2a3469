"""The optional judge's background work."""

from sevwatch.judge.jobs import Asker, end_waits, submit_answers
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.runner import Job
from sevwatch.streams.suspects import ABOUT_PAGES, ABOUT_REVIEWS

_POLL = 0.1


def judge_jobs(deployment: Deployment) -> list[Job]:
    """Pages have an asker of their own, so that a slow answer about a review cannot use up their wait."""
    settings, loop = deployment.settings, deployment.loop
    if settings.judge_url is None:
        return []
    reviews = Asker(settings, loop, ABOUT_REVIEWS, deployment.settled)
    jobs = [
        Job("judge", _POLL, reviews.run, reviews.close),
        Job("judge's answers", _POLL, lambda: submit_answers(loop, deployment.intake)),
    ]
    if settings.judge_holds_pages:
        pages = Asker(settings, loop, ABOUT_PAGES, deployment.settled)
        jobs.append(Job("judge of pages", _POLL, pages.run, pages.close))
        jobs.append(Job("waiting pages", _POLL, lambda: end_waits(loop, deployment.change)))
    return jobs
