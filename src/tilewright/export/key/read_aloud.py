"""What the players see of a room, and the lines that tell them.

Nothing here looks at a door, a trap, a marker or a secret cell, so no line can give one away.
"""

from collections import defaultdict

import numpy as np

from tilewright.board import Room, markers
from tilewright.board.queries import is_true
from tilewright.drawing.ink.contents import pieces_of
from tilewright.export.key.context import KeyContext, part_of
from tilewright.export.key.document import sentences
from tilewright.export.key.floor_plan import FloorPlan
from tilewright.generators.themes.words import ANY, ROOM_FEATURES, Vignette, plural
from tilewright.grid import Cell, Flags

# Each feature of a room, with its cells. A piece of furniture has its middle one alone.
Features = dict[str, list[Cell]]

# In cells of floor.
SMALL_ROOM, LARGE_ROOM, SMALL_CAVE, LARGE_CAVE = 16, 60, 28, 70
LONG_RATIO = 2
# Less of a liquid than this is a corner of a lake, and nothing to build a room's story on.
SMALLEST_POOL = 3
LIQUIDS = ("water", "lava", "chasm")
# These are told wherever they are. Of the furniture, one kind is.
ALWAYS_TOLD = ("dark", *LIQUIDS, "stairs_up", "stairs_down")
NUMBERS = (
    *("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve"),
)


def features_of(context: KeyContext, plan: FloorPlan, is_secret: Flags) -> dict[int, Features]:
    """By the room's number. Several pieces of a kind are under its plural too."""
    board = context.board
    found: dict[int, Features] = defaultdict(lambda: defaultdict(list))
    # By name and not by art, as our lines on water would be wrong for the user's acid.
    for name, plane in (*board.layers().items(), (markers.DARK, is_true(board, markers.DARK))):
        if name in ROOM_FEATURES:
            for row, col in np.argwhere((plane != 0) & (plan.owners > 0) & ~is_secret).tolist():
                found[plan.room_at(Cell(row, col))][name].append(Cell(row, col))
    for corner, piece in pieces_of(board):
        middle = Cell(corner.row + piece.rows // 2, corner.col + piece.cols // 2)
        if piece.name and not is_secret[corner]:
            features = found[plan.room_at(middle)]
            features[piece.name].append(middle)
            if len(features[piece.name]) > 1:
                features[plural(piece.name)] = features[piece.name]
    for number, room in plan.rooms.items():
        if 2 * len(found[number].get(markers.DARK, ())) < len(plan.floors[number]):
            found[number].pop(markers.DARK, None)
        if room.kind != markers.MAZE:
            found[number][markers.CAVE if room.kind == markers.CAVE else markers.ROOM] = []
    return found


def choose_vignette(
    context: KeyContext, name: str, features: Features, subject: object
) -> Vignette:
    """One for the room's name if any is left, or else one for what it has, or for any room."""
    usable = {
        each
        for each, cells in features.items()
        if each not in LIQUIDS or len(cells) >= SMALLEST_POOL
    }
    own, general = (
        [each for each in context.words.rooms.get(key, ()) if usable.issuperset(each.needed)]
        for key in (name, ANY)
    )
    special = [each for each in general if set(each.needed) - {markers.ROOM, markers.CAVE}]
    for vignettes in (own, special, general):
        if chosen := context.pick(vignettes, subject, may_repeat=False):
            return chosen
    return context.pick([*own, *general], subject) or Vignette("")


def read_aloud(
    context: KeyContext, room: Room, floor: list[Cell], features: Features, vignette: Vignette
) -> str:
    """The room's shape, what would strike the eye, and its vignette."""
    words, subject = context.words, room.outline.corners[0]
    covered = [features.get(name) for name in vignette.needed]
    untold = [
        name
        for name in words.things
        if features.get(name)
        and not any(features[name] is cells for cells in covered)
        and (name == plural(name) or plural(name) not in features)
    ]
    if "water" in features:
        untold = [name for name in untold if name != "shallows"]

    def tell(name: str) -> str:
        cells, part = features[name], part_of(floor, features[name])
        return context.line(
            words.things[name],
            subject,
            may_repeat=name in ALWAYS_TOLD,
            where="in the middle" if part == "middle" else f"to the {part}",
            count=NUMBERS[len(cells)] if len(cells) < len(NUMBERS) else "many",
        )

    told = [tell(name) for name in untold if name in ALWAYS_TOLD]
    if not told and not any(covered):
        told = [next(filter(None, map(tell, untold)), "")]
    shape = context.line(words.shapes.get(shape_of(room, floor), ()), subject, may_repeat=False)
    # The vignette comes last, as its closer look carries on from it.
    return sentences(shape, *told, vignette.aloud)


def shape_of(room: Room, floor: list[Cell]) -> str:
    """A row of the table `shapes`."""
    mask, area = room.outline.mask, len(floor)
    if room.kind == markers.MAZE:
        return "maze"
    if room.kind == markers.CAVE:
        return (
            "small_cave" if area <= SMALL_CAVE else "large_cave" if area >= LARGE_CAVE else "cave"
        )
    short, long = sorted(mask.shape)
    if not mask.all():
        is_even = np.array_equal(mask, mask[::-1]) and np.array_equal(mask, mask[:, ::-1])
        if not is_even or mask[0, 0]:
            return "irregular"
        has_arms = np.array_equal(mask, mask.all(axis=0) | mask.all(axis=1, keepdims=True))
        return "cross" if has_arms and not mask[:2, :2].any() else "stepped"
    if long >= LONG_RATIO * short and long > 4:
        return "long"
    if area <= SMALL_ROOM or area >= LARGE_ROOM:
        return "small" if area <= SMALL_ROOM else "large"
    return "square" if short == long else "oblong"
