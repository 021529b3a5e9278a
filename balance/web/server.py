"""Serving the page, on this machine only."""

import logging
import secrets
import socket
from collections.abc import Callable
from contextlib import closing

import pyarrow as pa
from waitress.server import create_server

from balance.errors import InputError
from balance.runs.trial import keeping_the_process
from balance.web.app import MOST_REQUEST_BYTES, make_app
from balance.web.tabs import Tabs
from balance.web.workspace import Workspace

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8450
_THREADS = 12  # a picture or a compile may keep one busy for a while


def serve(workspace: Workspace, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Serve the page until Ctrl-C. `on_ready` gets the page's address."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Arrow's own pool keeps much of what short threads free.
    pa.set_memory_pool(pa.system_memory_pool())
    token, tabs = secrets.token_urlsafe(24), Tabs(workspace)
    with closing(_listening(port)) as listener, keeping_the_process():
        port = listener.getsockname()[1]
        app = make_app(workspace, tabs, token, port)
        server = create_server(
            app, sockets=[listener], threads=_THREADS, max_request_body_size=2 * MOST_REQUEST_BYTES
        )
        on_ready(f"http://{_LOOPBACK}:{port}/?token={token}")
        try:
            server.run()
        finally:
            tabs.close_all()


def _listening(port: int | None) -> socket.socket:
    """Listen on the port. Without one, take the usual port or else any that is free."""
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((_LOOPBACK, 0))
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
