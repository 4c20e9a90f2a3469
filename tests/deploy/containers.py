"""Containers as local processes. Only host names, ports and the roots of mounts are changed."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import httpx

from sevwatch.reading.encoder.supply import base_files
from tests.deploy.programs import ROOT, bare_environment
from tests.support.services import eventually

TAKEOVER = "There was a login from a country I have never been to, and a password reset I didn't ask for."


def image_says(instruction):
    """The arguments of each such instruction in the Dockerfile's last stage."""
    stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    return re.findall(rf"^{instruction} (.*)$", stage, re.MULTILINE)


def image_entrypoint():
    return json.loads(image_says("ENTRYPOINT")[0])


def image_environment():
    return {name: value for name, _, value in (e.partition("=") for e in image_says("ENV")) if name != "PATH"}


class Container:
    def __init__(self, folder, environment, mounts, addresses):
        """`mounts` maps paths in the container to local ones; `addresses` maps host names and ports."""
        self.folder, self.log, self.process = folder, folder / "log", None
        self.unmounted = folder / "root"
        """Stands for the image's own files, which are read-only."""
        self.unmounted.mkdir(parents=True)
        image = {
            "/data": self.unmounted,
            image_environment()["SEVWATCH_ENCODER_DIR"]: base_files(None)[0].parent,
        }
        self._changes = image | mounts | addresses
        self._environment = bare_environment(self.unmounted) | {
            name: self.local(value) for name, value in environment.items()
        }
        self._environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def local(self, text):
        known = "|".join(map(re.escape, sorted(self._changes, key=len, reverse=True)))
        return re.sub(rf"(?<![\w.-])({known})(?![\w-])", lambda found: str(self._changes[found[1]]), text)

    def start(self, command):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(**self._call(command), stdout=log, stderr=log)

    def execute(self, command):
        return subprocess.run(**self._call(command), capture_output=True, text=True, timeout=200)

    def wait_until(self, healthy):
        def look():
            assert self.process.poll() is None, self.log.read_text()[-3000:]
            # A check may start a process, which would take CPU from the one that it waits for.
            return healthy() or time.sleep(0.4)

        eventually(look, f"{self.folder.name} to be healthy", timeout=200)

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def _call(self, command):
        return {"args": list(map(self.local, command)), "env": self._environment, "cwd": self.local("/data")}


class Containers(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def create(self, name, environment=None, mounts=None, addresses=None):
        container = Container(self.folder / name, environment or {}, mounts or {}, addresses or {})
        self.callback(container.kill)
        return container

    def client(self, port, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self.enter_context(
            httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60, trust_env=False)
        )


def answers(client, path, **keys):
    try:
        return client.get(path, **keys).status_code == 200
    except httpx.TransportError:
        return False


def findings_of(client, **query):
    return client.get("/v1/findings", params={"limit": 1000} | query).raise_for_status().json()["findings"]
