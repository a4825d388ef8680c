import tilewright as tw
from tests.support.tiled import layer, tmx
from tilewright.editor.explorer import Explorer
from tilewright.studio.overlays import fog_shader


def test_a_locked_door_needs_its_key_and_hides_what_is_behind_it():
    board = tw.Board(tw.Grid(1, 5))
    with board.edit() as edit:
        edit.paint("locked_door", [(0, 2)])
        edit.mark("lock:1", (0, 2))
        edit.mark("key:1", (0, 0))
    before, explorer = board.copy(), Explorer(board, tw.Cell(0, 1), tw.Movement())

    def fog_behind():
        return fog_shader(*explorer.look())((slice(0, 1), slice(4, 5)))[0][0, 0, 3]

    explorer.walk("E")
    assert (explorer.cell, fog_behind()) == ((0, 1), 255)
    for heading in "WEEE":
        explorer.walk(heading)
    assert (explorer.cell, explorer.keys, fog_behind()) == ((0, 2), ["1"], 0)
    assert board == before


def test_secret_ways_and_traps_show_only_once_they_are_found():
    board = tw.Board(tw.Grid(1, 7))
    with board.edit() as edit:
        edit.paint("trap", (0, 1))
        edit.paint("secret_door", (0, 2))
        edit.paint("corridor", [(0, 3), (0, 4)])
        edit.set_attribute("secret", (0, 4), True)
        edit.mark("ambush", (0, 0))
    explorer = Explorer(board, tw.Cell(0, 0), tw.MOVEMENTS["walker"])
    seen = [tw.render_text(explorer.shown).replace(" ", "")]
    for _ in range(5):
        explorer.walk("E")
        seen.append(tw.render_text(explorer.shown).replace(" ", ""))
    assert seen == ["..#####", ".^#####", ".^':###", ".^':###", ".^':###", ".^'::.."]
    assert explorer.words == "You find a secret passage."


def test_a_files_own_art_is_explored_only_if_it_hides_nothing(tmp_path):
    for kind, style in (("door", "tiles"), ("trap", "plain")):
        path = tmp_path / f"{kind}.tmx"
        path.write_text(tmx(layer("1,1,2,1,1,1"), f'<tile id="1" type="{kind}"/>'))
        assert Explorer(tw.load(path), tw.Cell(0, 0), tw.Movement()).style == style


def test_a_walker_unlocks_a_door_and_the_map_shows_it_open_and_the_key_gone():
    board = tw.Board(tw.Grid(1, 4))
    with board.edit() as edit:
        edit.paint("locked_door", [(0, 2)])
        edit.mark("lock:1", (0, 2))
        edit.mark("key:1", (0, 1))
    explorer = Explorer(board, tw.Cell(0, 0), tw.MOVEMENTS["walker"])
    for heading in "EE":
        explorer.walk(heading)
    assert explorer.words == "You unlock the door."
    explorer.set_board(board)
    assert (list(explorer.shown.layers()), dict(explorer.shown.markers)) == (["open_door"], {})
