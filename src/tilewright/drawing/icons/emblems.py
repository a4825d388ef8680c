"""The icons that show a place by a thing that belongs there, as an anchor shows a port."""

from tilewright.drawing.icons.canvas import IconCanvas, box, oval, symmetric


def ringed_dot(canvas: IconCanvas) -> None:
    canvas.shape(oval(0, 0, 17), "plaster")
    canvas.shape(oval(0, 0, 7.5), "red")


def battlefield(canvas: IconCanvas) -> None:
    canvas.shape(symmetric("0,-31 ~12,-24 25,-26 ~30,18 0,36"), "red", 0)
    for turn in (-45, 45):
        sword = canvas.at(0, 0, turn=turn)
        sword.shape(symmetric("0,-61 6,-50 5,28"), "steel", 0)
        sword.bar("0,30 0,46", 4, "timber")
        sword.bar("-12,28 12,28", 4, "gold")
        sword.shape(oval(0, 49, 5), "gold")


def inn(canvas: IconCanvas) -> None:
    """A foaming tankard."""
    canvas.bar("16,-8 27,-8 ~37,-8 37,3 37,12 ~37,25 18,26", 7, "iron")
    canvas.shape("-28,-20 18,-20 21,40 -31,40", "wood", 6)
    canvas.details("wood", "-17,-20 -18,40", "-5,-20 -5,40", "6,-20 7,40")
    canvas.shape("-30,-4 20,-4 20,3 -30,3", "steel", 6)
    canvas.shape("-32,27 22,27 22,34 -32,34", "steel", 7)
    foam = (
        "-30,-16 ~-40,-23 -30,-31 ~-28,-42 -16,-38 ~-6,-48 4,-38 ~16,-42 19,-31 ~29,-23 19,-16 "
        "~10,-11 3,-16 ~-2,-11 -9,-15 -9,-7 ~-14,2 -19,-7 -19,-15 ~-25,-12 -30,-16"
    )
    canvas.shape(foam, "foam", "19,-31 ~29,-23 19,-16 ~10,-11 3,-16 ~18,-18 19,-31")


def mine(canvas: IconCanvas) -> None:
    """A pick in a cart of ore."""
    pick = canvas.at(6, -6, turn=26)
    pick.bar("0,6 0,-34", 4, "wood")
    pick.shape(symmetric("0,-38 ~17,-37 29,-21 ~14,-29 0,-28"), "steel", 8)
    ore = "-33,0 -29,-11 -21,-12 -16,-21 -6,-19 -1,-11 8,-13 14,-7 24,-10 32,0"
    canvas.shape(ore, "gold", "-6,-19 -1,-11 8,-13 14,-7 24,-10 32,0 -9,0")
    canvas.details("gold", "-21,-12 -16,-4", "-1,-11 -4,-4")
    canvas.bar("-42,42 42,42", 2.5, "timber")
    canvas.shape("-34,2 34,2 27,29 -27,29", "iron", "18,2 34,2 27,29 15,29")
    canvas.details("iron", "-12,4 -10,29", "12,4 10,29")
    canvas.shape(box(-38, -2, 38, 6), "iron")
    for x in (-17, 17):
        canvas.shape(oval(x, 30, 10), "wood")
        canvas.patch(oval(x, 30, 3.4), "dark")


def port(canvas: IconCanvas) -> None:
    """An anchor."""
    canvas.bar([*oval(0, -34, 8), (8, -34)], 4, "slate")
    anchor = "0,-25 5,-25 5,22 ~6,31 14,28 ~25,24 28,14 21,14 36,-4 41,19 36,16 ~30,37 0,45"
    canvas.shape(symmetric(anchor), "slate", 0)
    canvas.shape(symmetric("0,-20 24,-19 24,-11 0,-10"), "wood", 10)


def treasure(canvas: IconCanvas) -> None:
    canvas = canvas.at(0, 0, 1.1)
    canvas.shape("-33,0 -38,-26 ~-36,-37 -24,-37 24,-37 ~36,-37 38,-26 33,0", "wood", 26)
    canvas.shape("-27,0 -30,-27 30,-27 27,0", "timber")
    canvas.shape("-33,4 ~-28,-10 -17,-9 ~-8,-24 4,-16 ~14,-18 19,-9 ~30,-8 33,4", "gold")
    canvas.details("gold", "-20,-3 -15,-3", "-6,-11 -1,-11", "16,-2 21,-2")
    canvas.shape("7,-11 12,-6 7,0 2,-6", "red")
    canvas.shape("-37,3 37,3 35,36 -35,36", "wood", 25)
    canvas.details("wood", "-36,15 36,15", "-35,26 35,26")
    for x in (-24, 24):
        canvas.shape(box(x - 4, 3, x + 4, 36), "gold", x + 1.5)
    canvas.shape(symmetric("0,3 8,3 8,18 0,25"), "gold")
    canvas.patch(symmetric("0,8 3,10 1.5,13 2.5,18"), "dark")


PAINTERS = (battlefield, inn, mine, port, treasure)
