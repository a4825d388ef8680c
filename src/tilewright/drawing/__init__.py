"""Pictures and terminal drawings: one module or package for each style, and one registry."""

from tilewright.drawing.registry import STYLES, draw_picture
from tilewright.drawing.scene import PictureOptions, Scene
from tilewright.drawing.terminal import draw_text

__all__ = ["STYLES", "PictureOptions", "Scene", "draw_picture", "draw_text"]
