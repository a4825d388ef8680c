"""Small tilesets whose tiles each have their own color, so a picture can be read as indices."""

import json

import numpy as np
from PIL import Image

import tilewright as tw

COLUMNS, ROWS = 16, 8
SYMBOLS = {"#": "wall", "+": "door", "?": "secret_door", "~": "water", ":": "corridor"}


def color_of(index):
    return 2 * index, 255 - index, 77


def write_tileset(folder, tiles, size=(8, 6), *, margin=0, spacing=0, **settings):
    """`tiles` is the text under [tiles]. A tile's top right pixel is dark, which shows a turn."""
    width, height = size
    across, down = width + spacing, height + spacing
    border = 2 * margin - spacing
    sheet = Image.new("RGBA", (COLUMNS * across + border, ROWS * down + border), "white")
    for index in range(COLUMNS * ROWS):
        tile = Image.new("RGBA", size, color_of(index))
        tile.putpixel((width - 1, 0), (index, 0, 0))
        sheet.paste(tile, (margin + index % COLUMNS * across, margin + index // COLUMNS * down))
    folder.mkdir(exist_ok=True)
    sheet.save(folder / "sheet.png")
    stated = {"image": "sheet.png", "size": size, "margin": margin, "spacing": spacing} | settings
    lines = [f"{key} = {json.dumps(value)}" for key, value in stated.items()]
    (folder / "tiles.toml").write_text("\n".join([*lines, "[tiles]", tiles]))
    return folder / "tiles.toml"


def drawn(*rows, layout="square"):
    board = tw.Board(tw.Grid(len(rows), len(rows[0]), layout))
    symbols = np.array([list(row) for row in rows])
    with board.edit() as edit:
        for symbol, name in SYMBOLS.items():
            edit.paint(name, symbols == symbol)
    return board


def shown_tiles(board, tileset, *results, **options):
    """The index of the tile at each cell's middle, or -1 for anything else."""
    picture = tw.lay_out(board, *results, tileset=tileset, frame=False, **options)
    image, indices = picture.draw(), {color_of(index): index for index in range(COLUMNS * ROWS)}
    middles = (tuple(map(int, picture.center(cell))) for cell in np.ndindex(board.shape))
    found = [indices.get(image.getpixel(middle), -1) for middle in middles]
    return np.reshape(found, board.shape).tolist()
