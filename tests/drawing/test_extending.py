"""New art or a new style is one row and one painter, with no other edit.

They are added to a copy of the package, which then draws in a process of its own.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tilewright.drawing.pins import RED

MAGENTA, CYAN, BLUE = (255, 0, 255), (0, 255, 255), (0, 0, 255)

# Each row goes before the first line that holds its anchor.
ROWS = [
    ("board/terrain.py", '    _row("trap"', '    _row("bamboo", "#80A040", "╫", "country"),'),
    ("board/terrain.py", '    _row("trap"', '    _row("quicksand", "#00FFFF", "∞", "country"),'),
    ("board/terrain.py", '    _row("trap"', '    _row("gate", "#808080", "╥", "door", "locked"),'),
    (
        "board/terrain.py",
        '    _row("trap"',
        '    _row("bedrock", "#101010", "▚", "wall", cost=IMPASSABLE, art="wall"),',
    ),
    ("board/furniture.py", '        "anvil"', '        "organ": Piece(size=(1, 2)),'),
    (
        "drawing/registry.py",
        '    "ink": ',
        '    "dots": Style("dots:Painter", "dots:DotsOptions", draws_hexes=False),',
    ),
]
# Each is appended to its file. Quicksand has no painter.
PAINTERS = {
    "drawing/atlas/art/trees.py": """
def bamboo(plot):
    for x, y in plot.spots(gap=20, inset=6, depth=INSIDE, clearance=8):
        yield Placement(x, y, plot.any_of(pine, SHAPES))

FLOOR = tint_texture("bamboo_floor", "#FF00FF", 1)
register("bamboo", AreaArt(ground=(FLOOR,), decoration=upright_props(bamboo, "tall")))
""",
    "drawing/ink/furniture.py": """
@flat
def organ(sketch, half, rng):
    sketch.box(0, 0, half[0] - 0.1, half[1] - 0.1, (255, 0, 255))
""",
    "drawing/dots.py": """
from dataclasses import dataclass

import numpy as np

from tilewright.drawing.options import PictureOptions
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import MapPainter
from tilewright.options import option

@dataclass(frozen=True, kw_only=True)
class DotsOptions(PictureOptions):
    dot_radius: int = option(3, "The radius of each dot.")

class Painter(MapPainter):
    def __init__(self, scene, options):
        shape = CellShape.of_size(scene.board.grid, 20 * options.scale)
        super().__init__(scene, options, shape, scene.pins())
        pen = shape.pen()
        pen.dot((0, 0), options.dot_radius, (0, 0, 255))
        self._dot = pen.sprite()

    def paint_map(self, canvas):
        window = self.shape.cells_under(canvas.box)
        canvas.blit(self._dot, *self.shape.corners(*np.mgrid[window.slices]))
""",
}
SCRIPT = """
import json
import tilewright as tw
from tilewright.cli.app import main
from tilewright.drawing import styles_for
from tilewright.export import sprite_sheets

def board_with(terrain, layout="even-q"):
    board = tw.Board(tw.Grid(3, 3, layout))
    with board.edit() as edit:
        edit.paint(terrain, (1, 1))
    return board

bamboo = board_with("bamboo")
tw.save(bamboo, "atlas.png", frame=False)
framed = tw.lay_out(bamboo)
framed.draw((0, round(framed.center((2, 0))[1]) + 26, *framed.size)).save("legend.png")
tw.save(bamboo, "tiled.tmj")
for style in ("atlas", "ink", "plain"):
    tw.save(board_with("quicksand"), f"quicksand-{style}.png", style=style, frame=False)

is_free = {
    mover: [tw.Router(board_with(each), mover).is_free((1, 1)) for each in ("gate", "bedrock")]
    for mover in ("standard", "walker", "flyer")
}
with open("free.json", "w") as file:
    json.dump(is_free, file)
tw.save(board_with("bedrock", "square"), "bedrock.tmj")
assert tw.load("bedrock.tmj") == board_with("bedrock", "square")

# Painting every sheet takes half a minute, so those of the other terrains are passed over.
wanted = ("open", "bamboo", "quicksand")
sheets = [pair for pair in sprite_sheets.exported_sheets() if "bamboo" in pair[1].sheet.name]
sprite_sheets.exported_sheets = lambda terrains: sheets
sprite_sheets.STANDARD_TERRAINS = {name: sprite_sheets.STANDARD_TERRAINS[name] for name in wanted}
tw.save_sheets("sheets")
tw.save(bamboo, "classic.png", sheets="sheets")

room = board_with("open", "square")
with room.edit() as edit:
    edit.set_attribute("furniture", [(0, 0), (0, 1)], "organ")
tw.save(room, "organ.png", style="ink", frame=False)

tw.save(room, "room.twmap")
tw.render(room, style="dots", frame=False).save("dots.png")
route = tw.route(room, (1, 0), (1, 2))
tw.render(room, route, style="dots", frame=False).save("dots-route.png")
tw.render(room, dot_radius=8, frame=False).save("dots-python.png")
main(["convert", "room.twmap", "dots-cli.png", "--style", "dots", "--dot-radius", "8", "--bare"])
try:
    tw.render(bamboo, style="dots")
except tw.InputError as error:
    print(json.dumps([tw.__file__, styles_for(room), styles_for(bamboo), str(error)]))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds the extended package, and all that it drew."""
    folder = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(Path(tw.__file__).parent, folder / "tilewright")
    for name, anchor, row in ROWS:
        before, found, after = (package / name).read_text("utf-8").partition(anchor)
        assert found, f"{name} has no line {anchor}"
        (package / name).write_text(f"{before}{row}\n{anchor}{after}", "utf-8")
    for name, painter in PAINTERS.items():
        with (package / name).open("a", encoding="utf-8") as file:
            file.write(painter)
    environment = os.environ | {"PYTHONPATH": str(folder)}
    with (folder / "printed.txt").open("wb") as printed:
        subprocess.run(
            [sys.executable, "-c", SCRIPT], cwd=folder, env=environment, stdout=printed, check=True
        )
    return folder


def pixels_near(color, path):
    with Image.open(path) as image:
        pixels = np.asarray(image.convert("RGBA")).astype(int)
    return int((np.abs(pixels - (*color, 255)).max(axis=2) < 50).sum())


@pytest.mark.parametrize(
    "picture", ["atlas.png", "legend.png", "classic.png", "sheets/m_terrain_bamboo.png"]
)
def test_a_new_terrains_art_is_drawn(folder, picture):
    assert pixels_near(MAGENTA, folder / picture) > 100


def test_a_new_terrains_sheets_are_exported_and_described(folder):
    description = json.loads((folder / "sheets/sheets.json").read_text("utf-8"))
    sheets = {sheet["name"]: sheet for sheet in description["atlas"]["sheets"]}
    assert list(sheets) == ["bamboo_floor", "bamboo_floor_fringe", "bamboo", "bamboo_clearing"]
    assert sheets["bamboo"]["drawn_on"] == sheets["bamboo_floor"]["drawn_on"] == "bamboo"
    assert sheets["bamboo"]["group"] > sheets["bamboo_floor"]["group"]
    assert pixels_near(MAGENTA, folder / "sheets" / sheets["bamboo_floor"]["files"][0]) > 100
    with Image.open(folder / "sheets" / sheets["bamboo"]["files"][-1]) as sheet:
        assert sheet.getbbox() is not None
    assert description["classic"]["files"]["bamboo"] == "m_terrain_bamboo.png"


def tiles_of(terrain, path):
    """The picture of each tile that stands for it in a Tiled map."""
    for tileset in json.loads(path.read_text("utf-8"))["tilesets"]:
        width, height = tileset["tilewidth"], tileset["tileheight"]
        with Image.open(path.parent / tileset["image"]) as sheet:
            for tile in tileset["tiles"]:
                if terrain in [each["value"] for each in tile["properties"]]:
                    row, col = divmod(tile["id"], tileset["columns"])
                    yield sheet.crop(
                        (col * width, row * height, (col + 1) * width, (row + 1) * height)
                    )


def test_a_new_terrain_has_its_tiles_in_tiled(folder):
    assert len(list(tiles_of("bamboo", folder / "tiled.tmj"))) >= 64
    pictures = (folder / "tiled_tmj_tiles").iterdir()
    assert sum(pixels_near(MAGENTA, path) for path in pictures) > 100


@pytest.mark.parametrize(
    "picture",
    [
        "quicksand-atlas.png",
        "quicksand-ink.png",
        "quicksand-plain.png",
        "sheets/m_terrain_quicksand.png",
    ],
)
def test_a_terrain_with_no_painter_gets_plain_art_in_its_color(folder, picture):
    assert pixels_near(CYAN, folder / picture) > 100


def test_movements_go_by_a_new_terrains_tags(folder):
    is_free = json.loads((folder / "free.json").read_text("utf-8"))
    assert is_free == {"standard": [True, False], "walker": [False, False], "flyer": [True, False]}


def test_a_new_kind_of_wall_has_the_tiles_of_walls_in_tiled(folder):
    bedrock, walls = (list(tiles_of(name, folder / "bedrock.tmj")) for name in ("bedrock", "wall"))
    assert (bedrock, len(walls)) == (walls, 47)


def test_a_new_piece_of_furniture_is_drawn_over_its_two_cells(folder):
    assert 32 * 32 < pixels_near(MAGENTA, folder / "organ.png") < 2 * 32 * 32


def test_a_new_style_and_its_option_serve_python_and_the_command_line(folder):
    small, python, command = (
        pixels_near(BLUE, folder / f"{name}.png") for name in ("dots", "dots-python", "dots-cli")
    )
    assert 0 < 4 * small < python == command


def test_a_new_style_draws_routes_with_no_code_of_its_own(folder):
    assert pixels_near(RED, folder / "dots.png") == 0 < pixels_near(RED, folder / "dots-route.png")


def test_a_new_style_is_offered_only_for_the_grids_that_it_declares(folder):
    last_line = (folder / "printed.txt").read_text("utf-8").splitlines()[-1]
    imported, for_squares, for_hexes, refusal = json.loads(last_line)
    assert Path(imported).resolve().is_relative_to(folder.resolve())
    everywhere = ["ink", "plain", "print"]
    assert (for_squares, for_hexes) == (["dots", *everywhere], ["atlas", *everywhere])
    assert refusal.startswith("The style dots draws squares, and this map has hexes")
