import runpy


def play(checkout, capsys, name):
    return runpy.run_path(
        str(checkout / "examples" / name), run_name="__main__"
    ), capsys.readouterr().out


def test_the_tanks_cross_the_bridge_and_halt_beside_the_enemy(checkout, capsys):
    game, printed = play(checkout, capsys, "wargame_turn.py")
    assert game["field_of_battle"].markers["tanks"] == ((4, 9),)
    assert "road; over super_river" in printed
    assert "zone of control" in printed


def test_monsters_chase_and_flee_once_the_door_is_open(checkout, capsys):
    game, printed = play(checkout, capsys, "roguelike_turn.py")
    assert game["level"].markers["orc"] == ((3, 9), (3, 10))
    assert game["level"].markers["rat"] == ((1, 11),)  # bound for the far corner
    assert printed.index("You see: no one.") < printed.index("You see: orc, orc, rat.")
