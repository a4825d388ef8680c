"""Where a piece of furniture may go in a room, for each way of placing it, the best place first."""

from collections.abc import Callable, Iterator

from tilewright.board import Outline
from tilewright.generators.places import Flags
from tilewright.grid import Window
from tilewright.rng import Rng

Size = tuple[int, int]
Arrangement = Callable[[Outline, Size, Rng], Iterator[Window]]

CLUSTER_SPREAD = 3
CORNER_SPREAD = 3
MOST_TRIED = 40


def _at(top: int, left: int, rows: int, cols: int) -> Window:
    return Window(top, left, top + rows, left + cols)


def _lengthwise(arrange: Callable[[Flags, Size], Iterator[Window]]) -> Arrangement:
    """Work an arrangement out on the floor of a wide room, and turn it for a tall one."""

    def arranged(outline: Outline, size: Size, rng: Rng) -> Iterator[Window]:
        top, left, *_ = outline.window
        is_wide = outline.mask.shape[1] >= outline.mask.shape[0]
        for spot in arrange(outline.mask if is_wide else outline.mask.T, size):
            if is_wide:
                yield _at(top + spot.top, left + spot.left, *spot.shape)
            else:
                yield _at(top + spot.left, left + spot.top, *spot.shape[::-1])

    return arranged


@_lengthwise
def center(floor: Flags, size: Size) -> Iterator[Window]:
    (rows, cols), (depth, width) = floor.shape, sorted(size)
    for shift in (0, -width - 1, width + 1, 1, -1):
        yield _at((rows - depth) // 2, (cols - width) // 2 + shift, depth, width)


@_lengthwise
def end(floor: Flags, size: Size) -> Iterator[Window]:
    """In the middle of a short wall, or failing that of a long one."""
    (rows, cols), (depth, width) = floor.shape, size
    for left in (0, cols - depth):
        yield _at((rows - width) // 2, left, width, depth)
    for top in (0, rows - depth):
        yield _at(top, (cols - width) // 2, depth, width)


def _mirrored_pairs(floor: Flags, size: Size, from_wall: int) -> Iterator[Window]:
    """Along both long walls, from both ends inward, with a cell between neighbors."""
    (rows, cols), (depth, width) = floor.shape, size
    tops, bottoms = floor.argmax(axis=0).tolist(), (rows - floor[::-1].argmax(axis=0)).tolist()
    # The row begins where the walls first leave an aisle between its two sides.
    roomy = [col for col in range(cols) if bottoms[col] - tops[col] > 2 * (depth + from_wall)]
    first = max(from_wall, roomy[0]) if roomy else from_wall
    for step in range(first, (cols - width) // 2 + 1, width + 1):
        lefts = sorted({step, cols - step - width})
        for left in lefts if lefts[-1] - lefts[0] != width else ():
            yield _at(tops[left] + from_wall, left, depth, width)
            yield _at(bottoms[left] - from_wall - depth, left, depth, width)


@_lengthwise
def colonnade(floor: Flags, size: Size) -> Iterator[Window]:
    return _mirrored_pairs(floor, size, 1) if len(floor) >= 2 * size[0] + 3 else iter(())


@_lengthwise
def ranks(floor: Flags, size: Size) -> Iterator[Window]:
    return _mirrored_pairs(floor, size, 0)


def walls(outline: Outline, size: Size, rng: Rng) -> Iterator[Window]:
    """With its back to a stretch of wall that is long enough. Outlines run clockwise."""
    depth, width = size
    long_enough = [wall for wall in outline.walls if abs(wall.down + wall.right) >= width]
    for _ in range(MOST_TRIED if long_enough else 0):
        row, col, down, right = rng.choice(long_enough)
        along = rng.below(abs(down + right) - width + 1)
        if right:
            yield _at(row - depth * (right < 0), min(col, col + right) + along, depth, width)
        else:
            yield _at(min(row, row + down) + along, col - depth * (down > 0), width, depth)


def corners(outline: Outline, size: Size, rng: Rng) -> Iterator[Window]:
    """A place in each of the four corners in turn, and then the places beside those."""
    top, left, bottom, right = outline.window
    for reach in range(CORNER_SPREAD + 1):
        for down in range(reach + 1):
            rows = (top + down, bottom - size[0] - down)
            cols = (left + reach - down, right - size[1] - reach + down)
            yield from rng.shuffled([_at(row, col, *size) for row in rows for col in cols])


def scattered(outline: Outline, size: Size, rng: Rng) -> Iterator[Window]:
    top, left, bottom, right = outline.window
    for _ in range(MOST_TRIED):
        yield _at(rng.between(top, bottom - 1), rng.between(left, right - 1), *size)


def cluster(outline: Outline, size: Size, rng: Rng) -> Iterator[Window]:
    row, col = rng.choice(outline.cells)
    for attempt in range(MOST_TRIED):
        reach = 1 + attempt * CLUSTER_SPREAD // MOST_TRIED
        yield _at(row + rng.between(-reach, reach), col + rng.between(-reach, reach), *size)


ARRANGEMENTS: dict[str, Arrangement] = {
    "center": center,
    "end": end,
    "colonnade": colonnade,
    "ranks": ranks,
    "walls": walls,
    "corners": corners,
    "cluster": cluster,
    "scattered": scattered,
}
