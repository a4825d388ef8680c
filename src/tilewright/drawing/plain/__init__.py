"""The plain style: a clear diagram of any board, on squares or hexes."""

from PIL import Image

from tilewright.drawing.plain.frame import Frame
from tilewright.drawing.plain.ground import draw_ground
from tilewright.drawing.plain.overlays import draw_overlays
from tilewright.drawing.plain.shape import CellShape
from tilewright.drawing.scene import PictureOptions, Scene, check_picture_size


def draw(scene: Scene, options: PictureOptions) -> Image.Image:
    shape = CellShape.for_grid(scene.board.grid, options.scale)
    frame = Frame(scene, shape, options.scale) if options.frame else None
    size, corner = (frame.size, frame.map_corner) if frame else (shape.geometry.size, (0, 0))
    check_picture_size(*size)
    picture = draw_ground(scene, shape, size, corner)
    if frame:
        frame.draw(picture)
    draw_overlays(picture, scene, shape, corner)
    return picture
