"""Reading Tiled maps."""

import base64
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytmx

import tilewright as tw
from benchmarks.results import Race, Result, WrongAnswer
from benchmarks.timing import best_heats

SIDE, READING_TARGET = 1024, 3
MAP = """<map version="1.8" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16"
 tileheight="16"><tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="64"
 columns="8"><image source="set.png" width="128" height="128"/><tile id="0"><properties><property
 name="solid" type="bool" value="true"/></properties></tile></tileset><layer id="1" name="Ground"
 width="{side}" height="{side}">{data}</layer></map>"""


def reading() -> Iterator[Result]:
    gids = np.random.default_rng(1).integers(1, 65, (SIDE, SIDE)).astype("<u4")
    packed = base64.b64encode(zlib.compress(gids.tobytes())).decode()
    rows = ",\n".join(",".join(map(str, row)) for row in gids.tolist())
    for name, data in {
        "CSV": f'<data encoding="csv">{rows}</data>',
        "zlib": f'<data encoding="base64" compression="zlib">{packed}</data>',
    }.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "map.tmx")
            path.write_text(MAP.format(side=SIDE, data=data))
            board = tw.load(path)
            is_right = np.array_equal(board.attribute("layer:Ground"), gids)
            if not (is_right and np.array_equal(board.masks("wall") != 0, gids == 1)):
                raise WrongAnswer(f"The map in {name} was misread")
            best = best_heats({"ours": tw.load, "pytmx": pytmx.TiledMap}, [(str(path),)])
        yield Race(f"Read 1024² TMX, {name}", best["ours"], "pytmx", best["pytmx"], READING_TARGET)
