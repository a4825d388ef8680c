import tilewright as tw
from tilewright.studio.explorer import Explorer


def test_a_locked_door_needs_its_key_and_hides_what_is_behind_it():
    board = tw.Board(tw.Grid(1, 5))
    with board.edit() as edit:
        edit.paint("locked_door", [(0, 2)])
        edit.mark("lock:1", (0, 2))
        edit.mark("key:1", (0, 0))
    before, explorer = board.copy(), Explorer(board, tw.Cell(0, 1), tw.Movement())

    def fog_behind():
        return explorer.overlay().shade((slice(0, 1), slice(4, 5)))[0][0, 0, 3]

    explorer.walk("E")
    assert (explorer.cell, fog_behind()) == ((0, 1), 255)
    for heading in "WEEE":
        explorer.walk(heading)
    assert (explorer.cell, explorer.keys, fog_behind()) == ((0, 2), ["1"], 0)
    assert board == before
