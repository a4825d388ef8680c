"""A query and an edit on two threads, with a switch between them forced at each line in turn."""

import pytest

import tilewright as tw
from tests.support import maps
from tests.support.interleaving import run_interrupted, switch_points

# It reads attributes, heights and secret corridors.
MOVER = tw.Movement(attribute_costs={"mud": 1}, climb_cost=1, secret_corridor_cost=5)


def board_and_patch():
    """A board, and a patch for it that adds, moves or removes one of everything."""
    board = maps.board_from("S......./......../......../......../.......G")
    with board.edit() as edit:
        edit.set_attribute("secret", (4, 0), True)
        edit.mark("enemy", (0, 5))
        edit.add_place((0, 7), "Inn")
        edit.add_room("room", tw.Outline.rectangle(0, 0, 2, 2))
    with board.edit() as edit:
        edit.paint(tw.Terrain("moss", cost=1, blocks_sight=True), [(0, 1), (1, 0), (1, 1)])
        edit.paint(tw.Terrain("crawlway", like="corridor"), (4, 1))
        edit.paint(tw.Terrain("steps", like="stairs_down"), (3, 1))
        edit.paint(tw.Terrain("gate", like="door"), (2, 5))
        edit.link(tw.Terrain("trail", like="road"), [(1, 1), (2, 2), (3, 3)])
        edit.set_mask(tw.Terrain("hedge", "side", 1, blocks_sight=True), (2, 2), "E")
        edit.paint("wall", [(3, 0), (0, 6), (1, 6), (1, 7), (2, 3)])
        for name, value in {"entry_cost": 2, "mud": 1, "height": 1, "furniture": "pillar"}.items():
            edit.set_attribute(name, (4, 2), value)
        edit.set_title("The Marches")
        for name, cell in {"lock:1": (2, 5), "key:1": (0, 7), "lock:2": (3, 5)}.items():
            edit.mark(name, cell)
        edit.move("start", (1, 0))
        edit.paint("wall", (0, 0))
        edit.unmark("goal")
        edit.unmark("enemy")
        edit.add_place((3, 3), "Well")
        edit.add_room("room", tw.Outline.rectangle(0, 7, 1, 1))
    board.undo(edit.patch)
    return board, edit.patch


def explained(router):
    try:
        return router.route("start", (4, 3)).explain()
    except tw.InputError as error:
        if "The map has changed under this route" not in str(error):
            raise
        return None


QUERIES = {
    "contents": lambda board, _: (
        (board.tile((2, 5)).door, board.tile((4, 2)), board.title, board.own_terrains),
        (board.rooms, board.places, dict(board.markers.items()), board.cell("Inn")),
        (list(board.markers.values()), repr(board.markers)),
    ),
    "sight": lambda board, _: [tw.visible(board, "start", eye=eye).cells for eye in (None, 2)],
    "route": lambda _, levels: levels.routers[0].route("start", "Inn", enemies="enemy").cost,
    "explanation": lambda _, levels: explained(levels.routers[0]),
    "journey": lambda _, levels: levels.route((0, "start"), (1, (0, 3))).cost,
    "check": lambda board, _: tw.check(board),
}


def answer(query, board, levels):
    try:
        return QUERIES[query](board, levels)
    except tw.NoRoute as refusal:
        assert query != "check"
        return str(refusal)


def levels_under(board):
    cellar = tw.Board(board.grid)
    with cellar.edit() as edit:
        edit.paint("stairs_up", (3, 1))
    return tw.LevelRouter([board, cellar], MOVER)


@pytest.mark.parametrize("interrupted", ["query", "edit"])
@pytest.mark.parametrize("is_undone", [False, True], ids=["made", "undone"])
@pytest.mark.parametrize(
    "query",
    [
        pytest.param(name, marks=() if name in ("contents", "sight") else pytest.mark.long)
        for name in QUERIES
    ],
)
def test_a_query_and_an_edit_may_interrupt_each_other_at_any_line(query, is_undone, interrupted):
    board, patch = board_and_patch()
    if is_undone:
        board.redo(patch)
        patch = patch.inverse()
    levels = levels_under(board)
    actions = {"query": lambda: answer(query, board, levels), "edit": lambda: board.redo(patch)}
    action = actions.pop(interrupted)
    (interruption,) = actions.values()

    board.redo(patch)
    right = answer(query, board, levels_under(board))
    assert answer(query, board, levels) == right
    board.undo(patch)
    points = switch_points(action)
    assert len(points) > 50
    if interrupted == "edit":
        board.undo(patch)
    for point in points:
        run_interrupted(action, point, interruption)
        assert answer(query, board, levels) == right, point
        board.undo(patch)
