"""A roguelike: find the stairs down through three levels. Run `python roguelike.py [SEED]`.

The arrows, the number pad or hjklyubn walk, attack and open doors. A locked door needs its key.
"""

import sys
from dataclasses import dataclass

import numpy as np
import pygame

import tilewright as tw

THEMES = ("crypt", "sewer", "fortress")
SIGHT, HEALTH, MONSTERS, MONSTER_HEALTH = 8, 30, 9, 3
# Monsters cannot work a handle.
BEAST = tw.Movement(terrain_costs={"door": tw.IMPASSABLE, "locked_door": tw.IMPASSABLE})
KEYS = {
    "N": ("up", "[8]", "k"),
    "S": ("down", "[2]", "j"),
    "W": ("left", "[4]", "h"),
    "E": ("right", "[6]", "l"),
    "NW": ("[7]", "y"),
    "NE": ("[9]", "u"),
    "SW": ("[1]", "b"),
    "SE": ("[3]", "n"),
}
WINDOW = (960, 640)
UNKNOWN, REMEMBERED, SEEN = 255, 140, 0  # how dark each is


@dataclass(eq=False)
class Monster:
    cell: tw.Cell
    health: int = MONSTER_HEALTH
    is_awake: bool = False


class Delve:
    def __init__(self, seed: int) -> None:
        self.levels = [tw.generate(theme, seed=seed, locks=1) for theme in THEMES]
        self.rng, self.health, self.is_over = tw.Rng(seed), HEALTH, False
        self.descend()

    def descend(self) -> None:
        self.board = self.levels.pop(0)
        with self.board.edit() as edit:
            edit.set_rooms([])  # or their numbers would be drawn
            is_secret = self.board.masks("secret_door") != 0
            for terrain in ("secret_door", "trap"):  # this game has neither
                edit.erase(terrain, self.board.masks(terrain) != 0)
            edit.paint("door", is_secret)
        self.hero, self.keys = self.board.cell("start"), set()
        self.walker, self.beasts = tw.Router(self.board), tw.Router(self.board, BEAST)
        distance = self.walker.field(self.hero)
        lairs = [cell for cell in distance.cells if distance[cell] > SIGHT]
        lairs = self.rng.shuffled([cell for cell in lairs if self.beasts.is_free(cell)])
        self.monsters = [Monster(cell) for cell in lairs[:MONSTERS]]
        self.is_known = np.zeros(self.board.shape, bool)
        self.news = "Find the stairs down."
        self.look()

    def look(self) -> None:
        self.sight = tw.visible(self.board, self.hero, SIGHT)
        self.is_known |= self.sight.mask

    def act(self, direction: str) -> None:
        target = self.board.grid.neighbor(self.hero, direction)
        if self.is_over or target is None or self.walker.step_cost(self.hero, target) == np.inf:
            return
        tile, self.news = self.board.tile(target), ""
        if monster := next((each for each in self.monsters if each.cell == target), None):
            monster.health -= 1
            self.news = ("It dies.", "It turns to flee.", "You hit it.")[min(monster.health, 2)]
            self.monsters = [each for each in self.monsters if each.health]
        elif tile.needed_key and tile.needed_key not in self.keys:
            self.news = "The door is locked."
        elif tile.door:
            with self.board.edit() as edit:
                edit.open_door(target)
        else:
            self.enter(tile)
        self.look()
        self.move_monsters()

    def enter(self, tile: tw.Tile) -> None:
        self.hero = tile.cell
        if tile.key:
            self.keys.add(tile.key)
            self.news = "You take a key."
            with self.board.edit() as edit:
                edit.unmark(tile.key)
        if "goal" in tile.markers and self.levels:
            self.descend()
        elif "goal" in tile.markers:
            self.news, self.is_over = "You escape!", True

    def move_monsters(self) -> None:
        """One field serves all that chase, and one all that flee."""
        chase = self.beasts.field(self.hero, toward=True)
        flight = chase.flee()
        for monster in [] if self.is_over else self.monsters:
            monster.is_awake |= monster.cell in self.sight
            field = chase if monster.health > 1 else flight
            step = field.step(monster.cell, avoid=[each.cell for each in self.monsters])
            if monster.is_awake and step == self.hero:
                self.health = max(self.health - 1, 0)
            elif monster.is_awake and step:
                monster.cell = step
        if self.health <= 0:
            self.news, self.is_over = "You die.", True


class Window:
    def __init__(self, game: Delve) -> None:
        self.game, self.screen = game, pygame.display.set_mode(WINDOW)
        self.font = pygame.font.Font(None, 30)
        self.drawn: tw.Board | None = None

    def handle(self, event: pygame.event.Event) -> None:
        for direction, names in KEYS.items():
            if event.type == pygame.KEYDOWN and event.key in map(pygame.key.key_code, names):
                self.game.act(direction)

    def draw_map(self) -> None:
        """All of a new level, or else the part around the hero, where any change is."""
        board = self.game.board
        self.picture = tw.lay_out(board, frame=False)
        part = pygame.Rect(0, 0, 200, 200).move_to(center=self.picture.center(self.game.hero))
        if self.drawn is None or self.drawn.recipe != board.recipe:
            self.map = pygame.Surface(self.picture.size)
            part = self.map.get_rect()
        image = self.picture.draw((*part.topleft, *part.bottomright))
        self.map.blit(pygame.image.frombytes(image.tobytes(), image.size, "RGB"), part)
        self.drawn = board.copy()

    def draw(self) -> None:
        game = self.game
        if game.board != self.drawn:
            self.draw_map()
        fog = pygame.Surface(game.board.shape[::-1], pygame.SRCALPHA)  # a pixel for each cell
        darkness = np.select([game.sight.mask, game.is_known], [SEEN, REMEMBERED], UNKNOWN)
        pygame.surfarray.pixels_alpha(fog)[:] = darkness.T
        corner = self.screen.get_rect().center - pygame.Vector2(self.picture.center(game.hero))
        self.screen.fill("black")
        self.screen.blit(self.map, corner)
        self.screen.blit(pygame.transform.scale(fog, self.picture.size), corner)
        seen = [(each.cell, "M", "darkgreen") for each in game.monsters if each.cell in game.sight]
        for cell, letter, color in [*seen, (game.hero, "@", "navy")]:
            center = corner + self.picture.center(cell)
            pygame.draw.circle(self.screen, color, center, 14)
            text = self.font.render(letter, True, "white")
            self.screen.blit(text, text.get_rect(center=center))
        status = f"Health {game.health}   Keys {len(game.keys)}   {game.news}"
        self.screen.blit(self.font.render(status, True, "white", "black"), (8, 8))


def main(seed: int = 1) -> Window:
    pygame.init()
    pygame.key.set_repeat(200, 80)
    window = Window(Delve(seed))
    while (event := pygame.event.wait()).type != pygame.QUIT:
        window.handle(event)
        window.draw()
        pygame.display.flip()
    return window


if __name__ == "__main__":
    if not all(map(str.isdecimal, sys.argv[1:])):
        sys.exit(__doc__)
    main(*map(int, sys.argv[1:2]))
