"""Traces and cuts closed loops of corners: the arithmetic behind `Outline`, without its checks."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tilewright.rng import Rng

Corner = tuple[int, int]
Loop = list[Corner]

SPLITS = ("halfway", "random")
# A cut that is refused is drawn again, this many times at most.
TRIES_PER_CUT = 12
SHORTEST_FOR_NOTCH, SHORTEST_FOR_BAY = 2, 3


def edge_of(loop: Loop, index: int) -> tuple[int, int, int]:
    """The edge from a corner to the next: its unit steps down and right, and its length."""
    (row, col), (next_row, next_col) = loop[index], loop[(index + 1) % len(loop)]
    length = abs(next_row - row) + abs(next_col - col)
    return (next_row - row) // length, (next_col - col) // length, length


def borders(mask: NDArray[np.bool_]) -> Iterator[Loop]:
    """The loops between the true cells and the rest. They run clockwise, but around holes."""
    padded, leads = np.pad(mask, 1), defaultdict[Corner, list[Corner]](list)
    for (down, right), start, end in (
        ((-1, 0), (0, 0), (0, 1)),
        ((0, 1), (0, 1), (1, 1)),
        ((1, 0), (1, 1), (1, 0)),
        ((0, -1), (1, 0), (0, 0)),
    ):
        is_beyond = np.roll(padded, (-down, -right), (0, 1))[1:-1, 1:-1]
        for row, col in np.argwhere(mask & ~is_beyond).tolist():
            leads[row + start[0], col + start[1]].append((row + end[0], col + end[1]))
    for first in sorted(leads):
        path, places = [first], {first: 0}
        while leads[path[-1]]:
            corner = leads[path[-1]].pop()
            if corner not in places:
                places[corner] = len(path)
                path.append(corner)
                continue
            # Cutting a loop off wherever the path meets itself keeps each loop from touching.
            loop, path = path[places[corner] :], path[: places[corner] + 1]
            for passed in loop[1:]:
                del places[passed]
            yield [at for n, at in enumerate(loop) if edge_of(loop, n - 1) != edge_of(loop, n)]


def notched(loop: Loop, index: int, back: int, on: int) -> Loop | None:
    """Fold a corner in: from `back` before it to `on` beyond it. None if the loop would touch."""
    (row, col), (in_down, in_right, _) = loop[index], edge_of(loop, index - 1)
    out_down, out_right, _ = edge_of(loop, index)
    first = (row - back * in_down, col - back * in_right)
    folded = (first[0] + on * out_down, first[1] + on * out_right)
    last = (row + on * out_down, col + on * out_right)
    if _touches([*loop[index + 1 :], *loop[:index]], loop[index], folded):
        return None
    return [*loop[:index], first, folded, last, *loop[index + 1 :]]


def bayed(loop: Loop, index: int, offset: int, width: int, depth: int) -> Loop | None:
    """Push a stretch of an edge `depth` to its right. None if the loop would touch."""
    (row, col), (down, right, _) = loop[index], edge_of(loop, index)
    first = (row + offset * down, col + offset * right)
    last = (first[0] + width * down, first[1] + width * right)
    pushed = [(row + depth * right, col - depth * down) for row, col in (first, last)]
    if _touches([*loop[index + 1 :], *loop[: index + 1]], first, pushed[1]):
        return None
    return [*loop[: index + 1], first, *pushed, last, *loop[index + 1 :]]


def _touches(chain: Loop, corner: Corner, opposite: Corner) -> bool:
    """Whether a chain of edges meets a rectangle, its rim included."""
    top, bottom = (corner[0], opposite[0]) if corner[0] < opposite[0] else (opposite[0], corner[0])
    left, right = (corner[1], opposite[1]) if corner[1] < opposite[1] else (opposite[1], corner[1])
    row, col = chain[0]
    for next_row, next_col in chain:
        if not (
            (row < top and next_row < top)
            or (row > bottom and next_row > bottom)
            or (col < left and next_col < left)
            or (col > right and next_col > right)
        ):
            return True
        row, col = next_row, next_col
    return False


def random_cuts(loop: Loop, notches: int, bays: int, split: str, rng: Rng) -> Iterator[Loop]:
    """The loop after each cut that succeeds. It must run clockwise. Bays come first, while the
    edges are still long enough for them."""
    for cut in [_random_bay] * bays + [_random_notch] * notches:
        for _ in range(TRIES_PER_CUT):
            after = cut(loop, split == "halfway", rng)
            if after is not None:
                yield (loop := after)
                break


def _random_notch(loop: Loop, is_halfway: bool, rng: Rng) -> Loop | None:
    """From a corner drawn at random, the first whose edges are both long enough."""
    count = len(loop)
    first = rng.below(count)
    for index in range(first - count, first):
        (row, col), (last_row, last_col) = loop[index], loop[(index - 1) % count]
        before = abs(row - last_row) + abs(col - last_col)
        if (
            before >= SHORTEST_FOR_NOTCH
            and (after := edge_of(loop, index)[2]) >= SHORTEST_FOR_NOTCH
        ):
            if is_halfway:
                return notched(loop, index % count, before // 2, after // 2)
            back, on = rng.between(1, before - 1), rng.between(1, after - 1)
            return notched(loop, index % count, back, on)
    return None


def _random_bay(loop: Loop, is_halfway: bool, rng: Rng) -> Loop | None:
    index = rng.below(len(loop))
    length = edge_of(loop, index)[2]
    if length < SHORTEST_FOR_BAY:
        return None
    width = length // 3 if is_halfway else rng.between(1, max(1, length // 2 - 1))
    offset = (length - width) // 2 if is_halfway else rng.between(1, length - width - 1)
    return bayed(loop, index, offset, width, rng.between(1, width))
