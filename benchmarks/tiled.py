"""Reading and writing Tiled maps."""

import base64
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytmx

import tilewright as tw
from benchmarks.results import Growth, Race, Result, WrongAnswer
from benchmarks.timing import best_heats

SIDE, READING_TARGET = 1024, 3
MAP = """<map version="1.8" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16"
 tileheight="16"><tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="64"
 columns="8"><image source="set.png" width="128" height="128"/><tile id="0"><properties><property
 name="solid" type="bool" value="true"/></properties></tile></tileset><layer id="1" name="Ground"
 width="{side}" height="{side}">{data}</layer></map>"""


def _reading(folder: Path) -> Iterator[Result]:
    gids = np.random.default_rng(1).integers(1, 65, (SIDE, SIDE)).astype("<u4")
    packed = base64.b64encode(zlib.compress(gids.tobytes())).decode()
    rows = ",\n".join(",".join(map(str, row)) for row in gids.tolist())
    for name, data in {
        "CSV": f'<data encoding="csv">{rows}</data>',
        "zlib": f'<data encoding="base64" compression="zlib">{packed}</data>',
    }.items():
        path = folder / f"{name}.tmx"
        path.write_text(MAP.format(side=SIDE, data=data))
        board = tw.load(path)
        is_right = np.array_equal(board.attribute("layer:Ground"), gids)
        if not (is_right and np.array_equal(board.masks("wall") != 0, gids == 1)):
            raise WrongAnswer(f"{path.name} was misread")
        best = best_heats({"ours": tw.load, "pytmx": pytmx.TiledMap}, [(str(path),)])
        yield Race(f"Read 1024² TMX, {name}", best["ours"], "pytmx", best["pytmx"], READING_TARGET)


def _writing(folder: Path) -> Iterator[Result]:
    """Against 512², where the tilesets are nearly as large and so hide little."""

    def per_cell(name: str, side: int) -> float:
        board, times = tw.generate(name, seed=1, rows=side, cols=side), []
        for _ in range(2):  # the first paints the sprites
            began = time.process_time()
            tw.save(board, folder / "map.tmx")
            times.append(time.process_time() - began)
        if tw.load(folder / "map.tmx") != board:
            raise WrongAnswer(f"{name} did not read back")
        return min(times) / side**2

    for name in ("cellular", "world"):
        large, small = per_cell(name, SIDE), per_cell(name, SIDE // 2)
        yield Growth(f"Write `{name}` as TMX, a cell", "512², 1024²", small, large, 2)


def maps() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        yield from _reading(Path(name))
        yield from _writing(Path(name))
