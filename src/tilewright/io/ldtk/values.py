"""What the values of an IntGrid mean, by their names and by the user's legend."""

from typing import NamedTuple

from tilewright.errors import quote
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.symbols import FLOOR, WALL, Meaning
from tilewright.io.parsing import Json
from tilewright.io.tiled.vocabulary import Verdict, classify, split_words, terrain_named

WALL_VERDICTS = (Verdict.BLOCKS, Verdict.WALL, Verdict.LIKELY_WALL)
FLOOR_VERDICTS = (Verdict.PASSES, Verdict.WALKABLE, Verdict.OTHER, Verdict.DECORATION)


class ValueMeaning(NamedTuple):
    """`names` are those by which a legend may call the value, the nearest first."""

    meaning: Meaning
    source: str
    names: list[str]
    is_guess: bool = False


def meanings_of(definition: Json, legend: Legend) -> dict[int, ValueMeaning]:
    groups = {
        each["uid"]: each.get("identifier") for each in definition.get("intGridValuesGroups", ())
    }
    return {
        each["value"]: _meaning_of(
            each.get("identifier") or "",
            each["value"],
            groups.get(each.get("groupUid")) or "",
            definition["identifier"],
            legend,
        )
        for each in definition["intGridValues"]
    }


def _meaning_of(name: str, value: int, group: str, layer: str, legend: Legend) -> ValueMeaning:
    """The value's own name goes before its group's, and that before its layer's."""
    names = list(filter(None, (name, f"{layer}:{value}", str(value), group, layer)))
    for each in names:
        if given := legend.get(each):
            return ValueMeaning(given, f"the legend's {quote(each)}", names)
    is_sides = layer in legend.terrains and legend.terrains[layer].kind == "side"
    if is_sides and (sides := legend.read(f"{layer}:{name}")):
        return ValueMeaning(sides, f"layer {quote(layer)}", names)
    # "Dirt" in a layer of collisions blocks if it is seen from the side, and may not from above.
    verdict = classify(name)
    for kind, each in (("value", name), ("group", group), ("layer", layer)):
        if (meaning := _named(each, legend)) is not None:
            is_sure = kind == "value" or verdict == Verdict.BLANK or meaning == FLOOR
            is_guess = not is_sure or classify(each) == Verdict.LIKELY_WALL
            return ValueMeaning(meaning, f"{kind} {quote(each)}", names, is_guess)
    return ValueMeaning(FLOOR, "", names, verdict != Verdict.GROUND)


def _named(name: str, legend: Legend) -> Meaning | None:
    """None if the name does not tell."""
    own = {each.casefold(): each for each in reversed(legend.terrains)}
    terrain = name if name in legend.terrains else own.get(name.casefold()) or terrain_named(name)
    if terrain == "open" or ("floor" in split_words(name) and classify(name) == Verdict.GROUND):
        return FLOOR
    if terrain and legend.terrains[terrain].kind != "side":
        return Meaning(terrains=((terrain, None),))
    verdict = classify(name)
    return WALL if verdict in WALL_VERDICTS else FLOOR if verdict in FLOOR_VERDICTS else None
