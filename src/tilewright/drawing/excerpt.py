"""The part of a map that some window of a picture depends on, as a small grid of its own."""

from tilewright.grid import Grid, Window


class Excerpt:
    """`window` is where it lies on the map, margin included. It may run over the map's edges."""

    def __init__(self, whole: Grid, wanted: Window, margin: int) -> None:
        top, left, bottom, right = wanted.grown(margin)
        # An even corner keeps the stagger of hexes.
        self.window = Window(top // 2 * 2, left // 2 * 2, bottom, right)
        self.grid = Grid(*self.window.shape, whole.layout)
