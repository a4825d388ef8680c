"""Splits a name into words, and judges from them whether what has that name blocks."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from tilewright.board import OPEN, STANDARD_TERRAINS
from tilewright.io.tiled.vocabulary import PLAYER, STEMS, WALLS_ALONE, WORDS, Word

LONGEST_NAME, LONGEST_WORD = 200, 16
# Within a run of letters, a shorter word is too likely to be there by chance.
SHORTEST_PART, SHORT_PARTS = 3, ("no", "un", "is", "bg", "fg", "go", "up")
NAMES_CACHED = 4096
AND = "[&+]|[ _-](?i:and)[ _-]|[a-z]And[A-Z]"
TERRAINS = {
    name.replace("_", "").removesuffix("s").replace("stairs", "stair"): name
    for name, terrain in STANDARD_TERRAINS.items()
    if terrain.kind != "side" and name not in (OPEN, "wall")
}
KNOWN = {*WORDS, *TERRAINS, PLAYER}
NEGATED = {
    Word.BLOCKING: Word.PASSING,
    Word.WALL: Word.PASSING,
    Word.WALKABLE: Word.BLOCKING,
    Word.MOTION: Word.BLOCKING,
}


class Verdict(Enum):
    """Those that say more come first."""

    BLOCKS = auto()  # Collision, trees_solid
    WALL = auto()  # Walls, stone wall
    LIKELY_WALL = auto()  # Walls Misc
    PASSES = auto()  # hedges_nonblocking
    WALKABLE = auto()  # Walkable
    OTHER = auto()  # player, Triggers
    UNCLEAR = auto()  # Trees, wall tops, enemy collision
    GROUND = auto()  # Grass, Bridges
    DECORATION = auto()  # wall shadows, Above Player
    UNKNOWN = auto()  # Misc
    BLANK = auto()  # Tile Layer 2, top left


HEADS = {
    Word.SOLID: Verdict.UNCLEAR,
    Word.PIECE: Verdict.OTHER,
    Word.OTHER: Verdict.OTHER,
    Word.DECORATION: Verdict.DECORATION,
}


@lru_cache(NAMES_CACHED)
def words_of(name: str) -> tuple[str, ...]:
    """In the singular and in lower case, without fillers.

    >>> words_of("MAP_nonCollidingWalls2"), words_of("wallshadows")
    (('non', 'colliding', 'wall'), ('wall', 'shadow'))
    """
    plain = re.sub("[\u0300-\u036f']", "", unicodedata.normalize("NFKD", name[:LONGEST_NAME]))
    spaced = re.sub("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain)
    runs = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", spaced).casefold())
    for index in reversed(range(1, len(runs))):
        if WORDS.get(_known(runs[index - 1] + runs[index]) or "") in (Word.BLOCKING, Word.PASSING):
            runs[index - 1 : index + 1] = [runs[index - 1] + runs[index]]  # HitBox, pass through
    words = (word for run in runs for word in _parts(run) or _around_stems(run))
    return tuple(word for word in words if WORDS.get(word) != Word.FILLER)


def _known(word: str) -> str | None:
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((form for form in forms if form in KNOWN), None)


def _parts(run: str) -> list[str] | None:
    """The fewest known words that make up a run of letters, if any do."""
    if whole := _known(run):
        return [whole]
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(run) + 1):
        splits = [
            [*best[start], word]
            for start in range(max(0, end - LONGEST_WORD), end)
            if start in best and (word := _known(run[start:end]))
            if len(word) >= SHORTEST_PART or run[start:end] in SHORT_PARTS
        ]
        if splits:
            best[end] = min(splits, key=len)
    return best.get(len(run))


def _around_stems(run: str) -> list[str]:
    pieces = filter(None, re.split(f"({STEMS})", run))
    return [word for piece in pieces for word in _parts(piece) or [piece]]


def _with_kinds(words: tuple[str, ...]) -> list[tuple[str, Word | None]]:
    """A negation is merged with its word. "No shadow" says nothing of blocking, and is dropped."""
    merged: list[tuple[str, Word | None]] = []
    for place, word in enumerate(words, start=1):
        kind, before = WORDS.get(word), merged[-1][1] if merged else None
        if kind == Word.NEGATION and place == len(words):
            kind = Word.DENIAL
        if before == Word.NEGATION and word != PLAYER:
            merged[-1] = word, NEGATED.get(kind, Word.FILLER) if kind else Word.FILLER
        elif kind == Word.DENIAL and before in NEGATED:
            merged[-1] = word, NEGATED[before]
        elif word != PLAYER and (kind or len(word) >= SHORTEST_PART):
            merged.append((word, kind))
    return merged


@lru_cache(NAMES_CACHED)
def judge(name: str) -> Verdict:
    """
    >>> judge("Walls No Collide").name, judge("wallpaper").name, judge("NoWalk").name
    ('PASSES', 'DECORATION', 'BLOCKS')
    """
    words = _with_kinds(words_of(name))
    kinds = {kind for _, kind in words}
    if len(words) == 1 and words[0][0] in WALLS_ALONE:
        return Verdict.LIKELY_WALL
    if Word.WALKABLE in kinds and Word.BLOCKING in kinds:
        return Verdict.UNCLEAR
    if Word.PASSING in kinds:
        return Verdict.PASSES
    if Word.WALKABLE in kinds:
        return Verdict.WALKABLE
    if Word.GROUND in kinds and ("solid", Word.BLOCKING) in words:
        return Verdict.LIKELY_WALL  # seen from the side it is a wall, and from above a floor
    if Word.BLOCKING in kinds:
        return Verdict.UNCLEAR if Word.OTHER in kinds else Verdict.BLOCKS
    if Word.WALL in kinds:
        verdict = _judge_wall(words)
        # "Walls and doors" has walls, but not only.
        is_list = verdict != Verdict.WALL and Word.GROUND not in kinds and re.search(AND, name)
        return Verdict.LIKELY_WALL if is_list else verdict
    nouns = [Word.SOLID if _is_impassable(word) else kind for word, kind in words]
    # In English the last noun says what a thing is: a tree shadow is no tree.
    if heads := [kind for kind in nouns if kind in HEADS]:
        return HEADS[heads[-1]]
    if Word.DEPTH in kinds:
        return Verdict.DECORATION
    if PLAYER in words_of(name):
        return Verdict.OTHER
    if kinds & {Word.GROUND, Word.MOTION}:
        return Verdict.GROUND
    return Verdict.UNKNOWN if None in kinds else Verdict.BLANK


def _judge_wall(words: list[tuple[str, Word | None]]) -> Verdict:
    place = max(index for index, (_, kind) in enumerate(words) if kind == Word.WALL)
    before, after = ({kind for _, kind in part} for part in (words[:place], words[place + 1 :]))
    spelled = {word for word, _ in words}
    if Word.DECORATION in after:
        return Verdict.DECORATION
    is_mixed = "wall" in spelled and Word.GROUND in before | after
    if is_mixed or (before | after) & {Word.DECORATION, Word.DEPTH, Word.PIECE, Word.OTHER}:
        return Verdict.UNCLEAR
    if None not in after:
        return Verdict.WALL
    # A plural that ends the name is its noun, as in "wall clocks".
    last, kind = words[-1]
    return Verdict.UNCLEAR if kind is None and last.endswith("s") else Verdict.LIKELY_WALL


def has_other_words(name: str) -> bool:
    """Whether it says more than what actor, item or trigger something is."""
    return any(kind not in (Word.PIECE, Word.OTHER) for _, kind in _with_kinds(words_of(name)))


def may_be_land(name: str) -> bool:
    """Whether a layer of this name may be land, where it is drawn over a sea that fills the map."""
    kinds = {
        Word.SOLID if _is_impassable(word) else kind for word, kind in _with_kinds(words_of(name))
    }
    return not kinds & {Word.DECORATION, Word.SOLID, Word.OTHER, Word.PIECE}


def _is_impassable(word: str) -> bool:
    return word in TERRAINS and STANDARD_TERRAINS[TERRAINS[word]].impassable


def terrain_named(name: str) -> str | None:
    """The standard terrain that a name stands for, as "Deep Water 2" does for water."""
    words = words_of(name)
    nouns = [word for word in words if WORDS.get(word) not in (Word.QUALITY, Word.BLOCKING)]
    spellings = ("".join(each).removesuffix("s") for each in (words, nouns))
    return next((TERRAINS[each] for each in spellings if each in TERRAINS), None)
