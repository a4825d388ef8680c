"""The requests that take time: generating, listing, opening and saving."""

import asyncio
import base64
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import msgspec

from tilewright import api, files, workers
from tilewright.api import formats, saving
from tilewright.board import Board
from tilewright.editor.folder import UNTITLED, Origin
from tilewright.errors import InputError, Option, message_of, require_choice
from tilewright.generators import GENERATORS
from tilewright.io import twmap
from tilewright.io.format import ReadOptions
from tilewright.log import collected_notes
from tilewright.options import defaults_of
from tilewright.scene import Scene
from tilewright.studio import messages, serializers, thumbnails
from tilewright.studio.client_view import ClientView
from tilewright.studio.messages import Json, RecipeMessage
from tilewright.studio.studio import Studio

SEEDS_PREVIEWED = 6
OWN_EXTENSION = ".twmap"


class BackgroundTasks:
    """One tab's tasks. Each sends its own answers."""

    def __init__(
        self, studio: Studio, client: ClientView, send: Callable[[Json], Awaitable[None]]
    ) -> None:
        self._studio, self._client, self._send = studio, client, send

    async def run(self, message: messages.TaskMessage) -> None:
        if isinstance(message, RecipeMessage):
            # Only a generator's name will do, as a theme's file could be any path.
            require_choice("generator", message.generator, GENERATORS)
        match message:
            case messages.Generate():
                await self._generate(message)
            case messages.Preview():
                await self._preview(message)
            case messages.ShowCode():
                await self._send({"type": "code", **_as_code(message, self._studio.as_flag)})
            case messages.ListFiles():
                names = await self._studio.in_background(self._studio.folder.maps)
                await self._send({"type": "files", "names": names})
            case messages.Open():
                await self._open(message)
            case messages.Save():
                await self._save(message)

    async def _confirm(self, message: messages.TaskMessage, words: str, action: str) -> None:
        """If the user agrees, the page sends the request again."""
        request = msgspec.to_builtins(message) | {"is_sure": True}
        await self._send({"type": "confirm", "words": words, "action": action, "request": request})

    async def _may_replace_board(self, message: messages.Generate | messages.Open) -> bool:
        studio = self._studio
        if message.is_sure or not await studio.on_board_thread(lambda: studio.document.has_edits):
            return True
        await self._confirm(message, "This map has changes that are not saved.", "Discard them")
        return False

    async def _replace_board(self, board: Board, origin: Origin) -> None:
        try:
            await self._studio.on_board_thread(self._studio.document.replace_board, board, origin)
        finally:
            self._studio.notify_listeners()

    # Generating

    async def _in_worker(
        self, task: Callable[[str, int, Json], bytes], recipe: RecipeMessage, seed: int
    ) -> bytes:
        """A process of its own blocks nothing, and is killed if this task is cancelled."""
        arguments = self._studio.folder.path, task, recipe.generator, seed, recipe.options
        try:
            return await asyncio.wrap_future(self._studio.workers.submit(_confined, *arguments))
        except (*workers.CRASHES, MemoryError):
            raise InputError("The generator stopped without a map. Try a smaller one.") from None

    async def _generate(self, message: messages.Generate) -> None:
        if not await self._may_replace_board(message):
            return
        await self._send({"type": "busy", "words": f"Generating {message.generator}"})
        try:
            content = await self._in_worker(_generate_twmap, message, message.seed)
            reading = await self._studio.in_background(twmap.read, content, ReadOptions())
            await self._replace_board(reading.board, UNTITLED)
        finally:
            await self._send({"type": "busy", "words": ""})

    async def _preview(self, message: messages.Preview) -> None:
        try:
            for seed in range(message.seed, message.seed + SEEDS_PREVIEWED):
                png = base64.b64encode(await self._in_worker(thumbnails.of_seed, message, seed))
                await self._send({"type": "thumbnail", "seed": seed, "png": png.decode()})
        except InputError as error:
            await self._send({"type": "thumbnail", "words": self._studio.worded(message_of(error))})

    # Files

    async def _open(self, message: messages.Open) -> None:
        studio, folder = self._studio, self._studio.folder
        given = {key: message.options.get(key) for key in serializers.READING_OPTIONS}
        options = ReadOptions.of(**{k: str(v) for k, v in given.items() if v not in (None, "")})
        path = folder.file(message.name)
        name, origin = folder.name_of(path), folder.origin_of(path)
        try:
            board, notes = await studio.in_background(_with_notes, formats.load, path, options)
        except InputError as error:
            words = studio.worded(message_of(error))
            if folder.is_upload(path) and isinstance(error, files.MissingFile):
                words += " Pick or drop it together with the map."
            question = {"words": words, **serializers.answers_to(error)}
            await self._send({"type": "question", "name": message.name, **question})
            return
        if folder.is_upload(path) and board.source:  # an upload is deleted when the studio ends
            board.source = board.source._replace(absolute_path=None)
        if await self._may_replace_board(message):
            await self._replace_board(board, origin)
            await self._report(f"Opened {name}.", notes, path)

    async def _save(self, message: messages.Save) -> None:
        studio, document, folder = self._studio, self._studio.document, self._studio.folder
        path = folder.file_to_write(message.name)
        is_twmap = path.suffix.lower() == OWN_EXTENSION
        # The players' map is an export in any format, and the open map stays the game master's.
        is_own_file = is_twmap and not message.for_players
        writer = formats.writer_of(path, formats.text_file_of(document.board))
        for name in message.options:
            require_choice(f"option of {writer.name}", name, serializers.own_options(writer))
        keywords = message.options | {
            "style": self._client.style,
            "for_players": message.for_players,
            "public": [name.strip() for name in message.public.split(",") if name.strip()],
        }

        def snapshot() -> tuple[Scene, Origin, int, int]:
            animates = writer.animates
            has_results = animates or (message.with_results and not is_twmap)
            scene = Scene.of(
                document.board.copy(), self._client.results(animates) if has_results else ()
            )
            return scene, document.origin, document.board_id, document.revision

        scene, origin, board_id, revision = await studio.on_board_thread(snapshot)
        if message.for_players and folder.is_file_of(path, origin):
            raise InputError(
                f"{origin.name} is this map's own file, and the players' version would destroy "
                "its secrets. Choose another name."
            )
        warning = folder.overwrite_warning(path, origin if is_own_file else UNTITLED)
        if warning and not message.is_sure:
            await self._confirm(message, warning, "Replace it")
            return
        await self._send({"type": "saving", "name": folder.name_of(path)})
        _, notes = await studio.in_background(_with_notes, saving.save, scene, [path], keywords)
        # An export over the map's own file is a save too, if it left nothing out.
        if is_own_file or (folder.is_file_of(path, origin) and not notes):
            await studio.on_board_thread(
                document.mark_saved, folder.origin_of(path), board_id, revision
            )
            studio.notify_listeners()
        await self._report(f"Saved {folder.name_of(path)}.", notes, path)

    async def _report(self, outcome: str, notes: list[str], path: Path) -> None:
        name = self._studio.folder.name_of(path)
        texts = (self._studio.worded(note).removeprefix(f"{name}: ") for note in notes)
        sentences = (
            each if each.startswith(name) else each[:1].upper() + each[1:] for each in texts
        )
        words = " ".join([outcome, *sentences])
        await self._send({"type": "done", "words": words})


def _as_code(recipe: RecipeMessage, as_flag: Callable[[Option], str]) -> Json:
    """The command and the Python that make the same map. Options at their defaults are left out."""
    defaults = defaults_of(GENERATORS[recipe.generator].options)
    given = [Option("seed", recipe.seed)]
    given += (Option(*item) for item in recipe.options.items() if item[1] != defaults.get(item[0]))
    keywords = ", ".join(f"{name}={value!r}" for name, value in given)
    return {
        "command": " ".join(["tilewright generate", recipe.generator, *map(as_flag, given)]),
        "python": f"tw.generate({recipe.generator!r}, {keywords})",
    }


def _with_notes(job: Callable[..., Any], *arguments: object) -> tuple[Any, list[str]]:
    with collected_notes() as notes:
        return job(*arguments), notes


# These run in a worker process.


def _confined(folder: Path, task: Callable[..., bytes], *arguments: object) -> bytes:
    with files.confined_to(folder):
        return task(*arguments)


def _generate_twmap(name: str, seed: int, options: Json) -> bytes:
    return twmap.to_bytes(api.generate(name, seed=seed, **options))
