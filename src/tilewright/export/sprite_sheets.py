"""The atlas's sprites as a folder of sheets, for engines and for artists to paint over."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from tilewright import files
from tilewright.board import STANDARD_TERRAINS, Terrain
from tilewright.board.terrain import in_painting_order
from tilewright.drawing.atlas.art import art_name
from tilewright.drawing.atlas.art.catalog import ART, IGNORED, AreaArt, SpriteSheet
from tilewright.drawing.atlas.art.context import PHASE_STEP, PHASES, PITCH, SPRITE_BOX, ArtContext
from tilewright.drawing.atlas.art.decorations import WOOD_VARIANTS
from tilewright.drawing.atlas.art.towns import TOWN_VARIANTS
from tilewright.drawing.atlas.cache import SpriteCache, geometry_at
from tilewright.drawing.atlas.classic_sprites import classic_sprite
from tilewright.drawing.atlas.layers import SheetUse, all_layers
from tilewright.drawing.canvas import Box, Sprite, image_of
from tilewright.drawing.classic import USUAL_PITCH, USUAL_SPRITE, file_name
from tilewright.errors import InputError, Option, quote, require_choice
from tilewright.export.godot.tileset import TileSetWriter
from tilewright.export.tiles.hexes import add_brushes, hex_geometry
from tilewright.export.tiles.tile_map import TileMap
from tilewright.grid import Geometry, Grid
from tilewright.grid.geometry import PER_SHEET_SIDE
from tilewright.grid.hex_sides import CENTER

DESCRIPTION_FILE = "sheets.json"
KINDS = ("atlas", "classic", "godot")
TILE_SET_FILE = "hexes.tres"
SCALES = (1, 2, 4)
COMPRESSION = 4
OWN_SHEET = re.compile(r"(\w+)~[0-9a-f]+~_?(\w*)")

VERSION = 1
VARIANT_RULES = {
    "phase": f"(q + {PHASE_STEP}r) mod {PHASES}, from axial coordinates; any other leaves seams",
    "any": "any, such as by a hash of the hex's place",
    "line": "0 under a bridge, at a confluence or in a clearing, and otherwise any but 0",
    "woods": f"{WOOD_VARIANTS} each for broadleaf, mixed and pine",
    "town": f"{TOWN_VARIANTS} each for houses alone, a church, a fort and a castle",
    "span": "0 over a river, 1 over a super river",
    "corner": "the side, 0 to 5, that begins at the corner, going clockwise; plus 0, 6 or 12",
}

# A file's name, and the function that paints its image.
Job = tuple[str, Callable[[], Image.Image]]
Uses = list[tuple[int, SheetUse]]


def save_sheets(
    location: files.FilePath,
    *,
    layout: str = "even-q",
    scale: int = 1,
    only: str | None = None,
    terrains: Iterable[Terrain] = (),
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> list[Path]:
    """Write every file, or leave all of them as they were."""
    folder, grid = files.as_path(location), Grid(1, 1, layout)
    _check_options(grid, scale, only)
    description = _describe_masks(grid)
    known = in_painting_order({**STANDARD_TERRAINS, **{each.name: each for each in terrains}})
    jobs: list[Job] = []
    if only in (None, "classic"):
        _check_file_names(known)
        cache = SpriteCache.of(_classic_geometry(grid, scale))
        jobs += _classic_jobs(cache, known.values())
        geometry = cache.shape.geometry
        description["classic"] = {
            "sprite": {"width": geometry.width, "height": geometry.height, "pitch": geometry.pitch},
            "order": "On each hex, draw open's first sprite, and then its terrains in this order.",
            "files": {name: file_name(name) for name in known},
        }
    if only in (None, "atlas"):
        cache = SpriteCache.of(geometry_at(grid, scale))
        uses = exported_sheets(known.values())
        jobs += _atlas_jobs(cache, uses)
        description["atlas"] = _describe_atlas(cache.context, uses)

    godot_files = {}
    if only in (None, "godot"):
        description["godot"] = {"tile_set": TILE_SET_FILE, "layout": layout}
        _check_folder(folder, [folder / DESCRIPTION_FILE, folder / TILE_SET_FILE], force=force)
        godot_files = _godot_files(grid, scale, known)
    text = json.dumps(description, indent=2, ensure_ascii=False) + "\n"
    ready = {DESCRIPTION_FILE: text.encode(), **godot_files}

    paths = [folder / name for name in (*ready, *(name for name, _ in jobs))]
    _check_folder(folder, paths, force=force)
    with files.writing(folder):
        for parent in sorted({path.parent for path in paths}):
            parent.mkdir(parents=True, exist_ok=True)
        with files.drafts_for(paths) as drafts:
            for draft, content in zip(drafts, ready.values(), strict=False):
                draft.write_bytes(content)
            _paint_and_save(jobs, drafts[len(ready) :], progress)
    return paths


def _check_options(grid: Grid, scale: int, only: str | None) -> None:
    if not grid.is_hex:
        raise InputError("Sheets are for hexes: give the layout even-q, odd-q, even-r or odd-r.")
    if scale not in SCALES:
        raise InputError(f"Sheets cannot have the scale {quote(scale)}: give 1, 2 or 4.")
    if only is not None:
        require_choice("kind of sheets", only, KINDS)


def _check_file_names(terrains: Iterable[str]) -> None:
    owners: dict[str, str] = {}
    for name in terrains:
        if (other := owners.setdefault(file_name(name), name)) != name:
            raise InputError(
                f"The terrains {other!r} and {name!r} would share the sheet {file_name(name)}, as "
                "they differ only in capitals. Rename one."
            )


def _check_folder(folder: Path, paths: list[Path], *, force: bool) -> None:
    """Sheets that are already there are kept, as an artist may have painted over them."""
    with files.writing(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. Name a folder for the sheets.")
        existing = next((path for path in paths if path.exists()), None)
        if existing is not None and not force:
            raise InputError(
                f"{existing} already exists, and would be replaced. Choose another folder, or add ",
                Option("force", True),
                ".",
            )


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


# The classic sheets, where one sprite inside its hex is all of a terrain


def _classic_geometry(grid: Grid, scale: int) -> Geometry:
    length, breadth = USUAL_SPRITE
    width, height = (breadth, length) if grid._layout_table.staggers_rows else (length, breadth)
    return Geometry(grid, width * scale, height * scale, USUAL_PITCH * scale)


def _classic_jobs(cache: SpriteCache, terrains: Iterable[Terrain]) -> Iterator[Job]:
    geometry = cache.shape.geometry
    cell = Box(0, 0, geometry.width, geometry.height)
    for terrain in terrains:
        sprite_for = partial(classic_sprite, cache, terrain)
        yield file_name(terrain.name), partial(_sheet_image, cell, sprite_for)


# The tile set for Godot


def _godot_files(grid: Grid, scale: int, terrains: dict[str, Terrain]) -> dict[str, bytes]:
    """By their paths from the folder."""
    tile_map, contents = TileMap(hex_geometry(grid, scale, for_brushes=True), terrains), {}
    add_brushes(tile_map, terrains.values())

    def store(name: str, content: bytes) -> str:
        contents[f"godot/{name}"] = content
        return f"godot/{name}"

    text = TileSetWriter(tile_map, store).text()
    return {TILE_SET_FILE: text.encode(), **contents}


# The atlas's own sheets, and how another engine can build its picture from them


def exported_sheets(terrains: Collection[Terrain] = STANDARD_TERRAINS.values()) -> Uses:
    """Each with the number of its layer. Corridors and ledges have only a classic sheet."""
    known = in_painting_order({each.name: each for each in terrains}).values()
    with_art = [
        each for each in known if art_name(each) in ART or each != STANDARD_TERRAINS.get(each.name)
    ]
    layers = ([use for use in layer if use.drawn_on] for layer in all_layers(with_art))
    return [(group, use) for group, layer in enumerate(filter(None, layers)) for use in layer]


def _public_names(text: str) -> str:
    """Without the digest in the name of an own terrain's sheet, which changes with its color."""
    return OWN_SHEET.sub(lambda found: "_".join(filter(None, ("own", *found.groups()))), text)


def _sheet_file(sheet: SpriteSheet, variant: int) -> str:
    return f"atlas/{_public_names(sheet.name)}_{variant}.png"


def _describe_masks(grid: Grid) -> dict[str, Any]:
    return {
        "format": "tilewright-sheets",
        "version": VERSION,
        "tops": "pointy" if grid._layout_table.staggers_rows else "flat",
        "bits": {name: grid.mask(name) for name in (*grid.directions, "C")},
        "index": "A sheet has 8 × 8 sprites. index = mask - 1, column = index div 8, "
        "row = index mod 8.",
    }


def _describe_atlas(context: ArtContext, uses: Uses) -> dict[str, Any]:
    zoom = context.zoom
    return {
        "hex": {
            "width": context.width * zoom,
            "height": context.height * zoom,
            "pitch": PITCH * zoom,
        },
        "sprite": {
            "width": SPRITE_BOX.width * zoom,
            "height": SPRITE_BOX.height * zoom,
            "hex_center": [-SPRITE_BOX.left * zoom, -SPRITE_BOX.top * zoom],
        },
        "order": "Draw group by group. Within a group, draw hexes from the top of the map down.",
        "masks_run_on_into": {
            name: art.runs_into
            for name, art in ART.items()
            if isinstance(art, AreaArt) and art.runs_into
        },
        "sheets": [
            {
                "name": _public_names(use.sheet.name),
                "group": group,
                "drawn_on": _public_names(use.drawn_on),
                "mask": use.sheet.mask_meaning,
                "variant": VARIANT_RULES[use.sheet.variant_rule],
                "files": [_sheet_file(use.sheet, variant) for variant in range(use.sheet.variants)],
            }
            for group, use in uses
        ],
    }


def _atlas_jobs(cache: SpriteCache, uses: Uses) -> Iterator[Job]:
    cell = Box(*(edge * cache.context.zoom for edge in SPRITE_BOX)).moved(*cache.context.middle)

    def paint(sheet: SpriteSheet, variant: int) -> Image.Image:
        if sheet.mask_meaning == IGNORED:
            sprite = cache.sprite(sheet, CENTER, variant)
            return _sheet_image(cell, lambda mask: sprite)
        return _sheet_image(cell, lambda mask: cache.paint(sheet, mask, variant))

    for sheet in dict.fromkeys(use.sheet for _, use in uses):  # terrains may share one
        for variant in range(sheet.variants):
            yield _sheet_file(sheet, variant), partial(paint, sheet, variant)


def _sheet_image(cell: Box, sprite_for: Callable[[int], Sprite]) -> Image.Image:
    """`cell` is the box that each sprite gets, measured from its hex's corner."""
    layout = Geometry(Grid(1, 1, "odd-q"), cell.width, cell.height)
    image = Image.new("RGBA", (PER_SHEET_SIDE * cell.width, PER_SHEET_SIDE * cell.height))
    for mask in range(1, CENTER + 1):
        sprite, (left, top) = sprite_for(mask), layout.sheet_corner(mask)
        image.paste(image_of(sprite), (left + sprite.left - cell.left, top + sprite.top - cell.top))
    return image
