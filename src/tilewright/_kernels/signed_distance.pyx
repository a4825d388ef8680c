"""The signed distance from each pixel to the nearest edge of some closed loops."""

from libc.math cimport ceil, fabs, floor, sqrt

import numpy as np

# Edges this nearly as close as each other meet at a corner. In square pixels.
cdef double TIE = 1e-7


def fill_distances(
    float[:, ::1] distances,
    const double[:, ::1] edges,
    Py_ssize_t left,
    Py_ssize_t top,
    double reach,
):
    """Overwrite the pixels within `reach` of an edge: negative to its right, positive to its left.

    Each row of `edges` is x and y of a start and an end, and the plane's first pixel is at (left,
    top). A pixel's value does not depend on which plane holds it.
    """
    cdef Py_ssize_t height = distances.shape[0], width = distances.shape[1], index, row, col
    cdef double[:, ::1] nearest = np.full((height, width), reach * reach)
    cdef float[:, ::1] sides = np.zeros((height, width), np.float32)
    cdef double x0, y0, x1, y1, length, dx, dy, x, y, along, aside, squared
    with nogil:
        for index in range(edges.shape[0]):
            x0, y0, x1, y1 = edges[index, 0], edges[index, 1], edges[index, 2], edges[index, 3]
            length = sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0))
            if length == 0:
                continue
            dx, dy = (x1 - x0) / length, (y1 - y0) / length
            for row in range(
                max(0, <Py_ssize_t>floor(min(y0, y1) - reach) - top),
                min(height, <Py_ssize_t>ceil(max(y0, y1) + reach) - top),
            ):
                y = row + top + 0.5 - y0
                for col in range(
                    max(0, <Py_ssize_t>floor(min(x0, x1) - reach) - left),
                    min(width, <Py_ssize_t>ceil(max(x0, x1) + reach) - left),
                ):
                    x = col + left + 0.5 - x0
                    along, aside = x * dx + y * dy, x * dy - y * dx
                    along = along - min(max(along, 0.0), length)
                    squared = along * along + aside * aside
                    # At a corner, the edge that the pixel lies more squarely beside tells its side.
                    if squared < nearest[row, col] - TIE or (
                        squared < nearest[row, col] + TIE and fabs(aside) > fabs(sides[row, col])
                    ):
                        nearest[row, col] = squared
                        sides[row, col] = <float>aside
        for row in range(height):
            for col in range(width):
                if nearest[row, col] < reach * reach:
                    length = sqrt(nearest[row, col])
                    distances[row, col] = <float>(length if sides[row, col] > 0 else -length)
