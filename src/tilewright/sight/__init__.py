"""Field of view (FOV) and line of sight, on squares and hexes, over level ground or heights."""

from tilewright.sight.queries import sees, visible
from tilewright.sight.result import Sight

__all__ = ["Sight", "sees", "visible"]
