"""Text from bytes, in whatever encoding it was saved."""

import math
import re
from contextlib import suppress

from tilewright.errors import InputError

BYTES_SNIFFED = 4096
# Unicode, and the Western, DOS, Cyrillic, Japanese and Chinese code pages. Each of these codecs
# leaves a byte order mark in the text, so that a file can be encoded again exactly as it was.
ENCODINGS = (
    *("utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"),
    *("cp1252", "cp437", "cp1251", "cp866", "koi8_r", "cp932", "gbk"),
)
BYTES_JUDGED = 2**16
BYTE_ORDER_MARK, DOS_END_OF_FILE = "\ufeff", "\x1a"
# CR CR LF is what a program on Windows leaves when it translates CR LF once more.
LINE_END = r"\r\r\n|\r\n|\r|\n"


def decode(content: bytes, expected: str = "") -> str:
    """The text, with every kind of line end made a plain newline. See `encoding_of`."""
    text = content.decode(encoding_of(content, expected), errors="replace")
    if "\0" in text:
        raise InputError("The file is damaged, or is not text. Save the map as text or CSV.")
    if "\r" in text:
        text = re.sub(LINE_END, "\n", text)
    return text.removeprefix(BYTE_ORDER_MARK).rstrip(DOS_END_OF_FILE)


def encoding_of(content: bytes, expected: str = "") -> str:
    """UTF-8 if the content is that, and otherwise one of those that charset-normalizer offers.

    The library ranks encodings by how much the text looks like prose, which a map does not. So the
    one wins that gives lines of text, drawn with the most of the `expected` characters. If none
    has any it is Windows-1252, which is the commonest and writes a title's bytes back unchanged.
    """
    if b"\0" not in content:
        with suppress(UnicodeDecodeError):
            content.decode()
            return "utf-8"
    from charset_normalizer import from_bytes  # it takes 15 ms to import

    def score(encoding: str) -> tuple[bool, int, bool, int]:
        text = content[:BYTES_JUDGED].decode(encoding, errors="ignore")
        has_lines = "\0" not in text and any(mark in text for mark in ("\n", "\r", BYTE_ORDER_MARK))
        drawn = _drawn_symbols(text, expected).encode(encoding)
        # A code page of two bytes to a character seldom fits by chance, and gives a shorter text.
        return has_lines, len(drawn), encoding == "cp1252", -len(text)

    matches = from_bytes(content, cp_isolation=list(ENCODINGS), threshold=math.inf)
    offered = [
        name for match in matches for name in ENCODINGS if name in match.could_be_from_charset
    ]
    return max(offered, key=score, default="utf-8")


def _drawn_symbols(text: str, symbols: str) -> str:
    """Only a line or field with no word and no unknown character counts, and so no title does."""
    prose = re.compile(rf"[A-Za-z]{{3}}|[^ -~{re.escape(symbols)}]")
    fields = (field for field in re.split(r"[\r\n\t,;]", text) if not prose.search(field))
    return re.sub("[ -~]", "", "".join(fields))
