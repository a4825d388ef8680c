"""Distances and lines for the grid layer, from the same code that routes use."""


def distance(Lattice lattice, (int, int) start, (int, int) end):
    """The fewest steps between two cells on open ground."""
    cdef Spot first = spot_at(start[0], start[1])
    cdef Spot last = spot_at(end[0], end[1])
    return steps_across(&lattice, offset_between(&lattice, first, last))


def line(Lattice lattice, (int, int) start, (int, int) end):
    """The cells on the straight line between two cells, ends included."""
    cdef Line path
    cdef Spot spot = spot_at(start[0], start[1])
    start_line(&path, &lattice, spot, spot_at(end[0], end[1]), False)
    cells = [(spot.row, spot.col)]
    for _ in range(path.steps):
        spot = beside(&lattice, spot, next_heading(&path))
        cells.append((spot.row, spot.col))
    return cells
