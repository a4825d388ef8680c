"""A hex skirmish: your infantry against tanks. Run it with `python skirmish.py [SEED]`.

Click a unit, and then a lit hex to move it or an enemy beside it to attack. Space ends the turn.
"""

import sys
from dataclasses import dataclass, replace

import pygame

import tilewright as tw

# Coming beside an enemy ends a move.
MOVEMENTS = {
    "blue": replace(tw.MOVEMENTS["foot"], zones="stop"),
    "red": replace(tw.MOVEMENTS["motorized"], zones="stop"),
}
POINTS = {"blue": 4, "red": 7}
SQUADS = {"blue": ("player1", 4), "red": ("player2", 3)}
COLORS = {"blue": "#1F6FD0", "red": "#D8352A"}
COVER = {"forest", "hills", "mountains", "urban"}
HEALTH, DAMAGE, DAMAGE_IN_COVER = 5, 2, 1
LIT = (255, 255, 255, 110)


@dataclass(eq=False)
class Unit:
    side: str
    cell: tw.Cell
    health: int = HEALTH
    can_move: bool = True
    can_attack: bool = True


class Skirmish:
    def __init__(self, seed: int) -> None:
        self.board = tw.generate("world", seed=seed, rows=14, cols=22, shape="inland", players=2)
        self.routers = {side: tw.Router(self.board, rules) for side, rules in MOVEMENTS.items()}
        self.units: list[Unit] = []
        for side, (marker, count) in SQUADS.items():
            near = self.routers[side].reach(marker, 2 * POINTS[side], avoid=self.cells())
            self.units += [Unit(side, cell) for cell in near.nearest(count)]
            with self.board.edit() as edit:
                edit.unmark(marker)

    def squad(self, side: str) -> list[Unit]:
        return [unit for unit in self.units if unit.side == side]

    def cells(self, but_for: str = "") -> list[tw.Cell]:
        return [unit.cell for unit in self.units if unit.side != but_for]

    def range_of(self, unit: Unit) -> tw.Field:
        points = POINTS[unit.side] if unit.can_move else 0
        enemies = self.cells(but_for=unit.side)
        return self.routers[unit.side].reach(unit.cell, points, avoid=self.cells(), enemies=enemies)

    def targets_of(self, unit: Unit) -> list[Unit]:
        beside = self.board.grid.neighbors(unit.cell) if unit.can_attack else ()
        return [other for other in self.units if other.side != unit.side and other.cell in beside]

    def attack(self, unit: Unit, target: Unit) -> None:
        is_covered = COVER & set(self.board.tile(target.cell).terrain)
        target.health -= DAMAGE_IN_COVER if is_covered else DAMAGE
        unit.can_move = unit.can_attack = False
        self.units = [other for other in self.units if other.health > 0]

    def end_turn(self) -> None:
        """Each tank heads for the target that it can reach in the fewest turns, and fires."""
        for tank in self.squad("red"):
            if not self.targets_of(tank) and (enemies := self.cells(but_for="red")):
                route = self.routers["red"].route(
                    tank.cell,
                    enemies,
                    avoid=self.cells(),
                    enemies=enemies,
                    fallback="nearest",
                    points=POINTS["red"],
                )
                tank.cell = route.turns(POINTS["red"])[0].goal if route.steps else tank.cell
            if targets := self.targets_of(tank):
                self.attack(tank, min(targets, key=lambda target: target.health))
        for unit in self.units:
            unit.can_move = unit.can_attack = True

    @property
    def winner(self) -> str | None:
        sides = {unit.side for unit in self.units}
        return sides.pop() if len(sides) == 1 else None


class Window:
    def __init__(self, game: Skirmish) -> None:
        self.game, self.picture = game, tw.lay_out(game.board, frame=False)
        self.screen = pygame.display.set_mode(self.picture.size)
        self.map = pygame.image.frombytes(self.picture.draw().tobytes(), self.picture.size, "RGB")
        self.font = pygame.font.Font(None, 30)
        self.chosen: Unit | None = None
        self.pointed: tw.Cell | None = None

    def handle(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self.pointed = self.picture.cell_at(*event.pos)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self.pointed:
            self.click(self.pointed)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
            self.chosen = None
            self.game.end_turn()

    def click(self, cell: tw.Cell) -> None:
        game, chosen = self.game, self.chosen
        there = next((unit for unit in game.units if unit.cell == cell), None)
        if there and there.side == "blue":
            self.chosen = there
        elif chosen and there in game.targets_of(chosen):
            game.attack(chosen, there)
        elif chosen and cell in game.range_of(chosen):
            chosen.cell, chosen.can_move = cell, False

    def draw(self) -> None:
        self.screen.blit(self.map, (0, 0))
        status = "Click a blue unit. Space ends the turn."
        if self.chosen:
            in_range = self.game.range_of(self.chosen)
            film = pygame.Surface(self.picture.size, pygame.SRCALPHA)
            for cell in in_range.cells:
                pygame.draw.polygon(film, LIT, self.picture.outline(cell))
            self.screen.blit(film, (0, 0))
            if self.pointed and self.pointed != self.chosen.cell and self.pointed in in_range:
                route = in_range.route(self.pointed)
                pygame.draw.lines(self.screen, "navy", False, self.picture.centers(route.cells), 5)
                status = f"{route.cost:g} of {POINTS['blue']} points."
        for unit in self.game.units:
            center = self.picture.center(unit.cell)
            pygame.draw.circle(self.screen, "white" if unit.can_attack else "gray30", center, 20)
            pygame.draw.circle(self.screen, COLORS[unit.side], center, 17)
            health = self.font.render(str(unit.health), True, "white")
            self.screen.blit(health, health.get_rect(center=center))
        status = f"{self.game.winner.capitalize()} wins." if self.game.winner else status
        self.screen.blit(self.font.render(f" {status} ", True, "white", "black"), (8, 8))


def main(seed: int = 5) -> Window:
    pygame.init()
    window = Window(Skirmish(seed))
    while (event := pygame.event.wait()).type != pygame.QUIT:
        window.handle(event)
        window.draw()
        pygame.display.flip()
    return window


if __name__ == "__main__":
    if not all(map(str.isdecimal, sys.argv[1:])):
        sys.exit(__doc__)
    main(*map(int, sys.argv[1:2]))
