"""One page's connection: it obeys the page's commands, and keeps the page up to date."""

import asyncio
import base64
import json
import struct
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from tilewright import formats
from tilewright.board import Board
from tilewright.drawing import Scene
from tilewright.errors import InputError, TilewrightError
from tilewright.formats import ReadOptions, WriteOptions, twmap
from tilewright.generators import GENERATORS
from tilewright.log import log
from tilewright.routing import MOVEMENTS
from tilewright.studio import documents, forms, jobs
from tilewright.studio.messages import Json, Message
from tilewright.studio.painter import Frame
from tilewright.studio.seat import Seat
from tilewright.studio.studio import Studio

HIGHEST_SEED = 2**53 - 1  # the page's numbers hold no more
SEEDS_PREVIEWED = 6
OWN_EXTENSION = ".twmap"


class Tab:
    def __init__(self, studio: Studio, socket: WebSocket) -> None:
        self._studio, self._socket = studio, socket
        self._is_due = asyncio.Event()
        self._jobs: dict[str, asyncio.Task[None]] = {}
        # Each of these takes time, and runs beside the commands that follow it.
        self._errands: dict[str, Callable[[Message], Coroutine[Any, Any, None]]] = {
            "generate": self._generate,
            "code": self._code,
            "preview": self._preview,
            "list": self._list,
            "open": self._open,
            "save": self._save,
        }

    async def serve(self) -> None:
        studio = self._studio
        await self._socket.accept()
        self._seat: Seat = await studio.work(Seat, studio.workshop)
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
            await self._send({"type": "error", "words": str(error)})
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

    # Generating

    async def _generate(self, message: Message) -> None:
        name, seed, options = _order_in(message)
        await self._send({"type": "busy", "words": f"Generating {name}"})
        try:
            making = jobs.generated(
                self._studio.folder.path, name, [seed], options, as_thumbnails=False
            )
            async with aclosing(making):
                content = await anext(making)
            reading = await self._studio.aside(twmap.read, content, ReadOptions())
            await self._take(reading.board, "", is_saved=False)
        finally:
            await self._send({"type": "busy", "words": ""})

    async def _code(self, message: Message) -> None:
        await self._send({"type": "code", **forms.recipe_in_code(*_order_in(message))})

    async def _preview(self, message: Message) -> None:
        name, first, options = _order_in(message)
        seeds = list(range(first, first + SEEDS_PREVIEWED))
        making = jobs.generated(self._studio.folder.path, name, seeds, options, as_thumbnails=True)
        try:
            async with aclosing(making):
                for shown in seeds:
                    picture = base64.b64encode(await anext(making)).decode()
                    await self._send({"type": "thumbnail", "seed": shown, "png": picture})
        except InputError as error:
            await self._send({"type": "thumbnail", "words": str(error)})

    async def _take(self, board: Board, name: str, *, is_saved: bool) -> None:
        try:
            await self._studio.work(
                lambda: self._studio.workshop.replace(board, name, is_saved=is_saved)
            )
        finally:
            self._studio.announce()

    # Files

    async def _list(self, message: Message) -> None:
        await self._send(
            {"type": "files", "names": await self._studio.aside(self._studio.folder.maps)}
        )

    async def _open(self, message: Message) -> None:
        folder = self._studio.folder
        path = folder.file(message.text("name"))
        name = folder.name_of(path)
        try:
            board, notes = await self._studio.aside(
                _noted, formats.load, path, documents.read_options(message)
            )
        except InputError as error:
            words = str(error).replace(str(path), name)
            choices = documents.choices_in(words)
            await self._send(
                {
                    "type": "question",
                    "name": message.text("name"),
                    "words": words,
                    "choices": choices,
                }
            )
            return
        # An upload is no file of this folder, though one here may have its name.
        is_upload = folder.is_upload(path)
        await self._take(board, "" if is_upload else name, is_saved=not is_upload)
        await self._send({"type": "done", "words": _in_words(notes, f"Opened {name}.", path, name)})

    async def _save(self, message: Message) -> None:
        studio, workshop = self._studio, self._studio.workshop
        path = studio.folder.file(message.text("name"))
        name, is_own = studio.folder.name_of(path), path.suffix.lower() == OWN_EXTENSION
        is_usual = is_own and name == workshop.name
        if path.exists() and not (is_usual or message.flag("replaces")):
            await self._send({"type": "exists", "name": name})
            return
        options = WriteOptions(
            self._seat.style,
            for_players=message.flag("for_players") and not is_own,
            paper=message.text("paper") if message.has("paper") else WriteOptions.paper,
            inch=message.flag("inch"),
        )

        def snapshot() -> tuple[Scene, int]:
            results = self._seat.results() if message.flag("with_results") and not is_own else ()
            return Scene.of(workshop.board.copy(), results), workshop.revision

        scene, revision = await studio.work(snapshot)
        _, notes = await studio.aside(_noted, formats.save, scene, [path], options)
        if is_own:
            await studio.work(workshop.mark_saved, name, revision)
            studio.announce()
        await self._send({"type": "done", "words": _in_words(notes, f"Saved {name}.", path, name)})


def _order_in(message: Message) -> tuple[str, int, Json]:
    """Only a generator's name will do. A theme's file would be any path."""
    return (
        message.choice("generator", GENERATORS),
        message.whole("seed", 0, HIGHEST_SEED),
        message.table("options"),
    )


def _noted(job: Callable[..., Any], *arguments: object) -> tuple[Any, list[str]]:
    with documents.notes() as notes:
        return job(*arguments), notes


def _in_words(notes: list[str], outcome: str, path: Path, name: str) -> str:
    return " ".join([outcome, *notes]).replace(str(path), name)
