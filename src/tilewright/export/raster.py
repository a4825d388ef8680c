"""What a picture file holds, whatever its format: a size, and rows that are drawn on demand."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tilewright.drawing import lay_out
from tilewright.drawing.canvas import Pixels
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.picture import render_strips, window_box
from tilewright.export.options import PngOptions
from tilewright.log import log
from tilewright.scene import Scene


class Raster(NamedTuple):
    """`strips` are opaque RGBA rows from the top down. Check the size before asking for them."""

    width: int
    height: int
    strips: Iterable[Pixels]


def raster_of(scene: Scene, options: PngOptions) -> Raster:
    if options.vtt is None:
        return column_of([scene], options)
    from tilewright.export.tabletop.grids import TabletopPicture

    picture = TabletopPicture(scene, options, options.vtt)

    def strips() -> Iterator[Pixels]:
        yield from picture.strips()
        log.info("%s: %s", options.path, picture.settings)

    return Raster(*picture.size, strips())


def column_of(scenes: Sequence[Scene], options: PictureOptions) -> Raster:
    """The scenes' pictures, one under another."""
    pictures = [lay_out(scene, options) for scene in scenes]
    boxes = [window_box(picture, options.window) for picture in pictures]
    width, height = max(box.width for box in boxes), sum(box.height for box in boxes)

    def strips() -> Iterator[Pixels]:
        done = 0
        for picture, box in zip(pictures, boxes, strict=True):
            for strip in render_strips(picture, box._replace(right=box.left + width)):
                yield strip
                done += len(strip)
                if options.progress is not None:
                    options.progress(done, height)

    return Raster(width, height, strips())
