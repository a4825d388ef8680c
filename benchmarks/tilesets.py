"""Drawing a large map in the user's own tiles."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

import tilewright as tw
from benchmarks.results import Budget, Race, Result, WrongAnswer
from benchmarks.timing import best_heats

SIDE, TILE, COLUMNS = 512, 16, 8
SECONDS, PASTING_TARGET = 1, 2
RULES = f'image = "sheet.png"\nsize = {TILE}\n[tiles]\nopen = 16\nwall = "0-15"\n'


def paste_tiles(is_wall: list[list[bool]], sheet_path: Path) -> Image.Image:
    """As a game's author would write it, with one paste for each cell of each layer."""
    with Image.open(sheet_path) as sheet:
        corners = ((index % COLUMNS * TILE, index // COLUMNS * TILE) for index in range(17))
        tiles = [sheet.crop((x, y, x + TILE, y + TILE)) for x, y in corners]
    ground, image = tiles[16].convert("RGB"), Image.new("RGB", (SIDE * TILE, SIDE * TILE))
    padded = [[True] * (SIDE + 2), *([True, *row, True] for row in is_wall), [True] * (SIDE + 2)]
    for row in range(SIDE):
        above, here, below = padded[row : row + 3]
        for col in range(SIDE):
            image.paste(ground, (col * TILE, row * TILE))
            if here[col + 1]:
                tile = tiles[
                    above[col + 1] + 2 * here[col + 2] + 4 * below[col + 1] + 8 * here[col]
                ]
                image.paste(tile, (col * TILE, row * TILE), tile)
    return image


def drawing() -> Iterator[Result]:
    rng = np.random.default_rng(1)
    is_wall = rng.random((SIDE, SIDE)) < 0.5
    board, rows = tw.Board.from_costs(~is_wall), is_wall.tolist()
    pixels = rng.integers(0, 256, (3 * TILE, COLUMNS * TILE, 4), np.uint8)
    pixels[..., 3] = 255
    pixels[: 2 * TILE : TILE, :, 3] = 0  # the ground shows above each wall
    with tempfile.TemporaryDirectory() as folder:
        sheet, rules = Path(folder, "sheet.png"), Path(folder, "tiles.toml")
        Image.fromarray(pixels).save(sheet)
        rules.write_text(RULES)
        asks = {
            "ours": lambda: tw.render(board, tileset=rules),
            "Pillow": lambda: paste_tiles(rows, sheet),
        }
        if asks["ours"]() != asks["Pillow"]():
            raise WrongAnswer("The picture in the user's tiles differs from Pillow's")
        best = best_heats(asks, [()])
    work = "Draw 512² cells in a tileset of 16 px"
    yield Race(work, best["ours"], "Pillow's paste", best["Pillow"], PASTING_TARGET)
    yield Budget(work, best["ours"], SECONDS)
