"""The evenly spaced lines on which a picture's edges lie.

Along one axis, the edges at which a maze gets darker repeat with its pitch, and so do those at
which it gets lighter. The pitch is found in their Fourier spectra. The two phases then give the
place and the thickness of the lines: of the walls in a maze of lines, or of a grid between blocks.
"""

import math
from itertools import chain, product, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Window
from tilewright.io.pictures.edges import EdgeMap, Edges

FEWEST_CELLS = 3
# Cells of fewer pixels have no room for lines between them.
SMALLEST_LINED = 4.5
# A spreadsheet's cells are often over three times as wide as high.
MAX_ASPECT = 6
PITCHES_TRIED, LATTICES_TRIED = 6, 12
# Coherence is 1 if every edge lies exactly on the lattice, and near 0 if they lie anywhere.
LEAST_COHERENCE = 0.45
# A caption or an arrow may leave the right pitch with only this share of the best coherence.
NEAR_THE_BEST = 0.75
# A pitch with this share of the best coherence fits as well.
AS_COHERENT = 0.97
# The heaviest few lines count no more than the last of them, but keep this share of their weight.
LINES_CAPPED, LEAST_CAP = 3, 0.02
# Noise alone does not leave it with less than this share of that of half the pitch.
CLEARLY_WORSE = 0.92
# The spectrum is this many times as fine as the box is long, so that no peak falls between bins.
SPECTRUM_PADDING = 8
# Lines that take up this share of the pitch are as wide as corridors, and are cells themselves.
BLOCK_SHARE = 0.43
# Lines of more than this share may be blocks, and are no grid.
THICK_SHARE = 0.3
# Lines of less than this share are no corridors.
THINNEST_CORRIDOR = 0.1
# Thin lines may seem this many pixels wider one way, as a cut or a mark upsets the measure.
WIDTH_SLACK = 8
# Rounding moves the edge of a block by up to this many pixels.
ROUNDING = 0.6
# A pitch must be twice as wide as another to make up for a sixth less coherence.
COHERENCE_POWER = 4
# With fewer lines than this, it may be chance that only every second or third has an edge.
FEWEST_TELLING_LINES = 8
# Then square cells are tried before those of up to three times their area.
SQUARE_BONUS = 3.5
# A box or the picture's edge may miss the lattice by this share of a cell.
SLACK = 0.3
# An edge counts against a lattice once it misses a line by this share of a cell.
NEAR = 0.15
# Pitches that differ by less than this share are one.
SAME_PITCH = 0.02


class Axis(NamedTuple):
    """Lines at `first` and every `pitch` from there, in pixels. `thickness` is a share of that.

    On one that `is_halved`, walls and corridors take turns, and may differ in width by `thickness`.
    """

    first: float
    pitch: float
    thickness: float = 0
    coherence: float = 1
    is_halved: bool = False

    @property
    def line_width(self) -> float:
        """The thickness in pixels."""
        return self.thickness * self.pitch

    def place(self, line: float | NDArray[Any]) -> NDArray[np.float64]:
        return np.asarray(self.first + line * self.pitch)

    def distance_to(self, pixels: float | NDArray[Any]) -> NDArray[np.float64]:
        """From the nearest line, as a share of the pitch."""
        return np.asarray(np.abs(((pixels - self.first) / self.pitch + 0.5) % 1 - 0.5))

    def lines_between(self, low: float, high: float) -> tuple[int, int]:
        """The numbers of the first line and the last."""
        slack = SLACK + self.thickness / 2
        first, last = ((at - self.first) / self.pitch for at in (low, high))
        return math.ceil(first - slack), math.floor(last + slack)

    def fit(self, edges: Edges, *, has_lines: bool) -> float:
        """From 1 if all edges lie along the lines, to -1 if none lies near one."""
        thickness = self.thickness if has_lines or self.is_halved else 0
        misses = np.maximum(self.distance_to(edges.at) - thickness / 2 - 0.5 / self.pitch, 0)
        return float(edges.weight @ np.maximum(1 - misses / NEAR, -1) / (edges.weight.sum() or 1))

    def spanning(self, edges: Edges) -> "Axis":
        """With lines as thick as the edges lie apart, as those of a hollow wall's faces do."""
        spread = 2 * float(np.median(self.distance_to(edges.at))) if len(edges.at) else 0
        return self._replace(thickness=min(max(self.thickness, spread), BLOCK_SHARE))

    def coarsest(self, lines: NDArray[np.intp]) -> "Axis":
        """The widest pitch that has these lines, be they thin walls or the faces of thick ones."""
        offsets = lines - lines[0]
        # The first two would be the faces of the outer wall.
        for width in (int(offsets[1]), 0):
            spans = offsets[:, None] - (0, width)
            for step in range(int(spans[-1, 1]) // FEWEST_CELLS, int(width / BLOCK_SHARE), -1):
                if step > 1 and spans[-1, 1] % step == 0 and (spans % step == 0).any(axis=1).all():
                    first = float(self.place(lines[0] + width / 2))
                    return Axis(first, self.pitch * step, (width + self.thickness) / step)
        return self

    def unhalved(self) -> "Axis":
        """With a cell between each two lines."""
        return self if self.pitch >= SMALLEST_LINED else self._replace(thickness=0)

    def halved(self) -> "Axis":
        """With a cell on each line, and one between each two. Only their middles are sure."""
        narrower = 2 * min(self.thickness, 1 - self.thickness)
        return Axis(
            self.first - self.pitch / 4,
            self.pitch / 2,
            1 - narrower,
            self.coherence,
            is_halved=True,
        )


class Lattice(NamedTuple):
    """A window of cells on it is counted from the first line of each axis."""

    rows: Axis
    cols: Axis

    @property
    def is_plausible(self) -> bool:
        return self.smaller_pitch > 0.99 and self.aspect <= MAX_ASPECT

    @property
    def aspect(self) -> float:
        shorter, longer = sorted(axis.pitch for axis in self)
        return longer / shorter

    @property
    def area(self) -> float:
        """Of one cell."""
        return self.rows.pitch * self.cols.pitch

    @property
    def smaller_pitch(self) -> float:
        return min(axis.pitch for axis in self)

    @property
    def coherence(self) -> float:
        return min(axis.coherence for axis in self)

    def is_like(self, other: "Lattice") -> bool:
        return all(
            abs(ours.pitch / theirs.pitch - 1) < SAME_PITCH
            and (ours.is_halved == theirs.is_halved or ours.thickness < THINNEST_CORRIDOR)
            and ours.distance_to(theirs.first) < SLACK / 2
            for ours, theirs in zip(self, other, strict=True)
        )

    def cells_in(self, box: Window) -> Window:
        top, bottom = self.rows.lines_between(box.top, box.bottom)
        left, right = self.cols.lines_between(box.left, box.right)
        return Window(top, left, bottom, right)

    def cells_under(self, box: Window) -> Window:
        """All that it touches."""
        top, bottom = ((at - self.rows.first) / self.rows.pitch for at in (box.top, box.bottom))
        left, right = ((at - self.cols.first) / self.cols.pitch for at in (box.left, box.right))
        return Window(math.floor(top), math.floor(left), math.ceil(bottom), math.ceil(right))

    def box_of(self, cells: Window) -> Window:
        """In pixels."""
        top, bottom = (round(float(self.rows.place(at))) for at in (cells.top, cells.bottom))
        left, right = (round(float(self.cols.place(at))) for at in (cells.left, cells.right))
        return Window(top, left, bottom, right)

    def moved(self, rows: int, cols: int) -> "Lattice":
        """The same lines, counted from another cell."""
        return Lattice(
            self.rows._replace(first=float(self.rows.place(rows))),
            self.cols._replace(first=float(self.cols.place(cols))),
        )


def fit_lattices(edges: EdgeMap, box: Window) -> list[Lattice]:
    """The lattices that the edges in a box may lie on, the likeliest first.

    Half or a third of the right pitch fits just as well, so wider ones come first.
    """
    rows, cols = (_fit_axes(each, length) for each, length in zip(edges, box.shape, strict=True))

    def rank(lattice: Lattice) -> float:
        # A few obstacles may line up on every other line by chance, which would stretch the cells.
        is_sparse = min(lattice.cells_in(box).shape) < FEWEST_TELLING_LINES
        bonus = SQUARE_BONUS if is_sparse and lattice.aspect < 1 + SAME_PITCH else 1
        return -bonus * math.prod(axis.pitch * axis.coherence**COHERENCE_POWER for axis in lattice)

    lattices: list[Lattice] = []
    for lattice in sorted(chain(*starmap(_readings, product(rows, cols))), key=rank):
        if lattice.is_plausible and not any(map(lattice.is_like, lattices)):
            lattices.append(lattice)
    return lattices[:LATTICES_TRIED]


def _readings(rows: Axis, cols: Axis) -> list[Lattice]:
    """Lines as wide as the corridors are cells. Narrower ones are walls, or else corridors."""
    thinner, thicker = sorted((rows.thickness, cols.thickness))
    narrower, wider = sorted((rows.line_width, cols.line_width))
    slack = WIDTH_SLACK if thicker < THICK_SHARE else 1
    are_alike = wider <= max(2 * narrower, narrower + slack)
    readings = []
    is_narrower = (0.5 - (thinner + thicker) / 2) * min(rows.pitch, cols.pitch) > ROUNDING
    if are_alike and (is_narrower or thicker < THICK_SHARE) and thicker < BLOCK_SHARE:
        readings.append(Lattice(rows.unhalved(), cols.unhalved()))
    if thinner > THINNEST_CORRIDOR and thicker - thinner < THINNEST_CORRIDOR:
        readings.append(Lattice(rows.halved(), cols.halved()))
    elif thicker >= THICK_SHARE:
        halved = (
            each.halved() if each.thickness >= THICK_SHARE else each.unhalved()
            for each in (rows, cols)
        )
        readings.append(Lattice(*halved))
    return readings


def _capped(profile: NDArray[Any]) -> NDArray[np.float64]:
    """A map's outline is its longest and sharpest edge, but tells nothing of its pitch."""
    heaviest = np.sort(profile)[::-1][:LINES_CAPPED]
    return np.asarray(np.minimum(profile, max(heaviest[-1], LEAST_CAP * heaviest[0])))


def _fit_axes(edges: Edges, length: int) -> list[Axis]:
    """One for each of the widest pitches that fit."""
    if not len(edges.at):
        return []
    low = int(edges.at.min())
    # Squaring makes little of the ripples that JPEG and sharpening leave beside an edge.
    darker, lighter = (
        _capped(np.bincount(edges.at - low, np.maximum(sign * edges.step, 0) * edges.weight))
        for sign in (-1, 1)
    )
    size = 2 ** math.ceil(math.log2(SPECTRUM_PADDING * length))
    spectrum = np.abs(np.fft.fft(darker, size)) + np.abs(np.fft.fft(lighter, size))
    coherence = spectrum / spectrum[0]
    # The widest pitch is that of a wall and a corridor together, in the smallest maze.
    tried = np.arange(math.ceil(size * FEWEST_CELLS / 2 / length), size // 2 + 1)
    is_peak = (coherence[tried] > coherence[tried - 1]) & (coherence[tried] >= coherence[tried + 1])
    least = max(LEAST_COHERENCE, NEAR_THE_BEST * coherence[tried].max(initial=0))
    peaks = tried[is_peak & (coherence[tried] >= least)]
    # A few edges fit many wide pitches fairly well, and those must not crowd out the right one.
    best = peaks[coherence[peaks] >= AS_COHERENT * coherence[peaks].max(initial=0)]
    axes = []
    for peak in np.union1d(peaks[:PITCHES_TRIED], best[: PITCHES_TRIED // 2]):
        before, top, after = coherence[peak - 1 : peak + 2]
        pitch = size / (peak + (after - before) / (2 * (top - before + (top - after))))
        turns = np.exp(2j * np.pi / pitch * np.arange(len(darker)))
        fall, rise = (np.angle(profile @ turns) / (2 * np.pi) for profile in (darker, lighter))
        # From a fall to the next rise the picture is dark. The narrower part is the line.
        offset = (rise - fall + 0.5) % 1 - 0.5
        # With a grid between blocks, every other row of them looks like a line. Then half the
        # pitch fits clearly better, which it never does in a maze of lines.
        if abs(offset) > THICK_SHARE and top < CLEARLY_WORSE * coherence[2 * peak - 2 :][:5].max():
            continue
        axes.append(
            Axis(
                float(low + (fall + offset / 2) * pitch),
                float(pitch),
                float(abs(offset)),
                float(top),
            )
        )
    return axes
