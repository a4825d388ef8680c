"""A survey's two pictures: a contact sheet of its best maps, and its histograms."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from PIL import Image, ImageDraw

from tilewright.drawing import lay_out
from tilewright.drawing.lettering import draw_text, fitting_size, one_line
from tilewright.drawing.options import SCALE_RANGE, check_picture_size
from tilewright.drawing.typefaces import Face
from tilewright.errors import count_of
from tilewright.log import collected_notes
from tilewright.scene import Scene
from tilewright.scene.palette import FAINT_INK, INK, PAPER, UNIT_COLORS, Color, mix
from tilewright.surveys.conditions import Rank
from tilewright.surveys.job import Job
from tilewright.surveys.measures import MEASURES
from tilewright.surveys.report import Histogram, Row, Survey, number_text

# Pixels.
MARGIN, GAP, HEADROOM = 32, 28, 112
TITLE_SIZE, TEXT_SIZE, SMALL_SIZE = 28, 16, 13
LINE = 22
THUMBNAIL_SIDE, NARROWEST = 520, 640
CHART_WIDTH, BARS_HEIGHT, CHARTS_ACROSS = 340, 120, 3
# Maps are drawn this much larger and then shrunk, as styles drop their art from small cells.
OVERSIZE = 2
LONGEST_LINE = 200
MAX_MEASURES_SHOWN = 4
KEPT, REJECTED = UNIT_COLORS[0], mix(FAINT_INK, PAPER, 0.62)


class _Page:
    """A title over a grid of panels."""

    def __init__(
        self, count: int, across: int, panel: tuple[int, int], title: str, subtitle: str
    ) -> None:
        self._across, self._pitch = across, (panel[0] + GAP, panel[1] + GAP)
        width = max(across * self._pitch[0] - GAP, NARROWEST)
        size = width + 2 * MARGIN, HEADROOM + math.ceil(count / across) * self._pitch[1]
        check_picture_size(*size)
        self.image = Image.new("RGB", size, PAPER)
        self.draw = ImageDraw.Draw(self.image)
        self.write(MARGIN, MARGIN + 12, title, width, TITLE_SIZE, INK)
        self.write(MARGIN, MARGIN + 48, subtitle, width, TEXT_SIZE, FAINT_INK)

    def corner(self, index: int) -> tuple[int, int]:
        down, across = divmod(index, self._across)
        return MARGIN + across * self._pitch[0], HEADROOM + down * self._pitch[1]

    def write(
        self,
        x: float,
        y: float,
        text: str,
        room: float,
        size: int,
        color: Color,
        anchor: str = "lm",
    ) -> None:
        line = one_line(text, LONGEST_LINE)
        face: Face = "sans bold" if color == INK else "sans"
        draw_text(
            self.draw, (x, y), line, fitting_size(line, size, room, face), color, face, anchor
        )


def contact_sheet(survey: Survey, job: Job, ranks: Sequence[Rank]) -> Image.Image:
    thumbnails = [_thumbnail(job, row["seed"]) for row in survey.best]
    width, height = (max((each.size[axis] for each in thumbnails), default=1) for axis in (0, 1))
    count = len(thumbnails)
    across = max(1, min(count, round(math.sqrt(count * height / width * 1.6))))
    across = next((near for near in (across, across - 1) if count % near == 0), across)
    ranking = ", then ".join(map(str, ranks))
    title = f"{_name(survey)}: the best {count:,} of {survey.kept:,}, by {ranking}"
    if not count:
        title = f"{_name(survey)}: no map was kept"
    page = _Page(count, across, (width, height + 2 * LINE), title, _scope(survey, job))
    named = [
        *(rank.measure for rank in ranks),
        *job.measures_in_conditions,
        "rooms",
        "loops",
        "towns",
        "water_share",
    ]
    shown = [name for name in dict.fromkeys(named) if name in _varying(survey)]
    for index, (row, thumbnail) in enumerate(zip(survey.best, thumbnails, strict=True)):
        x, y = page.corner(index)
        page.image.paste(thumbnail, (x, y))
        y += thumbnail.height + LINE * 3 // 4
        page.write(x, y, f"{index + 1}. Seed {row['seed']}", width, TEXT_SIZE, INK)
        page.write(x, y + LINE, _values(row, shown), width, SMALL_SIZE, FAINT_INK)
    return page.image


def _thumbnail(job: Job, seed: int) -> Image.Image:
    with collected_notes():  # the survey has told them
        scene, options = Scene(job.board(seed)), replace(job.picture, frame=False, scale=1)
    side = round(THUMBNAIL_SIDE * job.picture.scale) + 1
    scale = min(OVERSIZE * side / max(lay_out(scene, options).size), job.picture.scale)
    image = lay_out(scene, replace(options, scale=max(scale, SCALE_RANGE[0]))).draw()
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    return image


def _values(row: Row, names: Sequence[str]) -> str:
    known = [name for name in names if row[name] is not None][:MAX_MEASURES_SHOWN]
    return " · ".join(f"{name} {number_text(row[name])}" for name in known)


def histogram_sheet(survey: Survey, job: Job) -> Image.Image:
    names = _varying(survey)
    constant = [
        f"{name} {number_text(each.lowest)}"
        for name, each in survey.histograms.items()
        if name not in names
    ]
    notes = _scope(survey, job)
    if job.conditions:
        notes += " Those are blue."
    if constant:
        notes += f" Always {', '.join(constant)}."
    panel = CHART_WIDTH, BARS_HEIGHT + 3 * LINE
    page = _Page(len(names), CHARTS_ACROSS, panel, f"{_name(survey)}: its measures", notes)
    for index, name in enumerate(names):
        _draw_chart(page, *page.corner(index), name, survey.histograms[name])
    return page.image


def _draw_chart(page: _Page, x: int, y: int, name: str, histogram: Histogram) -> None:
    page.write(x, y + LINE / 2, name, CHART_WIDTH * 0.38, TEXT_SIZE, INK)
    facts = f"mean {number_text(histogram.mean)} · tallest {max(histogram.counts):,}"
    page.write(x + CHART_WIDTH, y + LINE / 2, facts, CHART_WIDTH * 0.6, SMALL_SIZE, FAINT_INK, "rm")
    if name in MEASURES:
        page.write(x, y + 1.35 * LINE, MEASURES[name].help, CHART_WIDTH, SMALL_SIZE, FAINT_INK)
    floor, pitch = y + 2 * LINE + BARS_HEIGHT, CHART_WIDTH / len(histogram.counts)
    for color, counts in ((REJECTED, histogram.counts), (KEPT, histogram.kept)):
        for place, count in enumerate(counts):
            if count:
                top = floor - math.ceil(BARS_HEIGHT * count / max(histogram.counts))
                left = x + place * pitch
                page.draw.rectangle((round(left), top, round(left + pitch) - 2, floor), color)
    page.draw.line((x, floor, x + CHART_WIDTH, floor), FAINT_INK)
    for share, text, anchor in (
        (0, number_text(histogram.lowest), "lm"),
        (1, number_text(histogram.highest), "rm"),
    ):
        place_of_text = x + share * CHART_WIDTH, floor + 0.6 * LINE
        page.write(*place_of_text, text, CHART_WIDTH / 3, SMALL_SIZE, FAINT_INK, anchor)


def _varying(survey: Survey) -> list[str]:
    return [name for name, each in survey.histograms.items() if each.highest > each.lowest]


def _name(survey: Survey) -> str:
    return PurePath(survey.name).stem.capitalize()


def _scope(survey: Survey, job: Job) -> str:
    seeds = count_of(survey.seeds, "seed")
    if not job.conditions:
        return f"{seeds}."
    return f"Of {seeds}, {survey.kept:,} have {' and '.join(map(str, job.conditions))}."
