"""How another engine can build the atlas's picture from its sheets."""

from typing import Any

from tilewright.drawing.atlas.art.catalog import SHEETS, Sheet
from tilewright.drawing.atlas.art.easel import CELL, PHASE_STEP, PHASES, PITCH, ArtContext
from tilewright.drawing.atlas.art.plantings import TOWN_VARIANTS, WOOD_VARIANTS
from tilewright.drawing.atlas.scenery import KIN, LUSH, PARCHED, SNOW_LIES
from tilewright.grid import Grid

VERSION = 1
# Groups from the bottom up, with the hexes that each sheet is drawn on.
DRAW_ORDER = (
    {"open": "every hex"},
    {"meadow": f"woods, marsh, rivers, and land with a moisture of {LUSH} or more"},
    {"steppe": f"in and by sand, or moisture under {PARCHED}; never woods, marsh or rivers"},
    {"tufts": "any land"},
    {"upland": "hills, mountains and alpine"},
    {"snow": f"a temperature of {SNOW_LIES} or less"},
    {"sand": "sand"},
    {"dunes": "sand"},
    {"scree": "mountains and alpine"},
    {"stony": "rocky"},
    {"undergrowth": "forest"},
    {"marsh": "marsh"},
    {"pools": "marsh"},
    {"streets": "urban"},
    {"water": "water and shallows"},
    {"shallows": "shallows"},
    {"deep": "water with no land beside it"},
    {"abyss": "water two hexes farther out than deep"},
    {"ripples": "one deep hex in four"},
    {"lava": "lava"},
    {"chasm": "chasm"},
    {"wall": "wall"},
    {"paving": "hexes with the attribute paved; roads between two of them are left out"},
    {"croplands": "croplands"},
    {"river": "river"},
    {"tributary": "super river"},
    {"super_river": "super river, less the sides where a river joins it"},
    {"inflow": "super river"},
    {"river_mouth": "water", "super_river_mouth": "water"},
    {"grid": "every hex"},
    {"escarpment": "escarpment"},
    {"fence": "fence"},
    {
        "hills": "hills",
        "wooded_hills": "hills that have forest or light woods, in place of both",
        "rocky": "rocky",
        "light_woods": "light woods",
    },
    {"causeway": "road over water, chasm or lava, in place of road"},
    {"road": "road"},
    {"trestle": "rail over water, a river, chasm or lava"},
    {"rail": "rail"},
    {"bridge": "road on a river"},
    {"mountains": "mountains", "alpine": "alpine", "forest": "forest", "urban": "urban"},
)
COMPANIONS = {
    "_fringe": "the hexes around those of {}",
    "_clearing": "in place of {}, where a road or river crosses",
}
CHOICES = {
    "phase": f"(q + {PHASE_STEP}r) mod {PHASES}, from axial coordinates; any other leaves seams",
    "any": "any, such as by a hash of the hex's place",
    "line": "0 under a bridge, at a confluence or in a clearing, and otherwise any but 0",
    "woods": f"{WOOD_VARIANTS} each for broadleaf, mixed and pine",
    "town": f"{TOWN_VARIANTS} each for houses alone, a church, a fort and a castle",
    "span": "0 over a river, 1 over a super river",
}


def shared_sheets() -> list[tuple[int, Sheet, str]]:
    """Each sheet with its group and its use. Those that only mend broken masks are left out."""
    listed = []
    for group, uses in enumerate(DRAW_ORDER):
        for name, use in uses.items():
            listed.append((group, SHEETS[name], use))
            for suffix, related_use in COMPANIONS.items():
                if name + suffix in SHEETS:
                    listed.append((group, SHEETS[name + suffix], related_use.format(name)))
    return listed


def sheet_file(sheet: Sheet, variant: int) -> str:
    return f"atlas/{sheet.name}_{variant}.png"


def describe_atlas(context: ArtContext) -> dict[str, Any]:
    zoom = context.zoom
    return {
        "hex": {
            "width": context.width * zoom,
            "height": context.height * zoom,
            "pitch": PITCH * zoom,
        },
        "sprite": {
            "width": CELL.width * zoom,
            "height": CELL.height * zoom,
            "hex_center": [-CELL.left * zoom, -CELL.top * zoom],
        },
        "order": "Draw group by group. Within a group, draw hexes from the top of the map down.",
        "masks_run_on_into": KIN,
        "sheets": [
            {
                "name": sheet.name,
                "group": group,
                "drawn_on": use,
                "mask": sheet.masks,
                "variant": CHOICES[sheet.choice],
                "files": [sheet_file(sheet, variant) for variant in range(sheet.variants)],
            }
            for group, sheet, use in shared_sheets()
        ],
    }


def describe_masks(grid: Grid) -> dict[str, Any]:
    return {
        "format": "tilewright-sheets",
        "version": VERSION,
        "tops": "pointy" if grid.arrangement.staggers_rows else "flat",
        "bits": {name: grid.mask(name) for name in (*grid.directions, "C")},
        "index": "A sheet has 8 × 8 sprites. index = mask - 1, column = index div 8, "
        "row = index mod 8.",
    }
