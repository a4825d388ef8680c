"""The icons of what is found in the wild."""

import math

from tilewright.drawing.icons.canvas import IconCanvas, arch, oval, points_of, symmetric


def cave(canvas: IconCanvas) -> None:
    canvas.shape(
        "-46,33 -39,4 -29,-5 -22,-24 -4,-35 14,-29 22,-17 35,-10 46,33",
        "rock",
        "-4,-35 14,-29 22,-17 35,-10 46,33 14,33 12,-10 4,-20",
    )
    canvas.shape("-22,-24 -4,-35 14,-29 ~8,-23 1,-26 ~-4,-19 -10,-23 ~-16,-18 -22,-24", "turf")
    mouth = "-25,33 -23,11 -16,-2 -12,-5 -8,7 -4,-9 3,-9 7,3 11,-5 18,3 23,16 24,33"
    canvas.shape(mouth, "dark")
    canvas.details("rock", "-29,-5 -31,10 -36,18", "22,-17 26,-2 33,6")
    canvas.shape("-38,38 -35,28 -25,25 -17,31 -16,38", "rock", -25)
    canvas.shape("19,38 23,30 31,29 35,38", "rock", 28)


def graveyard(canvas: IconCanvas) -> None:
    cross = canvas.at(11, 30, turn=5)
    cross.shape(symmetric("0,-70 6,-70 6,-55 20,-55 20,-43 6,-43 6,-8 11,-8 11,2"), "stone", 2)
    slab = canvas.at(-23, 32, turn=-7)
    slab.shape(arch(3, -45, 15, 2), "rock", -20)
    slab.shape(arch(-1, -45, 14, 2), "stone")
    slab.stroke("-8,-28 6,-28", 2.6, "dark")
    slab.stroke("-7,-20 5,-20", 2.6, "dark")
    canvas.at(33, 33, turn=12).shape(arch(0, -26, 8.5, 2), "stone", 4)
    canvas.shape("-46,39 ~-36,22 -8,30 ~22,22 46,39 ~0,45 -46,39", "turf", 20)


def lair(canvas: IconCanvas) -> None:
    """A dragon on its hoard."""
    wing = "2,8 ~-3,-16 10,-43 ~34,-40 46,-20 ~36,-24 34,-10 ~25,-15 23,-1 ~16,-4 14,12"
    canvas.shape(wing, "hide", "10,-43 ~34,-40 46,-20 ~36,-24 34,-10 ~26,-30 10,-43")
    canvas.details("hide", "10,-42 ~26,-30 34,-10", "10,-42 ~20,-22 23,-1")
    canvas.bar("2,8 ~-3,-16 10,-42 ~33,-40 44,-22", 2, "red")
    canvas.shape("-42,42 ~-26,22 0,24 ~28,22 42,42 ~0,47 -42,42", "gold", 18)
    canvas.details("gold", "-27,37 -22,37", "-10,40 -5,40", "5,36 10,36", "22,39 27,39")
    canvas.shape("-22,-32 ~-14,-42 -6,-43 ~-12,-37 -14,-28", "plaster")
    body = (
        "-46,-23 -44,-29 -33,-30 ~-26,-38 -17,-32 ~-5,-26 -8,-10 ~-9,-2 0,1 ~16,2 24,16 "
        "~36,22 37,11 32,11 40,-1 46,12 42,11 ~42,32 20,28 18,31 1,31 5,25 -7,23 -11,31 -25,31 "
        "-19,25 -19,18 ~-28,6 -21,-10 ~-19,-16 -24,-17 -38,-11 -41,-15 -30,-22"
    )
    canvas.shape(body, "red")
    canvas.patch("-20,-9 ~-26,6 -17,17 -8,21 ~-20,8 -15,-10", "hide")
    canvas.details("red", "5,25 ~2,12 14,12")
    canvas.patch("-30,-28 -22,-30 -24,-25", "gold")


def portal(canvas: IconCanvas) -> None:
    """A whirl of magic between two horns of stone."""
    canvas.shape(oval(0, -2, 27, 35), "aether")
    for start in (0, math.pi):
        arm = [(step / 36, start + step / 4.2) for step in range(1, 33)]
        points = [(22 * out * math.cos(at), 30 * out * math.sin(at) - 2) for out, at in arm]
        canvas.stroke(points, 3.6, "magic")
    horn = points_of("17,34 ~40,-4 13,-46 ~42,-34 40,-2 ~39,18 33,34")
    canvas.shape([(-x, y) for x, y in horn], "stone")
    canvas.shape(horn, "stone", 33)
    canvas.details("stone", "-28,-11 -39,-13", "28,-11 39,-13", "-26,11 -38,14", "26,11 38,14")
    canvas.shape("-36,32 36,32 42,43 -42,43", "rock", 22)


def spring(canvas: IconCanvas) -> None:
    """Water that pours from a rock into a pool."""
    rock = "-35,20 -33,-8 -23,-17 -17,-35 2,-40 17,-31 21,-15 32,-6 36,20"
    canvas.shape(rock, "rock", "2,-40 17,-31 21,-15 32,-6 36,20 10,20 8,-24")
    canvas.details("rock", "-23,-17 -20,-4 -25,5", "21,-15 20,0")
    canvas.shape(oval(-1, -21, 9, 7), "dark")
    canvas.shape(oval(0, 27, 43, 15), "water", 24)
    canvas.details("water", "-28,26 ~-22,35 0,35 ~22,35 28,26")
    canvas.shape("-8,-20 ~-1,-25 6,-20 ~13,-6 13,22 -15,22 ~-15,-6 -8,-20", "water", 6)
    canvas.details("water", "-4,-14 ~-8,-2 -8,10", "2,-8 3,12")
    canvas.stroke("-1,-17 ~-3,-4 -3,8", 2, "foam")
    splash = "-20,25 ~-27,14 -14,16 ~-10,8 -2,15 ~7,8 11,16 ~25,14 18,25 ~0,31 -20,25"
    canvas.shape(splash, "foam")
    for x, y in ((-38, 17), (39, 19)):
        canvas.at(x, y).shape("-3,3 -8,-11 -2,-5 0,-17 3,-5 8,-10 4,3", "leaf")


def stones(canvas: IconCanvas) -> None:
    canvas.shape(oval(0, 28, 45, 11), "turf")
    canvas.shape("-44,25 -44,-3 -38,-12 -32,-5 -30,25", "rock", -36)
    canvas.shape("31,26 32,-1 39,-8 44,1 44,26", "rock", 39)
    canvas.shape("-25,33 -22,-20 -8,-20 -7,10 -9,33", "stone", -13)
    canvas.shape("8,33 9,-20 22,-20 25,6 24,33", "stone", 18)
    lintel = "-30,-19 -29,-33 -4,-35 28,-33 31,-20 2,-18"
    canvas.shape(lintel, "stone", "-30,-19 -29,-23 22,-24 23,-33 28,-33 31,-20 2,-18")
    canvas.details("stone", "-22,0 -17,4 -18,11", "9,14 14,10", "-8,-34 -5,-28")


def tree(canvas: IconCanvas) -> None:
    trunk = "-10,0 10,0 ~6,30 25,42 11,41 4,45 -4,41 -24,43 ~-6,30 -10,0"
    canvas.shape(trunk, "wood", "-10,0 10,0 ~6,30 25,42 11,41 4,45 2,20 -9,17")
    canvas.patch(oval(-1, 28, 3, 5), "dark")
    clumps = ((0, -27, 18), (-22, -19, 16), (22, -19, 16), (-31, -1, 14), (31, -1, 14))
    for x, y, radius in (*clumps, (13, -1, 15), (-12, -3, 16)):
        clump = canvas.at(x, y, radius / 10)
        clump.shape(
            "-9,3 ~-13,-3 -7,-6 ~-5,-12 1,-9 ~8,-11 8,-4 ~13,1 8,5 ~6,11 0,8 ~-7,11 -9,3",
            "leaf",
            "8,-4 ~13,1 8,5 ~6,11 0,8 ~-7,11 -9,3 ~-5,6 -2,3 ~4,4 4,-1 ~7,-1 8,-4",
        )


def wreck(canvas: IconCanvas) -> None:
    ship = canvas.at(0, 18, turn=17)
    ship.bar("-3,0 -3,-60", 3, "timber")
    ship.shape("-23,-50 17,-50 ~22,-36 18,-22 11,-31 6,-20 0,-34 -8,-25 -12,-35 -20,-28", "plaster")
    ship.bar("-25,-51 19,-51", 2, "timber")
    ship.bar("24,0 25,-15", 3, "timber")
    ship.bar("-36,-12 -48,-19", 2, "timber")
    hull = "-40,-15 ~-22,-6 8,-6 13,2 17,-4 21,3 26,-6 38,-7 35,8 -22,20 ~-37,8 -40,-15"
    ship.shape(hull, "wood", "-35,3 ~-15,8 35,4 35,8 -22,20 ~-31,13 -35,3")
    ship.details("wood", "-38,-6 ~-20,1 8,1", "-34,4 ~-20,9 8,8")
    ship.patch("-17,4 -12,-2 -8,2 -2,-1 -3,7 0,12 -9,10 -15,13", "dark")
    waves = "-45,35 ~-36,35 -31,27 ~-22,39 -10,29 ~0,40 11,29 ~22,39 32,27 ~37,35 45,35"
    canvas.shape(waves + " ~40,44 0,44 ~-40,44 -45,35", "water")


PAINTERS = (cave, graveyard, lair, portal, spring, stones, tree, wreck)
