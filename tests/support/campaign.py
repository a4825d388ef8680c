"""A map with all that an author can add to it."""

import numpy as np
from PIL import Image, ImageDraw

import tilewright as tw

MAGENTA = (255, 0, 255)
NOTE = " =A lich sleeps here.\n\nIt wakes at 100% <moon> & 'tide'\t"


def gem(color=MAGENTA):
    image = Image.new("RGBA", (24, 24))
    ImageDraw.Draw(image).polygon([(12, 1), (22, 12), (12, 22), (1, 12)], color)
    return image


def sheet(color=MAGENTA):
    """8 × 8 discs."""
    image = Image.new("RGBA", (8 * 20, 8 * 18))
    for row, col in np.ndindex(8, 8):
        ImageDraw.Draw(image).ellipse(
            (col * 20 + 2, row * 18 + 1, col * 20 + 17, row * 18 + 16), color
        )
    return image


def campaign(layout="even-q"):
    board = tw.Board(tw.Grid(7, 9, layout))
    with board.edit() as edit:
        edit.paint(tw.Terrain("jungle", like="forest", color="#1B5E3A"), [(1, 1), (1, 2), (2, 1)])
        edit.paint(tw.Terrain("volcano", cost=4, sprite=gem()), (4, 4))
        edit.paint(tw.Terrain("ash", color="gray"), [(5, 1), (5, 2)])
        edit.paint(tw.Terrain("fen", like="marsh"), (5, 7))
        edit.paint(tw.Terrain("tall_wood", like="forest", height=45, sheet=sheet()), (0, 7))
        edit.link(tw.Terrain("canal", like="river", color="teal"), [(2, 6), (3, 6)])
        edit.set_title("The Marches", subtitle="Third age", cell="6 miles")
        edit.add_place((3, 2), "Ash Tower", icon="ruin", note=NOTE, secret=True)
        edit.add_place((3, 2), "Ярмарка", icon=gem("teal"), note="long " * 9000)
        edit.add_place((6, 8), "1234")
        edit.add_room("room", tw.Outline.rectangle(0, 3, 2, 3), name="Crypt", note=NOTE)
        edit.mark("start", (0, 0))
    return board


def pixels(board, *results, **options):
    return np.asarray(tw.render(board, *results, **options)).astype(int)


def color_at(board, cell, *results, **options):
    """The mean color around the middle of a cell."""
    picture = tw.lay_out(board, *results, **{"frame": False, **options})
    (x, y), reach = map(round, picture.center(cell)), round(picture.cell_size / 5)
    return np.asarray(picture.draw((x - reach, y - reach, x + reach, y + reach))).mean(axis=(0, 1))


def count(image, color):
    """The pixels of about this color."""
    return int((np.abs(np.asarray(image).astype(int)[..., :3] - color).max(axis=2) < 30).sum())
