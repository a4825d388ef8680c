"""Presets, and movements of one's own."""

import math
import pickle
import re
from dataclasses import replace

import pytest

import tilewright as tw
from tests.support.maps import board_from, costs_from

NO = math.inf
MIXED = tw.Movement(cap=3)


def board_with(terrain, layout="even-q"):
    board = tw.Board(tw.Grid(5, 6, layout))
    with board.edit() as edit:
        for name, mask in terrain.items():
            edit.set_mask(name, (2, 2), mask)
    return board


def entry_cost(board, movement, side, **units):
    return tw.Router(board, movement).step_cost(board.grid.neighbor((2, 2), side), (2, 2), **units)


@pytest.mark.parametrize(
    ("terrain", "sides", "enemies", "costs"),
    [
        ({}, "any", [], [1, 1, 2, 2]),
        ({"hills": "C"}, "any", [], [2, 3, 4, 4]),
        ({"hills": "C", "forest": "C"}, "any", [], [3, 3, 6, 6]),
        ({"hills": "C", "forest": "C", "road": "N_S"}, "N", [], [1, 1, 1, 1]),
        ({"hills": "C", "forest": "C", "road": "N_S"}, "NE", [], [3, 3, 6, 6]),
        ({"river": "N_S"}, "any", [], [3, 3, 4, 2]),
        ({"super_river": "N_S"}, "any", [], [NO, NO, NO, 4]),
        ({"super_river": "NE_SW", "road": "N_S"}, "S", [], [1, 1, 1, 1]),
        ({"escarpment": "N"}, "N", [], [3, 3, 5, 5]),
        ({"escarpment": "N"}, "S", [], [1, 1, 2, 2]),
        ({}, "N", [(3, 2)], [3, 3, 4, 4]),
    ],
)
def test_the_wargame_table(terrain, sides, enemies, costs):
    board = board_with(terrain)
    for side in board.grid.directions if sides == "any" else [sides]:
        movers = ("foot", MIXED, "motorized", "amphibious")
        assert [entry_cost(board, mover, side, enemies=enemies) for mover in movers] == costs


def steps_across(terrain, movement):
    """Along a row of one terrain."""
    board = tw.Board(tw.Grid(1, 4))
    with board.edit() as edit:
        is_line = board.terrains[terrain].kind == "line"
        (edit.link if is_line else edit.paint)(terrain, board.grid.line((0, 0), (0, 3)))
    return tw.Router(board, movement).step_cost((0, 0), (0, 1))


@pytest.mark.parametrize(
    ("movement", "costs"),
    [
        ("standard", [1, NO, NO, 1, 1, 1, NO]),
        ("walker", [1, NO, NO, 1, 1, NO, NO]),
        ("ship", [NO, 1, NO, NO, NO, NO, NO]),
        ("flyer", [1, 1, 1, 1, 1, 1, NO]),
        ("train", [NO, NO, NO, 1, NO, NO, NO]),
    ],
)
def test_who_can_go_where(movement, costs):
    terrains = ["open", "water", "alpine", "rail", "door", "locked_door", "wall"]
    assert [steps_across(terrain, movement) for terrain in terrains] == costs


def test_climbing_costs_more_than_coming_down():
    board = board_from("...")
    with board.edit() as edit:
        edit.set_attributes("height", [[0, 2, 7]])
    router = tw.Router(board, tw.Movement(climb_cost=1.5, descent_cost=0.5, steepest_climb=4))
    assert router.field((0, 0)).cost.tolist() == [[0, 4, NO]]
    assert router.field((0, 0), toward=True).cost.tolist() == [[0, 2, 5.5]]


def test_a_big_unit_does_not_squeeze_through():
    costs, small = costs_from("..#../...../..#.."), tw.Movement(diagonals="never")
    assert tw.route(costs, (0, 0), (0, 3), movement=small).steps == 5
    with pytest.raises(tw.NoRoute, match="No route leads"):
        tw.route(costs, (0, 0), (0, 3), movement=replace(small, size=2))


def test_a_movement_is_a_frozen_value():
    scout = tw.Movement(terrain_costs={"forest": 0})
    assert {scout, pickle.loads(pickle.dumps(scout)), replace(scout, name="scout")} == {scout}
    with pytest.raises(TypeError):
        scout.terrain_costs["forest"] = 1


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"terrain_costs": {"forest": -2}}, "down to -1"),
        ({"terrain_costs": {"forest": -0.5, "hills": -0.5}}, "down to 0"),
        ({"base_cost": 0}, "base_cost cannot be 0: give more than 0"),
        ({"link_costs": {"road": 0}}, "link_costs.road cannot be 0"),
        ({"cap": 3, "base_cost": 4}, "raise the cap"),
        ({"cap": 0}, "cap cannot be 0"),
        ({"descent_cost": -1}, "descent_cost cannot be -1"),
        ({"zone_cost": math.nan}, "zone_cost cannot be nan"),
        ({"zones": "halt"}, "dearer, stop, no-sliding"),
        ({"size": 0}, "size must be at least 1"),
    ],
)
def test_rules_that_make_a_step_free_or_make_no_sense_are_refused(rules, message):
    with pytest.raises(tw.InputError, match=re.escape(message)):
        tw.Movement(**rules)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_movement_file_extends_a_preset(tmp_path, encoding):
    text = (
        'extends = "foot"\r\ncap = 4\r\n[terrain_costs]\r\nforest = 0\r\nmarsh = "impassable"\r\n'
    )
    (tmp_path / "elf.toml").write_bytes(text.encode(encoding))
    costs = {"forest": 0, "marsh": NO, "hills": 1, "rocky": 1, "escarpment": 2}
    assert tw.Router([[1]], tmp_path / "elf.toml").movement == tw.Movement(
        cap=4, terrain_costs=costs
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("base_cots = 2", "Unknown key 'base_cots'. Did you mean 'base_cost'"),
        ("[terrain_costs]\nforrest = 1", "terrain_costs.*'forrest'. Did you mean 'forest'"),
        ("[link_costs]\nforest = 1", "Unknown line terrain 'forest'"),
        ("[terrain_costs]\nforest = 1\ncap = 3", r"cap stands under \[terrain_costs\]"),
        ('[terrain_costs]\nforest = "slow"', "terrain_costs.forest must be a number"),
        ('extends = "fot"', "Did you mean 'foot'"),
        ("cap = 3\ncap: 4", "line 2"),
    ],
)
def test_a_faulty_movement_file_names_the_key_and_the_nearest_name(tmp_path, text, message):
    (tmp_path / "elf.toml").write_text(text)
    with pytest.raises(tw.InputError, match=message) as caught:
        tw.Router(board_from(".."), str(tmp_path / "elf.toml"))
    assert "elf.toml" in str(caught.value)


def test_a_file_adds_to_its_presets_links(tmp_path):
    (tmp_path / "a.toml").write_text('extends = "foot"\n[link_costs]\nrail = 0.5\n')
    assert tw.Router([[1]], tmp_path / "a.toml").movement.link_costs == {"road": 1, "rail": 0.5}


def test_a_boat_of_ones_own_does_not_take_the_road():
    assert steps_across("road", tw.Movement(only_on="water")) == NO


def test_a_misspelled_attribute_is_refused():
    board = board_from("..")
    with board.edit() as edit:
        edit.set_attribute("height", (0, 0), 1)
    with pytest.raises(tw.InputError, match="Did you mean 'height'"):
        tw.Router(board, tw.Movement(climb_cost=1, height_attribute="hieght"))


def test_a_number_of_thousands_of_digits_is_refused(tmp_path):
    for digits in ("9" * 5000, "0x" + "f" * 5000):
        (tmp_path / "huge.toml").write_text(f"diagonals = {digits}")
        with pytest.raises(tw.InputError, match=r"huge\.toml"):
            tw.Router([[1]], tmp_path / "huge.toml")
