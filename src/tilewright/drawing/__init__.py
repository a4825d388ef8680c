"""Pictures and terminal drawings: one module or package for each style, and one registry."""

from tilewright.drawing.layout import lay_out, lay_out_for
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.registry import STYLES, styles_for, usual_style
from tilewright.drawing.terminal import draw_text

__all__ = [
    "STYLES",
    "PictureOptions",
    "draw_text",
    "lay_out",
    "lay_out_for",
    "styles_for",
    "usual_style",
]
