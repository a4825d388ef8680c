"""The two games, played with no screen by the same events that a person would cause."""

import ast
import runpy
from types import SimpleNamespace

import pygame
import pytest

import tilewright as tw

GAMES = ["skirmish", "roguelike"]


@pytest.fixture
def load(checkout, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.init()
    yield lambda name: SimpleNamespace(**runpy.run_path(str(checkout / "examples" / f"{name}.py")))
    pygame.quit()


def press(name):
    return pygame.event.Event(pygame.KEYDOWN, key=pygame.key.key_code(name))


def point(window, cell, kind=pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT):
    window.handle(pygame.event.Event(kind, pos=window.picture.center(cell), button=button))


def color_at(window, place):
    window.draw()
    return window.screen.get_at([round(axis) for axis in place])[:3]


@pytest.mark.parametrize("name", GAMES)
def test_a_game_uses_the_public_interface_alone(checkout, name):
    nodes = list(ast.walk(ast.parse((checkout / "examples" / f"{name}.py").read_text())))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert not [module for module in modules if module.startswith("tilewright")]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    assert not [node.attr for node in attributes if node.attr.startswith("_")]
    assert {node.attr for node in attributes if ast.unparse(node.value) == "tw"} <= {*tw.__all__}


@pytest.mark.parametrize(("name", "key"), [("skirmish", "space"), ("roguelike", "up")])
def test_the_main_loop_takes_keys_and_quits(load, name, key):
    program = load(name)
    for event in (press(key), pygame.event.Event(pygame.QUIT)):
        pygame.event.post(event)
    window = program.main()
    assert len({tuple(window.screen.get_at((x, 330))) for x in range(400, 560)}) > 5


def test_the_skirmish_is_played_to_its_end(load):
    program = load("skirmish")
    window = program.Window(game := program.Skirmish(5))
    scout = game.squad("blue")[0]
    far = max(game.range_of(scout).cells, key=lambda cell: game.range_of(scout)[cell])
    unlit = color_at(window, window.picture.center(far))
    point(window, scout.cell)
    lit = color_at(window, window.picture.center(far))
    point(window, far, button=pygame.BUTTON_WHEELUP)
    assert scout.can_move
    point(window, far, pygame.MOUSEMOTION)
    window.draw()
    route_pixels = pygame.mask.from_threshold(window.screen, "navy", (1, 1, 1)).count()
    assert sum(lit) > sum(unlit)
    assert route_pixels > 100
    for _ in range(60):
        for unit in game.squad("blue"):
            point(window, unit.cell)
            if game.squad("red") and not game.targets_of(unit):
                in_range, enemies = game.range_of(unit), game.cells(but_for="blue")
                for cell in in_range.cells:  # no move passes through a zone of control
                    for passed in in_range.route(cell).cells[1:-1]:
                        assert not set(game.board.grid.neighbors(passed)) & set(enemies)
                toward = game.routers["blue"].field(enemies, toward=True)
                nearest = min(in_range.cells, key=lambda cell, toward=toward: toward[cell])
                point(window, nearest)
                assert unit.cell == nearest
            for target in game.targets_of(unit)[:1]:
                point(window, target.cell)
        window.handle(press("space"))
        assert len(set(game.cells())) == len(game.units)
    assert game.winner
    assert any(unit.health < program.HEALTH for unit in game.units)  # both sides fought
    window.draw()


def test_the_roguelike_is_won_with_keys_and_fights(load):
    program = load("roguelike")
    window = program.Window(game := program.Delve(1))
    game.health, news, steps_fled = 1000, set(), 0
    first_level, start = game.board, game.hero
    assert color_at(window, (900, 600)) == (0, 0, 0)
    for _ in range(1500):
        board, grid = game.board, game.board.grid
        wish = "key:1" if "key:1" in board.markers else "goal"
        shut = [] if game.keys else [board.cell("lock:1"), board.cell("goal")]
        step = game.walker.route(game.hero, wish, avoid=shut).cells[1]
        direction = grid.direction(game.hero, step)
        hurt = {monster: monster.cell for monster in game.monsters if monster.health == 1}
        window.handle(press(program.KEYS[direction][0]))
        steps_fled += sum(monster.cell != cell for monster, cell in hurt.items())
        news.add(game.news)
        if game.board is first_level:
            window.draw()
        if game.board is first_level and start not in game.sight:
            assert game.is_known[start]
        if game.is_over:
            break
    assert {"You take a key.", "You hit it.", "You escape!"} <= news
    assert game.health < 1000
    assert steps_fled
    assert first_level.masks("open_door").any()
    patched = pygame.image.tobytes(window.map, "RGB")
    assert patched == tw.render(first_level, frame=False).tobytes()
    window.draw()


def test_a_locked_door_opens_only_with_its_key(load):
    game = load("roguelike").Delve(1)
    grid, door = game.board.grid, game.board.cell("lock:1")
    game.hero, game.monsters = game.walker.route("start", door).cells[-2], []
    direction = grid.direction(game.hero, door)
    game.act(direction)
    assert (game.news, game.board.tile(door).door) == ("The door is locked.", "locked_door")
    game.keys.add("key:1")
    game.act(direction)
    assert list(game.board.tile(door).terrain) == ["open_door"]
    assert "lock:1" not in game.board.markers
