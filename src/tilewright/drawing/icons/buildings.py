"""The icons of what people build."""

from tilewright.drawing.icons.canvas import IconCanvas, arch, box, oval, symmetric
from tilewright.drawing.icons.palettes import Material
from tilewright.drawing.pen import Point


def _battlemented(half: float, top: float, bottom: float, merlons: int) -> list[Point]:
    width = 2 * half / (2 * merlons - 1)
    points: list[Point] = [(-half, bottom)]
    for step in range(2 * merlons - 1):
        y = top + 7 * (step % 2)
        points += [(step * width - half, y), ((step + 1) * width - half, y)]
    return [*points, (half, bottom)]


def _pennant(canvas: IconCanvas, x: float, foot: float, top: float) -> None:
    canvas.wire([(x, foot), (x, top)])
    canvas.at(x, top).shape("0,0 ~9,-1 19,5 ~9,7 0,10", "red")


def _cottage(canvas: IconCanvas, roof: Material) -> None:
    """Its lit gable is on the left, and the origin is at the foot of its near corner."""
    canvas.shape(box(0, -19, 23, 0), "plaster", 0)
    canvas.shape("-22,0 -22,-18 -11,-33 0,-18 0,0", "plaster")
    canvas.shape(box(8, -42, 14, -30), "stone")
    canvas.shape("-11,-36 16,-36 27,-16 1,-16", roof)
    canvas.bar("-24,-17 -11,-35", 2, roof)
    canvas.patch(arch(-11, -15, 4, 0), "dark")
    canvas.patch(box(8, -11, 15, -5), "dark")


def bridge(canvas: IconCanvas) -> None:
    canvas.shape(box(-40, -5, 40, 22), "dark")
    waves = "-45,18 45,18 45,28 ~37,37 30,30 ~22,39 15,32 ~7,40 0,32 ~-7,40 -15,32 ~-22,39 -30,30"
    canvas.shape(waves + " ~-37,37 -45,28", "water")
    canvas.details("water", "-9,26 ~-5,23 0,26 ~5,29 9,26")
    span = "0,-24 ~20,-24 46,-7 46,21 38,21 ~38,6 31,6 ~24,6 24,21 16,21 ~17,-7 0,-7"
    canvas.shape(symmetric(span), "stone", 38)
    canvas.details(
        "stone", "0,-7 0,-15", "11,-2 16,-9", "-11,-2 -16,-9", "31,6 31,-1", "-31,6 -31,-1"
    )
    for x, y in ((-43, -9), (-23, -20), (0, -24), (23, -20), (43, -9)):
        canvas.shape(box(x - 3, y - 11, x + 3, y + 2), "stone", x + 1)
    canvas.bar("-44,-7 ~-20,-23 0,-23 ~20,-23 44,-7", 5, "wood")


def camp(canvas: IconCanvas) -> None:
    tent = canvas.at(-9, 0)
    _pennant(tent, 0, -24, -43)
    tent.shape("0,-28 ~14,6 36,31 -36,31 ~-14,6 0,-28", "plaster", "0,-28 ~14,6 36,31 10,31")
    tent.shape("0,-28 ~5,-16 11,-5 ~0,-1 -11,-5 ~-5,-16 0,-28", "roof", 2)
    tent.shape("-1,2 ~2,20 11,31 -14,31 ~-4,20 -1,2", "dark")
    fire = canvas.at(29, 34)
    fire.bar("-13,5 13,-1", 4, "timber")
    fire.bar("-13,-1 13,5", 4, "timber")
    fire.shape("0,0 ~-15,-2 -11,-19 -6,-14 ~-7,-26 2,-34 ~2,-24 8,-19 10,-23 ~18,-3 0,0", "flame")
    fire.patch("0,-2 ~-9,-4 0,-17 ~9,-4 0,-2", "gold")


def castle(canvas: IconCanvas) -> None:
    _pennant(canvas, 0, -22, -45)
    canvas.shape(_battlemented(15, -28, 20, 3), "stone", 6)
    canvas.patch(arch(-1, -14, 3.5, -2), "dark")
    canvas.shape(_battlemented(27, 3, 39, 5), "stone")
    canvas.shape(arch(0, 17, 9, 39), "dark")
    for x in (-32, 32):
        tower = canvas.at(x, 0)
        tower.shape("-10,-8 10,-8 11,41 -11,41", "stone", 3)
        tower.shape("-13,-7 0,-33 13,-7 ~0,-3 -13,-7", "slate", 1.5)
        tower.patch(arch(-1, 4, 2.8, 15), "dark")
        tower.details("stone", "-10,25 -2,25", "-5,32 4,32")


def dungeon(canvas: IconCanvas) -> None:
    canvas.shape(symmetric("0,-30 29,-30 29,-36 41,-36 41,-12 37,-8 41,34"), "rock", 27)
    canvas.details("rock", "-38,6 -29,6", "-39,20 -29,20", "38,6 29,6", "39,20 29,20")
    canvas.shape(arch(0, -27, 29, 34), "stone", 21)
    canvas.details("stone", "-29,3 29,3", "-29,18 29,18", "-24,-13 0,2 24,-13")
    canvas.shape(arch(0, -17, 20, 34), "dark")
    for x, top in ((-11, -11), (0, -14), (11, -11)):
        canvas.stroke([(x, top), (x, 15)], 2.8, "stone")
    for y in (-3, 8):
        canvas.stroke([(-17, y), (17, y)], 2.8, "stone")
    canvas.shape(box(-20, 26, 20, 34), "rock")
    canvas.shape(box(-28, 34, 28, 42), "stone", 20)
    skull = canvas.at(0, -31)
    skull.shape(symmetric("0,-14 ~14,-14 13,0 ~12,5 7,6 7,13 0,13"), "foam")
    for eye in (-5.4, 5.4):
        skull.patch(oval(eye, -1, 3.7), "dark")
    skull.details("foam", "-2.4,8 -2.4,13", "2.4,8 2.4,13")


def farm(canvas: IconCanvas) -> None:
    barn = canvas.at(-11, 0)
    barn.shape(symmetric("0,-33 20,-23 29,-2 29,33"), "roof", 20)
    barn.bar("-32,1 -21,-24 0,-35 21,-24 32,1", 5, "timber")
    barn.shape(box(-5, -18, 5, -7), "dark")
    barn.shape(box(-14, 5, 14, 33), "plaster")
    barn.stroke("-12,7 12,31", 3, "timber")
    barn.stroke("12,7 -12,31", 3, "timber")
    hay = canvas.at(29, 38)
    hay.wire("0,-34 0,-44")
    hay.shape(symmetric("0,-36 ~15,-30 17,0"), "thatch", "0,-36 ~15,-30 17,0 6,0 ~8,-22 0,-36")
    hay.details("thatch", "-8,-4 -7,-13", "-1,-15 -1,-24", "1,-2 1,-8")


def lighthouse(canvas: IconCanvas) -> None:
    for side in (-1, 1):
        canvas.shape([(side * 12, -27), (side * 44, -38), (side * 44, -15)], "gold")
    canvas.shape("-9,-16 9,-16 16,35 -16,35", "foam", "3,-16 9,-16 16,35 6,35")
    canvas.shape("-10.2,-7 10.2,-7 11.7,4 -11.7,4", "red", 4)
    canvas.shape("-13.2,15 13.2,15 14.8,26 -14.8,26", "red", 5)
    canvas.shape(box(-7, -33, 7, -19), "gold")
    canvas.shape(box(-13, -20, 13, -15), "iron")
    canvas.shape("-11,-33 0,-45 11,-33", "red", 1)
    canvas.shape("-30,44 -23,33 -11,31 -2,35 12,31 23,34 30,44", "rock", "12,31 23,34 30,44 7,44")


def mill(canvas: IconCanvas) -> None:
    canvas.shape("-12,-10 12,-10 20,44 -20,44", "plaster", "4,-10 12,-10 20,44 9,44")
    canvas.shape(symmetric("0,-28 ~14,-24 15,-7"), "roof", 4)
    canvas.shape(arch(-1, 28, 5.5, 44), "dark")
    for turn in (48, 138, 228, 318):
        sail = canvas.at(0, -11, turn=turn)
        sail.shape("0,-12 12,-12 14,-41 0,-41", "thatch")
        sail.details("thatch", "0,-22 12.6,-22", "0,-32 13.3,-32")
        sail.bar("0,0 0,-42", 1.4, "timber")
    canvas.shape(oval(0, -11, 4), "timber")


def ruin(canvas: IconCanvas) -> None:
    wall = (
        "-39,36 -37,-40 -28,-40 -28,-33 -20,-33 -19,-42 -11,-36 -9,-24 -1,-20 1,-9 12,-7 14,3 "
        "20,6 20,14 26,14 28,-4 34,-12 40,-6 42,36"
    )
    canvas.shape(wall, "stone", "-11,-36 -9,-24 -1,-20 1,-9 -9,-9 -13,-22")
    canvas.patch("35,-9 39,-5 41,35 35,35", "stone", is_shaded=True)
    canvas.patch(arch(-24, -22, 4.5, -6), "dark")
    canvas.shape(arch(-1, 7, 9, 36), "dark")
    canvas.details("stone", "-37,3 -24,3", "-29,3 -29,11", "-33,11 -17,11", "16,22 33,22")
    canvas.details("stone", "-9,-9 -13,-3 -10,2", "28,14 35,14", "24,22 24,29")
    canvas.shape("-44,39 ~-48,26 -39,24 ~-37,15 -29,20 ~-20,19 -21,28 ~-12,31 -16,39", "leaf", -25)
    canvas.at(19, 36, turn=-12).shape(box(-8, -5, 8, 5), "rock", 3)
    canvas.at(37, 38, turn=14).shape(box(-6, -4, 6, 4), "stone", 2)


def shrine(canvas: IconCanvas) -> None:
    canvas.shape(box(-23, 36, 23, 44), "rock", 12)
    canvas.shape(box(-10, 16, 10, 36), "stone", 3)
    canvas.shape(symmetric("0,-28 18,-12 18,15"), "stone", 12)
    canvas.shape(box(-23, 13, 23, 20), "stone", 13)
    canvas.shape(arch(0, -16, 11, 13), "dark")
    canvas.patch(box(-3.2, 4, 3.2, 12), "plaster")
    canvas.patch("0,3 ~-10,0 0,-13 ~10,0 0,3", "gold")
    canvas.shape(symmetric("0,-37 ~14,-18 33,-16 28,-8 ~12,-11 0,-23"), "roof", 0)
    canvas.shape(oval(0, -40, 5), "gold")


def temple(canvas: IconCanvas) -> None:
    canvas.shape(box(-32, -10, 32, 28), "dark")
    for x in (-30, -10, 10, 30):
        canvas.shape(box(x - 5, -10, x + 5, 28), "plaster", x + 1.5)
    canvas.shape(box(-39, -15, 39, -7), "stone")
    canvas.shape("-44,-15 0,-39 44,-15", "plaster")
    canvas.bar("-43,-16 0,-39 43,-16", 3, "roof")
    canvas.shape(oval(0, -24, 4.6), "gold")
    canvas.shape(box(-39, 26, 39, 33), "stone", 30)
    canvas.shape(box(-45, 33, 45, 40), "stone", 34)


def tower(canvas: IconCanvas) -> None:
    canvas.shape("-13,-6 13,-6 ~13,28 19,45 -19,45 ~-13,28 -13,-6", "stone", 5)
    canvas.shape(symmetric("0,-19 18,-19 18,-3 13,3"), "stone", 8)
    canvas.shape("-23,-18 ~-8,-28 0,-47 ~8,-28 23,-18 ~0,-13 -23,-18", "slate", 2)
    for x in (-9, 2):
        canvas.patch(box(x - 2.5, -11, x + 2.5, -3), "dark")
    canvas.patch(arch(-2, 10, 3, 21), "dark")
    canvas.shape(arch(-2, 30, 6, 45), "timber")
    canvas.details("stone", "-13,25 -7,25", "6,15 13,15", "7,27 14,27")


def village(canvas: IconCanvas) -> None:
    _cottage(canvas.at(-2, 2, 1.02), "roof")
    _cottage(canvas.at(-24, 35, 0.88), "thatch")
    _cottage(canvas.at(22, 40, 0.88), "roof")


PAINTERS = (
    *(bridge, camp, castle, dungeon, farm, lighthouse),
    *(mill, ruin, shrine, temple, tower, village),
)
