"""The ink style's few colors."""

from tilewright.scene.palette import rgb

INK, FAINT_INK, RED = rgb("#2A2420"), rgb("#6B5B45"), rgb("#A8392B")
PAPER, FLOOR, SHADE = rgb("#EBDDBC"), rgb("#FAF3E1"), rgb("#D9CFB8")
WOOD, BRASS, IRON = rgb("#E3C99A"), rgb("#D9A860"), rgb("#8A8478")
WATER, RIPPLE = rgb("#A5CDD0"), rgb("#5C909C")
FLAME, CAP, CRYSTAL, CLOTH = rgb("#E58A3A"), rgb("#D9957A"), rgb("#B9B3E0"), rgb("#C98474")
