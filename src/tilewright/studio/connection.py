"""One tab's WebSocket: it dispatches the page's messages, and keeps the page up to date."""

import asyncio
import json
import struct
from collections.abc import Awaitable
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from tilewright.errors import InputError, TilewrightError, message_of
from tilewright.log import log
from tilewright.studio import forms, messages
from tilewright.studio.client_view import ClientView
from tilewright.studio.file_tasks import FileTasks
from tilewright.studio.map_tasks import MapTasks
from tilewright.studio.messages import Json
from tilewright.studio.studio import Studio

# The page takes a few seconds of silence for a dead connection.
HEARTBEAT_SECONDS = 1
# A map is checked once it has not been edited for this long.
IDLE_SECONDS = 0.4
# These run to their end, even if another of their kind comes or the tab closes.
NEVER_CANCELLED = (messages.Save, messages.New, messages.Crop, messages.OpenUploads)


class Connection:
    def __init__(self, studio: Studio, socket: WebSocket, client: ClientView) -> None:
        self._studio, self._socket, self._client = studio, socket, client
        self._map_tasks = MapTasks(studio, self._send, client)
        self._file_tasks = FileTasks(studio, self._send, client)
        self._is_stale, self._is_unchecked = asyncio.Event(), asyncio.Event()
        self._loops: list[asyncio.Task[None]] = []
        # At most one task runs for each kind of message.
        self._running: dict[type, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        studio = self._studio
        await self._socket.accept()
        # After a laptop's sleep, the tab's earlier connection may not know that it is dead.
        if earlier := studio.listeners.get(self._client):
            earlier.stop()
        studio.listeners[self._client] = self
        await studio.on_board_thread(self._client.forget_sent)
        hello = {"type": "hello", "folder": str(studio.folder.path), "greeting": studio.greeting}
        studio.greeting = ""
        await self._send(hello | forms.catalog())
        if question := studio.first_question():
            await self._send(question)
        self.notify()
        loops = self._keep_up_to_date(), self._check_when_idle(), self._send_heartbeats()
        self._loops = list(map(asyncio.create_task, loops))
        try:
            while (event := await self._socket.receive())["type"] == "websocket.receive":
                await self._report_errors(self._dispatch(event.get("text")))
        finally:
            self.stop()

    def notify(self) -> None:
        self._is_stale.set()
        self._is_unchecked.set()

    def stop(self) -> None:
        if self._studio.listeners.get(self._client) is self:
            del self._studio.listeners[self._client]
        tasks = (task for kind, task in self._running.items() if kind not in NEVER_CANCELLED)
        for task in (*self._loops, *tasks):
            task.cancel()

    async def _dispatch(self, text: str | None) -> None:
        if number := messages.number_of(text):
            if number <= self._client.handled:
                return
            self._client.handled = number
        message = messages.parse_message(text)
        if isinstance(message, messages.ViewMessage):
            try:
                await self._studio.on_board_thread(self._client.handle, message)
            finally:
                self._studio.notify_listeners()
        elif isinstance(message, messages.Cancel):
            await self._end_task(messages.Generate)
            await self._end_task(messages.Finish)
        else:
            await self._end_task(type(message))
            is_for_map = isinstance(message, messages.MapMessage)
            tasks = self._map_tasks if is_for_map else self._file_tasks
            self._running[type(message)] = asyncio.create_task(
                self._report_errors(tasks.run(message))
            )

    async def _end_task(self, kind: type) -> None:
        if task := self._running.pop(kind, None):
            if kind not in NEVER_CANCELLED:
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

    async def _check_when_idle(self) -> None:
        """Beside the board's thread, so that no stroke waits for it."""
        document, checked = self._studio.document, None
        while await self._is_unchecked.wait():
            self._is_unchecked.clear()
            revision = document.revision
            if revision != checked:
                await asyncio.sleep(IDLE_SECONDS)
            if checked != revision == document.revision:
                checked = revision
                await self._report_errors(self._send_findings(revision))

    async def _send_findings(self, revision: int) -> None:
        running = self._studio.findings()
        await asyncio.wait([running])
        # It read the board while that could be edited, so only a fresh outcome counts.
        if revision == self._studio.document.revision:
            await self._send({"type": "findings", **running.result()})

    async def _send_heartbeats(self) -> None:
        while True:
            await self._send({"type": "heartbeat", "handled": self._client.handled})
            await asyncio.sleep(HEARTBEAT_SECONDS)
