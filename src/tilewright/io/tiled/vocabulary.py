"""Tells from the name of a layer, object, class or property whether what has that name blocks.

A name is split into words, and each is looked up in a table of those that games use. The words
there are in lower case and singular, and have no accents.
"""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from tilewright.board import OPEN, STANDARD_TERRAINS
from tilewright.board.terrain import WALL


class Word(Enum):
    BLOCKING = auto()  # states that something stops movement, whatever it is
    PASSING = auto()  # states that it does not
    WALKABLE = auto()  # states that it can be walked on
    NEGATION = auto()  # of the next word
    DENIAL = auto()  # of the word before
    MOTION = auto()  # "no walk" blocks, and so does "blocks movement"
    WALL = auto()  # a thing whose purpose is to block
    SOLID = auto()  # a thing that blocks in some games, and is only a picture in others
    GROUND = auto()
    DECORATION = auto()
    DEPTH = auto()  # drawn over or under the player, often so that the player passes
    PIECE = auto()  # an actor or an item, which blocks only if that is stated
    OTHER = auto()  # its collisions are about something else than the player's walking
    QUALITY = auto()  # a material or a place, which says nothing of blocking
    FILLER = auto()


_WORDS = {
    Word.BLOCKING: """
        collide collision collider collidable collideable collided colliding collidible coll
        colide colision colider colidable collison colission collition collisionable colisionable
        colisao colisoe colisor colisione collisione kollision kolize kolizje коллизия коллизии
        碰撞 衝突 当たり判定 충돌 solid solide solido blocked blocking blocker blockage bloque
        bloquant bloqueo bloqueio impassable impassible impasable unpassible inaccessible hitbox
        blocage obstructed obstructing impenetrable""",
    Word.PASSING: "passthrough walkthrough noclip",
    Word.WALKABLE: """
        walkable passable passible traversable traversible navigable pathable crossable
        accessible""",
    Word.NEGATION: "no non not un never without cant cannot dont ignore disable sans sin sem ohne",
    Word.DENIAL: "less free off false none disabled",
    Word.MOTION: "walk walking move movement pass go access",
    Word.WALL: """
        wall obstacle obstruction barrier barricade blockade block boundary mur muro muralla pared
        parede waende wande mauer obstaculo ostacolo ostacoli hindernis hindernisse sciana
        sciany стена стены препятствие препятствия 墙 墙壁 障碍 障碍物 壁 障害物 벽 장애물""",
    Word.SOLID: """
        tree trunk stump log bush shrub hedge fence gate railing rock boulder cliff ledge pillar
        column statue building house hut tower castle structure furniture table desk counter
        chair bench bed shelf shelve bookshelf cabinet crate box barrel well fountain car sign
        platform border bound edge limit ocean sea lake pond pool pit hole void""",
    Word.GROUND: """
        ground floor flooring grass dirt soil sand land island terrain path pathway walkway road
        street pavement sidewalk bridge pier dock suelo piso sol chao boden""",
    Word.DECORATION: """
        decor deco decoration decorative decal detail ornament shadow shade shading paper painting
        picture poster banner torch lamp lighting trim overlay effect fx flower carpet rug moss
        vine crack hanging accessory prop fake visual cosmetic sky cloud parallax fog reflection
        foam ripple art""",
    Word.DEPTH: """
        top upper above over overhead overhang behind back background backdrop bg foreground fg
        fringe roof rooftop ceiling cap canopy""",
    Word.PIECE: """
        hero character actor entity item pickup powerup collectible collectable gem gold key chest
        treasure loot health heart potion food fruit apple ammo weapon gun stair ladder switch
        lever button interactive interactable""",
    Word.OTHER: """
        spawn spawner spawnpoint respawn start goal end finish exit entrance entry checkpoint
        waypoint target destination marker flag npc enemy mob monster boss zombie guard villager
        ghost slime creature coin trigger sensor event portal warp teleport teleporter transition
        door doorway interact interaction dialog dialogue camera bullet projectile sight vision view
        light sound audio music damage hurt death kill hazard spike color colour label text note
        occluder occlusion navigation jump""",
    Word.QUALITY: """
        stone brick wood wooden metal iron glass ice cave dungeon room inner outer inside outside
        interior exterior indoor outdoor invisible hidden visible static breakable destructible
        front bottom lower below under base side corner middle left right up down north south east
        west horizontal vertical high low tall big small deep main extra secret face""",
    Word.FILLER: """
        layer tile tileset tilemap map level world object obj group set data area zone region shape
        rect rectangle polygon poly line is has can be the a and of for with by on in ge copy new
        all capa camada calque ebene de слой""",
}
WORDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
# These are walls as a whole name. With other words they are English, as in "magic wand".
WALLS_ALONE = ("wand",)
# Alone it is an actor, and beside other words it is who collides, or what a layer is drawn over.
PLAYER = "player"
# These count even within a longer word that is not made of known ones.
STEMS = "collisions?|collid(?:able|ers?|es?)|obstacles?|blocking|walkable|(?<=...)walls?$"
# As a property's whole name, the other words of motion may be about the thing's own movement.
WALKING = ("walk", "pass")
COMPASS = ("north", "east", "south", "west")
SIDES = {
    **dict.fromkeys(("up", "top", "north"), "N"),
    **dict.fromkeys(("right", "east"), "E"),
    **dict.fromkeys(("down", "bottom", "south"), "S"),
    **dict.fromkeys(("left", "west"), "W"),
}

LONGEST_NAME, LONGEST_WORD = 200, 16
# Within a run of letters, a shorter word is too likely to be there by chance.
SHORTEST_PART, SHORT_PARTS = 3, ("no", "un", "is", "bg", "fg", "go", "up")
NAMES_CACHED = 4096
CONJUNCTION = "[&+]|[ _-](?i:and)[ _-]|[a-z]And[A-Z]"
# The standard terrains, by their names without underscores or plural endings.
TERRAINS = {
    name.replace("_", "").removesuffix("s").replace("stairs", "stair"): name
    for name, terrain in STANDARD_TERRAINS.items()
    if terrain.kind != "side" and name not in (OPEN, WALL)
}
IMPASSABLE_WORDS = {word for word, name in TERRAINS.items() if STANDARD_TERRAINS[name].impassable}
KNOWN = {*WORDS, *TERRAINS, PLAYER}
NEGATED = {
    Word.BLOCKING: Word.PASSING,
    Word.WALL: Word.PASSING,
    Word.WALKABLE: Word.BLOCKING,
    Word.MOTION: Word.BLOCKING,
}


class Verdict(Enum):
    """What a name says about blocking. Those that say more come first."""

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


# The verdict on a name whose last noun is of this kind.
NOUN_VERDICTS = {
    Word.SOLID: Verdict.UNCLEAR,
    Word.PIECE: Verdict.OTHER,
    Word.OTHER: Verdict.OTHER,
    Word.DECORATION: Verdict.DECORATION,
}


@lru_cache(NAMES_CACHED)
def split_words(name: str) -> tuple[str, ...]:
    """In the singular and in lower case, without fillers.

    >>> split_words("MAP_nonCollidingWalls2"), split_words("wallshadows")
    (('non', 'colliding', 'wall'), ('wall', 'shadow'))
    """
    plain = re.sub("[\u0300-\u036f']", "", unicodedata.normalize("NFKD", name[:LONGEST_NAME]))
    spaced = re.sub("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain)
    runs = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", spaced).casefold())
    for index in reversed(range(1, len(runs))):
        joined = runs[index - 1] + runs[index]  # HitBox, pass through
        if WORDS.get(_look_up(joined) or "") in (Word.BLOCKING, Word.PASSING):
            runs[index - 1 : index + 1] = [joined]
    words = (word for run in runs for word in _split_run(run) or _split_at_stems(run))
    return tuple(word for word in words if WORDS.get(word) != Word.FILLER)


def _look_up(word: str) -> str | None:
    """The word or its singular, if the table has either."""
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((form for form in forms if form in KNOWN), None)


def _split_run(run: str) -> list[str] | None:
    """The fewest known words that make up a run of letters, if any do."""
    if whole := _look_up(run):
        return [whole]
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(run) + 1):
        splits = [
            [*best[start], word]
            for start in range(max(0, end - LONGEST_WORD), end)
            if start in best and (word := _look_up(run[start:end]))
            if len(word) >= SHORTEST_PART or run[start:end] in SHORT_PARTS
        ]
        if splits:
            best[end] = min(splits, key=len)
    return best.get(len(run))


def _split_at_stems(run: str) -> list[str]:
    """For a run that is not all known words, such as "mycollisions"."""
    pieces = filter(None, re.split(f"({STEMS})", run))
    return [word for piece in pieces for word in _split_run(piece) or [piece]]


def _tag_words(name: str) -> list[tuple[str, Word | None]]:
    """Each word with its kind. A negation is merged with its word, and "no shadow" is a filler."""
    words = split_words(name)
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
def classify(name: str) -> Verdict:
    """What a name says about blocking.

    >>> classify("Walls No Collide").name, classify("wallpaper").name, classify("NoWalk").name
    ('PASSES', 'DECORATION', 'BLOCKS')
    """
    words = _tag_words(name)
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
        verdict = _classify_wall(words)
        # "Walls and doors" has walls, but not only.
        is_list = Word.GROUND not in kinds and re.search(CONJUNCTION, name)
        return Verdict.LIKELY_WALL if is_list and verdict != Verdict.WALL else verdict
    # In English the last noun says what a thing is: a tree shadow is no tree.
    if nouns := _noun_kinds(name):
        return NOUN_VERDICTS[nouns[-1]]
    if Word.DEPTH in kinds:
        return Verdict.DECORATION
    if PLAYER in split_words(name):
        return Verdict.OTHER
    if kinds & {Word.GROUND, Word.MOTION}:
        return Verdict.GROUND
    return Verdict.UNKNOWN if None in kinds else Verdict.BLANK


def _classify_wall(words: list[tuple[str, Word | None]]) -> Verdict:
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
    return any(kind not in (Word.PIECE, Word.OTHER) for _, kind in _tag_words(name))


def may_be_land(name: str) -> bool:
    """Whether a layer of this name may be land, where it is drawn over a sea that fills the map."""
    return not _noun_kinds(name)


@lru_cache(NAMES_CACHED)
def is_walkable_area(name: str) -> bool:
    """Whether it says only where one can walk, as "Walkable" does and "passable walls" does not."""
    kinds = {kind for _, kind in _tag_words(name)}
    return kinds - {Word.GROUND} == {Word.WALKABLE}


def _noun_kinds(name: str) -> list[Word]:
    """The kinds of its words that `NOUN_VERDICTS` has. An impassable terrain is a solid thing."""
    kinds = (Word.SOLID if word in IMPASSABLE_WORDS else kind for word, kind in _tag_words(name))
    return [kind for kind in kinds if kind in NOUN_VERDICTS]


@lru_cache(NAMES_CACHED)
def terrain_named(name: str) -> str | None:
    """The standard terrain that a name stands for, as "Deep Water 2" does for water."""
    words = split_words(name)
    nouns = [word for word in words if WORDS.get(word) not in (Word.QUALITY, Word.BLOCKING)]
    spellings = ("".join(each).removesuffix("s") for each in (words, nouns))
    return next((TERRAINS[each] for each in spellings if each in TERRAINS), None)
