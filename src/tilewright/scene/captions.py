"""A scene in words: the title of a picture, and the summary that a command prints."""

import math
from bisect import bisect_right
from pathlib import PurePath

from tilewright.board import Board
from tilewright.board.markers import COUNTRY, TITLE
from tilewright.board.queries import has_town
from tilewright.errors import count_of, units_in_words
from tilewright.grid import Grid
from tilewright.routing import Field, Movement
from tilewright.routing.crowds.moves import Gathering, Moves, Plan
from tilewright.routing.field import is_flee_map
from tilewright.scene.geography import named_cells
from tilewright.scene.scene import LEVEL_OPTIONS, Scene

DIAGONALS_IN_WORDS = {
    "clear": "Eight directions, no corner cutting.",
    "corner": "Eight directions, never between two walls.",
    "always": "Eight directions, any diagonal.",
    "never": "Four directions.",
}
OUTCOMES_IN_WORDS = {
    "done": "",
    "out-of-ticks": "It stopped at the limit of ticks, with work left.",
    "stuck": "It ended with units that cannot get past each other. Give them room.",
    "gave-up": "The units are jammed, and no way out was found. Use fewer, or give them room.",
}
PLACES_LISTED = 6
DUNGEON_SCALE = "5 ft"
WORLD = "world"  # the generator


def title(scene: Scene) -> str:
    """What its results show, or else how it was made."""
    recipe = scene.board.recipe
    if about := _results_title(scene):
        return about
    if recipe is None:
        return "Map"
    seed = "" if scene.is_for_players else f", seed {recipe.seed}"
    return PurePath(recipe.generator).stem.capitalize() + seed


def _results_title(scene: Scene) -> str:
    wave = scene.wave
    if scene.reaches_fog:
        return ""
    if scene.moves is not None:
        return _moves_title(scene.moves)
    if scene.searches:
        return _searches_title(scene)
    if wave is not None:
        start = scene.name_of(wave.start)
        if wave.route is not None:
            steps = count_of(wave.route.steps, "step")
            return f"Wave search: {start} to {scene.name_of(wave.route.goal)} in {steps}"
        if wave.goals:
            return f"Wave search: no route from {start} to {scene.name_of(wave.goals[0])}"
        return f"Wave search: {count_of(wave.last_round, 'round')} from {start}"
    if scene.field is not None:
        return _field_title(scene, scene.field)
    if scene.sight is not None:
        seen = count_of(len(scene.sight.cells), "cell")
        origins = scene.sight.origins
        is_single = len(origins) == 1
        observers = scene.name_of(origins[0]) if is_single else count_of(len(origins), "observer")
        return f"Sight: {seen} from {observers}"
    if len(scene.routes) == 1:
        route = scene.routes[0]
        ends = f"{scene.name_of(route.start)} to {scene.name_of(route.goal)}"
        kind = "Route" if route.complete else "Route short of the goal"
        length = count_of(route.steps, "step")
        if (points := route._context.points) is not None:
            length += f" and {count_of(len(route.turns(points)), 'turn')}"
        return f"{kind}: {ends} in {length}, cost {cost_in_words(route.cost)}"
    return count_of(len(scene.routes), "route") if scene.routes else ""


def is_titled_by_user(scene: Scene) -> bool:
    """A theme puts its title on the start."""
    board = scene.whole_board or scene.board
    cell = board._contents.text_cell(TITLE)
    is_themes = board.recipe and cell != (0, 0) and cell in board.markers.get("start", ())
    return bool(board.title) and not is_themes


def headings(scene: Scene) -> tuple[str, str]:
    """The title of a picture, and the line under it."""
    board, about = scene.board, _results_title(scene)
    if board.title and board.recipe and not is_titled_by_user(scene):
        about = title(scene)  # which tells the seed
    is_world = board.recipe is not None and board.recipe.generator == WORLD
    is_world = is_world or bool(scene.regions.get(COUNTRY))
    lands = _name_of_lands(scene) if is_world and not (board.title or about) else ""
    scale, level = cell_scale(scene), level_of(board)
    parts = [
        board.subtitle,
        about if board.title else "",
        f"Level {level}" if level and scene.is_dungeon else "",
        scale and f"One {'hex' if board.grid.is_hex else 'square'} is {scale}",
    ]
    is_technical = scene.wave or scene.moves or not (board.title or any(parts))
    parts.append(subtitle(scene) if is_technical and not scene.reaches_fog else rules_used(scene))
    if lands and board.recipe:
        parts.insert(1, title(scene))
    return board.title or lands or title(scene), "  ·  ".join(filter(None, parts))


def _name_of_lands(scene: Scene) -> str:
    """After the largest country or the strongest town. The scene holds only what is shown."""
    board = scene.board
    if countries := scene.regions.get(COUNTRY):
        first, *others = (countries.names[n] for n in countries.largest_first)
        if not others:
            return first
        return f"{first} and {others[0] if len(others) == 1 else 'Its Neighbors'}"
    towns = (name for _, name, _ in named_cells(board, has_town(board)) if name.strip())
    return next((f"The Lands of {name.strip()}" for name in towns), "The Wild Lands")


def cell_scale(scene: Scene) -> str:
    return scene.board.cell_scale or (DUNGEON_SCALE if scene.is_dungeon else "")


def level_of(board: Board) -> int | None:
    """Counted from 1 at the surface. A board that was not generated has none."""
    if board.recipe is None:
        return None
    counts = (board.recipe.options.get(name, 1) for name in LEVEL_OPTIONS)
    return 1 + sum(count - 1 for count in counts if isinstance(count, int))


def _searches_title(scene: Scene) -> str:
    first, count = scene.searches[0], len(scene.searches)
    who = f"{first._kind.title} search" if count == 1 else f"{count} searches"
    goals = len(first.goals)
    goal = scene.name_of(first.goals[0]) if goals == 1 else f"any of {goals:,} goals"
    trip = f"{scene.name_of(first.start)} to {goal}"
    return f"{who}: {trip}" if first.route else f"{who}: no route from {trip}"


def _field_title(scene: Scene, field: Field) -> str:
    if field.budget < math.inf:
        cells, budget = count_of(len(field.cells), "cell"), cost_in_words(field.budget)
        return f"Range: {cells} within {budget} of {scene.name_of(field.sources[0])}"
    many = len(field.sources) > 1
    sources = count_of(len(field.sources), "cell") if many else scene.name_of(field.sources[0])
    if is_flee_map(field):
        return f"Flight from {sources}"
    return f"Costs {'to' if field.toward else 'from'} {sources}"


def _moves_title(moves: Moves) -> str:
    units, ticks = count_of(moves.units, "unit"), count_of(moves.ticks, "tick")
    if isinstance(moves, Plan):
        return f"Plan: {units} home in {ticks}"
    return f"Gathering: {count_of(len(moves.done_at), 'load')} by {units} in {ticks}"


def tick(moves: Moves, number: int) -> str:
    """The caption of one tick of an animation."""
    done = bisect_right(moves.done_at, number)
    state = "home" if isinstance(moves, Plan) else "delivered"
    return f"Tick {number:,} of {moves.ticks:,}: {done:,} of {len(moves.done_at):,} {state}"


def delay(plan: Plan) -> str:
    """How much longer the units take together than each needs alone."""
    least = sum(plan.distances)
    times = f"{plan.cost / least:.2f} times" if plan.cost > least > 0 else "the same as"
    return f"The arrivals add up to {plan.cost:,}, {times} the distances."


def shortfall(scene: Scene, gathering: Gathering) -> str:
    """What was left undone, if anything."""
    sentences = [OUTCOMES_IN_WORDS[gathering.outcome]]
    if gathering.unreached:
        shown, cells = scene.board._addresses.shown, gathering.unreached
        places = [f"{scene.name_of(cell)} at {shown(cell)}" for cell in cells[:PLACES_LISTED]]
        more = f" and {len(cells) - PLACES_LISTED:,} more" if len(cells) > PLACES_LISTED else ""
        sentences.append(f"Out of reach: {', '.join(places)}{more}.")
    if gathering.cut_off:
        sentences.append(f"Cut off from a resource or a base: {units_in_words(gathering.cut_off)}.")
    return " ".join(filter(None, sentences))


def heat_meaning(scene: Scene) -> str:
    """What the colors of a wave or a field stand for."""
    if scene.wave is not None:
        return f"steps from {scene.name_of(scene.wave.start)}"
    return "danger" if scene.field is not None and is_flee_map(scene.field) else "cost"


def subtitle(scene: Scene) -> str:
    wave, moves = scene.wave, scene.moves
    if moves is not None:
        is_plan = isinstance(moves, Plan)
        key = "Rings are their goals." if is_plan else "A gold diamond is a load."
        return (
            f"{moves_in_words(moves.grid, moves.movement)} Each tick a unit steps or waits. {key}"
        )
    if wave is None:
        return f"{grid_in_words(scene.board.grid)}. {rules_used(scene)}".rstrip()
    rule = rule_in_words(wave.grid, wave.movement)
    if wave.route is None:
        return f"{rule} The wave spread until no free cell was left."
    goal = scene.name_of(wave.route.goal)
    return f"{rule} The route is read backward from {goal}, always to a smaller number."


def grid_in_words(grid: Grid) -> str:
    cells = f"{grid.layout} hexes" if grid.is_hex else "squares"
    seam = {"none": "", "both": ", wrapping both ways"}.get(grid.wrap, f", wrapping {grid.wrap}")
    return f"{count_of(grid.rows, 'row')} × {count_of(grid.cols, 'col')} of {cells}{seam}"


def stagger_in_words(grid: Grid) -> str:
    """How to see hexes in a table of squares."""
    lanes, way = ("rows", "right") if grid._layout_table.staggers_rows else ("columns", "down")
    which = "first, third" if grid._layout_table.shifted_parity == 0 else "second, fourth"
    return f"{grid.layout} hexes: the {which} and so on of the {lanes} lie half a cell {way}"


def moves_in_words(grid: Grid, movement: Movement) -> str:
    return "Six directions." if grid.is_hex else DIAGONALS_IN_WORDS[movement.diagonals]


def rule_in_words(grid: Grid, movement: Movement) -> str:
    return f"Movement: {movement.name}. {moves_in_words(grid, movement)}"


def rules_used(scene: Scene) -> str:
    """The movement of each route, wave, field and search. Nothing, if there is none."""
    results = filter(None, (scene.wave, scene.field, *scene.searches, *scene.routes))
    return " ".join(dict.fromkeys(rule_in_words(each.grid, each.movement) for each in results))


def cost_in_words(cost: float) -> str:
    return f"{cost:,.2f}".rstrip("0").rstrip(".") if 1 <= cost < 1e15 else f"{cost:.4g}"


def number_in_words(number: float) -> str:
    return "−" + cost_in_words(-number) if number < 0 else cost_in_words(number)
