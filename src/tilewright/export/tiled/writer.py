"""Writes a board as a Tiled map with our tilesets, or back into the map that it came from."""

import json
from typing import IO

from tilewright.errors import InputError
from tilewright.export.options import ExportOptions
from tilewright.export.tiled import redrawing
from tilewright.export.tiled.own_map import document_of
from tilewright.export.tiled.write_back import written_back
from tilewright.io import losses
from tilewright.io.json_files import Json
from tilewright.io.tiled import syntax
from tilewright.io.tiled.attachment import FORMAT, TiledMap
from tilewright.io.tiled.dependencies import Dependencies
from tilewright.io.tiled.document import Document, as_tiled, is_xml, parse
from tilewright.io.tiled.objects import properties
from tilewright.scene import Scene

# A scale that is this near to a map's own gives the same tiles.
SAME_SCALE = 0.04


def write_tmx(file: IO[bytes], scene: Scene, options: ExportOptions) -> list[str]:
    return _write(".tmx", file, scene, options)


def write_tmj(file: IO[bytes], scene: Scene, options: ExportOptions) -> list[str]:
    return _write(".tmj", file, scene, options)


def _write(kind: str, file: IO[bytes], scene: Scene, options: ExportOptions) -> list[str]:
    """`kind` is ".tmx" or ".tmj"."""
    board, lost = scene.board, losses.lost_results(scene, keeps_routes=True)
    attached = board.attachments.get(FORMAT)
    if isinstance(attached, TiledMap):
        if not _is_rescaled(attached, scene, options):
            is_translated = is_xml(attached.content) != (kind == ".tmx")
            with as_tiled():
                content = attached.content
                if is_translated:
                    content = _in(kind, parse(content, is_whole=True))
                redraws = is_translated and attached.is_own
                file.write(written_back(content, attached, scene, options, redraws=redraws))
            return lost
        if attached.extras and options.replaces_source:
            raise InputError(
                f"At another scale the map is drawn anew, which would destroy {attached.extras}. "
                "Leave out the scale, or choose another name."
            )
        if attached.extras:
            lost.append(f"{attached.extras}, as it has another scale")
    file.write(_in(kind, _afresh(scene, options)))
    return lost


def _is_rescaled(attached: TiledMap, scene: Scene, options: ExportOptions) -> bool:
    """Only our own tiles can be drawn at another size, and a route is only ever added."""
    if not attached.is_own or scene.routes or options.scale == 1:
        return False
    return abs(options.scale / redrawing.scale_of(attached.document()) - 1) > SAME_SCALE


def _afresh(scene: Scene, options: ExportOptions) -> Json:
    document = document_of(scene, options)
    pictures = Dependencies(options.companions.beside(options.path))
    checksum = redrawing.art_checksum(Document(document, pictures))
    document["properties"] += properties(**{redrawing.ART_PROPERTY: checksum})
    return document


def _in(kind: str, document: Json) -> bytes:
    if kind == ".tmx":
        return "".join(f"{line}\n" for line in syntax.map_lines(document)).encode()
    return json.dumps(document).encode()
