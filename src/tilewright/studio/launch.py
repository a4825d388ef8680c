"""Starts the server on loopback, and opens the browser."""

import errno
import secrets
import socket
import threading
import webbrowser
from pathlib import Path

import uvicorn

from tilewright.errors import InputError
from tilewright.io.format import ReadOptions
from tilewright.studio.guard import HOST
from tilewright.studio.server import build_app
from tilewright.studio.studio import Studio

HIGHEST_PORT = 65535
# Past our own limit a message gets an error. Past this one the connection is closed.
LARGEST_FRAME = 2**24
SECONDS_TO_CLOSE = 2


def launch(
    path: Path | None,
    options: ReadOptions,
    *,
    folder: Path | None = None,
    port: int = 0,
    opens_browser: bool = True,
) -> None:
    """Serve until interrupted. Port 0 is any free one. `folder` is by default the map's own."""
    with _listening(port) as listener:
        studio = Studio(folder or (path.absolute().parent if path else Path.cwd()), path, options)
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        config = uvicorn.Config(
            build_app(studio, token, port),
            log_level="critical",
            ws_max_size=LARGEST_FRAME,
            ws_per_message_deflate=False,  # pixels cross loopback faster than they compress
            timeout_graceful_shutdown=SECONDS_TO_CLOSE,
        )
        # A fragment is never sent to a server, so the token stays out of logs and referrers.
        address = f"http://{HOST}:{port}/#{token}"
        print(f"The studio is at {address} (Ctrl-C ends it).", flush=True)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        try:
            uvicorn.Server(config).run([listener])
        finally:
            studio.close()


def _listening(port: int) -> socket.socket:
    if not 0 <= port <= HIGHEST_PORT:
        raise InputError(f"There is no port {port}: give 1 to {HIGHEST_PORT}, or leave it out.")
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        problem = "is busy" if error.errno == errno.EADDRINUSE else f"is closed ({error.strerror})"
        raise InputError(f"Port {port} {problem}. Choose another, or leave out --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
