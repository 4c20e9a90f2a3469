"""The product as a user runs it: commands, and a service in a process of its own."""

import json
import os
import subprocess
import sys

import httpx
import pytest

from tests.support.services import eventually

COMMAND = [sys.executable, "-m", "sevwatch"]


def environment(**settings):
    """This process's variables without any of sevwatch's, so that a test reaches nothing a person set up."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("SEVWATCH_")}
    return inherited | {f"SEVWATCH_{name.upper()}": str(value) for name, value in settings.items()}


def sevwatch(*arguments, stdin=None, cwd=None, **settings):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        cwd=cwd,
        env=environment(**settings),
        capture_output=True,
        text=True,
        timeout=240,
    )


class Served:
    """`sevwatch serve` on a free port. `http` is a client for it."""

    def __init__(self, folder, *arguments, **settings):
        self.data, self.log = folder / "data", folder / "serve.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "serve", "--data", self.data, "--port", "0", *map(str, arguments)],
                env=environment(**settings),
                stderr=log,
            )
        self.url = eventually(self._listening).replace("0.0.0.0", "127.0.0.1")
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def findings(self, **query):
        found = []
        while True:
            page = self.http.get("/v1/findings", params={"limit": 1000} | query).raise_for_status().json()
            found += page["findings"]
            if page["next"] is None:
                return found
            query["cursor"] = page["next"]

    def stop(self):
        self.http.close()
        self.process.terminate()
        return self.process.wait(60)

    def _listening(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"serve ended: {self.log.read_text()}")
        lines = (line for line in self.log.read_text().splitlines(keepends=True) if line.endswith("}\n"))
        return next((entry["url"] for entry in map(json.loads, lines) if entry["event"] == "listening"), None)


@pytest.fixture
def serve(tmp_path):
    """Starts services on one data folder, and stops them when the test ends."""
    started = []

    def start(*arguments, **settings):
        started.append(Served(tmp_path, *arguments, **settings))
        return started[-1]

    yield start
    for served in started:
        served.stop()
