"""The frames of a race's GIF: each search on a map of its own, all visiting one cell a tick."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image

from tilewright.drawing.canvas import Box, Canvas
from tilewright.drawing.layout import lay_out
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.panels import PanelFrame, line_of_text
from tilewright.drawing.picture import box_in_picture, cells_of_pixels
from tilewright.export.gif import (
    LAST_MILLISECONDS,
    SLOWEST_MILLISECONDS,
    GifFrame,
    GifPalette,
    Indices,
    pace_of,
)
from tilewright.routing.search import FRONTIER, UNSEEN, VISITED, Search
from tilewright.scene import Scene, race
from tilewright.scene.palette import FRONTIER_COLOR, PAPER

# Past this count of ticks, a frame shows several.
MAX_FRAMES = 150


class _Panel:
    """One search's map. Only four pictures are painted: one for each state, and one of the end.

    A frame takes each pixel from the picture of the state that its cell is in.
    """

    def __init__(self, scene: Scene, search: Search, options: PictureOptions) -> None:
        self.search, bare = search, replace(options, frame=False)
        panel = scene.panel(search)
        stages = [
            replace(panel, searches=(search._capped(state),), routes=())
            for state in (UNSEEN, FRONTIER, VISITED)
        ]
        pictures = [lay_out(each, bare) for each in (*stages, panel)]
        self.images = [picture.draw() for picture in pictures]
        # A pixel off the map looks the same in every state, so any cell will do for it.
        self._cells = np.ravel_multi_index(cells_of_pixels(pictures[0]), search.grid.shape, "clip")

    def at(self, tick: int, stages: list[Indices]) -> Indices:
        *by_state, ended = stages
        if tick >= len(self.search.visited):
            return ended
        chosen: Indices = np.choose(self.search._states(tick).take(self._cells), by_state)
        return chosen


def race_frames(scene: Scene, options: PictureOptions) -> Iterator[GifFrame]:
    whole = lay_out(scene, options)
    frame, page = whole._frame, whole.draw()
    assert isinstance(frame, PanelFrame)
    if scene.board.grid.wrap != "none":  # over a seam a route leaves its map, and would show early
        above = box_in_picture(whole, frame.page._replace(bottom=frame.legend_top))
        page.paste(lay_out(replace(scene, routes=()), options).draw(above))
    panels = [_Panel(scene, search, options) for search in scene.searches]
    palette = GifPalette([page, *panels[0].images], [FRONTIER_COLOR])
    stages = [list(map(palette.indices, panel.images)) for panel in panels]
    maps, counts = (
        [box_in_picture(whole, box) for box in boxes] for boxes in (frame.maps, frame.counts)
    )
    shown = palette.indices(page)
    # The verdict waits for the end, so that a class can predict it.
    verdict = frame.verdict and box_in_picture(whole, frame.verdict)
    with_verdict = shown.copy()
    if verdict:
        _put(
            shown,
            palette.indices(Image.new("RGB", (verdict.width, verdict.height), PAPER)),
            verdict,
        )
    ends = [len(search.visited) for search in scene.searches]
    ticks = sorted({*range(0, max(ends), math.ceil(max(ends) / (MAX_FRAMES - len(ends)))), *ends})
    # It rests at the start, and whenever a search ends.
    pauses = dict.fromkeys((0, *ends), SLOWEST_MILLISECONDS) | {max(ends): 2 * LAST_MILLISECONDS}
    for number, tick in enumerate(ticks, start=1):
        if tick == max(ends):
            shown = with_verdict
        for panel, own_stages, box in zip(panels, stages, maps, strict=True):
            _put(shown, panel.at(tick, own_stages), box)
        for search, box in zip(scene.searches, counts, strict=False):  # a bare picture has none
            _put(shown, palette.indices(_counts(race.progress(search, tick), box)), box)
        caption = f"Tick {tick:,} of {max(ends):,}"
        yield palette.frame(shown, caption, pauses.get(tick, pace_of(len(ticks))))
        if options.progress is not None:
            options.progress(number, len(ticks))


def _counts(text: str, box: Box) -> Image.Image:
    canvas = Canvas.filled(box, PAPER)
    canvas.blit(*line_of_text(box, text))
    return Image.fromarray(canvas.pixels[..., :3])


def _put(page: Indices, part: Indices, box: Box) -> None:
    """At the box's top left. Rounding may have made the part a pixel too large for the page."""
    place = page[box.top :, box.left :][: part.shape[0], : part.shape[1]]
    place[:] = part[: place.shape[0], : place.shape[1]]
