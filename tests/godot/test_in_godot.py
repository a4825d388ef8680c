"""Godot itself loads, draws and paints our scenes, and runs the manual's recipe."""

import json
import math
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.conftest import program
from tests.support.godot import GodotScene
from tests.support.maps import awkward_board, board_from, random_board, random_grid
from tests.support.tiled import differing_pixels, rasterize_map, unlabeled_world
from tests.support.tilesets import drawn, write_tileset
from tilewright.drawing.picture import cells_of_pixels

pytestmark = pytest.mark.godot
HEX_LAYOUTS = ["even-q", "odd-q", "even-r", "odd-r"]


class Project:
    """Scenes are written elsewhere, and then dropped into a folder of it."""

    def __init__(self, tmp_path, checkout):
        self.folder, self._outside = tmp_path / "project", tmp_path / "outside"
        (self.folder / "any" / "folder").mkdir(parents=True)
        (self.folder / "project.godot").write_text("config_version=5\n")
        shutil.copy(Path(__file__).with_name("check.gd"), self.folder)
        manual = (checkout / "docs" / "godot.md").read_text("utf-8")
        router, game = re.findall(r"```gdscript\n(.*?)```", manual, re.DOTALL)
        (self.folder / "router.gd").write_text(router)
        game = "extends Node2D\nsignal arrived(cost)\n" + game.replace("print(", "arrived.emit(")
        (self.folder / "game.gd").write_text(game)
        self.jobs = {}

    def add(self, name, board, do, job=(), **options):
        self._outside.mkdir()
        tw.save(board, self._outside / f"{name}.tscn", **options)
        shutil.copytree(self._outside, self.folder / "any" / "folder", dirs_exist_ok=True)
        shutil.rmtree(self._outside)
        self.jobs[name] = {"do": do, "scene": f"res://any/folder/{name}.tscn", **dict(job)}

    def picture(self, name):
        with Image.open(self.folder / "any" / "folder" / f"{name}.tscn.png") as image:
            return image.convert("RGBA")

    def run(self):
        (self.folder / "jobs.json").write_text(json.dumps(self.jobs))
        godot, drivers = (
            program("godot"),
            ["--rendering-driver", "opengl3", "--audio-driver", "Dummy"],
        )
        for command in (
            [godot, "--headless", "--import"],
            [program("xvfb-run"), "-a", godot, *drivers, "-s", "check.gd"],
        ):
            done = subprocess.run(
                command, cwd=self.folder, capture_output=True, text=True, timeout=300
            )
            # Godot's exit status is 0 even after a faulty resource.
            assert "ERROR" not in done.stdout + done.stderr
        return json.loads((self.folder / "results.json").read_text("utf-8"))


@pytest.fixture
def project(tmp_path, checkout, monkeypatch):
    for kind in ("CONFIG", "DATA", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    return Project(tmp_path, checkout)


def cells_of(mask):
    return sorted(np.argwhere(mask).tolist())


def assert_is_the_board(found, board):
    tiles = [
        [*cell, name, None if board.terrains[name].impassable else board.terrains[name].cost]
        for cell in np.ndindex(board.shape)
        for name in board.tile(cell).terrain or ["open"]
    ]
    assert sorted(found["tiles"]) == sorted(tiles)
    points = [[name, *cell, 0] for name, cells in board.markers.items() for cell in cells]
    assert found["markers"] == points + [[each.name, *each.cell, 0] for each in board.places]
    is_solid = np.zeros(board.shape, bool)
    for name, masks in board.layers().items():
        if board.terrains[name].is_barrier and board.terrains[name].kind == "area":
            is_solid |= masks != 0
    assert sorted(map(list, set(map(tuple, found["bodies"])))) == cells_of(is_solid)
    areas = [[index, *cell] for index, room in enumerate(board.rooms) for cell in room.cells]
    assert sorted(found["areas"]) == sorted(areas)


def test_each_layout_has_our_cells_and_our_pixels(project, tiled, tmp_path):
    worlds = {layout: unlabeled_world(layout) for layout in HEX_LAYOUTS}
    pictures = {layout: tw.lay_out(world, frame=False) for layout, world in worlds.items()}
    images = {layout: picture.draw() for layout, picture in pictures.items()}
    for layout, world in worlds.items():
        with world.edit() as edit:
            edit.mark("start", [(3, 4), (4, 7)])
            edit.add_place((5, 5), 'The "Tower": 塔\n%', note='\\"]')
            edit.add_room("room", tw.Outline.rectangle(1, 1, 4, 5).notch(0, 2, 2))
        project.add(layout, world, "inspect", {"size": pictures[layout].size})
    crypt = tw.generate("crypt", seed=5, locks=2)
    tw.save(crypt, tmp_path / "crypt.tmx")
    in_tiled = rasterize_map(tiled, tmp_path / "crypt.tmx", tmp_path / "crypt.png")
    project.add("crypt", crypt, "inspect", {"size": in_tiled.size})
    found = project.run()
    for layout, world in worlds.items():
        assert_is_the_board(found[layout], world)
        rows, cols = cells_of_pixels(pictures[layout])
        # The atlas also draws hexes off the map, which overhang the outermost ones.
        is_inner = (rows > 0) & (rows < 13) & (cols > 0) & (cols < 15)
        assert not differing_pixels(images[layout], project.picture(layout))[is_inner].any()
    assert_is_the_board(found["crypt"], crypt)
    assert not differing_pixels(in_tiled, project.picture("crypt")).any()


def test_the_users_tiles_have_our_pixels(project, tmp_path):
    cases = {
        "spaced": ("square", {"size": (8, 6), "margin": 2, "spacing": 1}),
        "tall": ("square", {"size": (8, 12), "cell": [8, 8]}),
        "packed": ("square", {"size": (8, 11), "cell": [8, 8]}),
        "flat": ("even-q", {"size": (16, 14)}),
        "pointy": ("odd-r", {"size": (14, 18), "pitch": 12}),
    }
    boards, ours = {}, {}
    for name, (layout, settings) in cases.items():
        boards[name] = board = drawn("#####.", "#.+:..", "#~~...", "..~...", layout=layout)
        walls = '"16-62"' if layout == "square" else '{ masks = "16-79" }'
        tileset = write_tileset(tmp_path / name, f"open = [0, 1]\nwall = {walls}", **settings)
        ours[name] = tw.render(board, tileset=tileset)
        project.add(name, board, "inspect", {"size": ours[name].size}, tileset=tileset)
    found = project.run()
    for name, board in boards.items():
        assert_is_the_board(found[name], board)
        is_shown = np.asarray(project.picture(name))[..., 3] == 255
        assert is_shown.mean() > 0.8
        assert not differing_pixels(ours[name], project.picture(name))[is_shown].any(), name


def test_a_wall_casts_a_shadow(project):
    project.add("lit", board_from("...../S.#../....."), "light", {"size": (160, 96)})
    project.run()
    brightness = np.asarray(project.picture("lit").convert("L"))
    assert brightness[48, 48] > 150
    assert brightness[40:56, 100:].max() == 0


def masks_of(board, name):
    masks = board.masks(name)
    return [[row, col, int(masks[row, col])] for row, col in cells_of(masks)]


@pytest.mark.parametrize("layout", HEX_LAYOUTS)
def test_the_brush_paints_our_masks(project, layout):
    tw.save_sheets(project.folder / "art", layout=layout, only="godot")
    random, board, strokes = np.random.default_rng(1), tw.Board(tw.Grid(12, 14, layout)), []
    with board.edit() as edit:
        for name, terrain in tw.STANDARD_TERRAINS.items():
            for _ in range(2 if name != "open" and terrain.kind != "side" else 0):
                if terrain.kind == "area":
                    cells, mode = cells_of(random.random(board.shape) < 0.3), "connect"
                    edit.paint(name, cells)
                else:
                    ends = random.integers(0, 12, (2, 2)).tolist()
                    cells, mode = list(board.grid.line(*ends)), "path"
                    edit.link(name, cells)
                strokes.append({"terrain": name, "mode": mode, "cells": cells})
    # The editor's brush heeds empty cells, and a script by default does not.
    for ignores_empty in (True, False):
        project.jobs[str(ignores_empty)] = {
            "do": "paint",
            "tile_set": "res://art/hexes.tres",
            "strokes": strokes,
            "ignores_empty": ignores_empty,
            "size": (800, 800),
            "picture": "res://painted.png",
        }
    for found in project.run().values():
        assert len(found) > 30
        for name, painted in found.items():
            assert sorted(painted) == masks_of(board, name), name


def test_the_brush_joins_what_a_scene_has(project):
    roads, maze = tw.Board(tw.Grid(5, 6, "odd-q")), board_from("....../.##.../....../....../......")
    with roads.edit() as edit:
        edit.link("road", [(0, 1), (1, 1), (2, 1), (3, 1)])
    branch, walls = [(1, 1), (1, 2), (1, 3)], [(2, 1), (2, 2), (3, 2), (2, 3)]
    for name, board, mode, cells in (
        ("road", roads, "path", branch),
        ("wall", maze, "connect", walls),
    ):
        job = {"size": (300, 300), "ignores_empty": True, "picture": "res://painted.png"}
        job["strokes"] = [{"terrain": name, "mode": mode, "cells": cells}]
        project.add(name, board, "paint", job)
    with roads.edit() as edit:
        edit.link("road", branch)
    with maze.edit() as edit:
        edit.paint("wall", walls)
    tw.save(maze, project.folder.parent / "whole.tscn")
    whole, found = GodotScene(project.folder.parent / "whole.tscn"), project.run()
    assert sorted(found["road"]["road"]) == masks_of(roads, "road")
    blobs = [
        [*cell, whole.tile_set.tiles[tile]["data:mask"]]
        for cell, tile in whole.layers["wall"].items()
    ]
    assert sorted(found["wall"]["wall"]) == sorted(blobs)


def test_the_recipe_walks_a_unit_at_the_cost_of_our_route(project):
    boards = {layout: tw.generate("world", seed=3, layout=layout) for layout in HEX_LAYOUTS}
    boards["planet"] = tw.generate("world", seed=4, wrap="cols", rivers="sides")
    boards |= {theme: tw.generate(theme, seed=1) for theme in ("crypt", "mine")}
    for name, board in boards.items():
        project.add(name, board, "walk", scale=0.25)
    for name, (cost, gap) in project.run().items():
        assert cost == pytest.approx(tw.route(boards[name], "start", "goal").cost), name
        assert gap < 0.01


def test_the_recipe_prices_every_step_as_we_do(project):
    boards = {}
    for seed in range(40):
        random = np.random.default_rng(seed)
        is_awkward = seed % 2
        board = (
            awkward_board(random)
            if is_awkward
            else random_board(random, random_grid(random, 9), 30)
        )
        with board.edit() as edit:
            track = tw.Terrain("track", like="road", cost=seed % 3)
            edit.set_masks(
                track, random.integers(1, 64, board.shape) * (random.random(board.shape) < 0.1)
            )
        boards[str(seed)] = board
        project.add(str(seed), board, "price", scale=0.25)
    for name, steps in project.run().items():
        grid, router = boards[name].grid, tw.Router(boards[name])
        pairs = ((cell, to) for cell in np.ndindex(grid.shape) for to in grid.neighbors(cell))
        ours = {(*cell, *to): router.step_cost(cell, to) for cell, to in pairs}
        theirs = {tuple(step[:4]): step[4] for step in steps}
        free = router.free_cells()
        # Nobody stands on a blocked cell to take a step from it.
        ours, theirs = (
            {step: cost for step, cost in each.items() if cost < math.inf and free[step[:2]]}
            for each in (ours, theirs)
        )
        assert theirs == pytest.approx(ours), name
