"""Map generators: one module each, and one registry."""

from tilewright.generators.generator import Generator
from tilewright.generators.registry import GENERATORS, generate

__all__ = ["GENERATORS", "Generator", "generate"]
