"""One page's connection: it obeys the page's commands, and keeps the page up to date."""

import asyncio
import json
import struct
from collections.abc import Awaitable
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from tilewright.errors import TilewrightError
from tilewright.log import log
from tilewright.routing import MOVEMENTS
from tilewright.studio import documents, forms
from tilewright.studio.errands import Errands
from tilewright.studio.messages import Json, Message
from tilewright.studio.painter import Frame
from tilewright.studio.seat import Seat
from tilewright.studio.studio import Studio


class Tab:
    def __init__(self, studio: Studio, socket: WebSocket) -> None:
        self._studio, self._socket = studio, socket
        self._is_due = asyncio.Event()
        self._jobs: dict[str, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        studio = self._studio
        await self._socket.accept()
        self._seat: Seat = await studio.work(Seat, studio.workshop)
        self._errands = Errands(studio, self._seat, self._send).by_kind
        studio.wakers.add(self._is_due.set)
        greeting, studio.greeting = studio.greeting, ""
        catalog = {
            "generators": forms.forms(),
            "movements": list(MOVEMENTS),
            "formats": documents.WRITTEN,
        }
        await self._send(
            {"type": "hello", "folder": str(studio.folder.path), "greeting": greeting, **catalog}
        )
        if question := studio.question:
            await self._send(question)
        self._is_due.set()
        self._jobs["refresh"] = asyncio.create_task(self._refresh())
        try:
            while (event := await self._socket.receive())["type"] == "websocket.receive":
                await self._reporting(self._obey(event.get("text")))
        finally:
            studio.wakers.discard(self._is_due.set)
            for kind, job in self._jobs.items():
                if kind != "save":
                    job.cancel()

    async def _obey(self, text: str | None) -> None:
        message = Message(text)
        kind = message.choice("type", [*self._seat.commands, *self._errands, "cancel"])
        if kind == "cancel":
            await self._cancel("generate")
        elif kind in self._errands:
            await (self._finish(kind) if kind == "save" else self._cancel(kind))
            self._jobs[kind] = asyncio.create_task(self._reporting(self._errands[kind](message)))
        else:
            await self._studio.work(self._seat.obey, kind, message)
            self._studio.announce()

    async def _cancel(self, kind: str) -> None:
        if kind in self._jobs:
            self._jobs[kind].cancel()
        await self._finish(kind)

    async def _finish(self, kind: str) -> None:
        if kind in self._jobs:
            await asyncio.wait([self._jobs.pop(kind)])

    async def _reporting(self, job: Awaitable[None]) -> None:
        """Whatever goes wrong is told to the page, and the studio carries on."""
        try:
            await job
        except TilewrightError as error:
            await self._send({"type": "error", "words": self._studio.folder.in_short(str(error))})
        except Exception as error:
            log.exception("The studio failed.")
            await self._send(
                {"type": "error", "words": f"That failed inside the studio: {error!r}"}
            )

    async def _send(self, heading: Json, payload: bytes = b"") -> None:
        text = json.dumps(heading)
        with suppress(WebSocketDisconnect, RuntimeError):  # the page has gone, as `serve` will see
            if payload:
                padded = text.encode().ljust(-(-len(text) // 4) * 4)
                await self._socket.send_bytes(struct.pack("<I", len(padded)) + padded + payload)
            else:
                await self._socket.send_text(text)

    async def _refresh(self) -> None:
        while await self._is_due.wait():
            self._is_due.clear()
            await self._reporting(self._catch_up())

    async def _catch_up(self) -> None:
        frame: Frame | None
        while (frame := await self._studio.work(self._seat.next_frame)) is not None:
            await self._send(*frame)
