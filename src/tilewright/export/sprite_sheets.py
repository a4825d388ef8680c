"""The atlas's sprites as a folder of sheets, for other engines and for artists to paint over."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from PIL import Image

from tilewright import files
from tilewright.board import STANDARD_TERRAINS
from tilewright.drawing.atlas import description
from tilewright.drawing.atlas.art.catalog import IGNORED, Sheet
from tilewright.drawing.atlas.art.easel import CELL
from tilewright.drawing.atlas.classic_art import classic_sprite
from tilewright.drawing.atlas.store import SpriteCache, geometry_at
from tilewright.drawing.canvas import Box, Sprite, image_of
from tilewright.drawing.classic import PER_SIDE, USUAL_PITCH, USUAL_SPRITE, file_name
from tilewright.errors import InputError, quote, require_choice
from tilewright.grid import Geometry, Grid
from tilewright.grid.hex_sides import CENTER

DESCRIPTION_FILE = "sheets.json"
KINDS = ("atlas", "classic")
SCALES = (1, 2, 4)
COMPRESSION = 4

Job = tuple[str, Callable[[], Image.Image]]


def save_sheets(
    location: files.FilePath,
    *,
    layout: str = "even-q",
    scale: int = 1,
    only: str | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> list[Path]:
    """Write every file, or leave all of them as they were."""
    folder, grid = files.as_path(location), Grid(1, 1, layout)
    _check(grid, scale, only)
    about = description.describe_masks(grid)
    jobs: list[Job] = []
    if only != "atlas":
        store = SpriteCache.of(_classic_geometry(grid, scale))
        jobs += _classic_jobs(store)
        geometry = store.shape.geometry
        about["classic"] = {
            "sprite": {"width": geometry.width, "height": geometry.height, "pitch": geometry.pitch},
            "order": "On each hex, draw open's first sprite, and then its terrains in this order.",
            "files": {name: file_name(name) for name in STANDARD_TERRAINS},
        }
    if only != "classic":
        store = SpriteCache.of(geometry_at(grid, scale))
        jobs += _atlas_jobs(store)
        about["atlas"] = description.describe_atlas(store.context)

    paths = [folder / DESCRIPTION_FILE, *(folder / name for name, _ in jobs)]
    _make_room(folder, paths, force=force)
    with files.writing(folder), files.drafts_for(paths) as (json_draft, *drafts):
        json_draft.write_text(json.dumps(about, indent=2, ensure_ascii=False) + "\n", "utf-8")
        _paint_and_save(jobs, drafts, progress)
    return paths


def _check(grid: Grid, scale: int, only: str | None) -> None:
    if not grid.is_hex:
        raise InputError("Sheets are for hexes: give the layout even-q, odd-q, even-r or odd-r.")
    if scale not in SCALES:
        raise InputError(f"Sheets cannot have the scale {quote(scale)}: give 1, 2 or 4.")
    if only is not None:
        require_choice("kind of sheets", only, KINDS)


def _make_room(folder: Path, paths: list[Path], *, force: bool) -> None:
    """Someone may have painted over the sheets that are there."""
    with files.writing(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. Name a folder for the sheets.")
        existing = next((path for path in paths if path.exists()), None)
        if existing is not None and not force:
            raise InputError(
                f"{existing} already exists, and would be replaced. Choose another folder, or "
                "add --force."
            )
        for parent in sorted({path.parent for path in paths}):
            parent.mkdir(parents=True, exist_ok=True)


def _paint_and_save(
    jobs: list[Job], drafts: list[Path], progress: Callable[[int, int], None] | None
) -> None:
    """Each sheet is compressed on another thread while the next is painted."""
    saving: Future[None] | None = None
    with ThreadPoolExecutor(1) as saver:
        for done, ((_, paint), draft) in enumerate(zip(jobs, drafts, strict=True), start=1):
            image = paint()
            if saving is not None:
                saving.result()
            saving = saver.submit(image.save, draft, "PNG", compress_level=COMPRESSION)
            if progress is not None:
                progress(done, len(jobs))
    if saving is not None:
        saving.result()


def _classic_geometry(grid: Grid, scale: int) -> Geometry:
    width, height = USUAL_SPRITE[:: -1 if grid.arrangement.staggers_rows else 1]
    return Geometry(grid, width * scale, height * scale, USUAL_PITCH * scale)


def _classic_jobs(store: SpriteCache) -> Iterator[Job]:
    geometry = store.shape.geometry
    cell = Box(0, 0, geometry.width, geometry.height)
    for name, terrain in STANDARD_TERRAINS.items():
        yield file_name(name), partial(_sheet, cell, partial(classic_sprite, store, terrain))


def _atlas_jobs(store: SpriteCache) -> Iterator[Job]:
    cell = Box(*(edge * store.context.zoom for edge in CELL)).moved(*store.context.middle)

    def paint(sheet: Sheet, variant: int) -> Image.Image:
        if sheet.masks == IGNORED:
            sprite = store.sprite(sheet, CENTER, variant)
            return _sheet(cell, lambda mask: sprite)
        return _sheet(cell, lambda mask: store.paint(sheet, mask, variant))

    for _, sheet, _ in description.shared_sheets():
        for variant in range(sheet.variants):
            yield description.sheet_file(sheet, variant), partial(paint, sheet, variant)


def _sheet(cell: Box, sprite_for: Callable[[int], Sprite]) -> Image.Image:
    """`cell` is the box that each sprite gets, measured from its hex's corner."""
    layout = Geometry(Grid(1, 1, "odd-q"), cell.width, cell.height)
    image = Image.new("RGBA", (PER_SIDE * cell.width, PER_SIDE * cell.height))
    for mask in range(1, CENTER + 1):
        sprite, (left, top) = sprite_for(mask), layout.sheet_corner(mask)
        image.paste(image_of(sprite), (left + sprite.left - cell.left, top + sprite.top - cell.top))
    return image
