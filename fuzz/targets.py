"""The table of parsers: how to call each one, what to start from, and how to damage that."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

import tilewright as tw
from fuzz import seeds
from fuzz.mutations import Mutation, mutate_json, mutate_png, mutate_text, mutate_xml, mutate_zip
from tilewright import files
from tilewright.drawing.classic import file_name
from tilewright.editor.document import Document
from tilewright.editor.folder import UNTITLED, Folder
from tilewright.editor.journal import Journal
from tilewright.studio.client_view import ClientView
from tilewright.studio.messages import Choose, ViewMessage, parse_message
from tilewright.surveys.conditions import read_conditions, read_ranks

Parser = Callable[[bytes, Path], object]
SeedMaker = Callable[[Path], list[bytes]]

# One of these is picked by the input's checksum, so that a saved input replays the same way.
DRAWN_OPTIONS: list[dict[str, Any]] = [
    {},
    {},
    {},
    {},
    {"range": "B2:E5"},
    {"layout": "odd-r"},
    {"wall": "1,border", "legend": "a=forest"},
    {"start": "B2", "goal": (2, 3)},
]
MEASURES = ("loops", "rooms", "water_share")
CORNER = (0, 0, 32, 32)
FRAMES_FOLLOWED = 9
MESSAGES = (
    '{"type": "view", "box": [0, 0, 90, 90], "zoom": 0.3, "style": "plain"}',
    '{"type": "stroke", "stroke": "a", "tool": "brush", "terrain": "road", "size": 2, '
    '"points": [[9, 9], [70, 70]], "board_id": 0}',
    '{"type": "stroke", "stroke": "a", "tool": "room", "points": [[9, 9], [70, 70]]}',
    '{"type": "stroke", "stroke": "a", "tool": "ellipse", "terrain": "fence", '
    '"points": [[9, 9], [90, 70]]}',
    '{"type": "stroke", "stroke": "a", "tool": "door", "choice": "door", "points": [[40, 9]]}',
    '{"type": "set_terrain", "cell": [1, 1], "terrain": "fence", "is_set": true, "side": 2}',
    '{"type": "define_terrain", "name": "bog", "like": "marsh", "color": "olive", "cost": 2}',
    '{"type": "move", "points": [[9, 9], [50, 50]]}',
    '{"type": "act", "action": "turn"}',
    '{"type": "set_attribute", "cell": [1, 1], "name": "entry_cost", "value": "2"}',
    '{"type": "trip", "start": [9, 9], "shown": "range", "movement": "foot", "diagonals": "", '
    '"points": 4}',
    '{"type": "hover", "point": [9, 9]}',
)

board = cache(seeds.board)


class Target(NamedTuple):
    """Each of `sources` is a seed, or makes some in a folder."""

    parse: Parser
    mutation: Mutation
    sources: list[str | SeedMaker]

    def seeds(self, folder: Path) -> list[bytes]:
        made = ([item.encode()] if isinstance(item, str) else item(folder) for item in self.sources)
        return [seed for some in made for seed in some]

    def mutate(self, content: bytes, longest: int, seed: int) -> bytes:
        return self.mutation(content, Random(seed))[:longest]

    def run(self, content: bytes, folder: Path) -> None:
        with files.confined_to(folder), suppress(tw.InputError):
            self.parse(content, folder)


def file(name: str, read: Callable[[Path], object]) -> Parser:
    def parse(content: bytes, folder: Path) -> object:
        (folder / name).write_bytes(content)
        return read(folder / name)

    return parse


def text(read: Callable[[str, Path], object]) -> Parser:
    """Bytes that are not UTF-8 arrive as they would from a command line."""
    return lambda content, folder: read(content.decode(errors="surrogateescape"), folder)


def load(path: Path, **options: Any) -> None:
    """Some of a file is parsed only when it is drawn, or when a route goes back into it."""
    loaded = tw.load(path, **options)
    source = loaded.source
    assert source is not None
    if source.moves is not None:
        tw.save(loaded, path.with_stem("copy"), source.moves)
        tw.render(loaded, source.moves, style="plain")
    if loaded.attachments:
        with suppress(tw.InputError):
            tw.render(loaded, window=CORNER)
        _write_back(loaded, path)


def load_drawn(path: Path) -> None:
    options = DRAWN_OPTIONS[zlib.crc32(path.read_bytes()) % len(DRAWN_OPTIONS)]
    load(path, **options)


def _write_back(loaded: tw.Board, path: Path) -> None:
    """Into another folder, so that a map's references are rewritten too."""
    router, copy = tw.Router(loaded), path.parent / "copies" / path.name
    copy.parent.mkdir(exist_ok=True)
    for cell in np.argwhere(router.free_cells())[:1]:
        tw.save(loaded, copy, router.route(cell, cell))
        with loaded.edit() as edit:
            edit.paint("wall", cell)
            edit.paint("lava", (0, 0))
            for name in list(loaded.markers)[:1]:
                edit.unmark(name)
                edit.mark(name, cell)
        tw.save(loaded, copy)
        if "tiled" in loaded.attachments:
            tw.save(loaded, copy.with_suffix(".tmj" if path.suffix == ".tmx" else ".tmx"))


def written(extension: str) -> SeedMaker:
    return partial(seeds.written, extension)


def edited(source: str, name: str, make_seeds: SeedMaker) -> SeedMaker:
    return partial(seeds.edited, source, name, make_seeds)


def read_address(address: str, folder: Path) -> None:
    board()._addresses.cells(address)
    board().cell(address)


def read_mask(name: str, folder: Path) -> None:
    board("odd-q" if len(name) % 2 else "square").grid.mask(name)


def read_option(option: str, value: str, folder: Path) -> None:
    path = folder / ("map.xlsx" if option == "sheet" else "map.csv")
    if not path.exists():
        path.write_bytes(seeds.xlsx(folder)[0] if option == "sheet" else seeds.TABLES[0].encode())
    options: dict[str, Any] = {option: value}
    tw.load(path, **options)


def read_condition(condition: str, folder: Path) -> None:
    for found in read_conditions(condition, MEASURES):
        found.holds(dict.fromkeys(MEASURES, 1))
        str(found)


def read_movement(path: Path) -> None:
    with suppress(tw.NoRoute):
        tw.route(board(), "U", "B", movement=str(path))


def read_terrains(path: Path) -> None:
    made = tw.Board(tw.Grid(1, 1, "odd-q"))
    with made.edit() as edit:
        for terrain in tw.load_terrains(path):
            edit.set_mask(terrain, (0, 0), 9)
    tw.render(made, style="plain", window=CORNER)
    tw.save(made, saved := path.with_name("own.json"))
    assert tw.load(saved) == made


def read_sheets(path: Path) -> None:
    tw.render(tw.Board(tw.Grid(2, 2, "odd-q")), sheets=path.parent, window=CORNER)


def read_tileset(path: Path) -> None:
    for layout in ("square", "odd-q"):
        tw.render(board(layout), tileset=path, window=CORNER)
        tw.save(board(layout), path.with_name("drawn.tmx"), tileset=path)
        assert tw.load(path.with_name("drawn.tmx")) == board(layout)


def handle_message(message: str, folder: Path) -> None:
    """The studio's commands, and the frames that follow from them."""
    own = Folder(folder, None)
    client = ClientView(Document(board().copy(), UNTITLED, Journal(own)), own, str)
    client.handle(Choose([(9, 9), (70, 70)]))
    parsed = parse_message(message)
    if isinstance(parsed, ViewMessage):
        client.handle(parsed)
    for _ in range(FRAMES_FOLLOWED):
        client.next_frame()


def option(name: str, *examples: str) -> Target:
    return Target(text(partial(read_option, name)), mutate_text, list(examples))


TARGETS = {
    "twmap": Target(
        file("map.twmap", load),
        mutate_zip,
        [written(".twmap"), edited("a.tmx", "b.twmap", seeds.tmx)],
    ),
    "json": Target(file("map.json", load), mutate_json, [written(".json"), seeds.with_moves]),
    "npz": Target(file("map.npz", load), mutate_zip, [written(".npz"), seeds.costs]),
    "moving-ai": Target(file("map.map", load), mutate_text, [seeds.MOVING_AI]),
    "scen": Target(file("map.scen", tw.load_scenarios), mutate_text, [seeds.SCENARIOS]),
    "wesnoth": Target(file("map.map", load), mutate_text, [seeds.WESNOTH]),
    "text": Target(file("map.txt", load_drawn), mutate_text, [written(".txt"), *seeds.TEXTS]),
    "csv": Target(
        file("map.csv", load_drawn), mutate_text, [written(".csv"), written(".tsv"), *seeds.TABLES]
    ),
    "xlsx": Target(file("map.xlsx", load_drawn), mutate_zip, [written(".xlsx"), seeds.xlsx]),
    "ods": Target(file("map.ods", load_drawn), mutate_zip, [written(".ods"), seeds.ods]),
    "tmx": Target(
        file("map.tmx", load),
        mutate_xml,
        [written(".tmx"), seeds.tmx, edited("a.tmx", "b.tmx", seeds.tmx)],
    ),
    "tmj": Target(file("map.tmj", load), mutate_json, [written(".tmj"), seeds.tmj, seeds.OLD_TMJ]),
    "uvtt": Target(
        file("map.uvtt", load), mutate_json, [seeds.uvtt, edited("a.uvtt", "b.uvtt", seeds.uvtt)]
    ),
    "ldtk": Target(file("map.ldtk", load), mutate_json, [seeds.ldtk]),
    "png": Target(file("map.png", load_drawn), mutate_png, [seeds.pictures]),
    "screenshot": Target(
        file("map.png", partial(load, cells="auto")), mutate_png, [seeds.pictures]
    ),
    "sprite-sheet": Target(file(file_name("open"), read_sheets), mutate_png, [seeds.sprite_sheet]),
    "tileset": Target(
        file("tiles.toml", read_tileset), mutate_text, [partial(seeds.tileset, seeds.TILES)]
    ),
    "tsx": Target(file("a.tsx", read_tileset), mutate_xml, [partial(seeds.tileset, seeds.TILESET)]),
    "user-tiles": Target(file("map.tmx", load), mutate_xml, [seeds.tmx_in_user_tiles]),
    "theme": Target(file("theme.toml", partial(tw.generate, seed=1)), mutate_text, [seeds.THEME]),
    "template": Target(file("rooms.txt", tw.Template.load), mutate_text, [seeds.TEMPLATES]),
    "terrains": Target(file("terrains.toml", read_terrains), mutate_text, [seeds.TERRAINS]),
    "movement": Target(file("movement.toml", read_movement), mutate_text, [seeds.MOVEMENT]),
    "address": Target(text(read_address), mutate_text, ["B2", "$C$3", "(1, 2)", "Res"]),
    "mask": Target(text(read_mask), mutate_text, ["N_SE", "c", "n_s_nw"]),
    "range": option("range", "B2:E5", "$A$1:G6"),
    "sheet": option("sheet", "Notes", "1"),
    "legend": option("legend", "#=forest,.=cost:3", "S=[gold] stock:2,G=fence:N_E,blank=2.5"),
    "condition": Target(text(read_condition), mutate_text, ["1<loops<=2e1 and water_share≥5%"]),
    "message": Target(text(handle_message), mutate_json, list(MESSAGES)),
    "rank": Target(
        text(lambda ranks, _: read_ranks(ranks, MEASURES)), mutate_text, ["loops,-rooms"]
    ),
}
