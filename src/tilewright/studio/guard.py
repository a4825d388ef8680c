"""Middleware that checks the token, Host and Origin, so that only the launched page gets in."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

HOST = "127.0.0.1"
# Everything under this path reads or changes the map. The rest is the page's own static files.
API_PREFIX = "/api/"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
POLICY_VIOLATION = 1008


class AccessGuard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}" for name in (HOST, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and not self._admits(HTTPConnection(scope)):
            refusal = PlainTextResponse("Open the address that the studio printed.", 403)
            app = WebSocketClose(POLICY_VIOLATION) if scope["type"] == "websocket" else refusal
        await app(scope, receive, send_with_headers)

    def _admits(self, connection: HTTPConnection) -> bool:
        """The Host check stops a foreign name that was pointed at this machine."""
        host, origin = connection.headers.get("host"), connection.headers.get("origin")
        if host not in self._hosts or origin not in (None, f"http://{host}"):
            return False
        if not connection.scope["path"].startswith(API_PREFIX):
            return True
        # A browser names the origin of everything but a plain GET.
        if origin is None and connection.scope.get("method") != "GET":
            return False
        return secrets.compare_digest(
            connection.query_params.get("token", "").encode(), self._token
        )
