"""A world's countries, its names and its sites."""

import re
import shlex
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import tilewright as tw
from tests.support.worlds import (
    PEAKS,
    RIVERS,
    cells_of,
    pieces,
    river_sides,
    territories,
)
from tilewright.generators.world import names as naming

FEATURES = {
    "sea_name": ("water",),
    "range_name": (*PEAKS, "hills"),
    "forest_name": ("forest", "jungle", "light_woods"),
    "river_name": (*RIVERS, "side_river"),
}


@cache
def world(seed, **options):
    return tw.generate("world", seed=seed, rows=40, cols=64, **options)


def towns_of(board):
    return {cell: board.attribute("name")[cell] for cell in board.markers["town"]}


def texts(board, attribute):
    return set(board.attribute(attribute)[board.has_attribute(attribute)])


@pytest.mark.parametrize("rivers", ["centers", "sides"])
def test_borders_follow_ranges_and_rivers(rivers):
    """Against borders that lie halfway between the same capitals."""
    shares = []
    for board in (world(seed, countries=5, rivers=rivers) for seed in range(5)):
        grid, barriers, sides = board.grid, cells_of(board, *PEAKS, *RIVERS), river_sides(board)
        owner = {cell: name for name, land in territories(board).items() for cell in land}
        capitals = [cell for cell in towns_of(board) if board.attribute("fortification")[cell] == 3]
        nearest = {
            cell: min(capitals, key=lambda each: grid.distance(cell, each)) for cell in owner
        }
        pairs = {frozenset((a, b)) for a in owner for b in grid.neighbors(a) if b in owner}
        borders = [
            [each for each in pairs if len({*map(by.get, each)}) > 1] for by in (owner, nearest)
        ]
        shares.append(
            [
                np.mean([each in sides or bool(each & barriers) for each in found])
                for found in borders
            ]
        )
    ours, halfway = np.mean(shares, axis=0)
    assert ours > 0.6
    assert 1 - ours < 0.6 * (1 - halfway)


def test_towns_sound_like_their_country():
    board = tw.generate("world", seed=2, rows=60, cols=90, countries=6)
    spoken = []
    for land in territories(board).values():
        towns = [name for cell, name in towns_of(board).items() if cell in land]
        spoken += [
            name
            for name, language in naming.languages().items()
            if all(
                town.startswith(tuple(language.beginnings.split()))
                and town.endswith(tuple(" ".join(language.towns.values()).split()))
                for town in towns
            )
        ]
    assert len(spoken) == len(set(spoken)) == 6


@pytest.mark.parametrize("language", naming.languages())
def test_a_language_never_runs_out_of_names(language):
    namer = naming.Namer(language, set(), tw.Rng(1))
    sites = list(naming.languages()["english"].towns)
    made = [namer.town(site) for site in sites * 100]
    made += [name for _ in range(150) for name in (namer.country(), namer.feature("{}"))]
    assert len(set(made)) == len(made)


@pytest.mark.parametrize("rivers", ["centers", "sides"])
@pytest.mark.parametrize("attribute", FEATURES)
def test_features_are_named_where_they_lie(attribute, rivers):
    board = world(1, countries=5, rivers=rivers)
    assert texts(board, attribute)
    for name in texts(board, attribute):
        cells = set(map(tuple, np.argwhere(board.attribute(attribute) == name).tolist()))
        assert len(cells & cells_of(board, *FEATURES[attribute])) > 0.8 * len(cells)
        assert attribute == "river_name" or len(pieces(board, cells)) == 1


def test_countries_and_sites_leave_the_terrain_alone():
    plain, full = world(3), world(3, countries=4, sites=20)
    assert plain.layers().keys() == full.layers().keys()
    assert all(np.array_equal(full.masks(name), masks) for name, masks in plain.layers().items())
    assert not {"country", *FEATURES} & set(plain.attribute_names)
    without_places = full.copy()
    with without_places.edit() as edit:
        edit.set_places([])
    assert without_places == world(3, countries=4)


def test_own_names_come_first_and_ours_follow():
    own = {
        "countries": ["Sumer"],
        "towns": ["Ur", "Kish"],
        "seas": ["{0} & <Sea>"],
        "sites": ["Ur"],
    }
    board = tw.generate("world", seed=1, countries=3, sites=4, names=own)
    assert list(towns_of(board).values())[:2] == ["Ur", "Kish"]
    assert board.attribute("country")[board.cell("start")] == "Sumer"
    assert "{0} & <Sea>" in texts(board, "sea_name")
    assert len(texts(board, "country")) == 3
    assert "Ur" not in [place.name for place in board.places]


def test_a_list_that_nothing_uses_is_pointed_out(caplog):
    tw.generate("world", seed=1, names={"sites": ["Ash Tower", "Troy"]})
    assert "names of sites are not used: add sites=2" in caplog.text


def test_towns_can_be_listed_by_country():
    towns = {"Sumer": [f"Ur {n}" for n in range(20)], "Hellas": [f"Argos {n}" for n in range(20)]}
    board = tw.generate("world", seed=1, countries=2, names={"towns": towns})
    assert all(
        name in towns[board.attribute("country")[cell]] for cell, name in towns_of(board).items()
    )


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("names.txt", "Córdoba\r\n\r\nSan José\r\n[seas]\r\nMar\r\n".encode("cp1252")),
        ("names.txt", "# Mine\nTowns: Córdoba, San José\nSeas:\n Mar".encode("utf-16")),
        ("names.csv", 'Córdoba,"San José",\n[seas]\nMar,,\n'.encode("utf-8-sig")),
        ("names.csv", "sep=;\nSeas;Name\nMar;Córdoba\n;San José\n".encode()),
        ("names.toml", 'towns = ["Córdoba", "San José"]\nseas = ["Mar"]'.encode()),
    ],
)
def test_names_come_from_a_file_and_stay_in_the_recipe(tmp_path, file, content):
    (tmp_path / file).write_bytes(content)
    board = tw.generate("world", seed=1, names=tmp_path / file)
    assert board.recipe.options["names"] == {"towns": ["Córdoba", "San José"], "seas": ["Mar"]}
    assert tw.generate("world", seed=1, **board.recipe.options) == board


def test_names_that_look_like_headings_or_a_wrong_encoding_are_names(tmp_path):
    (tmp_path / "names.txt").write_text("Forest\nÞýðá\nSea", "utf-8")
    board = tw.generate("world", seed=1, names=tmp_path / "names.txt")
    assert list(towns_of(board).values())[:3] == ["Forest", "Þýðá", "Sea"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Калуга".encode("cp1251"), "Save the file as UTF-8"),
        (b"Ur\n[sees]\nMar", "Line 2: Unknown list of names 'sees'. Did you mean 'seas'"),
        (b"Name,People\nUr,9000", "Line 1: Unknown list of names 'People'"),
    ],
)
def test_a_file_of_names_that_would_be_misread_is_refused(tmp_path, content, message):
    (tmp_path / "names.txt").write_bytes(content)
    with pytest.raises(tw.InputError, match=message):
        tw.generate("world", names=tmp_path / "names.txt")


@pytest.mark.parametrize("seed", range(3))
def test_sites_are_varied_spread_out_and_on_fitting_ground(seed):
    board = world(seed, sites=24)
    places = board.places
    assert len({place.icon for place in places}) >= 14
    assert 4 <= sum(place.secret for place in places) <= 8
    assert len({place.note for place in places}) == len(places)
    assert min(board.grid.distance(a.cell, b.cell) for a, b in combinations(places, 2)) >= 4
    for place in places:
        here = set(board.tile(place.cell).terrain)
        near = {
            name for cell in board.grid.neighbors(place.cell) for name in board.tile(cell).terrain
        }
        assert place.icon != "mine" or here & {"hills", "mountains", "rocky"}
        assert place.icon != "tree" or here & {"forest", "light_woods"}
        assert place.icon != "wreck" or "water" in near
        assert ("road" in here) == (place.icon == "inn")


def test_the_key_prints_the_command_for_each_dungeon(tmp_path):
    board = world(1, sites=18)
    tw.save(board, tmp_path / "key.md")
    printed = re.findall(
        r"tilewright generate \w+ --seed \d+", (tmp_path / "key.md").read_text("utf-8")
    )
    assert len(printed) == 6
    for command in printed:
        [place] = [place for place in board.places if place.note.endswith(command)]
        _, _, theme, _, seed = shlex.split(command)
        assert tw.generate(theme, seed=int(seed)).title == place.name


def test_players_learn_nothing_of_secret_sites(tmp_path):
    board = world(1, countries=5, sites=18)
    public = board.copy()
    with public.edit() as edit:
        edit.set_places([place for place in board.places if not place.secret])
    for name, each in (("all.json", board), ("public.json", public)):
        tw.save(each, tmp_path / name, for_players=True)
    text = (tmp_path / "all.json").read_text("utf-8")
    assert text == (tmp_path / "public.json").read_text("utf-8")
    assert "--seed" not in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": 10, "cols": 10, "countries": 30}, r"30 countries.* 56 hexes of land .* for \d\."),
        ({"countries": 5, "towns": 4}, "at least towns=5"),
        ({"countries": -1}, "countries cannot be -1"),
        ({"rows": 10, "cols": 10, "sites": 60}, "too small for 60 sites: it has room for"),
        ({"names": "nors"}, "Did you mean 'norse'"),
        ({"names": {"town": ["Ur"]}}, "Did you mean 'towns'"),
        ({"names": {"seas": "Red Sea"}}, "seas cannot be 'Red Sea': give a list"),
        ({"names": ["Ur", 7]}, "towns cannot have 7"),
        ({"names": {"towns": {"Sumer": ["Ur"]}}}, "listed by country: add countries=1"),
        ({"names": {"countries": ["Hellas"], "towns": {"Helas": ["Argos"]}}}, "mean 'Hellas'"),
        ({"names": []}, "no name here"),
        ({"names": "missing.txt"}, "missing.txt: There is no such file"),
        ({"climate": "artic"}, "Did you mean 'arctic'"),
        ({"rivers": "side"}, "Did you mean 'sides'"),
        ({"wrap": "rows"}, "cols"),
    ],
)
def test_what_cannot_be_made_is_refused(options, message):
    with pytest.raises(tw.InputError, match=message):
        tw.generate("world", seed=1, **options)
