"""Record a store with acknowledged incidents. Run it with the code of the release that it is for."""

import tempfile
from pathlib import Path

from sevwatch.alerts import actions
from sevwatch.store.base import FORMAT
from tests.releases.record import HERE, save
from tests.support.alerting import Alerting


def record(name, swallowed):
    """Five tickets page alone and three as a storm. Someone acknowledges the first page and the storm."""
    with tempfile.TemporaryDirectory() as folder:
        alerting = Alerting(Path(folder))
        with alerting.outside:
            alerting.at("09:00").takeovers([f"S-{number}" for number in range(8)]).wait(10)
            for page in (alerting.pagerduty.pages[0], alerting.pagerduty.pages[-1]):
                alerting.do(actions.acknowledge, page.key, "dana")
            alerting.wait(10).takeovers(swallowed).wait(10).close()
        save(HERE / f"format-{FORMAT}" / name, (Path(folder) / "data" / "sevwatch.db").read_bytes())


if __name__ == "__main__":
    record("storm.db.gz", [])
    record("storm-with-a-later-ticket.db.gz", ["LATER"])
