"""A service on a free loopback port that records its requests, and fails when told to."""

import json
import random
import threading
import time
from collections import deque
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Reply(NamedTuple):
    status: int | None = 200
    """None closes the connection without an answer."""
    body: object = "ok"
    retry_after: object = None
    acts_after: float | None = None
    """For a scripted reply: the service acts on the request all the same, this many seconds later."""
    waits_for: threading.Event | None = None
    drips: str | None = None
    """Send the "headers" or the "body" a byte at a time, for as long as the caller listens."""
    headers: dict | None = None


class Request(NamedTuple):
    at: float
    method: str
    path: str
    headers: Message
    raw: bytes

    @property
    def json(self):
        return json.loads(self.raw)


_FAULTS = (
    Reply(500, "rollup_error"),
    Reply(429, "rate_limited", retry_after=1),
    Reply(None),
    Reply(502, "bad gateway", acts_after=0),
    Reply(None, acts_after=0),
    Reply(None, acts_after=3),
)


class Service:
    def __init__(self, clock):
        self.clock = clock
        self.requests = []
        self.refused = []
        """Why requests broke the service's rules. A correct sender leaves this empty."""
        self.down = None
        """A reply to give to everything."""
        self.lock = threading.RLock()
        self._script, self._late = deque(), []
        self._share, self._random = 0, random.Random(0)
        self._taken = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.service = self
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        for timer in self._late:
            timer.cancel()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *replies):
        """Give these replies to the next requests. None lets one through."""
        self._script += replies

    def fail_at_random(self, share, seed=0):
        """Fail this share of requests: before acting, after acting, or acting seconds after hanging up."""
        self._share, self._random = share, random.Random(seed)

    def answer(self, request):
        return Reply()

    def refuse(self, why, reply):
        self.refused.append(why)
        return reply

    def over_rate(self, name, most, seconds):
        now = self.clock()
        recent = self._taken[name] = [at for at in self._taken.get(name, []) if at > now - seconds]
        if len(recent) < most:
            return recent.append(now)
        return True

    def receive(self, request):
        with self.lock:
            self.requests.append(request)
            reply = self._script.popleft() if self._script else self.down
            if reply is None and self._random.random() < self._share:
                reply = self._random.choice(_FAULTS)
        if reply is None:
            return self.act(request)
        if reply.waits_for:
            reply.waits_for.wait(120)
        if reply.acts_after:
            self._late.append(threading.Timer(reply.acts_after, self.act, [request]))
            self._late[-1].start()
        elif reply.acts_after == 0:
            self.act(request)
        return reply

    def act(self, request):
        with self.lock:
            return self.answer(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self):
        service, length = self.server.service, int(self.headers.get("content-length", 0))
        raw = self.rfile.read(length)
        whole = len(raw) == length
        reply = whole and service.receive(
            Request(service.clock(), self.command, self.path, self.headers, raw)
        )
        if not reply or reply.status is None:
            self.close_connection = True
            return
        if reply.drips:
            self._drip(reply.drips)
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        if reply.retry_after is not None:
            self.send_header("Retry-After", str(reply.retry_after))
        for name, value in (reply.headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _drip(self, part):
        self.wfile.write(b"HTTP/1.1 200 OK\r\n" + (b"X-Slow: " if part == "headers" else b"\r\n"))
        while True:
            self.wfile.write(b"a")
            time.sleep(0.02)

    do_GET = do_POST = do_PUT = _serve  # noqa: N815

    def log_message(self, *_):
        pass
