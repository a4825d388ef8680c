"""Tints, fog, and what a route shows of its turns and of other units."""

from dataclasses import replace

import numpy as np
import pytest

import tilewright as tw
from tests.support.campaign import MAGENTA, campaign, color_at, count, pixels
from tilewright.scene import Scene

STYLES = ("atlas", "ink", "plain", "print")
AREAS = [name for name, each in tw.STANDARD_TERRAINS.items() if each.kind == "area"]


def bare(layout="even-q"):
    return tw.Board(tw.Grid(6, 9, layout))


def changed_cells(board, before, after, **options):
    """Those in which some pixel near the middle differs."""
    picture = tw.lay_out(board, frame=False, **options)
    first, second = (pixels(board, *each, frame=False, **options) for each in (before, after))
    differs, reach = (first != second).any(axis=2), round(picture.cell_size * 0.3)
    centers = {cell: map(round, picture.center(cell)) for cell in np.ndindex(board.shape)}
    return {
        cell
        for cell, (x, y) in centers.items()
        if differs[y - reach : y + reach, x - reach : x + reach].any()
    }


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "values", [(-1, 0, 7), (np.nan, 0.0, 2.5), (False, True, True), ("", "a", "b")]
)
def test_a_tint_colors_its_own_cells(style, values):
    board, (none, first, second) = bare(), values
    plane = np.full(board.shape, none, type(first) if first != "a" else object)
    plane[1, 1], plane[4, 6] = first, second
    tint = tw.Tint(plane, names={0: "", 1: ""} if first == "a" else ())
    assert changed_cells(board, (), [tint], style=style) == {(1, 1), (4, 6)}


def test_heat_darkens_as_it_rises():
    board = bare("square")
    heat = tw.Tint(np.indices(board.shape)[1] * 1e307)
    lightness = [color_at(board, (2, col), heat).sum() for col in range(9)]
    assert lightness == sorted(set(lightness), reverse=True)


@pytest.mark.parametrize("layout", ["square", "odd-r", "even-q"])
def test_borders_run_where_regions_meet(layout):
    board = bare(layout)
    regions = np.indices(board.shape)[1] // 5
    tint = tw.Tint(regions, borders=True, colors=[MAGENTA, MAGENTA])
    picture = tw.lay_out(board, tint, style="plain", frame=False)
    image = np.asarray(picture.draw())
    for cell in np.ndindex(board.shape):
        for other in board.grid.neighbors(cell):
            if board.grid.is_hex or cell[0] == other[0] or cell[1] == other[1]:
                x, y = np.mean([picture.center(cell), picture.center(other)], axis=0).astype(int)
                assert (image[y, x, 1] < 80) == (regions[cell] != regions[other])


def test_a_regions_name_lies_inside_it_even_if_it_is_a_ring():
    board = tw.Board(tw.Grid(13, 13))
    ring = np.abs(np.indices(board.shape) - 6).max(axis=0) > 3
    picture = tw.lay_out(board, tw.Tint(ring, names=["Ur"]), frame=False)
    ((_, box),) = picture._painter.labels.placed
    assert ring[picture.cell_at((box.left + box.right) / 2, (box.top + box.bottom) / 2)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tw.Tint(np.zeros((9, 6), int)), r"shape \(9, 6\) does not fit .* \(6, 9\)"),
        (lambda: tw.Tint([1, 2]), "an array of the map's shape"),
        (lambda: tw.Tint(np.zeros((6, 9)), names=["Ur"]), "floats is heat"),
        (lambda: tw.Tint(np.zeros((6, 9), int), colors=["blurple"]), "region 0 cannot be"),
        (lambda: tw.Fog(np.zeros((9, 6), bool)), "The fog's sight: .*does not fit"),
        (lambda: tw.Fog(explored=["Nowhere"]), "explored cells: 'Nowhere' is not a cell"),
    ],
)
def test_bad_overlays_are_refused(make, message):
    with pytest.raises(tw.InputError, match=message):
        tw.render(bare(), make())


def test_a_tint_shows_players_nothing_of_a_secret_room():
    def level(has_vault):
        board = tw.Board.from_costs(np.array([[1, 1, has_vault, has_vault, 0]] * 1, bool))
        with board.edit() as edit:
            edit.mark("start", (0, 0))
            if has_vault:
                edit.paint("secret_door", (0, 2))
        rooms = np.array([[0, 0, -1, 1 if has_vault else -1, -1]])
        return tw.render(board, tw.Tint(rooms, names=["Hall", "Vault"]), for_players=True)

    assert level(True) == level(False)


# Fog


def scrambled(board, is_unknown, seed):
    """The same board, but for all that lies on the unknown cells."""
    other, random = board.copy(), np.random.default_rng(seed)

    def some(share=0.3):
        return is_unknown & (random.random(board.shape) < share)

    with other.edit() as edit:
        for name in AREAS[1:]:
            edit.erase(name, is_unknown)
            edit.paint(name, some(0.15))
        for name in ("road", "river", "escarpment"):
            edit.set_masks(name, np.where(is_unknown, some() * 9, board.masks(name)))
        edit.paint(tw.Terrain("glow", color=MAGENTA), some())
        values = {"temperature": -30, "moisture": 90, "name": "Lost", "furniture": "statue"}
        for name, value in (values | {"rough": True, "dark": True, "entry_cost": 5}).items():
            edit.set_attribute(name, some(), value)
        edit.mark("dragon", some(0.05))
        for cell in np.argwhere(some(0.05)):
            edit.add_place(cell, "Far tower", icon="tower")
        edit.set_rooms(replace(room, links=(), name="Far") for room in board.rooms[:1])
    return other


@pytest.mark.parametrize(
    ("generator", "style"),
    [*(("world", each) for each in (None, *STYLES[1:])), ("crypt", None), ("crypt", "print")],
)
def test_what_was_never_seen_leaves_no_trace(generator, style):
    size = {"rows": 14, "cols": 18} if generator == "world" else {"size": 3}
    board = tw.generate(generator, seed=4, **size)
    sight = tw.visible(board, "start", 3)
    explored = np.indices(board.shape)[0] < 4
    is_unknown = ~sight.mask & ~explored
    pictures = []
    for seed, each in enumerate((board, scrambled(board, is_unknown, 1))):
        regions = np.where(is_unknown, 1 + seed, 0)
        tints = tw.Tint(regions, ["Ur", "Kish", "Mari"], borders=True), tw.Tint(regions * 9.0)
        tints += (tw.Tint(np.where(is_unknown, ("Akkad", "Zab")[seed], "Nippur")),)
        fog = tw.Fog(sight.mask, explored=explored)
        pictures.append((tw.render(each, fog, *tints, style=style), tw.render_text(each, fog)))
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize("style", STYLES)
def test_fog_is_clear_dim_or_blank(style):
    board = bare()
    with board.edit() as edit:
        edit.paint("forest", np.ones(board.shape, bool))
    cols = np.indices(board.shape)[1]
    fog = tw.Fog(cols < 4, explored=cols < 6)
    changed = changed_cells(board, (), [fog], style=style)
    assert changed == {cell for cell in np.ndindex(board.shape) if cell[1] >= 4}
    picture = tw.lay_out(board, fog, style=style, frame=False)
    image, left = np.asarray(picture.draw()), round(picture.center((0, 7))[0])
    assert np.ptp(image[:, left:], axis=(0, 1)).max() < 30  # the grain of the ink style's paper
    assert np.abs(color_at(board, (2, 5), fog, style=style) - image[9, left]).max() > 5


def test_the_sea_has_no_shore_where_the_fog_begins():
    board = tw.Board(tw.Grid(13, 13, "odd-q"), edges="continue")
    with board.edit() as edit:
        edit.paint("water", np.ones(board.shape, bool))
    assert (6, 6) not in changed_cells(board, (), [tw.Fog([(6, 6)])])


def test_a_sight_hides_the_same_from_players():
    board = campaign()
    sight = tw.visible(board, (1, 6), 1)
    other = scrambled(board, ~sight.mask & (np.indices(board.shape)[0] > 3), 2)
    with other.edit() as edit:
        for name in ("secret_door", "wall"):  # which would make a dungeon of it
            edit.erase(name, other.masks(name) != 0)
    shown = [
        tw.render(each, tw.visible(each, (1, 6), 1), for_players=True) for each in (board, other)
    ]
    assert shown[0] == shown[1]
    assert count(tw.render(other, sight), MAGENTA) != count(shown[1], MAGENTA)


def test_a_result_is_cut_off_by_the_fog_and_so_are_its_totals():
    board, fog = bare("square"), tw.Fog(np.indices((6, 9))[1] < 3)
    near, far = (tw.route(board, (2, 0), (2, col), points=2) for col in (5, 8))
    assert tw.render(board, near, fog) == tw.render(board, far, fog)
    walled = board.copy()
    with walled.edit() as edit:
        edit.paint("wall", [(row, 6) for row in range(6)])
    fields = (tw.render(each, tw.field(each, (2, 0)), fog) for each in (board, walled))
    assert next(fields) == next(fields)


def test_a_creature_shows_only_while_it_is_in_sight():
    board = bare("square")
    with board.edit() as edit:
        edit.mark("monster", [(0, 0), (5, 8)])
        edit.mark("gold", (5, 7))
    known = Scene.of(board, [tw.Fog((0, 0), explored=np.ones((6, 9), bool))]).under_fog().board
    assert dict(known.markers) == {"monster": ((0, 0),), "gold": ((5, 7),)}


def test_a_wall_between_cells_is_seen_from_either():
    board = bare("square")
    with board.edit() as edit:
        edit.set_mask("fence", (1, 2), "W")
    known = Scene.of(board, [tw.Fog((1, 1))]).under_fog().board
    assert known.grid.mask_name(known.tile((1, 1)).terrain["fence"]) == "E"


@pytest.mark.parametrize("extension", ["twmap", "tmx", "uvtt", "csv"])
def test_a_file_that_would_hold_the_unseen_is_refused(tmp_path, extension):
    with pytest.raises(tw.InputError, match=r"would hold what the fog hides\. Use one of \.png"):
        tw.save(bare("square"), tmp_path / f"a.{extension}", tw.Fog((0, 0)))
    sight = tw.visible(bare("square"), (0, 0), 2)
    with pytest.raises(tw.InputError, match="leave out the sight, which is a fog to players"):
        tw.save(bare("square"), tmp_path / f"a.{extension}", sight, for_players=True)
    assert not list(tmp_path.iterdir())


def test_unseen_stairs_make_no_dungeon():
    board, fog = bare(), tw.Fog([[col < 4 for col in range(9)]] * 6)
    with board.edit() as edit:
        edit.paint("wall", (1, 1))
    before = tw.render(board, fog)
    with board.edit() as edit:
        edit.paint("stairs_down", (4, 8))
    assert tw.render(board, fog) == before


def test_a_ruin_with_stairs_leaves_a_world_a_world():
    world = tw.generate("world", seed=10, rows=12, cols=16)
    with world.edit() as edit:
        edit.paint("wall", (5, 12))
        edit.paint("stairs_down", (6, 8))
    assert tw.render(world) == tw.render(world, style="atlas")
    assert not Scene(world).is_dungeon


def test_a_region_of_text_is_colored_by_its_text():
    names = np.where(np.indices((6, 9))[1] < 4, "Ur", "Kish")
    tint = tw.Tint(names, colors={"Ur": MAGENTA})
    same = tw.Tint(np.where(names == "Ur", 0, -1), ["Ur"], colors=[MAGENTA])
    assert (color_at(bare(), (2, 1), tint) == color_at(bare(), (2, 1), same)).all()
    many = tw.Tint(np.arange(54).reshape(6, 9).astype(str))
    assert len({many._color_of(int(look)) for look in many._looks_of(np.arange(54))}) == 54


# Turns and other units


def test_turns_are_numbered_where_they_end():
    board = bare("square")
    route = tw.route(board, (2, 0), (2, 8), points=3)
    for results in ([route], route.turns(3)):
        assert Scene.of(board, results).turn_ends == {(2, 3): 1, (2, 6): 2, (2, 8): 3}
    plain = tw.route(board, (2, 0), (2, 8))
    assert changed_cells(board, [plain], [route]) >= {(2, 3), (2, 6), (2, 8)}


@pytest.mark.parametrize("style", STYLES)
def test_enemies_and_avoided_cells_are_drawn_but_no_ambush_for_players(style):
    board = bare()
    plain = tw.route(board, (0, 0), (0, 1))
    wary = tw.route(board, (0, 0), (0, 1), enemies=[(4, 4)], avoid=[(0, 0), (5, 7)])
    assert changed_cells(board, [plain], [wary], style=style) == {(4, 4), (5, 7)}
    assert not changed_cells(board, [plain], [wary], style=style, for_players=True)
