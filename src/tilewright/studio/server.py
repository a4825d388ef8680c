"""The routes: the page's files, its socket, swatches and uploads."""

import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from tilewright.errors import InputError
from tilewright.studio.guard import PRIVATE, Guard
from tilewright.studio.studio import Studio
from tilewright.studio.swatches import swatch
from tilewright.studio.tab import Tab

PAGE = Path(__file__).parent / "page"
LARGEST_UPLOAD = 2**28


def build_app(studio: Studio, token: str, port: int) -> Starlette:
    # Windows may have scripts registered as plain text, which a browser will not run as modules.
    mimetypes.add_type("text/javascript", ".js")

    async def connect(socket: WebSocket) -> None:
        await Tab(studio, socket).serve()

    async def hello(request: Request) -> Response:
        return PlainTextResponse("The token is good.")

    async def show_swatch(request: Request) -> Response:
        terrain, style = (request.query_params.get(key, "") for key in ("terrain", "style"))
        picture = await studio.aside(swatch, studio.workshop.board, terrain, style)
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
            await studio.aside(studio.folder.keep_upload, name, bytes(content))
        )

    async def refuse(request: Request, error: Exception) -> Response:
        return PlainTextResponse(str(error), 400)

    return Starlette(
        routes=[
            WebSocketRoute(f"{PRIVATE}socket", connect),
            Route(f"{PRIVATE}hello", hello),
            Route(f"{PRIVATE}swatch", show_swatch),
            Route(f"{PRIVATE}upload", upload, methods=["POST"]),
            Mount("/", StaticFiles(directory=PAGE, html=True)),
        ],
        middleware=[Middleware(Guard, token=token, port=port)],
        exception_handlers={InputError: refuse},
    )
