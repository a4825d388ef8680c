"""The circular arcs along which a region's name might be lettered. Points are x + iy, in pixels."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complexfloating[Any, Any]]
Reals = NDArray[np.float64]

# In radians: how far a name may turn from its middle to its end, and how far a letter may lean.
MOST_TURN, STEEPEST = 0.55, math.radians(108)


class Arcs(NamedTuple):
    """Each one's middle, its direction there as an angle, and its curvature. All run rightward."""

    middles: Points
    angles: Reals
    bends: Reals

    def directions(self, along: Reals) -> Points:
        """For each arc, the unit tangents at these distances from its middle."""
        directions: Points = np.exp(1j * (self.angles[:, None] + self.bends[:, None] * along))
        return directions

    def points(self, along: Reals) -> Points:
        chords = along * np.sinc(self.bends[:, None] * along / math.tau)
        points: Points = self.middles[:, None] + chords * self.directions(along / 2)
        return points

    def shifted(self, down: Reals | float) -> "Arcs":
        """Moved sideways, toward the feet of the letters."""
        return self._replace(middles=self.middles + 1j * down * np.exp(1j * self.angles))

    def offsets(self, points: Points) -> tuple[Reals, Reals]:
        """For each arc, about how far each point lies along it, and how far below it."""
        local = (points - self.middles[:, None]) * np.exp(-1j * self.angles)[:, None]
        return local.real, local.imag - self.bends[:, None] * local.real**2 / 2

    def one(self, index: int) -> "Arcs":
        return Arcs(self.middles[[index]], self.angles[[index]], self.bends[[index]])


def joined(*several: Arcs) -> Arcs:
    return Arcs(*map(np.concatenate, zip(*several, strict=True)))


def level_arcs(middles: Points) -> Arcs:
    return Arcs(middles, np.zeros(len(middles)), np.zeros(len(middles)))


def fit_arcs(
    points: Points, weights: Reals, seeds: Points, span: float, length: float, level: float
) -> Arcs:
    """For each seed, the arc that best follows the points within half of `span` of it.

    That is a least-squares parabola about their principal axis. Where they have no clear axis,
    a `level` above 0 makes it horizontal. The bend is limited to what suits a name of `length`.
    """
    near = weights * (np.abs(points - seeds[:, None]) <= span / 2)
    near /= near.sum(axis=1, keepdims=True)

    def mean(values: NDArray[Any]) -> NDArray[Any]:
        means: NDArray[Any] = (near * values).sum(axis=1)
        return means

    middles = mean(points)
    spread = points - middles[:, None]
    # Squaring doubles the angles, so that opposite points agree on their axis.
    angles = np.angle(mean(spread**2) + level * mean(np.abs(spread) ** 2)) / 2
    local = spread * np.exp(-1j * angles)[:, None]
    variances = mean(local.real**2)
    squares = local.real**2 - variances[:, None]
    bends = 2 * mean(squares * local.imag) / (mean(squares**2) + (length / 8) ** 4)
    most = np.minimum(MOST_TURN, STEEPEST - np.abs(angles)) / (length / 2)
    bends = bends.clip(-most, most)
    return Arcs(middles, angles, bends).shifted(-bends * variances / 2)
