"""A stand-in for a chat completions API."""

import json
import socket
import threading
from contextlib import contextmanager, suppress

from tests.support.standins.server import Reply, Service


def completion(content, finish_reason="stop"):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content},
        "finish_reason": finish_reason,
    }
    return Reply(body={"object": "chat.completion", "choices": [choice]})


class Completions(Service):
    verdict = "emergency"

    def answer(self, request):
        if (request.method, request.path) != ("POST", "/v1/chat/completions"):
            return self.refuse(request.path, Reply(404))
        return completion(json.dumps({"verdict": self.verdict}))

    def settings(self, **more):
        return {"judge_url": self.url + "/v1", "judge_model": "small"} | more

    def tickets(self):
        return [json.loads(request.json["messages"][1]["content"]) for request in self.requests]


@contextmanager
def dripping(start):
    """The address of a server that sends `start` and then a byte every 20 ms, for as long as it is read."""
    stop = threading.Event()

    def serve():
        with suppress(OSError), server.accept()[0] as connection:
            connection.sendall(start)
            while not stop.wait(0.02):
                connection.sendall(b"x")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{server.getsockname()[1]}/v1"
        stop.set()
