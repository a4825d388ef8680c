"""The commands that take time. Each runs beside the commands that follow it."""

import base64
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import aclosing
from pathlib import Path
from typing import Any

from tilewright.api import formats, saving
from tilewright.board import Board
from tilewright.errors import InputError
from tilewright.generators import GENERATORS
from tilewright.io import twmap
from tilewright.io.format import ReadOptions
from tilewright.log import collected_notes
from tilewright.scene import Scene
from tilewright.studio import documents, forms, jobs
from tilewright.studio.folder import UNTITLED, Origin
from tilewright.studio.messages import Json, Message
from tilewright.studio.seat import Seat
from tilewright.studio.studio import Studio

HIGHEST_SEED = 2**53 - 1  # the page's numbers hold no more
SEEDS_PREVIEWED = 6
OWN_EXTENSION = ".twmap"


class Errands:
    def __init__(self, studio: Studio, seat: Seat, send: Callable[[Json], Awaitable[None]]) -> None:
        self._studio, self._seat, self._send = studio, seat, send
        self.by_kind: dict[str, Callable[[Message], Coroutine[Any, Any, None]]] = {
            "generate": self._generate,
            "code": self._code,
            "preview": self._preview,
            "list": self._list,
            "open": self._open,
            "save": self._save,
        }

    async def _ask(self, message: Message, words: str, action: str) -> None:
        """If the user agrees, the page sends `order`."""
        order = message.fields | {"is_sure": True}
        await self._send({"type": "confirm", "words": words, "action": action, "order": order})

    async def _may_replace_board(self, message: Message) -> bool:
        workshop = self._studio.workshop
        if message.flag("is_sure") or not await self._studio.work(lambda: workshop.has_edits):
            return True
        await self._ask(message, "This map has changes that are not saved.", "Discard them")
        return False

    async def _take(self, board: Board, origin: Origin) -> None:
        try:
            await self._studio.work(self._studio.workshop.replace, board, origin)
        finally:
            self._studio.announce()

    # Generating

    async def _generate(self, message: Message) -> None:
        name, seed, options = _order_in(message)
        if not await self._may_replace_board(message):
            return
        await self._send({"type": "busy", "words": f"Generating {name}"})
        try:
            making = jobs.generated(
                self._studio.folder.path, name, [seed], options, as_thumbnails=False
            )
            async with aclosing(making):
                content = await anext(making)
            reading = await self._studio.aside(twmap.read, content, ReadOptions())
            await self._take(reading.board, UNTITLED)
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

    # Files

    async def _list(self, message: Message) -> None:
        names = await self._studio.aside(self._studio.folder.maps)
        await self._send({"type": "files", "names": names})

    async def _open(self, message: Message) -> None:
        folder, options = self._studio.folder, documents.read_options(message)
        path = folder.file(message.text("name"))
        name, origin = folder.name_of(path), folder.origin_of(path)
        try:
            board, notes = await self._studio.aside(_noted, formats.load, path, options)
        except InputError as error:
            words = folder.in_short(str(error))
            if folder.is_upload(path) and "no such file" in words:
                words += " Pick or drop it together with the map."
            question = {"words": words, "choices": documents.choices_of(error)}
            await self._send({"type": "question", "name": message.text("name"), **question})
            return
        if folder.is_upload(path) and board.source:  # which is deleted when the studio ends
            board.source = board.source._replace(whole_path=None)
        if await self._may_replace_board(message):
            await self._take(board, origin)
            await self._report(f"Opened {name}.", notes, path)

    async def _save(self, message: Message) -> None:
        studio, workshop, folder = self._studio, self._studio.workshop, self._studio.folder
        path = folder.file_to_write(message.text("name"))
        for_players, is_sure = message.flag("for_players"), message.flag("is_sure")
        # The players' map is an export in any format, and the open map stays the game master's.
        is_own = path.suffix.lower() == OWN_EXTENSION and not for_players
        has_results = message.flag("with_results") and path.suffix.lower() != OWN_EXTENSION
        options: Json = {"style": self._seat.style, "for_players": for_players}
        options["public"] = _names_in(message.text("public")) if message.has("public") else ()
        if path.suffix.lower() == ".pdf":
            options["inch"] = message.flag("inch")
            options["paper"] = message.text("paper") if message.has("paper") else "a4"

        def snapshot() -> tuple[Scene, Origin, tuple[int, int]]:
            plays = formats.writer_of(path).plays
            results = self._seat.results(plays) if has_results or plays else ()
            scene = Scene.of(workshop.board.copy(), results)
            return scene, workshop.origin, (workshop.serial, workshop.revision)

        scene, origin, moment = await studio.work(snapshot)
        if for_players and folder.is_file_of(path, origin):
            raise InputError(
                f"{origin.name} is this map's own file, and the players' version would destroy "
                "its secrets. Choose another name."
            )
        if not is_sure and (words := folder.at_risk(path, origin if is_own else UNTITLED)):
            await self._ask(message, words, "Replace it")
            return
        await self._send({"type": "saving", "name": folder.name_of(path)})
        _, notes = await studio.aside(_noted, saving.save, scene, [path], options)
        # An export over the map's own file is a save too, if it left nothing out.
        if is_own or (folder.is_file_of(path, origin) and not notes):
            await studio.work(workshop.mark_saved, folder.origin_of(path), *moment)
            studio.announce()
        await self._report(f"Saved {folder.name_of(path)}.", notes, path)

    async def _report(self, outcome: str, notes: list[str], path: Path) -> None:
        told = (note.removeprefix(f"{path}: ") for note in notes)
        words = " ".join([outcome, *(note[:1].upper() + note[1:] for note in told)])
        words = self._studio.folder.in_short(words)
        await self._send({"type": "done", "words": words})


def _order_in(message: Message) -> tuple[str, int, Json]:
    """Only a generator's name will do. A theme's file would be any path."""
    return (
        message.choice("generator", GENERATORS),
        message.whole("seed", 0, HIGHEST_SEED),
        message.table("options"),
    )


def _names_in(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _noted(job: Callable[..., Any], *arguments: object) -> tuple[Any, list[str]]:
    with collected_notes() as notes:
        return job(*arguments), notes
