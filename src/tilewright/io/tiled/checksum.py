"""The checksum that tells whether the art of a map that we wrote was changed in Tiled."""

import json
import zlib

import numpy as np
from numpy.typing import NDArray

from tilewright.io.tiled import gids, roundtrip
from tilewright.io.tiled.document import TiledMap

# The map property that holds the `art_checksum` of the map as we wrote it.
CHECKSUM_PROPERTY = "tilewright_art"


def art_checksum(document: TiledMap) -> str:
    """Of our tilesets and of the decoration on our layers, however Tiled has saved them since.

    Saved maps hold it, so its value must never change.
    """
    checksum = decoration_checksum(document)
    checksum += zlib.crc32(repr(document.projection.to_json()).encode())
    for tileset in roundtrip.our_tilesets(document):
        tiles = tileset.tiles.values()
        properties = sorted(str(pair) for tile in tiles for pair in tile.property_values().items())
        shape_count = sum(len(tile.objectgroup.objects) for tile in tiles)
        checksum += zlib.crc32(document.dependencies.contents.get(tileset.picture_name, b""))
        checksum += zlib.crc32(json.dumps([properties, shape_count]).encode())
    return f"{checksum % 2**32:08x}"


def decoration_checksum(document: TiledMap) -> int:
    checksum = 0
    for layer in roundtrip.our_layers(document):
        used, keys = gids.unique(layer.gids)
        hashes = np.array([_decoration_hash(document, gid) for gid in used.tolist()], np.uint32)
        checksum += layer_checksum(hashes[keys])
    return checksum


def layer_checksum(hashes: NDArray[np.uint32]) -> int:
    return zlib.crc32(hashes.tobytes()) if hashes.any() else 0


def _decoration_hash(document: TiledMap, gid: int) -> int:
    """0 for an empty cell or a tile that stands for terrain, as the board holds those."""
    if not gid & gids.ID_BITS:
        return 0
    tileset, tile_id = document.find_tile(gid)
    if tileset.is_ours and "terrain" in tileset.tile(tile_id).property_values():
        return 0
    return tile_hash(tileset.data.name, tile_id, gid & ~gids.ID_BITS)


def tile_hash(tileset: str, tile_id: int, flips: int = 0) -> int:
    return zlib.crc32(f"{tileset} {tile_id} {flips}".encode(errors="replace"))
