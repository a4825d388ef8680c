"""Text from bytes, in whatever encoding it was saved."""

import math
import re
from contextlib import suppress

from tilewright.errors import InputError

BYTES_SNIFFED = 4096
# Lines of text have zero bytes in these encodings, and in no other.
WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# Western Windows, and DOS. With more to choose from, the library is right about fewer maps.
CODE_PAGES = ["cp1252", "cp437"]
BYTE_ORDER_MARK, DOS_END_OF_FILE = "\ufeff", "\x1a"
# CR CR LF is what a program on Windows leaves when it translates CR LF once more.
LINE_END = r"\r\r\n|\r\n|\r|\n"


def decode(content: bytes) -> str:
    """The text, with every kind of line end made a plain newline."""
    text = content.decode(encoding_of(content), errors="replace")
    if "\0" in text:
        raise InputError("The file is damaged, or is not text. Save the map as text or CSV.")
    if "\r" in text:
        text = re.sub(LINE_END, "\n", text)
    return text.removeprefix(BYTE_ORDER_MARK).rstrip(DOS_END_OF_FILE)


def encoding_of(content: bytes) -> str:
    """UTF-8 if the content is text in that, and otherwise charset-normalizer's choice."""
    is_wide = b"\0" in content
    if not is_wide:
        with suppress(UnicodeDecodeError):
            content.decode()
            return "utf-8"
    from charset_normalizer import from_bytes  # it takes 15 ms to import

    # A threshold would turn maps away, as they look nothing like prose.
    choices = WIDE_ENCODINGS if is_wide else CODE_PAGES
    best = from_bytes(content, cp_isolation=choices, threshold=math.inf).best()
    if best is None:
        return "utf-8"
    if best.bom:  # the byte order is named, so that an edited file can keep it
        return best.encoding + ("_le" if content.startswith(b"\xff") else "_be")
    return best.encoding
