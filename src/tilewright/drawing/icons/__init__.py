"""The icons of places. Each is drawn once, in materials, and a look is a palette of those."""

from functools import lru_cache

from tilewright.drawing.canvas import Sprite
from tilewright.drawing.icons import buildings, emblems, wilds
from tilewright.drawing.icons.canvas import IconCanvas
from tilewright.drawing.icons.palettes import PALETTES, IconLook
from tilewright.drawing.icons.pictures import picture_sprite

__all__ = ["IconLook", "icon_sprite"]

# The keys are `board.places.ICONS`.
PAINTERS = {
    paint.__name__: paint for paint in (*buildings.PAINTERS, *wilds.PAINTERS, *emblems.PAINTERS)
}


@lru_cache(maxsize=256)
def icon_sprite(icon: str | bytes | None, size: float, look: IconLook) -> Sprite:
    """About `size` pixels across, and centered on the point where it is blitted.

    `icon` is the name of one of ours, the user's PNG, or None for a place that has no icon.
    """
    if isinstance(icon, bytes):
        return picture_sprite(icon, size, look)
    canvas = IconCanvas(size, PALETTES[look])
    paint = emblems.ringed_dot if icon is None else PAINTERS[icon]
    paint(canvas)
    return canvas.sprite()
