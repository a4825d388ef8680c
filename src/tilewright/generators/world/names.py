"""Names for towns, in the manner of English place names."""

from tilewright.rng import Rng

BEGINNINGS = (
    "Alder Amber Apple Ash Aspen Badger Barley Beacon Bell Birch Black Bracken Bram Briar Bright "
    "Broad Brock Candle Chalk Cinder Clay Clover Cold Copper Crane Crow Dun Elder Elm Ember Fair "
    "Falcon Fallow Fern Flint Fox Glen Gold Gorse Green Grey Hare Hart Haw Hazel Heather Heron "
    "Holly Honey Iron Ivy Kings Lark Linden Long Maple Marl Merry Mill Mist Moss Nettle Oak Otter "
    "Pen Queens Raven Red Rook Rose Rowan Rush Rye Sedge Silver Slate Sorrel Stag Stone Swan Tan "
    "Thistle Thorn Wheat White Willow Winter Wolf Wren Yarrow"
)
ENDINGS = {
    "capital": "castle court crown gard hall keep",
    "coast": "bay cove haven ness port quay sands strand wick",
    "estuary": "fleet haven mouth port",
    "lake": "mere pool tarn water",
    "river": "bank beck bourne bridge brook ford weir",
    "hills": "cliff combe crag dale fell ridge watch",
    "woods": "den glade grove holt hurst shaw wood",
    "plain": "bury by cross field gate ham ley march stead stow thorpe ton well worth",
}
# For worlds with more towns than there are plain names.
QUALIFIERS = "East Great High Little Lower New North Old South Upper West"
TRIES = 12


class Namer:
    """Gives no name twice, and no beginning twice until all have been used."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._beginnings: list[str] = []
        self._given: set[str] = set()

    def name(self, site: str) -> str:
        attempt = 0
        while (name := self._coin(site, attempt)) in self._given:
            attempt += 1
        self._given.add(name)
        return name

    def _coin(self, site: str, attempt: int) -> str:
        rng = self._rng
        self._beginnings = self._beginnings or rng.shuffled(BEGINNINGS.split())
        beginning = self._beginnings.pop()
        kind = site if attempt < 2 * TRIES else rng.choice(list(ENDINGS))
        endings = [ending for ending in ENDINGS[kind].split() if _reads_well(beginning, ending)]
        name = beginning + rng.choice(endings)
        if attempt >= TRIES:
            name = f"{rng.choice(QUALIFIERS.split())} {name}"
        return name if attempt < 3 * TRIES else f"{name} {len(self._given)}"


def _reads_well(beginning: str, ending: str) -> bool:
    """A doubled letter at the joint is hard to read, and a repeated word is silly."""
    return ending[0] != beginning[-1] and ending[:3] != beginning[:3].lower()
