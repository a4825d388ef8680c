"""Writes a board as a Tiled map with our tilesets, or back into the map that it came from."""

import json
from typing import IO

from tilewright.drawing import Scene
from tilewright.formats import losses
from tilewright.formats.format import WriteOptions
from tilewright.formats.tiled.document import is_xml
from tilewright.formats.tiled.own_map import document_of
from tilewright.formats.tiled.splicing import with_route
from tilewright.formats.tiled.to_xml import DECLARATION, map_lines


def write(kind: str, file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    """`kind` is ".tmx" or ".tmj"."""
    source, lost = scene.board.unchanged_source, losses.lost_results(scene, keeps_routes=True)
    attached = scene.board.attachments.get("tiled")
    if source and attached and is_xml(attached.content) == (kind == ".tmx") and scene.routes:
        file.write(
            with_route(
                attached.content,
                (source.whole_path or options.path).parent,
                scene,
                options.path.parent,
            )
        )
        return lost
    document = document_of(scene, options)
    if kind == ".tmx":
        file.write(DECLARATION.encode())
        file.writelines(f"{line}\n".encode() for line in map_lines(document))
    else:
        file.write(json.dumps(document).encode())
    return lost
