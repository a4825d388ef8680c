"""The caches of sprites, in memory and on disk, never change a picture."""

import io
import os
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

from tilewright.drawing.atlas.art.catalog import SpriteSheet
from tilewright.drawing.atlas.cache import (
    MAX_BYTES_IN_MEMORY,
    OWN_LOOKS_KEPT,
    STALE_SECONDS,
    DiskCache,
    SpriteCache,
)
from tilewright.drawing.canvas import Sprite

PIXELS = np.random.default_rng(1).integers(256, size=(5, 7, 4), dtype=np.uint8)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fetch():
    """Returns whether the sprite had to be painted."""
    painted = []
    sprite = DiskCache("flat-1").load_or_paint(
        "tree", lambda: painted.append(1) or Sprite(PIXELS, -3, 4)
    )
    assert (sprite.left, sprite.top, sprite.pixels.tolist()) == (-3, 4, PIXELS.tolist())
    return bool(painted)


def test_a_sprite_is_painted_once(home):
    assert [fetch(), fetch()] == [True, False]


def test_any_damage_is_repainted_and_stored_again(home):
    fetch()
    (path,) = home.glob("*/*/*")
    whole = path.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :] for at in range(len(whole))]
    for damaged in (*flipped, *(whole[:length] for length in range(len(whole))), b"\0" * 99):
        path.write_bytes(damaged)
        fetch()
        assert not fetch()


def test_a_cache_that_cannot_be_written_is_skipped(home):
    home.write_text("a file where the folder should be")
    assert [fetch(), fetch()] == [True, True]


def test_only_long_unused_sprites_of_other_versions_are_removed(home):
    names = ("sprites-" + "0" * 16, "sprites-" + "1" * 16, "sprites-of-my-own")
    for name, age in zip(names, (STALE_SECONDS + 99, 99, STALE_SECONDS + 99), strict=True):
        (home / name).mkdir(parents=True)
        os.utime(home / name, (time.time() - age,) * 2)
    fetch()
    assert [(home / name).exists() for name in names] == [False, True, True]


@pytest.mark.long
def test_runs_that_share_a_cache_draw_the_same_picture(home, tmp_path):
    def start(name):
        options = ["--seed", "1", "--rows", "8", "--cols", "9", "-o", tmp_path / name]
        options += ["--bare", "--window", "100,100,260,220"]
        return subprocess.Popen([sys.executable, "-m", "tilewright", "generate", "world", *options])

    together = [start(f"{number}.png") for number in range(3)]
    assert [process.wait() for process in together] == [0, 0, 0]
    assert start("warm.png").wait() == 0
    # Pixels, not bytes: ISA-L now and then compresses the same pixels differently.
    pictures = [Image.open(io.BytesIO(path.read_bytes())) for path in tmp_path.glob("*.png")]
    assert [picture.tobytes() for picture in pictures] == [pictures[0].tobytes()] * 4
    assert not list(home.rglob("*.part"))


def test_the_least_recently_used_sprite_makes_room_in_memory():
    painted = []
    pixels = np.zeros((int(MAX_BYTES_IN_MEMORY * 0.4) // 4096, 1024, 4), np.uint8)

    def paint(context, mask, variant):
        painted.append("abc"[variant])
        return Sprite(pixels, 0, 0)

    # At zoom 4 nothing goes to the disk, and a sprite keeps the size that it was painted at.
    sprites, sheet = SpriteCache(False, 240, 208, 180), SpriteSheet("two fit in memory", paint, "")
    for key in "abacab":
        sprites.sprite(sheet, 1, "abc".index(key))
    assert painted == list("abcb")


def test_only_the_latest_looks_of_the_user_are_kept(home):
    for number in range(OWN_LOOKS_KEPT + 5):
        DiskCache("flat-1").load_or_paint(f"bog~{number}~-1-0", lambda: Sprite(PIXELS, 0, 0))
    assert len(list(home.glob("*/flat-1/own/*"))) == OWN_LOOKS_KEPT
