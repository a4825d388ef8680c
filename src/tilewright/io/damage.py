"""The exceptions by which a damaged file shows itself, and their wording."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tokenize import TokenError

from tilewright.errors import InputError, quote

BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError)
# What code raises when a value is missing, or is of the wrong kind.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)
LONGEST_PROBLEM = 120


def problem_in(error: Exception) -> str:
    """A KeyError's own text is only the key."""
    return f"{quote(error.args[0])} is missing" if isinstance(error, KeyError) else str(error)


@contextmanager
def as_whole(extension: str) -> Iterator[None]:
    """Any sign of damage within the block becomes an input error."""
    try:
        yield
        return
    except InputError:
        raise
    except RecursionError:
        problem = "its JSON is nested too deeply"
    except BROKEN_ZIP as error:
        problem = f"it is cut short, or is not a zip archive: {error}"
    except (*MALFORMED, SyntaxError, TokenError) as error:  # the last two from an array's header
        problem = problem_in(error)
    raise InputError(f"This is not a whole {extension} file ({problem}). Save or copy it again.")
