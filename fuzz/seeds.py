"""The inputs that fuzzing starts from: what our writers make, and what only other programs do."""

import base64
import io
import json
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openpyxl
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Border, Color, PatternFill, Side
from PIL import Image

import tilewright as tw
from fuzz.mutations import zip_members
from tilewright.io.tiled.tmx import to_json
from tilewright.io.workbooks.writing.ods import DECLARED

MAZE = ["#######", "#S#G..#", "#.#...#", "#.#.###", "#.....#", "#######"]
TEXTS = [
    "\n".join(MAZE),
    "A maze\n3 4\nS . 3 #\n # 1 . .\n. . . G\nS = start\n",
    "+--+--+\n|S    |\n+--+  +\n|G    |\n+--+--+\n",
    "██████████\n██S   G ██\n██████████\n",
    "|a|b|c|\n|-|-|-|\n|S|q|G|\n",
    "11111\n1S0G1\n10101\n10001\n11111\n",
]
TABLES = [
    "\n".join(map(",".join, MAZE)),
    'sep=;\nTitle;;;\n;0;1;2\n0;S;q;\n1;2,5;"road:N_S [gold]";\n2;Res stock:3;;G\n',
    "2,3,\nU,,q\n,q,B\n,,\n,,\nq,Wall,\n",
]
MOVING_AI = "type octile\nheight 2\nwidth 3\nmap\n.@T\nGSW\n"
SCENARIOS = "version 1\n0\tmaps/a b.map\t3\t2\t0\t0\t1\t1\t1.41\n"
WESNOTH = "border_size=1\nusage=map\n\n" + "\n".join(
    ["Gg, Gg, Gg, Gg, Gg", "Gg, 1 Kh, Ww^Bw|, Rr, Gg", "Gg, Hh^Fp, ford Ai^Vh, Xu, Gg"] * 2
)
TEMPLATES = "[Shrine]\ns = statue\n#####\n#s..+\n#####\n\n[Hall]\n #+##\n##..#\n#.^.#\n#####\n"
TERRAINS = """[moss]
like = "forest"
color = "#55663A"
cost = "impassable"
[brook]
kind = "line"
color = [0, 90, 200]
joins = ["water"]
"""
MOVEMENT = """extends = "king"
name = "scout"
diagonals = "never"
size = 1
base_cost = 1
diagonal_cost = 1.5
cap = 9
only_on = ["road"]
height_attribute = "height"
climb_cost = 2
zones = "dearer"
[terrain_costs]
forest = 0
marsh = inf
[attribute_costs]
depth = 2
[link_costs]
road = 0.5
"""
THEME = """summary = "A test."
generator = "bsp"
version = 1
title = ["The", ["Old", "New"]]
secret_doors = 0.2
traps = 0.01
[options]
rows = 20
cols = 24
loops = 0.2
[[rooms]]
name = "Cell"
least_area = 4
most = 2
furniture = [{ piece = "bed", place = "walls", count = 2 }, { piece = "loom", size = [1, 2] }]
"""
TILESET = """<tileset name="set" tilewidth="4" tileheight="4" margin="0" spacing="0"
objectalignment="top"><tileoffset x="1" y="0"/><image source="set.png" trans="ff00ff" width="8"/>
<tile id="0" type="wall"><animation><frame tileid="1"/></animation></tile>
<tile id="1"><properties><property name="cost" value="3"/></properties></tile>
<tile id="2"><objectgroup><object width="2" height="2"/></objectgroup></tile>
<wangsets><wangset><wangcolor name="forest"/><wangtile tileid="3" wangid="0,1,0,1,0,1,0,1"/>
</wangset></wangsets></tileset>"""
TILES = """image = "set.png"
size = [4, 2]
margin = 0
spacing = 0
cell = [4, 2]
offset = [0, 1]
pitch = 3
transparent = "#ff00ff"
[tiles]
open = [0, 1]
wall = { variants = "2-5" }
moss = { parts = [[1, 2], [3, 4]], turned = ["5-6"] }
road = { masks = ["0-7", [1, 2], "1-7"] }
start = "wall"
B = false
"""
TEMPLATE = """<template><tileset firstgid="1" source="set.tsx"/>
<object name="chest" gid="2" width="4" height="4"/></template>"""
TMX = f"""<map orientation="orthogonal" width="3" height="2" tilewidth="4" tileheight="4"
hexsidelength="2" staggeraxis="x" staggerindex="odd" backgroundcolor="#102030" nextobjectid="9"
renderorder="left-up">{TILESET.replace("<tileset", '<tileset firstgid="1"')}
<tileset firstgid="5" source="set.tsx"/>
<tileset firstgid="9"><tile id="0" x="1" y="1" width="4" height="4"><image source="set.png"/></tile>
</tileset><group name="all" offsetx="1" offsety="0" opacity="0.5" tintcolor="#80ff0000">
<layer id="1" name="ground" width="3" height="2"><data encoding="csv">0,2,3,4,2684354565,9</data>
</layer></group><imagelayer repeatx="1" offsetx="1"><image source="set.png"/></imagelayer>
<objectgroup name="walls"><object id="1" name="start" x="1" y="1"><point/></object>
<object x="4" y="4" width="4" height="3" rotation="30"><ellipse/></object>
<object x="8" y="0"><polygon points="0,0 4,0 4,4"/></object>
<object x="8" y="0"><polyline points="0,0 2,6"/></object>
<object template="chest.tx" x="8" y="8"/><object gid="2" x="8" y="8" width="3" height="3"/>
</objectgroup></map>"""
INFINITE_TMX = """<map orientation="isometric" infinite="1" width="2" height="1" tilewidth="8"
tileheight="4"><tileset firstgid="1" source="set.tsx"/><layer name="water">
<data encoding="base64"><chunk x="-2" y="-1" width="2" height="1">AQAAAAIAAAA=</chunk></data>
</layer></map>"""
# As Tiled wrote JSON before 1.2, with what it can hold besides terrain.
OLD_TMJ = """{"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 4, "tileheight": 4,
"properties": {"title": "Old"}, "editorsettings": {"export": {"target": "a.lua"}},
"tilesets": [{"firstgid": 1, "image": "set.png", "tilewidth": 4, "tileheight": 4, "tilecount": 4,
"tilerendersize": "grid", "fillmode": "preserve-aspect-fit", "terrains": [{"name": "Wall"}],
"tiles": {"1": {"terrain": [0, 0, -1, 0]}}, "tileproperties": {"0": {"wallNorth": true}}}],
"layers": [{"type": "tilelayer", "name": "Walkable", "width": 2, "height": 1, "data": [1, 2]},
{"type": "objectgroup", "visible": false, "objects": [{"id": 1, "name": "goal", "x": 1, "y": 1,
"text": {"text": "a"}, "properties": [{"name": "secret", "type": "object", "value": 1},
{"name": "loot", "type": "list", "value": [{"value": {"gold": 1}}]}]}]}]}"""
TMXS = [TMX, TMX.replace("orthogonal", "hexagonal"), INFINITE_TMX]
ODS = f"""<office:document-content {DECLARED}><office:automatic-styles>
<style:style style:name="a" style:family="table-cell" style:parent-style-name="b">
<style:table-cell-properties fo:background-color="#000000" fo:border="2.5pt solid #000000"/>
</style:style></office:automatic-styles><office:body><office:spreadsheet>
<table:table table:name="Maze"><table:table-column table:number-columns-repeated="4"
table:default-cell-style-name="b" table:visibility="collapse"/>
<table:table-row table:number-rows-repeated="2"><table:table-cell table:style-name="a"
table:number-columns-repeated="2"/><table:table-cell office:value-type="float" office:value="3"/>
</table:table-row><table:table-row><table:table-cell><text:p>S<text:s text:c="2"/></text:p>
</table:table-cell><table:table-cell table:number-columns-spanned="2" table:number-rows-spanned="1">
<text:p>G</text:p></table:table-cell></table:table-row>
<calcext:conditional-format calcext:target-range-address="Maze.A1:Maze.C3"><calcext:condition
calcext:apply-style-name="a" calcext:value="between(4,5)" calcext:base-cell-address="Maze.A1"/>
</calcext:conditional-format></table:table></office:spreadsheet></office:body>
</office:document-content>"""


def board(layout: str = "square") -> tw.Board:
    """A little of everything that a board can hold."""
    made = tw.Board(
        tw.Grid(4, 5, layout), terrains=[tw.Terrain("moss", "area", 2, like="marsh", color="teal")]
    )
    with made.edit() as edit:
        edit.paint("wall", [(1, 1), (1, 2)])
        edit.paint("moss", (3, 3))
        edit.link("road", [(2, 0), (3, 0)])
        for name, value in (("height", 2), ("wet", True), ("depth", 0.5), ("note", "a b")):
            edit.set_attribute(name, (0, 1), value)
        for name, cell in (("U", (0, 0)), ("Res", (0, 3)), ("B", (2, 4))):
            edit.mark(name, cell)
        edit.add_room("hall", tw.Outline([(0, 0), (0, 3), (2, 3), (2, 0)]), note="Damp.")
        edit.add_place((3, 4), "Well", icon=Image.new("RGB", (2, 2)), note="Deep.", secret=True)
        edit.set_title("Moor", cell="1 m")
    made.recipe = tw.Recipe("bsp", 1, 7, {"rows": 4})
    return made


def written(extension: str, folder: Path) -> list[bytes]:
    path, contents = folder / f"seed{extension}", []
    for layout in ("square", "odd-q"):
        tw.save(board(layout), path, scale=0.25)  # small tiles are quick to draw again
        contents.append(path.read_bytes())
    return contents


def with_moves(folder: Path) -> list[bytes]:
    path, made, contents = folder / "seed.json", board(), []
    for moves in (tw.gather(made, stock=1), tw.plan(made, [(0, 0), (0, 2)], [(0, 2), (0, 0)])):
        tw.save(made, path, moves)
        contents.append(path.read_bytes())
    return contents


def costs(folder: Path) -> list[bytes]:
    file = io.BytesIO()
    np.savez(file, np.array([[1, 0, 2.5], [1, np.inf, 1]]))
    return [file.getvalue()]


def pictures(folder: Path) -> list[bytes]:
    maze = Image.fromarray(np.array([[mark != "#" for mark in row] for row in MAZE]))
    kinds = [(mode, "PNG") for mode in ("1", "P", "RGBA", "I;16")]
    kinds += [("L", kind) for kind in ("GIF", "BMP", "TIFF", "TGA", "JPEG", "PPM")]
    enlarged = maze.resize((6 * maze.width, 6 * maze.height)).convert("RGB")
    pixels = [_encoded(maze.convert("L").convert(mode), kind) for mode, kind in kinds]
    return [*pixels, _encoded(enlarged, "PNG"), _encoded(enlarged, "JPEG")]


def sprite_sheet(folder: Path) -> list[bytes]:
    sprite = np.full((4, 4, 4), 255, np.uint8)
    sprite[::3, ::3] = 0
    return [_encoded(Image.fromarray(np.tile(sprite, (8, 8, 1))), "PNG")]


def _encoded(image: Image.Image, kind: str) -> bytes:
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def tmx(folder: Path) -> list[bytes]:
    """Also writes the files that these maps refer to."""
    (folder / "set.tsx").write_text(TILESET)
    (folder / "chest.tx").write_text(TEMPLATE)
    Image.new("RGB", (8, 8), "gray").save(folder / "set.png")
    return [text.encode() for text in TMXS]


def tileset(text: str, folder: Path) -> list[bytes]:
    tmx(folder)  # for its picture
    return [text.encode()]


def tmx_in_user_tiles(folder: Path) -> list[bytes]:
    (folder / "tiles.toml").write_bytes(tileset(TILES, folder)[0])
    tw.save(board(), folder / "seed.tmx", tileset=folder / "tiles.toml")
    return [(folder / "seed.tmx").read_bytes()]


def tmj(folder: Path) -> list[bytes]:
    return [json.dumps(to_json(text)).encode() for text in tmx(folder)]


def edited(
    source: str, name: str, make_seeds: Callable[[Path], list[bytes]], folder: Path
) -> list[bytes]:
    """The first seed, read from `source`, and saved as `name` with edits that we must store."""
    path = folder / source
    path.write_bytes(make_seeds(folder)[0])
    loaded = tw.load(path)
    with loaded.edit() as edit:
        edit.paint("forest", (0, 0))
        edit.set_attribute("note", (0, 0), "a")
    tw.save(loaded, folder / name)
    return [(folder / name).read_bytes()]


def uvtt(folder: Path) -> list[bytes]:
    """With a small picture in place of ours, which is longer than any input may be."""
    tw.save(board(), folder / "seed.uvtt")
    document = json.loads((folder / "seed.uvtt").read_bytes())
    document["image"] = base64.b64encode(sprite_sheet(folder)[0]).decode()
    document["portals"] = [{"closed": False, "bounds": [{"x": 1, "y": 0}, {"x": 1, "y": 2}]}]
    return [json.dumps(document).encode()]


def ldtk(folder: Path) -> list[bytes]:
    """One of ours, and the same as anyone's project, with a table of contents."""
    tw.save(board(), folder / "seed.ldtk", scale=0.25)
    project = json.loads((folder / "seed.ldtk").read_bytes())
    for layer in project["defs"]["layers"]:
        for group in layer["autoRuleGroups"]:
            del group["rules"][3:]
    ours = json.dumps(project).encode()
    (level,) = project["levels"]
    entity = level["layerInstances"][0]["entityInstances"][0]
    listed = {"iids": {"entityIid": entity["iid"]}, "worldX": 0, "worldY": 0}
    project["toc"] = [{"identifier": entity["__identifier"], "instancesData": [listed]}]
    level["fieldInstances"] = project["defs"]["levelFields"] = []
    return [ours, json.dumps(project).encode()]


def xlsx(folder: Path) -> list[bytes]:
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet, black = book.worksheets[0], PatternFill("solid", fgColor=Color(theme=1, tint=0.1))
    for row, line in enumerate(MAZE, start=3):
        for col, mark in enumerate(line, start=2):
            if mark == "#":
                sheet.cell(row, col).fill = black
            elif mark != ".":
                sheet.cell(row, col, mark)
    sheet["A1"], sheet["F5"] = "A maze", "forest"
    sheet["A1"].border = Border(bottom=Side("thick", color=Color(indexed=8)))
    sheet.merge_cells("A1:C1")
    sheet.column_dimensions["D"].hidden = sheet.row_dimensions[4].hidden = True
    sheet.conditional_formatting.add("B3:H8", CellIsRule("between", ["4", "5"], fill=black))
    sheet.conditional_formatting.add("B3:H8", FormulaRule(['B3="q"'], fill=black))
    book.create_sheet("Notes")["A1"] = "Some words"
    book.save(file)
    with zipfile.ZipFile(file) as archive:  # a theme is long, and would draw most of the changes
        names = [name for name in archive.namelist() if not name.startswith(("docProps", "xl/th"))]
        return [zip_members({name: archive.read(name) for name in names})]


def ods(folder: Path) -> list[bytes]:
    return [zip_members({"content.xml": ODS.encode()})]
