"""The web server: the page's files, its WebSocket, swatches and uploads, on loopback only."""

import errno
import mimetypes
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from tilewright.editor.folder import Folder
from tilewright.errors import InputError, Option
from tilewright.io.format import ReadOptions
from tilewright.studio import thumbnails
from tilewright.studio.connection import Connection
from tilewright.studio.guard import API_PREFIX, HOST, AccessGuard
from tilewright.studio.studio import Studio

PAGE = Path(__file__).parent / "page"
LARGEST_UPLOAD = 2**28
HIGHEST_PORT = 65535
# Past our own limit a message gets an error. Past this one the connection is closed.
LARGEST_FRAME = 2**24
SECONDS_TO_CLOSE = 2


def launch(
    path: Path | None,
    options: ReadOptions,
    as_flag: Callable[[Option], str],
    *,
    folder: Path | None = None,
    tileset: Path | None = None,
    port: int = 0,
    opens_browser: bool = True,
) -> None:
    """Serve until interrupted. Port 0 is any free one. `folder` is by default the map's own."""
    # This keeps the user's folder off a worker's path, where their file could pass for a module.
    os.environ["PYTHONSAFEPATH"] = "1"
    with _listen(port) as listener:
        folder = folder or (path.absolute().parent if path else Path.cwd())
        studio = Studio(Folder(folder, path), options, as_flag, tileset and tileset.absolute())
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


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= HIGHEST_PORT:
        raise InputError(f"There is no port {port}: give 1 to {HIGHEST_PORT}, or leave it out.")
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        problem = "is busy" if error.errno == errno.EADDRINUSE else f"is closed ({error.strerror})"
        raise InputError(
            f"Port {port} {problem}. Choose another, or leave out ", Option("port"), "."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def build_app(studio: Studio, token: str, port: int) -> Starlette:
    # Windows may have scripts registered as plain text, which a browser will not run as modules.
    mimetypes.add_type("text/javascript", ".js")

    async def connect(websocket: WebSocket) -> None:
        client = await studio.on_board_thread(
            studio.client_for, websocket.query_params.get("tab", "")
        )
        await Connection(studio, websocket, client).serve()

    async def hello(request: Request) -> Response:
        return PlainTextResponse("The token is good.")

    async def show_swatch(request: Request) -> Response:
        picture = await studio.in_background(
            thumbnails.swatch, studio.document.board, request.query_params
        )
        return Response(picture, media_type="image/png")

    async def upload(request: Request) -> Response:
        content = bytearray()
        async for chunk in request.stream():
            content += chunk
            if len(content) > LARGEST_UPLOAD:
                raise InputError(
                    f"An upload has up to {LARGEST_UPLOAD:,} bytes. Open it from the folder."
                )
        name = request.query_params.get("name", "")
        return PlainTextResponse(
            await studio.in_background(studio.folder.store_upload, name, bytes(content))
        )

    async def refuse(request: Request, error: Exception) -> Response:
        return PlainTextResponse(str(error), 400)

    return Starlette(
        routes=[
            WebSocketRoute(f"{API_PREFIX}socket", connect),
            Route(f"{API_PREFIX}hello", hello),
            Route(f"{API_PREFIX}swatch", show_swatch),
            Route(f"{API_PREFIX}upload", upload, methods=["POST"]),
            Mount("/", StaticFiles(directory=PAGE, html=True)),
        ],
        middleware=[Middleware(AccessGuard, token=token, port=port)],
        exception_handlers={InputError: refuse},
    )
