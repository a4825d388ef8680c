"""The requests that make another board: generating, finishing, a new map, cropping, a tileset."""

import asyncio
import base64
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from tilewright import api, files, workers
from tilewright.api.world_inputs import store_inputs
from tilewright.board import OPEN, Board
from tilewright.editor import user_tiles
from tilewright.editor.folder import UNTITLED
from tilewright.errors import InputError, join_clauses, message_of, require_choice
from tilewright.generators import GENERATORS
from tilewright.grid import Grid
from tilewright.io import twmap
from tilewright.io.format import ReadOptions, lost_extras
from tilewright.studio import forms, messages, thumbnails
from tilewright.studio.messages import Frame, Json, RecipeMessage
from tilewright.studio.tasks import BackgroundTasks

SEEDS_PREVIEWED = 6


class MapTasks(BackgroundTasks):
    async def run(self, message: messages.TaskMessage) -> None:
        if isinstance(message, RecipeMessage):
            # Only a generator's name will do, as a theme's file could be any path.
            require_choice("generator", message.generator, GENERATORS)
        match message:
            case messages.Generate() if await self._may_replace_board(
                message, is_sure=message.is_sure
            ):
                revision = self._studio.document.revision
                board = await self._generate(f"Generating {message.generator}", message)
                is_unedited = revision == self._studio.document.revision
                if await self._may_replace_board(message, is_sure=is_unedited):
                    await self._replace_board(board, UNTITLED)
            case messages.Preview():
                await self._preview(message)
            case messages.Finish():
                await self._finish(message)
            case messages.New():
                board = await self._studio.in_background(_new_board, message)
                if await self._may_replace_board(message, is_sure=message.is_sure):
                    await self._replace_board(board, UNTITLED)
                    created = Frame({"type": "created", "fill": message.fill})
                    await self._studio.on_board_thread(self._client.answer, created)
                    self._studio.notify_listeners()
            case messages.Crop():
                await self._crop(message)
            case messages.UseTileset():
                path = self._studio.folder.file(message.name) if message.name else None
                await self._rework(partial(user_tiles.with_tileset, path=path))

    async def _in_worker(
        self, task: Callable[[str, int, Json], bytes], recipe: RecipeMessage, seed: int
    ) -> bytes:
        """A process of its own blocks nothing, and is killed if this task is cancelled."""
        arguments = self._studio.folder.path, task, recipe.generator, seed, recipe.options
        try:
            return await asyncio.wrap_future(self._studio.workers.submit(_confined, *arguments))
        except (*workers.CRASHES, MemoryError):
            raise InputError("The generator stopped without a map. Try a smaller one.") from None

    async def _generate(self, words: str, recipe: RecipeMessage) -> Board:
        await self._send({"type": "busy", "words": words})
        try:
            content = await self._in_worker(_generate_twmap, recipe, recipe.seed)
            return (await self._studio.in_background(twmap.read, content, ReadOptions())).board
        finally:
            await self._send({"type": "busy", "words": ""})

    async def _preview(self, message: messages.Preview) -> None:
        for seed in range(message.seed, message.seed + SEEDS_PREVIEWED):
            try:
                png = await self._in_worker(thumbnails.of_seed, message, seed)
                answer = {"png": base64.b64encode(png).decode()}
            except InputError as error:
                answer = {"words": self._studio.worded(message_of(error))}
            await self._send({"type": "thumbnail", "seed": seed, **answer})

    async def _finish(self, message: messages.Finish) -> None:
        document = self._studio.document
        for name in message.options:
            require_choice("option", name, forms.FINISH_FIELDS)
        revision, sketch = await self._studio.on_board_thread(
            lambda: (document.revision, store_inputs({"sketch": document.board}))
        )
        recipe = RecipeMessage("world", message.seed, message.options | sketch)
        world = await self._generate("Finishing the world", recipe)

        def finished(rough: Board) -> Board:
            if document.revision != revision:
                raise InputError("The map was edited meanwhile, so it stays. Choose Finish again.")
            if world.grid == rough.grid:
                world.attachments = dict(rough.attachments)
            return world

        await self._rework(finished)

    async def _crop(self, message: messages.Crop) -> None:
        document, lost = self._studio.document, list[str]()

        def cropped(board: Board) -> Board:
            if message.board_id not in (None, document.board_id):
                raise InputError("Another map took this one's place, so it keeps its size.")
            new = board.crop(message.window, fill=message.fill)
            gone = (each for name, each in board.attachments.items() if name not in new.attachments)
            lost.extend(() if message.is_sure else lost_extras(*gone))
            return board if lost else new

        await self._rework(cropped)
        if lost:
            words = f"At another size, the map leaves behind {join_clauses(lost)}."
            await self._confirm(message, words, "Change the size")


def _new_board(message: messages.New) -> Board:
    # A sea or rock that reaches the edge runs on beyond it.
    board = Board(Grid(message.rows, message.cols, message.layout), edges="continue")
    with board.edit() as edit:
        if message.fill != OPEN:
            edit.paint(message.fill, np.ones(board.shape, bool))
        edit.set_title(message.title.strip(), cell=message.scale.strip())
    return board


# These run in a worker process.


def _confined(folder: Path, task: Callable[..., bytes], *arguments: object) -> bytes:
    with files.confined_to(folder):
        return task(*arguments)


def _generate_twmap(name: str, seed: int, options: Json) -> bytes:
    return twmap.to_bytes(api.generate(name, seed=seed, **options))
