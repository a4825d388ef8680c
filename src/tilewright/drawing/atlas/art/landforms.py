"""Small features of the ground: hills, boulders, dunes, pools, reeds, tufts and ripples."""

import numpy as np

from tilewright.drawing.atlas.art.easel import Easel
from tilewright.drawing.atlas.art.plate import Plate
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.dice import Dice
from tilewright.drawing.ramps import Field, Ramp, ease
from tilewright.scene.palette import rgb

SHAPES = 10
# From the crest down to the foot.
LIT_SLOPE = Ramp((0, "#E0DE92"), (0.4, "#C6CA76"), (1, "#A9B562"))
SHADED_SLOPE = Ramp((0, "#6E864A"), (1, "#879E55"))
HATCHING, CREST_INK = rgb("#5F7440"), rgb("#55602F")
HATCH_GAP = 2.6
LIT_STONE, SHADED_STONE, STONE_INK = rgb("#CFC4AE"), rgb("#85828A"), rgb("#55505A")
DUNE_SHADE, DUNE_CREST = rgb("#C79F62"), rgb("#FBF0C8")
REED, CATTAIL = rgb("#3F5F38"), rgb("#7A4E2C")
FLOWER, BLADE, FOAM = rgb("#F5EFC0"), rgb("#5F8A42"), rgb("#BFE6EE")
BOULDER = ((-4, 0), (-3.3, -3.5), (-0.4, -5.4), (2.8, -3.8), (4, 0), (0.6, 1.2))
# By the share of the way from a pool's middle to its edge.
POOL = Ramp((0.3, "#93CCC4"), (0.92, "#6FAFA8"), (1.02, "#4C7157", 0.85), (1.3, "#4C7157", 0))


def hill(easel: Easel, shape: int, radius: int) -> Sprite:
    """One hump, or two. Smooth shading would make bubbles of them, so they are inked."""
    dice = Dice("hill", shape, radius)
    plate, hand = easel.plate((-1.5 * radius, -radius, 1.5 * radius, 10)), dice.choice((-1, 1))
    if shape % 2:
        _hump(plate, hand * radius / 2, -2.5, 0.8 * radius, radius * dice.uniform(0.42, 0.55), dice)
    _hump(plate, -hand * radius / 7, 2, 1.15 * radius, radius * dice.uniform(0.58, 0.72), dice)
    return plate.sprite()


def _hump(plate: Plate, x: float, y: float, half_width: float, height: float, dice: Dice) -> None:
    """`across` runs from -1 to 1 over the hump, and `down` from 0 at its crest to 1 at its foot."""
    across = (plate.xs - x) / half_width
    across = across + dice.sway(0.15) * _arch(across)
    arch = _arch(across)
    rise = height * arch**1.25
    below_crest = plate.ys - (y - rise)
    down = below_crest / (rise + 5 * arch + 0.01)
    # The foot and the tips fade, so that the hill grows out of the ground.
    body = plate.inside(-below_crest) * ease(1.15, 0.7, down) * ease(0, 0.3, arch)
    grain = plate.noise(dice, 5)
    # The shade begins near the summit, bellies out to the left, and sweeps back to the right.
    into_shade = across - 0.05 + 0.42 * down * (1 - 2.1 * down) + 0.025 * grain
    strokes = plate.inside(np.abs((plate.xs - 0.75 * plate.ys) % HATCH_GAP - HATCH_GAP / 2) - 0.28)
    plate.lay(LIT_SLOPE(down), body)
    plate.lay(SHADED_SLOPE(down), body * ease(-0.04, 0.12, into_shade))
    hatched = ease(0.1, 0.25, into_shade) * ease(0.75, 0.2, down + 0.12 * grain)
    plate.lay(HATCHING, 0.5 * body * strokes * hatched)
    plate.lay(CREST_INK, 0.95 * ease(0.7, 0.35, np.abs(below_crest)) * ease(0.03, 0.35, arch))


def _arch(across: Field) -> Field:
    return np.maximum(1 - across * across, 0)


def boulder(easel: Easel, shape: int) -> Sprite:
    dice = Dice("boulder", shape)
    pen = easel.pen(8, 0.55 + 0.9 * shape / SHAPES)
    outline = np.array(BOULDER) + dice.sways(0.6, len(BOULDER), 2)
    pen.polygon(outline, LIT_STONE)
    pen.polygon([*outline[2:], (0.2, -2)], SHADED_STONE)
    pen.loop(outline, 0.5, STONE_INK)
    return pen.sprite()


def dune(easel: Easel, shape: int) -> Sprite:
    dice = Dice("dune", shape)
    half_length = dice.uniform(10, 20)
    plate = easel.plate((-half_length, -10, half_length, 12))
    along = plate.xs / half_length
    arch = _arch(along)
    below_crest = plate.ys + 3 * arch - dice.uniform(0.8, 2.8) * np.sin(3.2 * along) - 2
    lee = plate.inside(-below_crest) * ease(1, 0, below_crest / (8 * arch + 0.01))
    plate.lay(DUNE_SHADE, 0.85 * lee * np.sqrt(arch))
    plate.lay(DUNE_CREST, 0.8 * plate.inside(below_crest) * ease(-3, 0, below_crest) * arch)
    return plate.sprite()


def pool(easel: Easel, shape: int) -> Sprite:
    dice = Dice("pool", shape)
    half_width = 4.5 + shape * 0.85
    plate = easel.plate((-2 * half_width, -half_width, 2 * half_width, half_width))
    outward = np.hypot(plate.xs / half_width, plate.ys / (0.42 * half_width))
    plate.lay(POOL(outward * (1 + 0.2 * np.tanh(plate.noise(dice, 9)))))
    return plate.sprite()


def reeds(easel: Easel, shape: int) -> Sprite:
    dice, pen = Dice("reeds", shape), easel.pen(7)
    for lean in (-1, 0, 1):
        tip = (lean * 1.9 + dice.sway(0.5), abs(lean) - 4 + dice.sway(0.6))
        pen.line([(lean * 0.6, 0), tip], 0.6, REED)
    if shape % 2:
        pen.oval((0, -3.9), 0.6, 1.1, CATTAIL)
    return pen.sprite()


def tuft(easel: Easel, shape: int) -> Sprite:
    """Blades of grass, or now and then some flowers."""
    dice, pen = Dice("tuft", shape), easel.pen(5)
    for lean in (-1, 0, 1):
        if shape < 2:
            pen.dot(dice.sways(2.2, 2), 0.45, FLOWER)
        else:
            tip = (lean * 1.5 + dice.sway(0.4), 0.6 * abs(lean) - 2.3)
            pen.line([(lean * 0.6, 0), tip], 0.55, (*BLADE, 150))
    return pen.sprite()


def ripple(easel: Easel, shape: int) -> Sprite:
    pen = easel.pen(7, 0.8 + 0.04 * shape)
    xs = np.linspace(-5, 5, 21)
    crests = np.stack([xs, 1.5 * np.abs(np.sin(xs * np.pi / 5)) - 1.5], axis=1)
    pen.line(crests, 0.7, (*FOAM, 120))
    return pen.sprite()
