"""Universal VTT files: their walls, doors and windows, writing back, and Foundry's importer."""

import base64
import io
import json
import logging
import math
import re
import shutil
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.maps import FOUR_WAY
from tilewright.cli.app import main
from tilewright.drawing.ink.contours import Walls
from tilewright.drawing.shape import CellShape


@pytest.fixture
def case(checkout, tmp_path):
    return lambda name: shutil.copyfile(checkout / "tests/formats/samples" / name, tmp_path / name)


@pytest.fixture
def doorway(case):
    """Two rooms of 3×3 with a shut door between them, a light, and a key that we do not know."""
    path = case("door-ajar.uvtt")
    document = json.loads(path.read_text())
    document["portals"][0]["closed"] = True
    document["lights"] = [{"position": {"x": 1.25, "y": 1}, "range": 3, "color": "ffeccd8b"}]
    path.write_text(json.dumps(document | {"author": "Ann"}, indent="\t"))
    return path


def steps(board):
    route = tw.wave(board, (0, 0), (0, 5), movement=FOUR_WAY).route
    return route and route.steps


def test_a_wall_stops_sight(case):
    board = tw.load(case("solid-wall.dd2vtt"))
    assert tw.visible(board, (1, 0)).mask.sum() == 9
    assert (list(board.layers()), board.four_way) == (["fence"], False)


def test_a_window_stops_steps_and_a_shut_door_sight(case, doorway):
    door = tw.load(doorway)
    window = tw.load(case("door-ajar.uvtt"))
    assert (steps(window), tw.sees(window, (1, 0), (1, 5))) == (None, True)
    assert (steps(door), tw.sees(door, (1, 0), (1, 5))) == (7, False)


@pytest.mark.parametrize(
    ("options", "expected"),
    [({"legend": "door=floor"}, (7, True)), ({"wall": "doors"}, (None, False))],
)
def test_a_legend_says_what_doors_are(doorway, options, expected):
    board = tw.load(doorway, **options)
    assert (steps(board), tw.sees(board, (1, 0), (1, 5))) == expected


@pytest.mark.parametrize("legend", ["widow=floor", "window=forest"])
def test_a_mistyped_legend_is_refused(doorway, legend):
    with pytest.raises(tw.InputError, match=r"Unknown .* '(widow|forest)'"):
        tw.load(doorway, legend=legend)


def test_the_guess_about_an_open_portal_is_logged(case, capsys):
    command = ["route", str(case("door-ajar.uvtt")), "--from", "0,0", "--to", "0,5"]
    command += ["--diagonals", "never", "--json"]
    assert main(command) != 0
    assert re.search("1 window as stopping steps.*--legend window=floor", capsys.readouterr().err)
    assert main([*command, "--legend", "window=floor"]) == 0
    assert len(json.loads(capsys.readouterr().out)["cells"]) == 7 + 1


def test_an_unedited_file_keeps_its_bytes_also_through_a_saved_map(doorway, tmp_path):
    content = doorway.read_bytes()
    board = tw.load(doorway, legend="door=floor")
    tw.save(board, tmp_path / "a.twmap")
    tw.save(board, doorway)
    tw.save(tw.load(tmp_path / "a.twmap"), tmp_path / "b.dd2vtt")
    assert doorway.read_bytes() == (tmp_path / "b.dd2vtt").read_bytes() == content


def test_changed_sides_become_lines_and_portals(doorway):
    before, board = json.loads(doorway.read_text()), tw.load(doorway)
    with board.edit() as edit:
        edit.erase("fence", [(0, 2), (0, 3)])
        for name, col in (("fence", 0), ("window", 5)):
            edit.set_mask(name, (0, col), "S")
            edit.set_mask(name, (1, col), "N")
    tw.save(board, doorway)
    after = json.loads(doorway.read_text())
    assert (tw.load(doorway), steps(board)) == (board, 5)
    added = [{"x": 0, "y": 1}, {"x": 1, "y": 1}]
    assert after.pop("line_of_sight") == [before.pop("line_of_sight")[1], added]
    assert after["portals"].pop()["closed"] is False
    assert after == before


def test_painted_walls_and_markers_read_back_and_can_be_taken_away_again(doorway):
    before, board = json.loads(doorway.read_text()), tw.load(doorway)
    with board.edit() as edit:
        edit.paint("wall", (1, 4))
        edit.paint("water", (2, 0))
        edit.mark("ambush", (0, 1))
    tw.save(board, doorway)
    after, again = json.loads(doorway.read_text()), tw.load(doorway)
    assert again == board
    corners = {(point["x"], point["y"]) for point in after["line_of_sight"][-1]}
    assert corners == {(4, 1), (5, 1), (5, 2), (4, 2)}
    assert all(after[key] == before[key] for key in ("image", "lights", "portals", "author"))
    with again.edit() as edit:
        edit.erase("wall", (1, 4))
        edit.erase("water", (2, 0))
        edit.unmark("ambush")
    tw.save(again, doorway)
    assert json.loads(doorway.read_text()) == before


@pytest.mark.parametrize("name", ["headmasters-quarters", "red-tower-base"])
@pytest.mark.parametrize("seed", range(3))
def test_any_wall_of_a_real_file_can_be_opened(corpus, tmp_path, caplog, name, seed):
    source, rng = corpus / f"uvtt/{name}.dd2vtt", np.random.default_rng(seed)
    board = tw.load(source)
    with board.edit() as edit:
        for terrain in ("fence", "side_door"):
            edit.erase(terrain, rng.random(board.shape) < 0.6)
    tw.save(board, tmp_path / "a.dd2vtt")
    assert (tw.load(tmp_path / "a.dd2vtt"), caplog.text) == (board, "")
    before, after = (json.loads(path.read_text()) for path in (source, tmp_path / "a.dd2vtt"))
    assert (after["image"], after["lights"]) == (before["image"], before["lights"])
    # A tabletop, which skips our key, has the same steps open.
    after.pop("tilewright", None)
    (tmp_path / "b.dd2vtt").write_text(json.dumps(after))
    routers = [tw.Router(each, FOUR_WAY) for each in (board, tw.load(tmp_path / "b.dd2vtt"))]
    for cell in list(np.ndindex(board.shape))[::7]:
        assert np.array_equal(*(router.wave(cell).labels for router in routers))


def test_what_a_file_cannot_take_is_refused_over_it_and_else_reported(doorway, tmp_path, caplog):
    content, board = doorway.read_bytes(), tw.load(doorway, legend="window=floor")
    with pytest.raises(tw.InputError, match="cannot take the route"):
        tw.save(board, doorway, tw.route(board, (0, 0), (0, 5)))
    with board.edit() as edit:
        edit.set_mask("window", (0, 0), "E")
    with pytest.raises(tw.InputError, match=r"windows beside \(0, 1\)"):
        tw.save(board, doorway)
    assert doorway.read_bytes() == content
    tw.save(board, tmp_path / "b.uvtt")
    assert "leaves out the walls, doors or windows" in caplog.text


def test_damaged_lights_are_refused_when_a_change_is_written_back(doorway):
    doorway.write_text(json.dumps(json.loads(doorway.read_text()) | {"lights": 5}))
    board = tw.load(doorway)
    with board.edit() as edit:
        edit.paint("wall", (0, 0))
    with pytest.raises(tw.InputError, match="Universal VTT file is damaged"):
        tw.save(board, doorway)


def picture_in(path):
    return Image.open(io.BytesIO(base64.b64decode(json.loads(path.read_text())["image"])))


def test_a_route_is_drawn_over_the_picture_of_a_copy(doorway, tmp_path):
    board = tw.load(doorway)
    route = tw.route(board, (0, 0), (0, 5))
    tw.save(board, tmp_path / "b.uvtt", route)
    assert picture_in(tmp_path / "b.uvtt").size == picture_in(doorway).size
    assert picture_in(tmp_path / "b.uvtt").tobytes() == tw.render(board, route).tobytes()


def test_the_players_file_is_made_anew_with_the_same_sides(doorway, tmp_path):
    board = tw.load(doorway)
    with board.edit() as edit:
        edit.set_mask("window", (0, 0), "E")
        edit.set_mask("window", (0, 1), "W")
    tw.save(board, tmp_path / "p.uvtt", for_players=True, scale=0.2)
    document = json.loads((tmp_path / "p.uvtt").read_text())
    assert ("author" in document, document["lights"]) == (False, [])
    assert tw.load(tmp_path / "p.uvtt") == board


@pytest.mark.parametrize("style", ["plain", "ink"])
def test_walls_doors_and_windows_are_drawn_apart(doorway, style):
    board = tw.load(doorway)
    with board.edit() as edit:
        edit.set_mask("window", (0, 0), "E")
    picture = tw.lay_out(board, style=style, frame=False)
    image, cell = picture.draw(), picture.size[0] // 6
    places = [(3 * cell - 2, cell // 2), (3 * cell - 2, 3 * cell // 2), (cell - 2, cell // 2)]
    wall, door, window = (image.getpixel(place)[:3] for place in places)
    assert (max(wall) < 80, door[0] > door[2] + 60, window[2] > window[0] + 60) == (True,) * 3


def imported_walls(document):
    """In Foundry's pixels: what its importer is sure to keep, with its usual settings.

    It reads no objects, and may drop the first point of any inner segment under 0.3 of a cell.
    """
    size = document["resolution"]["pixels_per_grid"]
    for line in document["line_of_sight"]:
        points = [(point["x"], point["y"]) for point in line]
        inner = [at for at, after in pairwise(points[1:]) if math.dist(at, after) >= 0.3]
        yield from pairwise(np.array([points[0], *inner, points[-1]]) * size)


@pytest.mark.parametrize("name", ["crypt", "mine", "cellular"])
def test_foundrys_importer_keeps_every_wall_and_pillar(tmp_path, name):
    level = tw.generate(name, seed=2)
    tw.save(level, tmp_path / "a.dd2vtt", scale=0.2)
    document = json.loads((tmp_path / "a.dd2vtt").read_text())
    walls = np.array(list(imported_walls(document))) / 20
    assert len(walls) == sum(len(line) - 1 for line in document["line_of_sight"])
    assert np.hypot(*(walls[:, 1] - walls[:, 0]).T).min() >= 0.3
    starts, spans = walls[:, 0], walls[:, 1] - walls[:, 0]
    for corner in np.concatenate(
        list(Walls(level, CellShape.of_size(level.grid, 20), level.masks("wall") != 0).lines())
    ):
        along = (((corner - starts) * spans).sum(axis=1) / (spans**2).sum(axis=1)).clip(0, 1)
        assert np.hypot(*(starts + along[:, None] * spans - corner).T).min() < 0.1
    if name == "crypt":
        pillars = np.argwhere(level.attribute("furniture") == "pillar")[:, ::-1] + 0.5
        around = np.hypot(*(walls[:, None, 0] - pillars).T) < 0.35
        assert around.sum(axis=1).tolist() == [6] * len(pillars) != []


def test_cells_are_as_large_as_foundrys(tmp_path):
    tw.save(tw.Board(tw.Grid(2, 3)), tmp_path / "a.dd2vtt")
    assert json.loads((tmp_path / "a.dd2vtt").read_text())["resolution"]["pixels_per_grid"] == 100
    assert picture_in(tmp_path / "a.dd2vtt").size == (300, 200)


def foundry_centers(grid_type, size):
    """With no padding. Lanes of the named parity are lowered, and the others begin half cut off."""
    lanes, places = np.mgrid[:8, :8]
    is_lowered = lanes % 2 == grid_type.endswith("Odd")
    across, along = (0.75 * lanes + 0.5) * 2 * size / math.sqrt(3), (places + is_lowered / 2) * size
    return (across, along) if "Columns" in grid_type else (along, across)


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
@pytest.mark.parametrize("cell", [(2, 2), (3, 3)])
def test_hexes_lie_on_the_foundry_grid_that_is_printed(tmp_path, caplog, layout, cell):
    board = tw.Board(tw.Grid(5, 5, layout))
    with board.edit() as edit:
        edit.paint("wall", cell)
    with caplog.at_level(logging.INFO, "tilewright"):
        tw.save(board, tmp_path / "a.png", vtt="foundry", style="plain")
    grid_type, size = re.search(r"Grid Type to (.*), Grid Size to (\d+)", caplog.text).groups()
    with Image.open(tmp_path / "a.png") as image:
        ys, xs = np.nonzero(np.asarray(image.convert("L")) < 110)
    theirs = foundry_centers(grid_type, int(size))
    assert np.hypot(theirs[0] - xs.mean() - 0.5, theirs[1] - ys.mean() - 0.5).min() < 1.5


@pytest.mark.parametrize("legend", [None, "door=floor"])
def test_a_narrow_door_between_two_rows_joins_the_nearer(doorway, legend):
    document = json.loads(doorway.read_text())
    ends = [{"x": 3, "y": y} for y in (0, 1.55, 2.3, 3)]
    document["line_of_sight"], document["portals"][0]["bounds"] = [ends[:2], ends[2:]], ends[1:3]
    doorway.write_text(json.dumps(document))
    board = tw.load(doorway, legend=legend)
    assert (steps(board), tw.sees(board, (1, 0), (1, 5))) == (7, bool(legend))
