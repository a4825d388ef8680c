"""The sprites used most recently, within one budget of memory for the whole process."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable

from tilewright.drawing.canvas import Sprite

MOST_BYTES = 128 * 2**20


class RecentSprites:
    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._held: OrderedDict[Hashable, Sprite] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable, paint: Callable[[], Sprite]) -> Sprite:
        with self._lock:
            if key in self._held:
                self._held.move_to_end(key)
                return self._held[key]
        # Outside the lock, so that no thread waits for it. Two may paint the same sprite.
        sprite = paint()
        with self._lock:
            if self._held.setdefault(key, sprite) is sprite:
                self._bytes += sprite.pixels.nbytes
            while self._bytes > self._most_bytes:
                self._bytes -= self._held.popitem(last=False)[1].pixels.nbytes
        return sprite


RECENT_SPRITES = RecentSprites(MOST_BYTES)
