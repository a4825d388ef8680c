"""The words that games use in the names of layers, objects, classes and properties.

They are in lower case and singular, and have no accents.
"""

from enum import Enum, auto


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
