"""The zip archive that holds a workbook: opening it within limits, and copying it with changes."""

import io
import zipfile
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from tilewright.errors import InputError
from tilewright.io.archives import ENCRYPTED_FLAG, ENTRY_DATE, new_entry, open_zip, read_part
from tilewright.io.parsing import BROKEN_ZIP, LONGEST_PROBLEM, DamageError

LARGEST_UNPACKED = 2**28
ZIP_SIGNATURE = b"PK"
# Excel's old format, and its wrapper for workbooks with a password.
COMPOUND_SIGNATURE = b"\xd0\xcf\x11\xe0"
ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
DAMAGED_WORKBOOK = (*BROKEN_ZIP, DamageError, ParseError, ExpatError)


def password_error() -> InputError:
    return InputError("The workbook has a password. Save a copy without one.")


@contextmanager
def open_workbook(content: bytes) -> Iterator[zipfile.ZipFile]:
    """A workbook's archive. Any sign of damage within the block becomes an input error."""
    if content.startswith(COMPOUND_SIGNATURE):
        if ENCRYPTED_STREAM in content:
            raise password_error()
        raise InputError("This is Excel's old .xls format. Save the workbook as .xlsx.")
    if not content.startswith(ZIP_SIGNATURE):
        raise InputError("This is not a workbook. If it is CSV or text, name it .csv or .txt.")
    try:
        with open_zip(content) as archive:
            if any(entry.flag_bits & ENCRYPTED_FLAG for entry in archive.infolist()):
                raise password_error()
            # Reading stops at an entry's declared size, so these cannot be exceeded.
            _check_unpacked(sum(entry.file_size for entry in archive.infolist()))
            yield archive
    except DAMAGED_WORKBOOK as error:
        problem = str(error)[:LONGEST_PROBLEM]
        raise InputError(
            f"This workbook is damaged or incomplete ({problem}). Save or copy it again."
        ) from None


def _check_unpacked(size: int) -> None:
    if size > LARGEST_UNPACKED:
        raise InputError(
            f"The workbook unpacks to over {size - 1:,} bytes, and the limit is "
            f"{LARGEST_UNPACKED:,}. Save the map alone, or as CSV."
        )


def copy_archive(
    original: zipfile.ZipFile,
    file: IO[bytes],
    parts: Mapping[str, Iterable[bytes]],
    *,
    without: Container[str] = (),
    note: str = "",
) -> None:
    """Write an archive again, byte for byte, but for these parts, which are changed or new."""
    size = 0
    with zipfile.ZipFile(file, "w") as copy:
        for name in dict.fromkeys([*original.namelist(), *parts]):
            if name in without:
                continue
            entry = new_entry(name)
            if name not in parts:
                entry.compress_type = original.getinfo(name).compress_type
            with copy.open(entry, "w") as member:
                for piece in parts[name] if name in parts else [read_part(original, name)]:
                    _check_written(size := size + len(piece))
                    member.write(piece)
        if note:
            copy.comment = _checksum_prefix(copy) + note.encode()


def read_note(archive: zipfile.ZipFile) -> str:
    """The note that `copy_archive` put in its comment, unless a part has changed since."""
    prefix = _checksum_prefix(archive)
    note = archive.comment[len(prefix) :] if archive.comment.startswith(prefix) else b""
    return note.decode(errors="replace")


def _checksum_prefix(archive: zipfile.ZipFile) -> bytes:
    checksums = sorted((entry.filename, entry.CRC) for entry in archive.infolist())
    return f"Tilewright {zlib.crc32(ascii(checksums).encode()):08x} ".encode()


def build_archive(parts: Mapping[str, str]) -> bytes:
    """A small archive, uncompressed."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name, ENTRY_DATE), text)
    return packed.getvalue()


@contextmanager
def open_for_copying(content: bytes) -> Iterator[zipfile.ZipFile]:
    """Copying a workbook opens parts that reading did not, and they may be damaged."""
    try:
        with open_zip(content) as archive:
            yield archive
    except DAMAGED_WORKBOOK as error:
        problem = str(error)[:LONGEST_PROBLEM]
        raise InputError(
            f"The workbook that the map came from is damaged ({problem}), and cannot be "
            "copied. Open it and save it again."
        ) from None


def encode_part(pieces: Iterable[str]) -> list[bytes]:
    """A new part. It is refused as soon as it grows past what could be read back."""
    parts, size = [], 0
    for piece in pieces:
        parts.append(piece.encode())
        _check_written(size := size + len(parts[-1]))
    return parts


def _check_written(size: int) -> None:
    if size > LARGEST_UNPACKED:
        raise InputError(
            f"This workbook would hold over {LARGEST_UNPACKED:,} bytes of XML, which is the limit. "
            "Use a smaller map, or save it as CSV or .twmap."
        )
