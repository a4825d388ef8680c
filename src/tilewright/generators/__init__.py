"""Map generators: one module each, and one registry."""

from tilewright.generators.generator import Generator
from tilewright.generators.registry import GENERATORS, find, generate, generate_levels, register

__all__ = ["GENERATORS", "Generator", "find", "generate", "generate_levels", "register"]
