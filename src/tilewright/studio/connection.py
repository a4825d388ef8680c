"""One tab's WebSocket: it dispatches the page's messages, and keeps the page up to date."""

import asyncio
import json
import struct
from collections.abc import Awaitable
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from tilewright.errors import InputError, TilewrightError, message_of
from tilewright.log import log
from tilewright.studio import messages, serializers
from tilewright.studio.client_view import ClientView
from tilewright.studio.messages import Json
from tilewright.studio.studio import Studio
from tilewright.studio.tasks import BackgroundTasks


class Connection:
    def __init__(self, studio: Studio, socket: WebSocket, client: ClientView) -> None:
        self._studio, self._socket, self._client = studio, socket, client
        self._tasks = BackgroundTasks(studio, client, self._send)
        self._is_stale = asyncio.Event()
        # At most one task runs for each kind of message.
        self._running: dict[type, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        studio = self._studio
        await self._socket.accept()
        studio.listeners.add(self._is_stale.set)
        hello = {"type": "hello", "folder": str(studio.folder.path), "greeting": studio.greeting}
        studio.greeting = ""
        await self._send(hello | serializers.catalog())
        if question := studio.recovery_question:
            await self._send(question)
        self._is_stale.set()
        updates = asyncio.create_task(self._keep_up_to_date())
        try:
            while (event := await self._socket.receive())["type"] == "websocket.receive":
                await self._report_errors(self._dispatch(event.get("text")))
        finally:
            studio.listeners.discard(self._is_stale.set)
            updates.cancel()
            for kind, task in self._running.items():
                if kind is not messages.Save:
                    task.cancel()

    async def _dispatch(self, text: str | None) -> None:
        message = messages.parse_message(text)
        if isinstance(message, messages.ViewMessage):
            await self._studio.on_board_thread(self._client.handle, message)
            self._studio.notify_listeners()
        elif isinstance(message, messages.Cancel):
            await self._end_task(messages.Generate)
        else:
            await self._end_task(type(message))
            running = self._report_errors(self._tasks.run(message))
            self._running[type(message)] = asyncio.create_task(running)

    async def _end_task(self, kind: type) -> None:
        """A save is allowed to finish. Any other task is cancelled."""
        if task := self._running.pop(kind, None):
            if kind is not messages.Save:
                task.cancel()
            await asyncio.wait([task])

    async def _report_errors(self, job: Awaitable[None]) -> None:
        """Whatever goes wrong is told to the page, and the studio carries on."""
        try:
            await job
        except TilewrightError as error:
            text = message_of(error) if isinstance(error, InputError) else str(error)
            await self._send({"type": "error", "words": self._studio.worded(text)})
        except Exception as error:
            log.exception("The studio failed.")
            await self._send(
                {"type": "error", "words": f"That failed inside the studio: {error!r}"}
            )

    async def _send(self, header: Json, payload: bytes = b"") -> None:
        text = json.dumps(header)
        with suppress(WebSocketDisconnect, RuntimeError):  # the page has gone, as `serve` will see
            if payload:
                # The page reads the payload as 32-bit numbers, which must be aligned.
                padded = text.encode() + b" " * (-len(text) % 4)
                await self._socket.send_bytes(struct.pack("<I", len(padded)) + padded + payload)
            else:
                await self._socket.send_text(text)

    async def _keep_up_to_date(self) -> None:
        while await self._is_stale.wait():
            self._is_stale.clear()
            await self._report_errors(self._send_frames())

    async def _send_frames(self) -> None:
        while frame := await self._studio.on_board_thread(self._client.next_frame):
            await self._send(frame.header, frame.payload)
