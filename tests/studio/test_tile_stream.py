"""The pixels that a tab is sent, as its map is edited and its view moves."""

import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

import tilewright as tw
from tests.support.tilesets import write_tileset
from tilewright.drawing import PictureOptions, lay_out_for, plain
from tilewright.drawing.canvas import Box
from tilewright.drawing.picture import render_pixels
from tilewright.io.tilesets import read_tileset
from tilewright.scene import Scene
from tilewright.studio import tiles
from tilewright.studio.messages import View
from tilewright.studio.tiles import TileStream

TERRAINS = (
    *("wall", "wall", "open", "water", "shallows", "lava", "forest", "mountains", "sand", "urban"),
    *("door", "stairs_up", "corridor", "trap"),
)
OWN_TERRAINS = (tw.Terrain("bog", like="marsh", color="#445522"), tw.Terrain("ash", cost=2))
ATTRIBUTES = {
    "furniture": ("table", "bed", "barrel", "rug"),
    "rough": (True, False),
    "dark": (True,),
    "secret": (True,),
    "country": ("Ur", "Kish", "Lagash"),
    "sea_name": ("Gulf of Ur",),
    "name": ("Midham", "Stow on the Wold"),
    "fortification": (0, 3),
    "entry_cost": (2, 9),
    "temperature": (-20,),
}
MARKERS = ("start", "goal", "gold", "monster", "key:1", "lock:1", "town", "camp")


def stream_of(board, **options):
    stream = TileStream(board.grid)
    stream.show(Scene(board), **options)
    return stream


class Tab:
    """It has the whole map in view, with cells of `size` pixels, and keeps what it is sent."""

    def __init__(self, board, style=None, size=16, tileset=None):
        self.stream, self.scene = TileStream(board.grid), Scene(board)
        self.size, self.tileset = size, tileset
        shape = self.stream.shape
        box = Box(0, 0, *shape.geometry.size).grown(shape.size)
        self.view = View(box=box, zoom=size / shape.size, style=style)
        self.receive()

    def receive(self, most=None):
        """Returns the headers of the frames."""
        headers = []
        self.stream.show(self.scene, tileset=self.tileset)
        while len(headers) != most and (frame := self.stream.next_frame(self.view)):
            headers.append(frame.header)
            if frame.header["type"] == "level":
                self.pixels = np.zeros((2000, 2000, 4), np.uint8)
            elif box := frame.header.get("box"):
                part = np.frombuffer(frame.payload, np.uint8)
                self.pixels[box.slices] = part.reshape(box.height, box.width, 4)
        return headers

    def repainted_share(self):
        """Of the picture's pixels, once all frames have come."""
        is_sent = np.zeros(self.fresh_pixels().shape[:2], bool)
        for box in filter(None, (header.get("box") for header in self.receive())):
            is_sent[box.slices] = True
        return is_sent.mean()

    def fresh_pixels(self):
        style = "tileset" if self.tileset else self.view.style
        own = {"tileset": self.tileset} if self.tileset else {}
        options = PictureOptions(style=style, frame=False, style_options=own)
        picture = lay_out_for(replace(self.scene), options, self.size)
        return render_pixels(picture, Box(0, 0, *picture.size))

    def wrong_pixels(self):
        """The (y, x) of each, once all frames have come."""
        self.receive()
        fresh = self.fresh_pixels()
        height, width, _ = fresh.shape
        return np.argwhere((self.pixels[:height, :width] != fresh).any(axis=2)).tolist()


@pytest.fixture
def small_tiles(monkeypatch):
    """So that a small map has tiles that lie far apart, and is treated as a large one."""
    monkeypatch.setattr(tiles, "TILE", 200)
    monkeypatch.setattr(tiles, "LARGEST_SMALL_MAP", 0)
    monkeypatch.setattr(tiles, "PAUSE", 0)


def tileset_for(grid, folder):
    walls = '{ masks = "10-73" }' if grid.is_hex else '"10-56"'
    rules = f"open = [0, 1]\nwall = {walls}\ndoor = 'wall'\nforest = [2, 3]\ngold = 4\nruin = 5\n"
    rules += "table = { parts = [[80, 81, 82]] }"
    return read_tileset(write_tileset(folder, rules, (14, 20), cell=[14, 14]))


# Random edits. Each kind is given an open edit, its board, a generator and a small block of cells.


def paint(edit, board, rng, cells):
    edit.paint(rng.choice((*TERRAINS, *OWN_TERRAINS)), cells)


def draw_line(edit, board, rng, cells):
    if rng.random() < 0.5:
        edit.link(rng.choice(("road", "river", "rail")), board.grid.line(cells[0], cells[-1]))
    else:
        edit.set_mask(rng.choice(("side_river", "fence", "forest")), cells, rng.randrange(1, 64))


def set_attribute(edit, board, rng, cells):
    name = rng.choice(list(ATTRIBUTES))
    edit.set_attribute(name, cells[0] if name == "name" else cells, rng.choice(ATTRIBUTES[name]))


def furnish(edit, board, rng, cells):
    row, col = cells[0]
    run = [(row, each) for each in range(col, board.grid.cols)][: rng.choice((1, 3, 25))]
    edit.set_attribute("furniture", run, rng.choice(ATTRIBUTES["furniture"]))


def clear_attribute(edit, board, rng, cells):
    for name in rng.sample(board.attribute_names, min(1, len(board.attribute_names))):
        edit.clear_attribute(name, tuple(rng.choice(np.argwhere(board.has_attribute(name)))))


def claim(edit, board, rng, cells):
    edit.set_attribute("country", cells, rng.choice(ATTRIBUTES["country"]))


def fortify(edit, board, rng, cells):
    towns = np.argwhere(board.has_attribute("name")).tolist() or cells
    edit.set_attribute("fortification", tuple(rng.choice(towns)), 3)


def mark(edit, board, rng, cells):
    name = rng.choice(MARKERS)
    if rng.random() < 0.4 and name in board.markers:
        edit.unmark(name, rng.choice(board.markers[name]))
    edit.mark(name, cells[:2])


def change_places(edit, board, rng, cells):
    if board.places and rng.random() < 0.3:
        edit.remove_place(rng.choice(board.places))
    else:
        name, icon = f"Tower {rng.randrange(999)}", rng.choice(("ruin", None))
        edit.add_place(cells[0], name, icon=icon, secret=rng.random() < 0.3)


def change_rooms(edit, board, rng, cells):
    rooms = [replace(room, links=()) for room in board.rooms]
    if rooms and rng.random() < 0.7:
        room = rooms.pop(rng.randrange(len(rooms)))
        moved = replace(room, outline=room.outline.moved(0, 1))
        rooms += rng.choice(([], [moved], [replace(room, name="Vault")]))
    else:
        rows, cols = (rng.randint(1, most) for most in np.subtract(board.shape, cells[0]))
        rooms.insert(0, tw.Room("room", tw.Outline.rectangle(*cells[0], rows, cols)))
    edit.set_rooms(rooms)


EDITS = (
    *(paint, paint, draw_line, set_attribute, set_attribute, furnish, clear_attribute, claim),
    *(fortify, mark, change_places, change_rooms),
)


def edit_at_random(board, rng, kind):
    """Returns its patch, or None if the board refused it."""
    top, left = (rng.randrange(length) for length in board.shape)
    block = np.ndindex(rng.randint(1, 3), rng.randint(1, 3))
    cells = [cell for row, col in block if (cell := (top + row, left + col)) in board.grid]
    with suppress(tw.InputError):
        with board.edit() as edit:
            kind(edit, board, rng, cells)
        return edit.patch
    return None


def map_of(kind, seed):
    if kind == "world":
        return tw.generate("world", seed=seed, rows=20, cols=34, countries=3, sites=3, wrap="cols")
    if kind == "crypt":
        return tw.generate("crypt", seed=seed, rows=22, cols=40)
    layout = "odd-r" if kind == "hex cave" else "square"
    return tw.generate("grotto", seed=seed, rows=22, cols=40, layout=layout)


def check_edits(tab, rng, kinds, *, edits_per_check, shown=None):
    """Some edits come before the tab has caught up with the last, and some are undone."""
    board, patches = tab.scene.board, []
    for number, kind in enumerate(kinds, start=1):
        if patch := edit_at_random(board, rng, kind):
            patches.append(patch)
        if patches and rng.random() < 0.2:
            tab.receive(most=rng.randrange(3))
            board.undo(patches.pop())
        if shown:
            tab.scene = shown(board)
        tab.receive(most=rng.randrange(4))
        if number % edits_per_check == 0:
            wrong = tab.wrong_pixels()
            assert not wrong, f"{len(wrong)} from {wrong[0]}, after edit {number}, {kind.__name__}"


CASES = [
    *(("hex cave", style, 14) for style in ("atlas", "ink", "tileset")),
    *(("crypt", style, 16) for style in ("ink", "plain", "print", "tileset")),
    ("world", "plain", 6),
]
MORE_CASES = [
    *(("world", style, 14) for style in ("atlas", "print", "tileset")),
    ("hex cave", "plain", 6),
    ("crypt", "print", 8),
    *(("world", style, 26) for style in ("atlas", "ink", "plain", "print", None)),
    *(("cave", style, 32) for style in ("ink", "print", "tileset", None)),
    ("hex cave", "print", 14),
    ("world", "plain", 2),
    ("crypt", "ink", 8),
]


def tab_on(kind, style, size, seed, folder):
    board = map_of(kind, seed)
    return Tab(board, style, size, tileset_for(board.grid, folder) if style == "tileset" else None)


@pytest.mark.parametrize(("kind", "style", "size"), CASES)
def test_after_edits_the_pixels_are_those_of_a_fresh_picture(
    small_tiles, tmp_path, kind, style, size
):
    tab, rng = tab_on(kind, style, size, 1, tmp_path), random.Random(f"{kind} {style}")
    check_edits(tab, rng, rng.sample(EDITS, len(EDITS)), edits_per_check=len(EDITS))


@pytest.mark.long
@pytest.mark.parametrize(("kind", "style", "size"), [*CASES, *MORE_CASES])
def test_and_so_they_are_all_through_many_edits(small_tiles, tmp_path, kind, style, size):
    tab, rng = tab_on(kind, style, size, 0, tmp_path), random.Random(f"{kind} {style} 0")
    check_edits(tab, rng, rng.choices(EDITS, k=30), edits_per_check=2)


@pytest.mark.parametrize(
    ("kind", "size"), [("crypt", 16), pytest.param("world", 14, marks=pytest.mark.long)]
)
def test_the_players_pixels_follow_the_edits_and_the_fog(small_tiles, kind, size):
    tab, rng = Tab(map_of(kind, 1), size=size), random.Random(kind)
    is_explored = np.zeros(tab.scene.board.shape, bool)

    def shown(board):
        row, col = (rng.randrange(length) for length in board.shape)
        is_seen = np.zeros_like(is_explored)
        is_seen[row : row + 9, col : col + 12] = True
        is_explored[is_seen] = True
        return Scene.of(board, [tw.Fog(is_seen, is_explored)]).for_players()

    kinds = (paint, furnish, claim, change_places, set_attribute, paint, draw_line, change_rooms)
    check_edits(tab, rng, kinds, edits_per_check=4, shown=shown)


@pytest.mark.parametrize("kind", [paint, furnish, mark, change_places])
@pytest.mark.parametrize("is_another_board", [False, True])
def test_a_small_edit_repaints_little_and_shows_in_the_first_frame(kind, is_another_board):
    board = map_of("crypt", 1)
    tab = Tab(board, "ink")
    if is_another_board:
        tab.scene = Scene(board := board.copy())
    before = tab.pixels.copy()
    with board.edit() as edit:
        kind(edit, board, random.Random(1), [tuple(board.rooms[0].cells.array[8])])
    assert tab.receive(most=1)[0]["isPatch"]
    assert not np.array_equal(tab.pixels, before)
    assert tab.repainted_share() < 0.25


def test_an_edit_out_of_view_is_sent_once_it_comes_into_view(small_tiles):
    board = map_of("crypt", 1)
    tab = Tab(board, "plain")
    whole, tab.view = tab.view, View(box=(0, 0, 99, 99), zoom=tab.view.zoom, style="plain")
    with board.edit() as edit:
        edit.paint("lava", (20, 38))
    assert not any("box" in header for header in tab.receive())
    tab.view = whole
    assert not tab.wrong_pixels()


def test_a_fortified_town_gets_a_capitals_label_at_once():
    board = tw.Board(tw.Grid(12, 20))
    with board.edit() as edit:
        edit.set_attribute("name", (6, 9), "Midham")
    tab = Tab(board, "plain")
    with board.edit() as edit:
        edit.set_attribute("fortification", (6, 9), 3)
    tab.receive(most=1)
    fresh = tab.fresh_pixels()
    assert np.array_equal(tab.pixels[: len(fresh), : fresh.shape[1]], fresh)


@pytest.mark.parametrize("largest_small_map", [0, 1000])
def test_the_usual_style_follows_the_map(monkeypatch, largest_small_map):
    monkeypatch.setattr(tiles, "LARGEST_SMALL_MAP", largest_small_map)
    board = tw.Board(tw.Grid(8, 9))
    tab = Tab(board)
    with board.edit() as edit:
        edit.paint("wall", [(0, 0), (0, 1)])
        edit.add_room("room", tw.Outline.rectangle(1, 1, 3, 3))
    styles = [header["mapStyle"] for header in tab.receive() if header["type"] == "level"]
    assert (styles, tab.stream.style, tab.wrong_pixels()) == (["ink"], "ink", [])
    board.undo(edit.patch)
    assert (tab.wrong_pixels(), tab.stream.style) == ([], "plain")


def test_privacy_a_tileset_and_a_usual_style_each_begin_a_level(tmp_path):
    board = tw.Board(tw.Grid(3, 4))
    stream, scene, view = TileStream(board.grid), Scene(board), View(box=(0, 0, 99, 99), zoom=1)

    def levels(**options):
        stream.show(scene, **options)
        headers = (frame.header for frame in iter(lambda: stream.next_frame(view), None))
        return [(each["mapStyle"], each["isPrivate"]) for each in headers if "mapStyle" in each]

    assert levels() == [("plain", False)]
    assert levels() == []
    assert levels(is_private=True) == [("plain", True)]
    assert levels(tileset=tileset_for(board.grid, tmp_path)) == [("tileset", False)]
    assert levels(usual_style="ink") == [("ink", False)]


def test_a_style_that_follows_edits_is_not_laid_out_again(monkeypatch):
    class Painter(plain.Painter):
        follows_edits, layouts = True, []

        def __init__(self, scene, options):
            super().__init__(scene, options)
            self.layouts.append(scene)

        def paint_map(self, canvas):
            self._paint_terrain(canvas, self.shape.cells_under(canvas.box, self.shape.size))

    monkeypatch.setattr(plain, "Painter", Painter)
    board = tw.Board(tw.Grid(8, 9))
    tab = Tab(board, "plain")
    Painter.layouts.clear()
    with board.edit() as edit:
        edit.paint("water", (2, 2))
        edit.set_attribute("country", [(4, 4), (4, 5)], "Ur")
    tab.receive()
    assert (len(Painter.layouts), tab.wrong_pixels()) == (0, [])


def test_a_level_says_whether_it_shows_a_files_own_art(tmp_path):
    tw.save(tw.Board(tw.Grid(2, 3)), tmp_path / "own.dd2vtt", scale=0.3)
    board = tw.load(tmp_path / "own.dd2vtt")
    for style, is_source_art in (("tiles", True), ("plain", False)):
        level = stream_of(board).next_frame(View(box=(0, 0, 96, 64), zoom=1, style=style))
        assert (level.header["type"], level.header["isSourceArt"]) == ("level", is_source_art)


@pytest.mark.parametrize("frames_before", [1, 2, 3])
@pytest.mark.parametrize("box", [(0, 0, 1500, 900), (600, 100, 700, 200), (-90, -90, -50, -50)])
def test_a_tab_learns_that_its_view_is_covered_whenever_the_view_moves(frames_before, box):
    """The new view may need more tiles, only those that have come, or none."""
    stream = stream_of(tw.Board(tw.Grid(31, 41)))
    before, after = (View(box=each, zoom=1, style="plain") for each in [(0, 0, 1300, 1040), box])
    frames = [stream.next_frame(before) for _ in range(frames_before)]
    frames += iter(lambda: stream.next_frame(after), None)
    kinds = [frame.header["type"] for frame in frames]
    assert kinds == ["level", *["pixels"] * (len(kinds) - 2), "covered"]
