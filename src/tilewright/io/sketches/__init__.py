"""Sketches and heightmaps as rough land for a world. `reader.read_sketch` is the place to start.

`paper`, `light` and `pigment` correct a photograph. `colors` and `shades` name each pixel's color,
and `legend` gives the colors meanings. `pen` picks out ink and writing, and `coasts` decides what
the bare paper is. `drawing` runs those steps. `reader` then lays hexes over the result, with
`sampling` for areas and `lines` for strokes.
"""

from tilewright.io.sketches.heights import read_heights
from tilewright.io.sketches.paper import open_picture
from tilewright.io.sketches.reader import read_sketch

__all__ = ["open_picture", "read_heights", "read_sketch"]
