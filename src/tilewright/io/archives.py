"""Reads and writes the parts of zip archives, such as .twmap, .npz and workbooks."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from tilewright.errors import InputError, quote
from tilewright.io.parsing import DamageError

# A fixed date and system, so that equal contents make equal files.
ENTRY_DATE = (1980, 1, 1, 0, 0, 0)
UNIX = 3
ENCRYPTED_FLAG = 1
# Python unpacks the other methods with no bound on the size.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def new_entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name, ENTRY_DATE)
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.create_system = UNIX
    entry.external_attr = 0o644 << 16
    return entry


def open_zip(content: bytes) -> zipfile.ZipFile:
    with _as_bad_zip():
        archive = zipfile.ZipFile(io.BytesIO(content))
    for entry in archive.infolist():
        if entry.compress_type not in METHODS and not entry.flag_bits & ENCRYPTED_FLAG:
            raise InputError(
                f"Its part {quote(entry.filename)} is packed by zip method {entry.compress_type}. "
                "Save the file again, or zip it with Deflate."
            )
    return archive


@contextmanager
def _as_bad_zip() -> Iterator[None]:
    """For zipfile's own calls, which raise these for a damaged name, offset, version or flag."""
    try:
        yield
    except (ValueError, OverflowError, RuntimeError, OSError) as error:
        raise zipfile.BadZipFile(error) from None


def part_size(archive: zipfile.ZipFile, name: str) -> int:
    """The size that its entry declares."""
    try:
        return archive.getinfo(name).file_size
    except KeyError:
        raise DamageError(f"{quote(name)} is missing") from None


def open_part(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    part_size(archive, name)  # refuses one that is missing
    with _as_bad_zip():
        return archive.open(name)


def read_part(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more is unpacked than the entry declares, whatever it really holds."""
    with open_part(archive, name) as part:
        return part.read(part_size(archive, name) + 1)
