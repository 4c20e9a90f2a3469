"""Listening on a port until told to stop."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import uvicorn
from fastapi import FastAPI

from sevwatch.model.errors import UserError

_GRACE = 15


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise UserError(f"cannot listen on {host}:{port}: {error.strerror}; choose another --port") from None
    # Accepted connections inherit it. Without it a small answer waits 40 ms for the client's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen_anywhere(host: str, asked: int | None, usual: int) -> socket.socket:
    """On the port that was asked for. Without one, on the usual port or, if that is taken, a free one."""
    if asked is None:
        with suppress(UserError):
            return listen(host, usual)
    return listen(host, asked or 0)


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def server_for(app: FastAPI) -> uvicorn.Server:
    # No access log: a query may hold customer text. No proxy headers: the peer's address decides trust.
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        lifespan="off",
        timeout_graceful_shutdown=_GRACE,
    )
    return uvicorn.Server(config)


@contextmanager
def serving(app: FastAPI, listener: socket.socket) -> Iterator[None]:
    """Answer requests in another thread until the block ends."""
    server = server_for(app)
    thread = threading.Thread(target=server.run, args=([listener],), name="http", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


def serve_until_signalled(app: FastAPI, listener: socket.socket) -> None:
    """Return after SIGINT or SIGTERM, once the requests in flight are answered."""
    server = server_for(app)
    # uvicorn raises the signal again when it is done. Handled, that lets the caller close the store.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    server.run([listener])
