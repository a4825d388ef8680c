"""How a damaged file is reported.

Only what a library raises about the file itself is caught here. A file's values are validated with
`tilewright.schema`, so a TypeError or a KeyError from a reader is our own bug, and shows as one.
"""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from tilewright.errors import InputError, quote

BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError)
LONGEST_PROBLEM = 120


class DamageError(ValueError):
    """A problem, as a clause, found by code that does not know what kind of file it is reading."""


@contextmanager
def reporting_damage(extension: str) -> Iterator[None]:
    """Word a `DamageError` or a broken zip archive as an input error."""
    try:
        yield
        return
    except DamageError as error:
        problem = str(error)
    except BROKEN_ZIP as error:
        problem = f"it is cut short, or is not a zip archive: {str(error)[:LONGEST_PROBLEM]}"
    raise InputError(f"This is not a whole {extension} file ({problem}). Save or copy it again.")


@contextmanager
def refusing_deep_nesting() -> Iterator[None]:
    """For code that recurses as deep as a file's groups or values are nested."""
    try:
        yield
    except RecursionError:
        raise InputError("The file is nested too deeply to be a map. Save it again.") from None


@contextmanager
def refusing_surrogates() -> Iterator[None]:
    """JSON can spell half of a UTF-16 pair, which msgspec cannot compare with a key or a choice."""
    try:
        yield
    except UnicodeEncodeError as error:
        raise InputError(f"{quote(error.object)} is not valid Unicode. Correct it.") from None
