import time
from contextlib import ExitStack

import pytest

from sevwatch.runtime.jobs.judge import judge_jobs
from tests.support.standins.judge import Completions

RUBRIC = """
extends: []
languages: [en]
signals:
  fraud: {phrases: [stolen card]}
  possible_fraud: {phrases: [odd charge]}
  physical_safety: {phrases: [caught fire]}
  possible_danger: {phrases: [smells burnt]}
  tampered: {phrases: [seal broken], description: A parcel arrived opened}
  dented: {phrases: [box dented], description: A parcel arrived crushed}
rules:
  - {id: fraud, rule: IF fraud THEN P1, category: [financial]}
  - {id: safety, rule: IF physical_safety THEN P1, category: [safety]}
  - {id: tampered, rule: IF tampered THEN P1}
  - {id: large-loss, rule: IF amount_lost > 10000 THEN P1}
  - {id: possible-fraud, rule: IF possible_fraud THEN P1, mode: review, category: [financial]}
  - {id: possible-danger, rule: IF possible_danger THEN P1, mode: review, category: [safety]}
  - {id: dented, rule: IF dented THEN P1, mode: review}
risk:
  issue_type:
    signals: {fraud: 100}
    fields: {issue_type: {breach: 100}}
"""


@pytest.fixture
def rubric_file(tmp_path):
    path = tmp_path / "small.yaml"
    path.write_text(RUBRIC)
    return str(path)


@pytest.fixture
def model():
    with Completions(time.time) as model:
        yield model
    assert not model.refused


@pytest.fixture
def judged(timeline, model, rubric_file):
    """Switches the judge on. `timeline.work()` then runs its jobs, or the named ones, until they rest."""
    with ExitStack() as stack:

        def start(**settings):
            d = timeline.restart(rubric=rubric_file, **model.settings(**settings)).deployment
            jobs = judge_jobs(d)
            for job in jobs:
                stack.callback(job.close or bool)

            def work(*names):
                for job in jobs * 2:
                    while (not names or job.name in names) and job.run():
                        pass
                return timeline

            timeline.work = work
            return timeline

        yield start
