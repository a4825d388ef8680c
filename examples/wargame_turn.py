"""One turn of a hex wargame, with no window: range, zones of control, a preview and a move."""

from dataclasses import replace

import tilewright as tw

MOVEMENT_POINTS = 8
# Tanks must halt on coming beside an enemy.
TANKS = replace(tw.MOVEMENTS["motorized"], zones="stop", name="tanks")


def battlefield() -> tw.Board:
    grid = tw.Grid(rows=8, cols=14, layout="odd-r")
    board = tw.Board(grid)
    with board.edit() as edit:
        edit.paint("forest", grid.disk((1, 3), 1))
        edit.paint("hills", grid.disk((6, 10), 1))
        edit.link("super_river", grid.line((0, 7), (7, 6)))
        edit.link("road", grid.line((4, 0), (4, 13)))  # and so a bridge
        edit.mark("tanks", (4, 1))
        edit.mark("enemy", [(6, 4), (3, 9)])
        edit.mark("town", (4, 13))
    return board


def play_turn(board: tw.Board, router: tw.Router) -> tw.Route:
    """Move the tanks as far toward the town as this turn allows."""
    in_range = router.reach("tanks", MOVEMENT_POINTS, enemies="enemy")
    to_town = router.field("town", toward=True)
    move = in_range.route(min(in_range.cells, key=lambda cell: to_town[cell]))
    print(tw.render_text(board, in_range, move))
    print(move.explain())

    with board.edit() as edit:
        edit.move("tanks", move.goal)
    march = router.route("tanks", "town", enemies="enemy")
    print(f"Turns still to go: {len(march.turns(MOVEMENT_POINTS))}")
    return move


if __name__ == "__main__":
    field_of_battle = battlefield()
    play_turn(field_of_battle, tw.Router(field_of_battle, TANKS))
