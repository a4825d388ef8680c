"""A board with the results that lie over it, and its version for players."""

from tilewright.scene.scene import Scene

__all__ = ["Scene"]
