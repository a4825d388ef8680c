"""Stops a checkout from running kernels that were compiled from other sources.

setup.py runs this file on its own, so it imports nothing from the package at the top. It also
avoids pathlib, whose import would cost more than the check.
"""

import os
import zlib

SOURCE_SUFFIXES = (".pyx", ".pxd", ".h", ".c")


def fingerprint(folder: str) -> int:
    """A checksum of the kernel sources in `folder`; 0 if there are none, as in a wheel."""
    checksum = 0
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.endswith(SOURCE_SUFFIXES) and not entry.name.startswith("."):
            with open(entry.path, "rb") as source:  # noqa: PTH123
                checksum = zlib.crc32(entry.name.encode() + source.read(), checksum)
    return checksum


def refuse_stale_build(folder: str) -> None:
    """Raise ImportError unless the compiled kernels match the sources beside them."""
    sources = fingerprint(folder)
    if not sources:
        return
    fix = "Run `pip install -e .` in the checkout."
    try:
        from tilewright._kernels.build_info import FINGERPRINT
    except ImportError as error:
        raise ImportError(f"Tilewright's kernels in {folder} are not compiled. {fix}") from error
    if sources != FINGERPRINT:
        raise ImportError(f"Tilewright's kernels in {folder} changed since their build. {fix}")
