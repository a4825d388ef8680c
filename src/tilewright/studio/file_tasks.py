"""The requests about files: listing, opening, saving, and the preview of an export."""

import asyncio
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tilewright import files
from tilewright.api import formats, saving
from tilewright.api.formats import Format
from tilewright.editor import table, user_tiles
from tilewright.editor.file_kinds import PICTURES
from tilewright.editor.folder import UNTITLED, Origin
from tilewright.errors import InputError, message_of, require_choice
from tilewright.io.format import ReadOptions
from tilewright.io.questions import READING_OPTIONS
from tilewright.scene import Scene
from tilewright.studio import export_preview, forms, messages
from tilewright.studio.messages import Json
from tilewright.studio.tasks import BackgroundTasks, with_notes

TILESET_EXTENSIONS = (".toml", ".tsx", ".tsj")


class Snapshot(NamedTuple):
    """What is to be written, and the state of the document that it was taken from."""

    scene: Scene
    keywords: Json
    origin: Origin
    board_id: int
    revision: int


class FileTasks(BackgroundTasks):
    # A dropped map that lacked a file is tried again when more are dropped.
    _incomplete: messages.Open | None = None

    async def run(self, message: messages.TaskMessage) -> None:
        studio = self._studio
        match message:
            case messages.ListFiles():
                names = await studio.in_background(studio.folder.maps)
                tilesets = await studio.in_background(studio.folder.tilesets)
                await self._send({"type": "files", "names": names, "tilesets": tilesets})
            case messages.Open():
                await self._open(message)
            case messages.OpenUploads():
                await self._open_uploads(message)
            case messages.Save():
                await self._save(message)
            case messages.PreviewFile():
                await self._preview(message)

    # Opening

    async def _open_uploads(self, message: messages.OpenUploads) -> None:
        folder = self._studio.folder
        name = await self._studio.in_background(folder.map_among, message.names)
        if self._incomplete and (name is None or Path(name).suffix.lower() in PICTURES):
            await self._open(self._incomplete)
        elif name and message.asks:
            await self._send({"type": "ask", "name": name})
        elif name:
            await self._open(messages.Open(name))
        else:
            tilesets = [each for each in message.names if each.lower().endswith(TILESET_EXTENSIONS)]
            await self._send({"type": "no_map", "tileset": next(iter(tilesets), "")})

    async def _open(self, message: messages.Open) -> None:
        studio, folder = self._studio, self._studio.folder
        path = folder.file(message.name)
        name, origin, self._incomplete = folder.name_of(path), folder.origin_of(path), None
        typed = {key: message.options.get(key) for key in READING_OPTIONS}
        given = {key: str(value) for key, value in typed.items() if value not in (None, "")}
        try:
            options = ReadOptions.of(**given)
            board, notes = await studio.in_background(with_notes, folder.load, path, options)
        except InputError as error:
            question = studio.question_about(message.name, error)
            # An answer that was mistyped can be corrected.
            question["isAnswerable"] |= bool(given)
            if folder.is_upload(path) and isinstance(error, files.MissingFile):
                question["words"] += " Drop it on the page too."
                self._incomplete = message
            await self._send(question)
            return
        if await self._may_replace_board(message, is_sure=message.is_sure):
            await self._replace_board(board, origin)
            if folder.is_upload(path) and user_tiles.lacks_pictures(board):
                self._incomplete = message
                notes.append("Its tiles are drawn once you drop their pictures on the page too.")
            await self._report(f"Opened {name}.", notes, path)

    # Saving

    async def _snapshot(self, message: messages.FileMessage, writer: Format) -> Snapshot:
        document = self._studio.document
        for name in message.options:
            require_choice(f"option of {writer.name}", name, forms.own_options(writer))

        def take() -> Snapshot:
            board, animates = document.board.copy(), writer.animates
            has_results = animates or (message.with_results and not writer.keeps_all)
            results = self._client.results(animates) if has_results else []
            keywords: Json = dict(message.options)
            if message.for_players:
                keywords |= {
                    "for_players": True,
                    "public": table.public_names(board, message.public),
                }
                results.append(
                    table.fog_of(board) if message.under_fog and writer.shows_fog else None
                )
            style, tileset = self._client.style, user_tiles.tileset_of(board)
            # A file that is written back has its own tiles, and players never see a file's own art.
            is_own_art = writer.attachment_format in board.attachments and not message.for_players
            if tileset and style in (None, "tileset") and not is_own_art:
                keywords["tileset"] = tileset
            elif style != "tileset" and not (style == "tiles" and message.for_players):
                keywords["style"] = style
            scene = Scene.of(board, results)
            return Snapshot(scene, keywords, document.origin, document.board_id, document.revision)

        return await self._studio.on_board_thread(take)

    def _writer_of(self, path: Path) -> Format:
        return formats.writer_of(path, formats.text_file_of(self._studio.document.board))

    async def _save(self, message: messages.Save) -> None:
        studio, document, folder = self._studio, self._studio.document, self._studio.folder
        path = folder.file_to_write(message.name)
        scene, keywords, origin, *moment = await self._snapshot(message, self._writer_of(path))
        # The players' map is an export in any format, and the open map stays the game master's.
        is_save = document.is_own_format(path) and not (message.is_export or message.for_players)
        is_in_place = folder.is_file_of(path, origin)
        if message.for_players and is_in_place:
            raise InputError(
                f"{origin.name} is this map's own file, and the players' version would destroy "
                "its secrets. Choose another name."
            )
        warning = folder.overwrite_warning(path, origin if is_save else UNTITLED)
        if warning and not message.is_sure:
            await self._confirm(message, warning, "Replace it")
            return
        await self._send({"type": "saving", "name": folder.name_of(path)})
        if is_in_place and not folder.has_changed(origin):
            await studio.in_background(saving.adopt, scene.board, path)
        _, notes = await studio.in_background(with_notes, saving.save, scene, [path], keywords)
        # An export over the map's own file is a save too, if it left nothing out.
        if is_save or (is_in_place and not notes):
            await studio.on_board_thread(document.mark_saved, folder.origin_of(path), *moment)
            studio.notify_listeners()
        await self._report(f"Saved {folder.name_of(path)}.", notes, path)

    async def _preview(self, message: messages.PreviewFile) -> None:
        studio = self._studio
        try:
            path = studio.folder.file_to_write(message.name)
            scene, keywords, *_ = await self._snapshot(message, writer := self._writer_of(path))
            job = partial(
                export_preview.preview, scene, writer, keywords, studio.folder.own, path.name
            )
            # A thread cannot be stopped, so previews wait for each other, and only the last runs.
            async with studio.preview_lock:
                running = asyncio.ensure_future(studio.in_background(job))
                try:
                    answer = await asyncio.shield(running)
                finally:
                    await asyncio.wait([running])
            answer["notes"] = [self._as_sentence(note, path) for note in answer["notes"]]
        except InputError as error:
            answer = {"error": self._as_sentence(message_of(error), Path(message.name))}
        await self._send({"type": "file_preview", **answer})

    def _as_sentence(self, note: str, path: Path) -> str:
        text = self._studio.worded(note).removeprefix(f"{path.name}: ")
        return text if text.startswith(path.name) else text[:1].upper() + text[1:]

    async def _report(self, outcome: str, notes: list[str], path: Path) -> None:
        words = " ".join([outcome, *(self._as_sentence(note, path) for note in notes)])
        await self._send({"type": "done", "words": words})
